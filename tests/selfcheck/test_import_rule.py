"""The same code gets the same answer from the self-check, in a real kernel, and from the grader."""

import pytest
from helpers import lost, with_few_cases, words, write
from mlp_lab.lab.solution import edited

RIGHT = "return 1 / (1 + np.exp(-z))"
CDF = "return logistic.cdf(z)"
TRY = "try:\n    from scipy.stats import logistic\n"
TRY_E = "try:\n    from scipy.constants import e\nexcept ImportError:\n"
USES_E = "return 1 / (1 + e ** -np.asarray(z, float))"
MODULES = {
    "plain.py": "import yaml\nfrom scipy.special import expit\n",
    "forbidding.py": "import yaml\nONE = yaml.safe_load('1')\ndef one(): return yaml.dump(1)",
    "falling_back.py": f"{TRY_E}    from math import e\n",
    "late.py": "import yaml\ndef one(): return yaml.safe_load('1')\n",
}
REFUSED = [
    ("from yaml import safe_load", f"safe_load('1')\n{RIGHT}", "yaml"),
    ("import yaml as y", f"y.safe_load('1')\n{RIGHT}", "yaml"),
    ("from yaml import *", f"safe_load('1')\n{RIGHT}", "yaml"),
    ("", f"import yaml\n{RIGHT}", "yaml"),
    ("import yaml\nONE = yaml.safe_load('1')", "return ONE / (1 + np.exp(-z))", "yaml"),
    ("import yaml\ndef one(): return yaml.safe_load('1')", f"one()\n{RIGHT}", "yaml"),
    ("def one():\n    import yaml\n    return 1\nONE = one()", f"ONE\n{RIGHT}", "yaml"),
    (f"{TRY}except ImportError:\n    pass", CDF, "scipy.stats"),
    (f"{TRY}except ImportError:\n    logistic = None", CDF, "scipy.stats"),
    (f"{TRY}    cdf = logistic.cdf\nexcept Exception:\n    pass", "return cdf(z)", "scipy.stats"),
    (f"{TRY}except ImportError:\n    pass\ncdf = logistic.cdf", "return cdf(z)", "scipy.stats"),
    ("", f"{TRY}except ImportError:\n    pass\n{CDF}", "scipy.stats"),
    ("if True:\n    from scipy.constants import e", USES_E, "scipy.constants"),
    ("import scipy", f"scipy.constants.e\n{RIGHT}", "scipy.constants"),
    ("import scipy.special as s, scipy as sp\ne = sp.constants.e", USES_E, "scipy.constants"),
    ("", f"from scipy import constants\n{RIGHT}", "scipy.constants"),
    ("import importlib", f"importlib.import_module('scipy.linalg')\n{RIGHT}", "scipy.linalg"),
    ("from importlib import import_module\ny = import_module('yaml')", f"y\n{RIGHT}", "yaml"),
    ("y = __import__('yaml')", f"y\n{RIGHT}", "yaml"),
    ("", f"__import__('yaml')\n{RIGHT}", "yaml"),
    ("import forbidding", f"forbidding.one()\n{RIGHT}", "yaml"),
    ("from forbidding import ONE", f"ONE\n{RIGHT}", "yaml"),
]
ALLOWED = [
    ("import yaml", f"if z is None: yaml.dump(z)\n{RIGHT}"),
    ("import yaml, math", f"math.e\n{RIGHT}"),
    ("import scipy.special", "return scipy.special.expit(z)"),
    ("import scipy.special as special", "return special.expit(z)"),
    ("import scipy", "scipy.__version__\nreturn scipy.special.expit(z)"),
    ("", "from scipy import special\nreturn special.expit(z)"),
    ("import importlib", "return importlib.import_module('scipy.special').expit(z)"),
    ("import importlib", "return importlib.import_module('plain').expit(z)"),
    ("from yaml import dump as exp\nfrom numpy import exp", "return 1 / (1 + exp(-z))"),
    (f"{TRY_E}    from math import e", USES_E),
    (f"from math import e\n{TRY_E}    pass", USES_E),
    ("", f"{TRY_E}    e = np.e\n{USES_E}"),
    (
        f"FAST = False\n{TRY}    FAST = True\nexcept ImportError:\n    pass",
        f"if FAST: {CDF}\n{RIGHT}",
    ),
    ("try:\n    import yaml\n    import math\nexcept ImportError:\n    pass", f"math.e\n{RIGHT}"),
    ("from falling_back import e", USES_E),
    ("", "import plain\nreturn plain.expit(z)"),
]


