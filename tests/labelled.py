"""The labelled classes in data/: each submission is a base.py with some definitions swapped."""

import ast
from pathlib import Path

import tomli

DATA = Path(__file__).parent / "data"


def name_of(node):
    return (
        ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
    )


def swapped(base, replace, imports=""):
    """A definition that the base lacks is added: to its class, or just after the imports."""
    module = ast.parse(base)
    top = 1 + max(
        i for i, n in enumerate(module.body) if isinstance(n, ast.Import | ast.ImportFrom)
    )
    added = ast.parse(imports).body
    for key, text in replace.items():
        owner, _, name = key.rpartition(".")
        body = next(
            (node.body for node in module.body if owner and name_of(node) == owner), module.body
        )
        new = ast.parse(text.strip()).body
        if places := [i for i, node in enumerate(body) if name_of(node) == name]:
            body[places[0] : places[0] + 1] = new
        else:
            (body if owner else added).extend(new)
    module.body[top:top] = added
    return ast.unparse(module) + "\n"


def submissions(lab):
    """Each entry of the lab's classes, with its `source`."""
    for folder in sorted((DATA / lab).iterdir()):
        base = (folder / "base.py").read_text(encoding="utf-8")
        table = tomli.loads((folder / "class.toml").read_text(encoding="utf-8"))
        for entry in table["submission"]:
            source = swapped(base, entry.get("replace", {}), entry.get("imports", ""))
            yield entry | {"id": f"{folder.name}-{entry['id']}", "source": source}
