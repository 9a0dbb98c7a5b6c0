"""Checks that every lab needs."""

from typing import Any

from hypothesis.strategies import SearchStrategy

from ..selfcheck.language import N_
from ..selfcheck.model import ALL, Check, Inputs

USES = N_("The result depends on {input}.")
KEEPS_ARGUMENTS = N_("A function leaves the arrays passed to it unchanged.")
KEEPS_PARAMETERS = N_("The call leaves W and b unchanged.")
AFRESH = N_(
    "Each call uses its own inputs and the current W and b, which may be edited or replaced."
)
MANY = N_("Every example counts, however many there are.")
AS_GIVEN = N_("The methods marked Given behave as they did in the handout.")


def uses(code: str, example: Inputs, public: int = 2, **others: Any) -> list[Check]:
    """For each named input, a check that the result changes when it takes the other value."""
    pairs = {name: [example, example | {name: other}] for name, other in others.items()}
    return [
        Check(USES, code, examples=pair, cost=ALL, varies=name, public=public)
        for name, pair in pairs.items()
    ]


def afresh(code: str, examples: list[Inputs], **options: Any) -> Check:
    """A check of several calls on one network, with changes between them."""
    return Check(AFRESH, code, examples=examples, symptom="stale-parameters", **options)


def keeps(call: str, names: str, *given: SearchStrategy[Inputs], **options: Any) -> Check:
    """A check that `names` are the same after `call`."""
    parameters = names.startswith("net.")
    rule = KEEPS_PARAMETERS if parameters else KEEPS_ARGUMENTS
    symptom = "changes-parameters" if parameters else "changes-argument"
    options = {"draws": 4, "public": 2, "direct": True} | options
    return Check(rule, f"{call}\n{names}", [*given], tolerance=1e-13, symptom=symptom, **options)