def one_in_three_quick(cases):
    marks = [(), pytest.mark.slow, pytest.mark.slow]
    return [pytest.param(*case, id=str(n), marks=marks[n % 3 - 1]) for n, case in enumerate(cases)]


@pytest.fixture
def both(naive, grade):
    """What the self-check shows, and the grade."""

    def answers(before, **edits):
        write(naive.folder, MODULES)
        naive.start(before, **edits)
        files = MODULES | {"naive_mlp.py": f"{before}\n{edited(naive.lab.solution, edits)}"}
        lab = with_few_cases("naive-mlp")
        return naive.check("sigmoid"), grade(files, lab, search=False)

    return answers


@pytest.mark.parametrize(("before", "body", "module"), one_in_three_quick(REFUSED))
def test_both_refuse_and_name_the_import(both, naive, before, body, module):
    shown, result = both(before, sigmoid=body)
    assert f"sigmoid depends on {module}, which the grader will not" in shown
    assert lost(result) == {"sigmoid": 10}
    assert f"ForbiddenImport: {module}" in words(result)
    assert naive.run("print(sigmoid(0))") == "0.5\n"  # the notebook is left as it was


@pytest.mark.parametrize(("before", "body"), one_in_three_quick(ALLOWED))
def test_both_accept(both, before, body):
    shown, result = both(before, sigmoid=body)
    assert shown.startswith("✓"), shown
    assert lost(result) == {}


def test_a_wrong_fallback_fails_in_both(both):
    shown, result = both(f"{TRY_E}    e = 2", sigmoid=USES_E)
    assert shown.startswith("✗") and "expected" in shown
    assert lost(result).keys() == {"sigmoid"}


@pytest.mark.parametrize("use", ["import late; late.one()", "import forbidding; forbidding.ONE"])
def test_a_module_that_only_a_function_imports_is_held_to_the_rule(both, use):
    shown, result = both("", sigmoid=f"{use}\n{RIGHT}")
    assert "ForbiddenImport: yaml" in words(result)
    assert "sigmoid depends on yaml" in shown
    assert lost(result) == {"sigmoid": 10}


def test_a_graded_name_that_is_itself_made_by_an_import(naive):
    naive.start(bce_loss="raise NotImplementedError")
    naive.run("from yaml import dump as bce_loss", "import yaml; NaiveMLP.forward = yaml.dump")
    assert "bce_loss depends on yaml" in naive.check("bce_loss")
    assert "NaiveMLP.forward depends on yaml" in naive.check("forward")
    assert naive.run("NaiveMLP.forward is yaml.dump") == "True"


@pytest.mark.parametrize(("handler", "loss"), [("final = lambda f: f", []), ("pass", ["forward"])])
def test_a_forbidden_decorator_costs_only_its_method(naive, grade, handler, loss):
    source = f"try:\n    from typing_extensions import final\nexcept ImportError:\n    {handler}\n"
    source += naive.lab.solution.replace("    def forward", "    @final\n    def forward")
    naive.start()
    naive.run(source)
    assert [id for id in ("forward", "param_tags") if naive.check(id)[0] != "✓"] == loss
    assert [*lost(grade(source, with_few_cases("naive-mlp"), search=False))] == loss


def test_an_experiment_is_not_run_again(naive):
    naive.start(f"runs = []\n{TRY_E}    from math import e", sigmoid=USES_E)
    naive.run("for z in [e]: runs.append(z)")
    assert naive.check("sigmoid").startswith("✓")
    assert naive.run("len(runs)") == "1"
