"""The options of `grade` that an output folder remembers from one run to the next."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..checks.language import Message, say
from ..lab import course as courses
from ..lab.lab import Lab
from ..lab.loading import load
from ..lab.paths import BUILT_IN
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


class Settings:
    def __init__(self, options: Options, store: Store) -> None:
        self.output, self.remembered = store.output, store.settings
        self.notices: list[Message] = []
        lab = self.find_lab(options.lab)
        course = self.file("course", options.course)
        self.course = courses.read(course, lab) if course else courses.Course()
        self.lab = self.course.applied_to(lab)
        self.export = self.file("gradebook", options.gradebook)
        self.column = self.text("column", options.column)
        lang = self.text("lang", options.lang)
        self.lang = None if lang == AUTO else lang
        self.report_lang = self.text("report_lang", options.report_lang) or self.lang or "en"

    def text(self, key: str, given: str | None) -> str | None:
        if given is not None:
            self.remembered[key] = given
        return self.remembered.get(key)

    def path(self, key: str, given: Path | None) -> Path | None:
        """It is kept relative, so that the course's whole folder can be moved or copied."""
        folder = self.output.folder.resolve()
        relative = self.text(key, os.path.relpath(given.resolve(), folder) if given else None)
        return given or ((folder / relative).resolve() if relative else None)

    def file(self, key: str, given: Path | None) -> Path | None:
        """The user's own file, so that edits count. If it is gone, the store's copy serves."""
        path, copy = self.path(key, given), f"store/{key}"
        if path and not path.exists():
            notice = say("{file} is gone, so the copy from the last run was used.", file=str(path))
            self.notices.append(notice)
            return self.output.current(copy)
        if path:
            shutil.copyfile(path, self.output.new(copy))
        return path

    def find_lab(self, given: str | None) -> Lab:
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
        return lab
