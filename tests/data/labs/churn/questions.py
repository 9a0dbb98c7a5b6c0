from mlp_lab import Part, Question

IMPORTS = ["pandas", "sklearn"]
QUESTIONS = [
    Question("load", [Part("load", 30)]),
    Question("mean_bills", [Part("mean_bills", 20)]),
    Question("predict", [Part("predict", 50)], needs=["load"]),
]
