"""The options of `grade` that an output folder remembers from one run to the next."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..checks.language import Message, say
from ..lab.loading import load
from ..lab.paths import BUILT_IN
from ..platforms.exports import Export, read_export
from .overrides import Override, read_overrides
from .store import Store

DEFAULT_LAB = "naive-mlp"
AUTO = "auto"
"""For a language: that of each student's handout."""


@dataclass
class Options:
    """None leaves a setting as the folder has it."""

    lab: str | None = None
    course: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    lang: str | None = None
    report_lang: str | None = None


def identity_of(title: dict[str, str], export: Export | None) -> dict[str, str]:
    """Return what tells this lab's course file and export from another lab's."""
    # A worksheet's column has no name, but its participants' numbers are the assignment's own.
    people = export.people if export and export.platform == "Moodle" else []
    return {
        "title": "; ".join(sorted({text for text in title.values() if text})),
        "item": export.item if export else "",
        "participants": " ".join(person.id for person in people),
    }


class Settings:
    """What the staff have set: the lab, the course file, the export and the lines of overrides."""

    def __init__(self, options: Options, store: Store) -> None:
        self.store, self.output, self.remembered = store, store.output, store.index.settings
        self.notices: list[Message] = []
        self.lab = load(self.find_lab(options.lab), self.file("course", options.course))
        self.course = self.lab.course
        export, item = self.file("gradebook", options.gradebook), self.remembered.get("item")
        self.export = read_export(export, options.column, earlier=item) if export else None
        self.notices += self.export.notices if self.export else []
        self.refuse_another_labs(options)
        lang = self.text("lang", options.lang)
        self.lang = None if lang == AUTO else lang
        self.report_lang = self.text("report_lang", options.report_lang) or self.lang or "en"
        self.lines = read_overrides(self.output.folder, self.lab, self.notices)
        self.failure_lines: dict[str, list[Override]] = {}
        """By the group of identical failures that they name."""
        for line in (x for x in self.lines if x.failure and x.question not in self.lab.given):
            self.failure_lines.setdefault(line.failure, []).append(line)

    def text(self, key: str, given: str | None) -> str | None:
        """Return the option if it is given, and remember it, or else the one remembered."""
        if given is not None:
            self.remembered[key] = given
        return self.remembered.get(key)

    def path(self, key: str, given: Path | None) -> Path | None:
        """Return the path, which is kept relative so that the course's folder can be moved."""
        folder = self.output.folder.resolve()
        relative = self.text(key, os.path.relpath(given.resolve(), folder) if given else None)
        return given or ((folder / relative).resolve() if relative else None)

    def file(self, key: str, given: Path | None) -> Path | None:
        """Return the user's own file, so that edits count, or the store's copy if it is gone."""
        path, copy = self.path(key, given), f"store/{key}"
        if path and not path.exists():
            notice = say("{file} is gone, so the copy from the last run was used.", file=str(path))
            self.notices.append(notice)
            return self.output.current(copy)
        if path:
            shutil.copyfile(path, self.output.new(copy))
        return path

    def refuse_another_labs(self, options: Options) -> None:
        """Stop if a remembered file now seems to be another lab's, unless it was given again."""
        now, last = identity_of(self.course.title, self.export), self.remembered
        people = set(now["participants"].split()), last.get("participants", "").split()
        is_other_worksheet = people[1] and people[0].isdisjoint(people[1])
        if not options.course and now["title"] != last.get("title", now["title"]):
            key, sign = "course", "it has another title"
        elif not (options.gradebook or options.column) and (
            is_other_worksheet or now["item"] != last.get("item", now["item"])
        ):
            key, sign = "gradebook", "it lacks the column of the last run"
        else:
            self.remembered |= now
            return
        raise ClickException(
            f"{self.path(key, None)} now seems to be another lab's: {sign}. If it is this lab's, "
            f"pass it again with --{key}. If not, pass a copy of {self.output.folder}/store/{key}."
        )

    def find_lab(self, given: str | None) -> Path:
        name = self.remembered.get("name")
        if given in BUILT_IN:
            self.remembered.pop("lab", None)
            lab = load(str(given))
        else:
            lab = load(self.path("lab", Path(given) if given else None) or name or DEFAULT_LAB)
        if name and name != lab.name:
            raise ClickException(
                f"{self.output.folder} holds the grades of another lab, {name}. "
                f"Use another --out for {lab.name}."
            )
        self.remembered["name"] = lab.name
        return lab.folder
