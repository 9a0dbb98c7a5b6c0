from mlp_lab import Part, Question

QUESTIONS = [
    Question("distances", [Part("distances", 20)]),
    Question("pieces", [Part("KNN.fit", 20), Part("KNN.vote", 20)]),
    Question("predict", [Part("KNN.predict", 40)], needs=["distances", "pieces"]),
]
