from mlp_lab import Part, Question

QUESTIONS = [
    Question("descend", [Part("descend", 40)]),
    Question("vector", [Part("Vector.ones", 20), Part("Summed.sum", 20)]),
    Question("doubled", [Part("Doubled.__init__", 20)]),
]
