"""Keep a check's drawn inputs from one key to the next, until the code behind them changes."""

import ast
import hashlib
import json
import re
from pathlib import Path

from ..checks import storing
from ..checks.model import Inputs
from ..checks.statements import names_bound
from ..lab.loading import PROSE, text_in


def draws_in(key: Path | None) -> dict[str, list[Inputs]]:
    """Return the inputs that a key has kept, by `digest_of` their check."""
    try:
        return storing.loads(json.loads(key.read_bytes())["draws"]) if key else {}
    except (ValueError, KeyError, TypeError, AttributeError):  # it is damaged, or has none
        return {}


def statements_of(paths: list[Path]) -> list[tuple[set[str], str]]:
    """Return each top-level statement, without docstrings, after the names that it defines."""
    nodes = [node for path in paths for node in ast.parse(text_in(path)).body]
    found = []
    for node in nodes:
        text = PROSE.sub(r"\1", ast.unparse(node))
        if isinstance(node, ast.Import | ast.ImportFrom):  # or one name would bring in the others
            home = getattr(node, "module", "")
            found += [({a.asname or a.name}, f"{home} {ast.unparse(a)}") for a in node.names]
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            is_plain = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign)
            found.append((set(names_bound(node) if is_plain else ()), text))
    return found


def digest_of(name: str, statements: list[tuple[set[str], str]]) -> str:
    """Return a hash of the statements that `name` may depend on, directly or not.

    One that defines no name, such as a loop or a call, may change anything, so it always counts.
    """
    words, texts = {name}, list[str]()
    while (needed := [text for names, text in statements if not names or names & words]) != texts:
        texts = needed
        words.update(re.findall(r"\w+", " ".join(texts)))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
