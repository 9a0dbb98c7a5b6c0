"""Decide which files of an upload are the student's work."""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..checks.language import N_, say
from ..checks.statements import is_stub
from ..lab.lab import Lab
from ..lab.loading import load
from ..lab.paths import BUILT_IN
from .documents import MOST_CODE_KB, Document, document_in
from .files import Entry, Refused, UploadedFiles, read
from .places import Unit
from .statements import bare_code

MOST_PARSED_KB = 3000
SET_ASIDE = re.compile(
    r"(?i)(?<![a-z])(old|backup|bak|orig|draft|scratch|ancien(ne)?|brouillon)(?![a-z])|~$"
)


@dataclass
class Work:
    """One attempt at the lab: a main file, and the files that go with it."""

    main: Document
    modules: dict[str, Document]
    """The upload's own modules that `main` may import, by the name that imports them."""
    graded_modules: list[str] = field(default_factory=list)
    """Those among them that hold graded definitions, whether or not anything imports them."""
    other_attempts: list[str] = field(default_factory=list)
    ambiguous: bool = False

    @property
    def documents(self) -> list[Document]:
        return [self.main, *self.modules.values()]

    @property
    def packages(self) -> set[str]:
        return {part for document in self.modules.values() for part in document.path.parent.parts}

    def definitions(self, names: set[str]) -> dict[str, ast.AST | None]:
        """Return its definition of each of these names. `written` leaves out the stubs."""
        documents = [*self.modules.values(), self.main]
        return {n: d for doc in documents for n, d in doc.definitions.items() if n in names}

    def written(self, names: set[str]) -> dict[str, ast.AST | None]:
        return {name: node for name, node in self.definitions(names).items() if not is_stub(node)}

    def with_source(self, unit: Unit, text: str) -> "Work":
        for name, module in self.modules.items():  # first, since a cell of `main` may write one
            if unit in module.sources:
                return replace(self, modules=self.modules | {name: module.with_source(unit, text)})
        return replace(self, main=self.main.with_source(unit, text))


def short_names(lab: Lab) -> set[str]:
    """Return the graded names, without their class."""
    return {name.rpartition(".")[2] for name in lab.graded_names}


