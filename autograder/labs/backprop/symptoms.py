"""Say which piece of a wrong gradient is wrong, from which pieces are right."""

from collections.abc import Sequence

from mlp_lab.selfcheck.compare import differ
from mlp_lab.selfcheck.diagnose import Failure


def last_layer_is_right(failure: Failure) -> bool:
    try:
        theirs, ours = (
            [dW[-1], db[-1]] for dW, db in (failure.actual.value, failure.expected.value)
        )
    except (TypeError, ValueError, IndexError):
        return False
    return differ(ours, theirs, 1e-4) is None


def wrong_piece(failures: Sequence[Failure]) -> str:
    if any(failure.difference.kind != "value" for failure in failures):
        return ""
    if all(failure.difference.path[0] == 1 for failure in failures):  # dW is compared first
        return "bias-gradient"
    if all(map(last_layer_is_right, failures)):
        hiddens = {failure.case.inputs["hidden"] for failure in failures}
        return "hidden-derivative" if len(hiddens) == 1 else "hidden-deltas"
    heads = {(failure.case.inputs["output"], failure.case.inputs["loss"]) for failure in failures}
    return "output-delta" if len(failures) > 1 and len(heads) <= 3 else ""
