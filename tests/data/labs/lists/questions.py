from mlp_lab import Part, Question

QUESTIONS = [
    Question("position_of", [Part("position_of", 10, seconds=0.5)]),
    Question("longest_first", [Part("longest_first", 10, seconds=0.5)]),
]
