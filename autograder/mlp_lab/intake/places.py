"""A place in the student's code."""

from typing import NamedTuple

from ..checks.language import Message, say


class Unit(NamedTuple):
    """A script, or one code cell of a notebook."""

    file: str
    cell: int | None = None
    """Its number among the code cells, from 1."""

    @property
    def filename(self) -> str:
        """The name that its code is compiled under, and that a traceback gives back."""
        return f"{self.file}#{self.cell}" if self.cell else self.file


class Place(NamedTuple):
    unit: Unit
    line: int

    @property
    def words(self) -> Message:
        file, cell = self.unit
        if cell:
            return say(
                "{file}, code cell {cell}, line {line}", file=file, cell=cell, line=self.line
            )
        return say("{file}, line {line}", file=file, line=self.line)
