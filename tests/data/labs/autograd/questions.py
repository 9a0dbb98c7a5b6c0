from mlp_lab import Part, Question

QUESTIONS = [
    Question("arithmetic", [Part("Value.__add__", 10), Part("Value.__mul__", 10)]),
    Question("tanh", [Part("Value.tanh", 20)]),
    Question("backward", [Part("Value.backward", 40)], needs=["arithmetic", "tanh"]),
    Question("neuron", [Part("Neuron.forward", 10)], needs=["arithmetic", "tanh"]),
    Question("layer", [Part("Layer.forward", 10)], needs=["neuron"]),
]
