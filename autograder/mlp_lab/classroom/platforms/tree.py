"""The entries of a class, whether it is a folder or a zip."""

import os
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from click import ClickException

from ...intake.files import Entry, archive_at, is_clutter, is_link, name_in_zip


@dataclass
class Node:
    name: str
    path: Path
    member: str | None = None
    """Its name in the zip at `path`, if it is a file there."""
    inside: dict[str, "Node"] | None = field(default=None, repr=False)
    """What it holds, if it is a folder in a zip."""
    is_class: bool = False

    @property
    def is_folder(self) -> bool:
        return self.inside is not None or self.path.is_dir()

    def children(self) -> list["Node"]:
        if self.inside is not None:
            found = [*self.inside.values()]
        else:
            # Links among the class's own entries are the teacher's. Intake follows no other.
            found = [Node(p.name, p.resolve() if self.is_class else p) for p in self.path.iterdir()]
        return sorted((n for n in found if not is_clutter(n.name)), key=lambda node: node.name)

    def entries(self, name: str) -> list[Entry]:
        """What to read for this node, if the student calls it `name`."""
        if self.inside is None:
            return [Entry(name, self.path, self.member)]
        return [e for n in self.children() for e in n.entries(f"{name}/{n.name}".lstrip("/"))]

    def read(self) -> bytes:
        if self.member is None:
            return self.path.read_bytes()
        return archive_at(self.path, os.getpid()).read(self.member)


def open_class(path: Path) -> Node:
    if path.is_dir():
        return Node(path.name, path, is_class=True)
    try:
        members = archive_at(path, os.getpid()).infolist()
    except zipfile.BadZipFile:
        raise ClickException(
            f"{path} is not a folder or a whole zip. If it is a download, download it again; "
            "if it is one upload, use `mlp-lab check`."
        ) from None
    top: dict[str, Node] = {}
    for member in members:
        # Past intake's limit the rest of a path stays one name, so depth cannot exhaust the stack.
        *folders, file = (name_in_zip(member) + "/" * member.is_dir()).split("/", 50)
        level = top
        for folder in filter(None, folders):
            node = level.setdefault(f"{folder}/", Node(folder, path))
            level = node.inside = node.inside or {}
        if file and not is_link(member):
            level[file] = Node(file, path, member.filename)
    return Node(path.name, path, inside=top)