class Chooser:
    """Finds the attempts in an upload. It parses only the files that could matter."""

    def __init__(self, upload: UploadedFiles, lab: Lab) -> None:
        self.upload, self.lab, self.names = upload, lab, short_names(lab)
        self.sizes: dict[Document, int] = {}
        self.documents: list[Document] = []
        # The handout's plots and exercises come back with the work, and are no part of it.
        given = tuple(name.removeprefix("handout") for name in lab.files if "handout/" in name)
        for name, content in upload.code.items():
            if f"/{name}".endswith(given):
                continue
            try:
                self.documents.append(document_in(name, content))
            except Refused as refusal:
                upload.problems += refusal.reasons
        for document in [*self.matching(r"%%(write)?file|magic\('writefile")]:
            self.documents += document.written_files()
        self.importable: dict[str, list[Document]] = {}
        for document in self.documents:
            if (path := document.path).suffix.lower() in (".py", ".ipynb"):
                module = path.parent.name if path.stem == "__init__" else path.stem
                self.importable.setdefault(module, []).append(document)

    def matching(self, pattern: str) -> Iterator[Document]:
        """Yield the documents that have this pattern in their code, and are within the limits."""
        found = (d for d in self.documents if re.search(pattern, "\n".join(d.sources.values())))
        return filter(self.fits, found)

    def fits(self, document: Document) -> bool:
        """True if it is small enough to parse. Raise `Refused` if they all add up to too much."""
        size = sum(len(text) + 20 for text in document.sources.values())
        fits = size <= (limit := MOST_CODE_KB) * 1000
        if not fits and document not in self.sizes:
            problem = N_("{file} holds more than {limit} kB of code.")
            self.upload.report(document.name, problem, limit=limit)
        self.sizes[document] = size + 10_000 if fits else 0  # small files take time too
        if sum(self.sizes.values()) > (limit := MOST_PARSED_KB) * 1000:
            problem = N_("The upload holds more than {limit} kB of code for this lab.")
            raise Refused(say(problem, limit=limit))
        return fits

    def with_modules(self, main: Document) -> Work:
        """Return `main` with what it imports from the upload, directly or not."""
        work, waiting = Work(main, {}), [main]

        def nearness(other: Document) -> tuple[bool, bool, int, int]:
            is_written_by_main = other.path.parent == main.path
            shared = os.path.commonprefix([main.path.parent.parts, other.path.parent.parts])
            return is_written_by_main, not other.is_notebook, len(shared), -len(other.path.parts)

        while waiting and len(self.documents) > 1:
            names = waiting.pop().imports & self.importable.keys() - work.modules.keys()
            for name in sorted(names - {"numpy", "scipy", *self.lab.imports}):
                found = max(self.importable[name], key=nearness)
                if found is main or not self.fits(found):
                    continue
                graded = not self.names.isdisjoint(found.definitions)
                if graded:
                    work.graded_modules.append(name)
                if graded or name not in sys.stdlib_module_names:  # a stray random.py hides nothing
                    work.modules[name] = found
                    waiting.append(found)
        return work

    def likelihood(self, work: Work) -> tuple[int, ...]:
        """Return its rank: the fullest first, then not called old, named as asked, least buried."""
        path = work.main.path
        return (
            len(work.written(self.names)),
            not SET_ASIDE.search(work.main.name),
            path.suffix.lower() in (".py", ".ipynb"),
            # A browser or a platform adds "(1)" or "-1" to a later copy, so that name is as good.
            bool(re.fullmatch(rf"{self.lab.module}( ?\(\d+\)|-\d+)?", path.stem.lower())),
            -len(path.parts),
            len(work.modules),
        )

    def candidates(self) -> list[Work]:
        """Return each file that defines something of the lab's, or puts together files that do."""
        names = "|".join(self.names)
        mentions = rf"(?:def|as) +(?:{names})\b|(?:{names}) *=|setattr|%run|magic\('run"
        likely = [*self.matching(mentions)]
        works = [*map(self.with_modules, likely)]
        if not any(work.definitions(self.names) for work in works):
            for document in likely:  # they may be made by a function, or from a string
                found = re.findall(rf"def +({names})\(", "\n".join(document.sources.values()))
                document.definitions.update(dict.fromkeys(found))
        works = [work for work in works if work.definitions(self.names)]
        # A README or a saved chat may quote code. It is the work only if nothing else is.
        code = [work for work in works if not work.main.is_prose]
        if any(work.written(self.names) for work in code):
            self.upload.documents += [work.main.name for work in works if work not in code]
            works = code
        if len(works) > 1:
            works = [work for work in works if not self.other_lab(work)] or works
        return works

    def choose(self) -> Work | None:
        """Return the likeliest attempt, completed from the other files if it is split."""
        if not (works := self.candidates()):
            return None
        best, *others = sorted(works, key=self.likelihood, reverse=True)
        for other in others:
            if other.main not in best.modules.values():
                self.compare(best, other)
        return best

    def compare(self, best: Work, other: Work) -> None:
        """Take `other` as the rest of the work, or as another attempt, or as nothing new."""
        mine, theirs = best.written(self.names), other.written(self.names)
        # What both import from a third file is neither's own.
        own = {name for name, node in theirs.items() if node is None or node is not mine.get(name)}
        if own and own.isdisjoint([*mine, *best.main.definitions]):
            best.modules = other.modules | {other.main.name: other.main} | best.modules
            best.graded_modules.append(other.main.name)
        elif any(bare_code(node) != bare_code(mine.get(name)) for name, node in theirs.items()):
            best.other_attempts.append(other.main.name)
            best.ambiguous |= self.likelihood(other)[:3] == self.likelihood(best)[:3]

    def other_lab(self, work: Work) -> str | None:
        """Return the lab of which `work` defines a greater share than of this one."""

        def share(lab: Lab) -> float:
            return len(work.definitions(short_names(lab))) / len(short_names(lab))

        if share(self.lab) > 0.5:  # which spares loading the others
            return None
        closest = max([self.lab, *map(load, BUILT_IN)], key=share)
        return None if closest is self.lab else closest.name


def work_in(entries: Iterable[Entry], lab: Lab) -> dict[str, set[str]]:
    """Return each file that holds work for the lab, with the graded names that it defines.

    Grading picks among these same files. Empty if there is none, or the upload is refused.
    """
    try:
        chooser = Chooser(read(entries), lab)
        mains = [work.main for work in chooser.candidates()]
    except (Refused, RecursionError):
        return {}
    return {main.name: chooser.names & main.definitions.keys() for main in mains}
