"""The questions of `naive-mlp`, a binary classifier trained without derivatives."""

from mlp_lab import Part, Question

QUESTIONS = [
    Question("sigmoid", [Part("sigmoid", 10)]),
    Question("bce_loss", [Part("bce_loss", 15)]),
    Question("forward", [Part("NaiveMLP.forward", 20, seconds=4)], needs=["sigmoid"]),
    Question(
        "param_tags",
        [
            Part("NaiveMLP._all_param_tags", 8),
            Part("NaiveMLP._get_param", 3),
            Part("NaiveMLP._set_param", 4),
        ],
    ),
    Question(
        "train",
        [Part("NaiveMLP.train", 40, seconds=20)],
        needs=["sigmoid", "bce_loss", "forward", "param_tags"],
    ),
]
