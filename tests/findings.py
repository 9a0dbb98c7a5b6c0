"""What the checks show about trusted code, run in this process."""

from mlp_lab.lab.key import outcomes_of
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from mlp_lab.selfcheck.naming import examine


def finding_for(lab_name, **edit):
    lab, (name,) = load(lab_name), edit
    part = next(part for part in lab.parts if part.short_name == name)
    return examine(part, outcomes_of(edited(lab.solution, edit), part), lab.mistakes)
