"""Decide which files of an upload are the student's work."""

import ast
import os
import re
import sys
from dataclasses import dataclass, field

from ..lab.lab import Lab
from ..lab.loading import load
from ..lab.places import BUILT_IN
from ..selfcheck.language import _
from .documents import Document, imported, is_stub
from .files import Refused, Upload

MOST_PARSED_KB = 3000
MOST_LISTED = 8
SET_ASIDE = re.compile(
    r"(?i)(?<![a-z])(old|backup|bak|draft|scratch|ancien(ne)?|brouillon)(?![a-z])"
)


@dataclass
class Work:
    main: Document
    modules: dict[str, Document]
    """The upload's own modules that `main` may import, by the name that imports them."""
    loose: list[str] = field(default_factory=list)
    """Those among them that hold graded definitions, whether or not anything imports them."""
    rivals: list[str] = field(default_factory=list)
    ambiguous: bool = False

    @property
    def packages(self) -> set[str]:
        return {part for document in self.modules.values() for part in document.path.parent.parts}

    def definitions(self, names: set[str]) -> dict[str, ast.AST | None]:
        documents = [*self.modules.values(), self.main]
        return {n: d for doc in documents for n, d in doc.definitions.items() if n in names}

    def written(self, names: set[str]) -> dict[str, ast.AST | None]:
        return {name: node for name, node in self.definitions(names).items() if not is_stub(node)}


def short_names(lab: Lab) -> set[str]:
    return {name.rpartition(".")[2] for name in lab.graded_names}


def module_name(document: Document) -> str:
    path = document.path
    return path.parent.name if path.stem == "__init__" else path.stem


def listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_LISTED] + ["..."] * (len(names) > MOST_LISTED))


def behaviour(node: ast.AST | None) -> str:
    """A definition less its docstring and annotations, which differ between handouts."""
    if isinstance(node, ast.FunctionDef):
        return "".join(map(ast.dump, node.body[bool(ast.get_docstring(node)) :]))
    return ast.dump(node) if node else ""


class Chooser:
    def __init__(self, upload: Upload, lab: Lab) -> None:
        self.upload, self.lab, self.names = upload, lab, short_names(lab)
        self.labs = [lab, *map(load, BUILT_IN)]
        self.documents = [Document(name, content) for name, content in upload.code.items()]
        self.importable: dict[str, list[Document]] = {}
        for document in self.documents:
            if document.path.suffix.lower() in (".py", ".ipynb"):
                self.importable.setdefault(module_name(document), []).append(document)
        self.opened: dict[Document, bool] = {}
        self.parsed = 0

    def readable(self, document: Document) -> bool:
        if document not in self.opened:
            self.opened[document] = False
            try:
                self.parsed += sum(map(len, document.units.values())) + 10_000
                self.opened[document] = True
            except Refused as problem:
                self.upload.problems.append(str(problem))
            if self.parsed > MOST_PARSED_KB * 1000:
                message = _("The upload holds more than {limit} kB of code for this lab.")
                raise Refused(message.format(limit=MOST_PARSED_KB))
        return self.opened[document]

    def with_modules(self, main: Document) -> Work:
        """`main`, and what it imports from the upload, directly or not."""
        work, waiting = Work(main, {}), [main]

        def nearness(other: Document) -> tuple[bool, int, int]:
            shared = os.path.commonprefix([main.path.parent.parts, other.path.parent.parts])
            return not other.is_notebook, len(shared), -len(other.path.parts)

        while waiting and len(self.documents) > 1:
            for name in sorted(
                imported(waiting.pop().statements) & self.importable.keys() - work.modules.keys()
            ):
                found = max(self.importable[name], key=nearness)
                if name in ("numpy", "scipy") or found is main or not self.readable(found):
                    continue
                graded = not self.names.isdisjoint(found.definitions)
                if graded or name not in sys.stdlib_module_names:  # a stray random.py hides nothing
                    work.modules[name] = found
                    work.loose += [name] * graded
                    waiting.append(found)
        return work

    def likelihood(self, work: Work) -> tuple[int, bool, bool, bool, int]:
        """The fullest wins; then one not called old, one named as asked, the least buried."""
        path = work.main.path
        return (
            len(work.written(self.names)),
            not SET_ASIDE.search(work.main.name),
            path.suffix.lower() in (".py", ".ipynb"),
            # A browser or a platform adds "(1)" or "-1" to a later copy, so that name is as good.
            bool(re.fullmatch(rf"{self.lab.module}( ?\(\d+\)|-\d+)?", path.stem.lower())),
            -len(path.parts),
        )

    def choose(self) -> Work:
        known = "|".join(name for lab in self.labs for name in short_names(lab))
        defines = re.compile(rf"(?:def|as) +(?:{known})\b|(?:{known}) *=")
        likely = [d for d in self.documents if d.is_notebook or defines.search(d.text)]
        likely = [document for document in likely if self.readable(document)]
        works = [self.with_modules(d) for d in likely if not self.names.isdisjoint(d.definitions)]
        works = [work for work in works if not self.other_lab(work.main)]
        if not works:
            raise self.refusal(likely)
        works.sort(key=lambda work: (self.likelihood(work), len(work.modules)), reverse=True)
        best = works[0]
        for other in works[1:]:
            if other.main not in best.modules.values():
                self.weigh(best, other)
        return best

    def weigh(self, best: Work, other: Work) -> None:
        """Take `other` as the rest of the work, or as another attempt, or as nothing new."""
        mine, theirs = best.written(self.names), other.written(self.names)
        if theirs and theirs.keys().isdisjoint(best.definitions(self.names)):
            best.modules = other.modules | {other.main.name: other.main} | best.modules
            best.loose.append(other.main.name)
        elif any(behaviour(node) != behaviour(mine.get(name)) for name, node in theirs.items()):
            best.rivals.append(other.main.name)
            best.ambiguous |= self.likelihood(other)[:3] == self.likelihood(best)[:3]

    def other_lab(self, document: Document) -> str | None:
        def overlap(lab: Lab) -> tuple[int, bool]:
            return len(short_names(lab) & document.definitions.keys()), lab is self.lab

        closest = max(self.labs, key=overlap)
        return None if closest is self.lab else closest.name

    def refusal(self, readable: list[Document]) -> Refused:
        lab = self.lab.name
        for document in readable:
            if other := self.other_lab(document):
                message = _("{file} is for the lab {other}, but this is the lab {lab}.")
                return Refused(
                    message.format(file=document.name, other=other, lab=lab), "wrong_lab"
                )
        if self.upload.problems:
            return Refused(" ".join(self.upload.problems[:MOST_LISTED]))
        if files := [*self.upload.code, *self.upload.others]:
            message = _(
                "No script or notebook defines this lab's functions. The upload holds: {files}"
            )
            return Refused(message.format(files=listed(files)), "no_work")
        return Refused(_("The upload is empty."), "no_work")
