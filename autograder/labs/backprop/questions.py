"""The questions of `backprop`, from the perceptron to backpropagation."""

from mlp_lab import Part, Question

from .mend import weighted_inputs

QUESTIONS = [
    Question(
        "activations",
        [
            Part("heaviside", 2, seconds=1),
            Part("linear", 1, seconds=1),
            Part("tanh", 2, seconds=1),
            Part("softmax", 5, seconds=1),
        ],
    ),
    Question(
        "logic_gates",
        [
            Part("perceptron", 3, seconds=1),
            Part("or_gate", 1, seconds=1, whole_answer=True),
            Part("and_gate", 1, seconds=1, whole_answer=True),
            Part("xor_network", 5, seconds=1, whole_answer=True),
        ],
        needs=["activations"],
    ),
    Question(
        "losses",
        [
            Part("squared_error", 3, seconds=1),
            Part("binary_cross_entropy", 4, seconds=1),
            Part("categorical_cross_entropy", 3, seconds=1),
        ],
    ),
    Question("delta_rule", [Part("delta_rule_step", 10)]),
    Question(
        "feedforward", [Part("MLP.layer_outputs", 10, mend=weighted_inputs)], needs=["activations"]
    ),
    Question(
        "gradients",
        [Part("MLP.gradients", 25, seconds=6)],
        needs=["activations", "losses", "feedforward"],
    ),
    Question(
        "fit",
        [Part("MLP.fit", 20, seconds=12)],
        needs=["activations", "losses", "feedforward", "gradients"],
    ),
    Question(
        "concepts",
        [Part("output_layer", 2, seconds=1), Part("QUIZ", 3, seconds=1, whole_answer=True)],
    ),
]
