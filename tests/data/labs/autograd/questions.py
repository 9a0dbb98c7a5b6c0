from mlp_lab import Part, Question

QUESTIONS = [
    Question("arithmetic", [Part("Value.__add__", 20), Part("Value.__mul__", 20)]),
    Question("tanh", [Part("Value.tanh", 20)]),
    Question("backward", [Part("Value.backward", 40)], needs=["arithmetic", "tanh"]),
]
