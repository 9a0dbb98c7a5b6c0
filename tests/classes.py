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


def submissions(lab, name):
    """Each entry of a class, with its `source` and the `file` to save it as."""
    base = (DATA / lab / name / "base.py").read_text(encoding="utf-8")
    table = tomli.loads((DATA / lab / name / "class.toml").read_text(encoding="utf-8"))
    return [
        entry
        | {
            "file": table["file"],
            "source": swapped(base, entry.get("replace", {}), entry.get("imports", "")),
        }
        for entry in table["submission"]
    ]


def write_class(entries, folder, copies=1):
    for copy in range(copies):
        for entry in entries:
            path = folder / (entry["id"] + f"-{copy}" * bool(copy)) / entry["file"]
            path.parent.mkdir(parents=True)
            path.write_text(entry["source"] + f"# {copy}\n", encoding="utf-8")
    return folder
