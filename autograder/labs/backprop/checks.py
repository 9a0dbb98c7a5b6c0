"""The questions of `backprop`."""

from mlp_lab.selfcheck.model import Part, Question

from . import function_checks as functions
from . import network_checks as network
from .fit_checks import FIT
from .mend import weighted_inputs

QUESTIONS = [
    Question(
        "activations",
        [
            Part("heaviside", 2, functions.HEAVISIDE, seconds=1),
            Part("linear", 1, functions.LINEAR, seconds=1),
            Part("tanh", 2, functions.TANH, seconds=1),
            Part("softmax", 5, functions.SOFTMAX, seconds=1),
        ],
    ),
    Question(
        "logic_gates",
        [
            Part("perceptron", 3, functions.PERCEPTRON, seconds=1),
            # Any right weights will do, so these have only their public truth tables.
            Part("or_gate", 1, [], seconds=1),
            Part("and_gate", 1, [], seconds=1),
            Part("xor_network", 5, [], seconds=1),
        ],
        needs=["activations"],
    ),
    Question(
        "losses",
        [
            Part("squared_error", 3, functions.SQUARED_ERROR, seconds=1),
            Part("binary_cross_entropy", 4, functions.BINARY_CROSS_ENTROPY, seconds=1),
            Part("categorical_cross_entropy", 3, functions.CATEGORICAL_CROSS_ENTROPY, seconds=1),
        ],
    ),
    Question("delta_rule", [Part("delta_rule_step", 10, functions.DELTA_RULE)]),
    Question(
        "feedforward",
        [Part("MLP.layer_outputs", 10, network.LAYER_OUTPUTS, mend=weighted_inputs)],
        needs=["activations"],
    ),
    Question(
        "gradients",
        [Part("MLP.gradients", 25, network.GRADIENTS, seconds=6)],
        needs=["activations", "losses", "feedforward"],
    ),
    Question(
        "fit",
        [Part("MLP.fit", 20, FIT, seconds=12)],
        needs=["activations", "losses", "feedforward", "gradients"],
    ),
    Question(
        "concepts",
        [
            Part("output_layer", 2, functions.OUTPUT_LAYER, seconds=1),
            Part("QUIZ", 3, functions.QUIZ, seconds=1),
        ],
    ),
]
