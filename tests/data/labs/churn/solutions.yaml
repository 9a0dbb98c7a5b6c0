right:
  neighbours:
    predict: |
      from sklearn.neighbors import KNeighborsClassifier
      model = KNeighborsClassifier(1).fit(load()[FEATURES], load()["left"])
      return list(model.predict(customers[FEATURES]))

wrong:
  mean-for-median:
    name: A missing bill is set to the mean.
    hint: Which average does the docstring name?
    load:
      - median: mean
  majority:
    cost: unpriced
    name: Too few customers are predicted rightly.
    hint: How does your model do on a part of the training data that it has not seen?
    predict: return ["stayed"] * len(customers)
