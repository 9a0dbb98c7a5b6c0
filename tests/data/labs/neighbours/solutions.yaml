right:
  norm:
    distances: return np.linalg.norm(X - x, axis=1)

wrong:
  squared:
    name: The distances are squared.
    hint: What is the distance from (0, 0) to (3, 4)?
    distances:
      - np.sqrt: ""
  any-k:
    name: Too few examples are accepted.
    hint: Can six of five examples vote?
    KNN.fit:
      - len(X) < self.k: "False"
  never-raises:
    name: An unfitted model raises nothing.
    hint: Which exception does the docstring name?
    predict:
      - raise NotFitted: return []
  farthest:
    name: The farthest examples vote.
    hint: Which end of a sorted list is the smallest?
    KNN.predict:
      - "[: self.k]": "[-self.k :]"
