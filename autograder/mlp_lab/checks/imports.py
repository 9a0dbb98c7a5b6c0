"""What graded code may import. The grader, the self-checks and the handout's rules read this."""

import sys
from collections.abc import Sequence

USUAL_IMPORTS = ("numpy", "scipy.special")


class ForbiddenImport(ModuleNotFoundError):
    def __init__(self, name: str) -> None:
        super().__init__(name)  # just the name: the words are added later, in the right language


def allowed(name: str, extra: Sequence[str] = ()) -> bool:
    """`extra` holds what a course allows besides. A module brings its parents and its children."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or name.startswith(("_sysconfig", "scipy._")):
        return True
    return any(
        f"{name}.".startswith(f"{module}.") or module.startswith(f"{name}.")
        for module in (*USUAL_IMPORTS, *extra)
    )
