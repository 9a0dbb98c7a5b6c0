"""Keep a check's drawn inputs from one key to the next, until the code behind them changes."""

import ast
import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from ..checks import storing
from ..checks.model import Inputs
from ..checks.statements import names_bound
from ..lab.loading import KEY, PROSE, text_in


class EarlierDraws:
    """The inputs that the lab's last key kept, each under the label of its check."""

    def __init__(self, files: dict[str, Path], solution: Path) -> None:
        code = [path for name, path in files.items() if "/" not in name and name.endswith(".py")]
        self.statements = statements_of([solution, *code])
        self.inputs: dict[str, list[Inputs]] = {}
        with suppress(ValueError, KeyError, TypeError, AttributeError):  # no key, or a damaged one
            self.inputs = storing.loads(json.loads(files[KEY].read_bytes())["draws"])

    def label_of(self, file: str, check: str) -> str:
        """Return a check's name, with a hash of the statements that it may depend on.

        One that defines no name, such as a loop or a call, may change anything, so it counts too.
        """
        words, texts = {check}, list[str]()
        while (
            needed := [t for names, t in self.statements if not names or names & words]
        ) != texts:
            texts = needed
            words.update(re.findall(r"\w+", " ".join(texts)))
        digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
        return f"{file} {check} {digest[:16]}"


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
