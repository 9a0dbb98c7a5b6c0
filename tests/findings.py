"""What the checks show about trusted code, run in this process."""

from mlp_lab.authoring.cases import outcomes_of
from mlp_lab.checks.naming import examine
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited


def finding_for(lab_name, **edit):
    lab, (name,) = load(lab_name), edit
    part = next(part for part in lab.parts if part.short_name == name)
    return examine(part, outcomes_of(edited(lab.solution, edit), part), lab.mistakes)
