# Variations on solution/naive_mlp.py. docs/author.md gives the format.

right:
  stable-sigmoid:
    sigmoid: return np.exp(-np.logaddexp(0, -np.asarray(z, dtype=float)))
  plain-python:
    sigmoid: |
      import math
      one = lambda v: 0.5 + 0.5 * math.tanh(v / 2)
      return np.array([one(float(v)) for v in np.ravel(z)]).reshape(np.shape(z))
    bce_loss: |
      import math
      clipped = [min(max(float(p), eps), 1 - eps) for p in y_prob]
      return -sum(math.log(p if y else 1 - p) for y, p in zip(y_true, clipped)) / len(clipped)
    forward: |
      results = []
      for row in X:
          for W, b in zip(self.W, self.b):
              row = [
                  sigmoid(sum(row[i] * W[i][j] for i in range(len(row))) + b[j])
                  for j in range(len(b))
              ]
          results.append(float(row[0]))
      return np.array(results)
  all-three-moves:
    train:
      "(home - self.step, home + self.step)": (home, home + self.step, home - self.step)
      "home, before": home, np.inf
      "for epoch in range(epochs):": "verbose and print('start')\nfor epoch in range(epochs):"

# Right too, but each changes how a mistake marked `order_matters` behaves.
habits:
  weights-then-biases:
    _all_param_tags: |
      tags = [("W", l, *ij) for l, W in enumerate(self.W) for ij in np.ndindex(W.shape)]
      return tags + [("b", l, j) for l, b in enumerate(self.b) for j in range(len(b))]
  biases-first:
    _all_param_tags: |
      for l, W in enumerate(self.W):
          yield from (("b", l, j) for j in range(W.shape[1]))
          yield from (("W", l, *ij) for ij in np.ndindex(W.shape))
  unit-by-unit:
    _all_param_tags: |
      for l, W in enumerate(self.W):
          for j in range(W.shape[1]):
              yield from (("W", l, i, j) for i in range(len(W)))
              yield ("b", l, j)

wrong:
  sigmoid-sign:
    name: The result is the sigmoid of -z.
    hint: Should a large z give a value near 0, or near 1?
    sigmoid:
      - return 1 / (1 + np.exp(z))
  sigmoid-brackets:
    name: The exponential is added after the division, instead of being part of the denominator.
    hint: Which comes first in Python, / or +?
    sigmoid:
      - return 1 / 1 + np.exp(-z)
  sigmoid-minus:
    name: The denominator subtracts the exponential.
    hint: What does your formula give at z = 0?
    sigmoid:
      - return 1 / (1 - np.exp(-z))
  sigmoid-is-tanh:
    cost: unpriced
    name: The function is a hyperbolic tangent.
    hint: What should the range be, and the value at z = 1?
    sigmoid:
      - return np.tanh(z)
  sigmoid-too-steep:
    name: The result is the sigmoid of 2z.
    hint: What slope has the sigmoid at 0, and what slope has your formula?
    sigmoid:
      - return (1 + np.tanh(z)) / 2
  sigmoid-overflow:
    name: An exponential overflows, and infinity over infinity is NaN.
    hint: What are your numerator and denominator when z is 1000, or -1000?
    sigmoid:
      - return np.exp(z) / (1 + np.exp(z))
      - return 1 - np.exp(-z) / (1 + np.exp(-z))
  sigmoid-overflow-error:
    name: Python's own exponential raises an error on a very negative z.
    hint: How large can e^-z be before it no longer fits in a float?
    sigmoid:
      - "import math\nreturn np.vectorize(lambda v: 1 / (1 + math.exp(-v)), otypes=[float])(z)"
      - "import math\nreturn 1 / (1 + (np.exp(-z) if isinstance(z, np.ndarray) else math.exp(-z)))"
      - return 1 / (1 + np.e ** -z)
  sigmoid-numbers-only:
    name: The function takes a number, but not an array.
    hint: Does every operation that you use work element by element?
    sigmoid:
      - "import math\nreturn 1 / (1 + math.exp(-z))"
      - "return 1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z))"
  sigmoid-arrays-only:
    name: The function takes an array, but not a Python number.
    hint: Which attribute or indexing that you use does a plain float lack?
    sigmoid:
      - return 1 / (1 + np.exp(-z.astype(float)))
      - "z[...]\nreturn 1 / (1 + np.exp(-z))"
  number-becomes-array:
    name: A number comes back as an array of shape (1,).
    hint: If you added an axis to work with, where do you remove it?
    sigmoid:
      - return 1 / (1 + np.exp(-np.atleast_1d(z)))
  sigmoid-clipped:
    name: Clipping changes the values by more than 1e-9.
    hint: How far from 0 and 1 does your function stay, and how close should it get?
    sigmoid:
      - return 1 / (1 + np.exp(-np.clip(z, -20, 20)))
      - return 1 / (1 + np.exp(-np.clip(z, -15, 15)))
      - return 1 / (1 + np.exp(-np.clip(z, -10, 10)))
      - return np.clip(1 / (1 + np.exp(-z)), 1e-7, 1 - 1e-7)
      - return np.clip(1 / (1 + np.exp(-z)), 1e-6, 1 - 1e-6)
    forward:
      - "signal[:, 0]": "signal[:, 0].clip(1e-7, 1 - 1e-7)"
      - "signal[:, 0]": "signal[:, 0].clip(1e-6, 1 - 1e-6)"
  shape-lost:
    name: The result does not keep the shape of z.
    hint: Which of your steps flattens the array, or drops an axis of length 1?
    sigmoid:
      - return 1 / (1 + np.exp(-np.squeeze(z)))
      - return 1 / (1 + np.exp(-np.ravel(z)))
  values-rounded:
    name: The values are rounded.
    hint: How many digits does the grader compare?
    sigmoid:
      - return np.round(1 / (1 + np.exp(-z)), 4)
      - return np.round(1 / (1 + np.exp(-z)), 6)
      - return np.round(1 / (1 + np.exp(-z)), 8)
      - return 1 / (1 + np.power(2.718, -z))
      - return 1 / (1 + np.power(2.71828, -z))
    bce_loss:
      - float(surprise.mean()): round(surprise.mean(), 4)
      - float(surprise.mean()): round(surprise.mean(), 5)
    _set_param:
      - "= val": = round(val, 4)
      - "= val": = round(val, 6)
      - "= val": = round(val, 8)
    _get_param:
      - "return arrays[tag[1]][tag[2:]]": "return round(arrays[tag[1]][tag[2:]], 4)"
      - "return arrays[tag[1]][tag[2:]]": "return round(arrays[tag[1]][tag[2:]], 6)"
      - "return arrays[tag[1]][tag[2:]]": "return round(arrays[tag[1]][tag[2:]], 8)"
  sigmoid-negative-half:
    name: A negative z gets the value of its opposite.
    hint: Should sigmoid(-2) be above or below 0.5?
    sigmoid:
      - return 1 / (1 + np.exp(-np.abs(z)))
  integer-buffer:
    name: With an integer input, the results are cut down to integers.
    hint: What type has the array that you write the results into?
    sigmoid:
      - "out = np.zeros_like(z)\nout[...] = 1 / (1 + np.exp(-z))\nreturn out"
    forward:
      - "signal[:, 0]": "signal[:, 0].astype(X.dtype)"
      - "+ biases)": + biases).astype(X.dtype)
  single-precision:
    name: The values pass through single precision.
    hint: How many digits does float32 keep, and how many does the grader compare?
    sigmoid:
      - return 1 / (1 + np.exp(-np.asarray(z, dtype=np.float32)))
    forward:
      - "signal = X": signal = X.astype(np.float32)
    _get_param:
      - {"return arrays[tag[1]][tag[2:]]": "return np.float32(arrays[tag[1]][tag[2:]])"}
    _set_param:
      - "= val": = np.float32(val)
  changes-argument:
    sigmoid:
      - "z *= -1\nreturn 1 / (1 + np.exp(z))"
    bce_loss:
      - "p = np.clip(y_prob, eps, 1 - eps)": "p = np.clip(y_prob, eps, 1 - eps)\ny_prob[:] = p"

  loss-sign:
    name: The loss has the wrong sign.
    hint: What is the sign of the logarithm of a probability, and what should a loss's be?
    bce_loss:
      - surprise.mean(): -surprise.mean()
  bce-sign-brackets:
    name: The minus sign reaches only one of the two terms.
    hint: Can either term of the loss be negative?
    bce_loss:
      - "- (1 - y_true)": + (1 - y_true)
      - "-y_true * np": y_true * np
  loss-summed:
    name: The loss is summed over the examples instead of averaged.
    hint: Should the loss double when every example is repeated?
    bce_loss:
      - surprise.mean(): surprise.sum()
  bce-not-reduced:
    name: The function returns each example's loss instead of one number.
    hint: How do N losses become one?
    bce_loss:
      - float(surprise.mean()): surprise
  bce-squared-error:
    cost: unpriced
    name: The function computes a squared error.
    hint: Where does the logarithm come into cross-entropy?
    bce_loss:
      - surprise.mean(): ((y_true - y_prob) ** 2).mean()
  log-base:
    name: The logarithm is not the natural one.
    hint: In which base does the contract ask for the logarithm?
    bce_loss:
      - surprise.mean(): surprise.mean() / np.log(2)
      - surprise.mean(): surprise.mean() / np.log(10)
  one-sided-entropy:
    cost: central
    name: Only the targets equal to 1 count in the loss.
    hint: What should a confident prediction of 1 cost when the target is 0?
    bce_loss:
      - " - (1 - y_true) * np.log(1 - p)": ""
  labels-swapped:
    name: The terms for targets 0 and 1 are swapped.
    hint: When the target is 1, should the loss fall or rise as the probability grows?
    bce_loss:
      - "surprise = ": "y_true = 1 - y_true\nsurprise = "
  arguments-swapped:
    name: The targets and the probabilities have changed places.
    hint: Which of the two arrays belongs inside the logarithm?
    bce_loss:
      - "p = np.clip(": "y_true, y_prob = y_prob, y_true\np = np.clip("
  no-clip:
    name: The probabilities are not clipped.
    hint: What is the logarithm of 0, and does the clipped array reach your formula?
    bce_loss:
      - np.clip(y_prob, eps, 1 - eps): y_prob
      - return -np.log(np.where(y_true == 1, y_prob, 1 - y_prob)).mean()
  half-clip:
    name: The probabilities are clipped at one end only.
    hint: What are the two ends of the interval in the contract?
    bce_loss:
      - "eps, 1 - eps)": eps, 1)
      - "eps, 1 - eps)": 0, 1 - eps)
      - return -np.log(np.maximum(np.where(y_true == 1, y_prob, 1 - y_prob), eps)).mean()
  eps-ignored:
    name: The clipping uses a fixed number instead of eps.
    hint: What should change when the caller passes eps=0.1?
    bce_loss:
      - "eps, 1 - eps)": 1e-9, 1 - 1e-9)
      - "eps, 1 - eps)": 1e-7, 1 - 1e-7)
      - "eps, 1 - eps)": 1e-12, 1 - 1e-12)
      - "eps, 1 - eps)": 1e-15, 1 - 1e-15)
  eps-added:
    name: eps is added to the probabilities instead of bounding them.
    hint: Should a probability of 0.5 be affected by eps at all?
    bce_loss:
      - {"np.clip(y_prob, eps, 1 - eps)": y_prob, "log(p)": log(p + eps), "1 - p)": 1 - p + eps)}
      - {"log(p)": log(p + eps), "1 - p)": 1 - p + eps)}

  no-bias:
    cost: central
    name: The biases are left out.
    hint: A fresh network's biases are 0. What should happen once they are not?
    forward:
      - " + biases)": )
  bias-subtracted:
    name: The bias is subtracted, like a threshold.
    hint: Should a larger bias make a unit more active, or less?
    forward:
      - + biases: "- biases"
  bias-after-activation:
    name: The bias is added after the activation.
    hint: What exactly is the activation applied to?
    forward:
      - " + biases)": ) + biases
  bias-per-input:
    name: The bias is added once for each input.
    hint: Does the bias belong inside the sum over the inputs, or outside it?
    forward:
      - "+ biases)": + len(weights) * biases)
  some-biases-missing:
    name: Some layers leave out their biases.
    hint: Does every layer, the first and the last included, add its own b?
    forward:
      - "zip(self.W, self.b)": "zip(self.W, [*self.b[:-1], 0])"
      - "zip(self.W, self.b)": "zip(self.W, [0] * (len(self.b) - 1) + self.b[-1:])"
  square-transposed:
    name: An array is transposed when its two sides happen to be equal.
    hint: Can the shape of a square array tell you which way round it is?
    forward:
      - "signal = X": signal = X.T if len(X) == self.sizes[0] else X
      - "@ weights": "@ (weights.T if len(weights) == len(biases) else weights)"
  column-output:
    name: The result is a column, of shape (N, 1).
    hint: What happens when an (N, 1) array meets labels of shape (N,)?
    forward:
      - "signal[:, 0]": signal
  squeezed:
    name: With one example, the result loses its only axis.
    hint: Which axes does your code remove when N is 1?
    forward:
      - "signal[:, 0]": signal.squeeze()
  linear-hidden-layers:
    cost: central
    name: Only the last layer goes through sigmoid.
    hint: What can a stack of affine maps compute that a single one cannot?
    forward:
      - {"sigmoid(signal @ weights + biases)": signal @ weights + biases, "signal[:, 0]": "sigmoid(signal[:, 0])"}
  linear-output:
    name: The last layer does not go through sigmoid.
    hint: What keeps your output between 0 and 1?
    forward:
      - {"sigmoid(signal @ weights + biases)": "sigmoid(z := signal @ weights + biases)", "signal[:, 0]": "z[:, 0]"}
  sigmoid-twice:
    name: The output goes through sigmoid twice.
    hint: What has your loop already done to the last layer?
    forward:
      - "signal[:, 0]": "sigmoid(signal[:, 0])"
  other-activation:
    name: The hidden layers use another activation than sigmoid.
    hint: Which activation does this lab put in every unit?
    forward:
      - {"sigmoid(signal @ weights + biases)": "np.tanh(z := signal @ weights + biases)", "signal[:, 0]": "sigmoid(z[:, 0])"}
      - {"sigmoid(signal @ weights + biases)": "np.maximum(0, z := signal @ weights + biases)", "signal[:, 0]": "sigmoid(z[:, 0])"}
  fixed-depth:
    cost: central
    name: The code is written for a fixed number of layers.
    hint: What does it do with a network that has one layer more, or one fewer?
    forward:
      - "zip(self.W, self.b)": "[(self.W[k], self.b[k]) for k in range(3)]"
      - "zip(self.W, self.b)": "[(self.W[k], self.b[k]) for k in range(2)]"
      - {"zip(self.W, self.b)": "[(self.W[k], self.b[k]) for k in range(3)]", "signal[:, 0]": signal.ravel()}
      - {"zip(self.W, self.b)": "[(self.W[k], self.b[k]) for k in range(2)]", "signal[:, 0]": signal.ravel()}
  last-layer-skipped:
    name: The last layer is never applied.
    hint: How many layers has the network, and how many times does your loop run?
    forward:
      - "zip(self.W, self.b)": "zip(self.W[:-1], self.b)"
      - {"zip(self.W, self.b)": "zip(self.W[:-1], self.b)", "signal[:, 0]": signal.ravel()}
  returns-labels:
    cost: central
    name: The result holds labels instead of probabilities.
    hint: Which given method is there to apply the threshold?
    forward:
      - "signal[:, 0]": "(signal[:, 0] >= 0.5).astype(int)"
  stale-parameters:
    name: A first call is right, but a later one relies on something that no longer holds.
    hint: What does your code keep between calls, or assume about the arrays in W and b?
    forward:
      - "zip(self.W, self.b)": vars(self).setdefault("layers", list(zip(self.W, self.b)))
      - "return signal[:, 0]": "return vars(self).setdefault('seen', {}).setdefault(X.tobytes(), signal[:, 0])"
      - "return signal[:, 0]": "return vars(self).setdefault('seen', {}).setdefault(id(X), signal[:, 0])"
    _get_param:
      - 'self.W if tag[0] == "W" else self.b': "vars(self).setdefault('by', {'W': self.W, 'b': self.b})[tag[0]]"
  changes-parameters:
    name: The call changes the network's parameters.
    hint: Which of your lines writes to W or b, or to another name for one of their arrays?
    forward:
      - "return signal": "self.W[0] = self.W[0] + 1e-11\nreturn signal"
  changes-given:
    name: A method that was given no longer behaves as it did.
    hint: How do your given methods differ from those of a fresh handout?
    predict:
      - ">=": ">"

  tags-fixed-sizes:
    cost: unpriced
    name: The tags are those of [2, 4, 4, 1], whatever the network.
    hint: Where can your code read this network's own shapes?
    _all_param_tags:
      - enumerate(self.W): enumerate(NaiveMLP([2, 4, 4, 1]).W)
  tags-no-biases:
    cost: central
    name: The biases have no tags.
    hint: The [2, 4, 4, 1] network has 28 weights. What are its other 9 parameters?
    _all_param_tags:
      - "range(weights.shape[1])": range(0)
  tags-bias-count:
    name: The number of bias tags depends on a layer's inputs, and not on its units alone.
    hint: How long is b[l], and how many times does your code list each of its entries?
    _all_param_tags:
      - "range(weights.shape[1])": range(weights.shape[0])
      - "range(weights.shape[1])": "[*range(weights.shape[1])] * len(weights)"
  tags-layer-missing:
    name: One layer has no tags.
    hint: How many weight matrices has the network, and how many does your loop visit?
    _all_param_tags:
      - enumerate(self.W): "enumerate(self.W[:-1])"
      - enumerate(self.W): "list(enumerate(self.W))[1:]"
  tags-from-one:
    name: The layers are counted from 1.
    hint: Which index has the first matrix in the list W?
    _all_param_tags:
      - enumerate(self.W): enumerate(self.W, 1)
  tags-letter:
    name: A tag starts with the wrong letter.
    hint: Which of 'W' and 'b' is a capital?
    _all_param_tags:
      - '"W"': '"w"'
      - '"b"': '"B"'
  tags-spent:
    name: Only the first call lists the tags.
    hint: What is left in a generator once it has been read?
    _all_param_tags:
      - enumerate(self.W): vars(self).setdefault("left", enumerate(self.W))
  tags-transposed:
    name: The indices i and j have changed places.
    hint: In W[l], does a row stand for an input or for a unit?
    _all_param_tags:
      - "layer, i, j)": layer, j, i)
    _get_param:
      - "[tag[2:]]": "[tag[2:][::-1]]"
    _set_param:
      - "[tag[2:]]": "[tag[2:][::-1]]"
  whole-array:
    name: The tag reaches a whole row or vector instead of one number.
    hint: Does your code use every index in the tag?
    _get_param:
      - "[tag[2:]]": "[tag[2]]"
      - "[tag[2:]]": "[tag[2:] if tag[0] == 'W' else ...]"
    _set_param:
      - "[tag[2:]]": "[tag[2]]"
      - "[tag[2:]]": "[tag[2:] if tag[0] == 'W' else ...]"
  set-adds:
    name: val is added to the parameter instead of replacing it.
    hint: After _set_param(tag, val), what should _get_param(tag) return?
    _set_param:
      - "= val": += val
  set-on-copy:
    cost: unpriced
    name: The call changes nothing in the network.
    hint: Does your assignment reach the network's own array, or only a copy or a local name?
    _set_param:
      - pass
  set-skips-biases:
    cost: central
    name: Setting a bias changes nothing.
    hint: What does your code do with a tag that starts with 'b'?
    _set_param:
      - "else self.b": else [b.copy() for b in self.b]
  set-skips-zero:
    name: Setting a parameter to 0 changes nothing.
    hint: What does a test such as `if val` make of 0?
    _set_param:
      - "= val": "= val or arrays[tag[1]][tag[2:]]"

  sequential-updates:
    cost: central
    told_by: moves_together
    order_matters: true
    name: Each move is applied at once, so later parameters are tried on a network that has already changed.
    hint: When you try the second parameter, which value should the first one have?
    train:
      - {"home, before": "home, self.loss(X, y)", "self._set_param(tag, home)": "self._set_param(tag, best_value)"}
      - "self._set_param(tag, home)": self._set_param(tag, best_value)
      - "self._set_param(tag, home)": "self._set_param(tag, best_value)\nlast = best_loss"
        "home, before": home, last
        "plan = []": plan, last = [], before
  layer-by-layer:
    cost: central
    order_matters: true
    name: The moves are applied after each layer or array, not after the whole network.
    hint: When you try the second layer, which values should the first layer have?
    train:
      - "for tag in self._all_param_tags():": |
          for tag in self._all_param_tags():
              for planned in plan:
                  if planned[0][1] < tag[1]:
                      self._set_param(*planned)
        "home, before": home, self.loss(X, y)
      - "for tag in self._all_param_tags():": |
          for tag in self._all_param_tags():
              for planned in plan:
                  if planned[0][:2] != tag[:2]:
                      self._set_param(*planned)
        "home, before": home, self.loss(X, y)
  never-restores:
    told_by: moves_together
    order_matters: true
    name: A parameter is not put back after its trials.
    hint: What value has a parameter when your loop moves on to the next one?
    train:
      - "self._set_param(tag, home)": pass
      - {"self._set_param(tag, home)": pass, "home, before": "home, self.loss(X, y)"}
      - {"self._set_param(tag, home)": pass, "home, before": "home, np.inf", "(home - self.step, home + self.step)": "(home, home - self.step, home + self.step)"}
      - {"self._set_param(tag, home)": pass, "home, before": "home, np.inf", "(home - self.step, home + self.step)": "(home - self.step, home, home + self.step)"}
      - {"self._set_param(tag, home)": "self._set_param(tag, home - self.step)"}
      - {"self._set_param(tag, home)": "self._set_param(tag, home - self.step)", "home, before": "home, self.loss(X, y)"}
      - {"self._set_param(tag, home)": pass, "home, before": "home, self.loss(X, y)", "(tag, best_value))": "(tag, best_value + self.step))"}
  best-loss-carried:
    order_matters: true
    name: A move has to beat the best move of every earlier parameter.
    hint: Which loss should each parameter's moves be compared with?
    train:
      - {"plan = []": "plan, best_loss = [], before", "best_value, best_loss = home, before": best_value = home}
  single-best-move:
    cost: central
    name: Only the best move of the whole epoch is applied.
    hint: How many parameters may move in one epoch?
    train:
      - "plan.append((tag, best_value))": plan.append((best_loss, tag, best_value))
        "for tag, value in plan:": "for _, tag, value in [min(plan)]:"
  one-direction:
    name: Parameters only ever move in one direction.
    hint: At which two values does your code really measure the loss, and can either one win?
    train:
      - "(home - self.step, home + self.step)": (home - self.step, home)
      - "(home - self.step, home + self.step)": (home + self.step, home)
  goes-uphill:
    name: The parameters move in the direction that raises the loss.
    hint: Is a better network one with a higher loss, or a lower one?
    train:
      - trial < best_loss: trial > best_loss
      - "(tag, best_value))": (tag, 2 * home - best_value))
  moves-not-applied:
    cost: unpriced
    name: Training leaves every parameter where it was.
    hint: Is any move ever kept? If so, is it written into the network?
    train:
      - "in plan:": "in []:"
  move-replaces-value:
    name: A parameter is set to its move, instead of being moved by it.
    hint: Is what you keep a new value, or a change of value?
    train:
      - "(tag, best_value))": (tag, best_value - home))
  biases-not-trained:
    cost: central
    name: The biases are never updated.
    hint: Which parameters does your loop reach?
    train:
      - "in self._all_param_tags():": "in [t for t in self._all_param_tags() if t[0] == 'W']:"
  loss-of-labels:
    cost: central
    name: The moves are judged on predicted labels instead of probabilities.
    hint: Does a small move usually change any label?
    train:
      - {"before = self.loss(X, y)": "before = bce_loss(y, self.predict(X))", "trial = self.loss(X, y)": "trial = bce_loss(y, self.predict(X))", "after = self.loss(X, y)": "after = bce_loss(y, self.predict(X))"}
      - {"before = self.loss(X, y)": "before = np.mean(y != self.predict(X))", "trial = self.loss(X, y)": "trial = np.mean(y != self.predict(X))", "after = self.loss(X, y)": "after = np.mean(y != self.predict(X))"}
  gradient-step:
    cost: central
    name: The parameters move by an estimated slope, not by -step, 0 or +step.
    hint: Which three moves does the contract allow?
    train:
      - "trial = self.loss(X, y)": "trial = self.loss(X, y)\nslope += np.sign(value - home) * trial / 2"
        "home = self._get_param(tag)": home, slope = self._get_param(tag), 0
        "(tag, best_value))": (tag, home - slope))
  step-hard-coded:
    name: The step is a fixed number instead of the network's own.
    hint: Where does the constructor keep the step?
    train:
      - "(home - self.step, home + self.step)": (home - 0.06, home + 0.06)
      - "(home - self.step, home + self.step)": (home - 0.1, home + 0.1)
      - "(home - self.step, home + self.step)": (home - 0.01, home + 0.01)
  no-standing-still:
    cost: central
    name: A parameter moves even when both moves are worse than standing still.
    hint: How many options does each parameter have?
    train:
      - "home, before": home, np.inf
      - {"home, before": "home, np.inf", "trial < best_loss": trial <= best_loss}
      - "home, before": home, np.inf
        "if trial < best_loss:": "if trial == best_loss:\n    best_value = home\nif trial < best_loss:"
  first-improving-move:
    name: A move that helps is kept without being compared with the other move.
    hint: If both moves lower the loss, which one does your code keep?
    train:
      - "= value, trial": = value, -np.inf
      - "= value, trial": = value, before
  moves-on-ties:
    name: A move that leaves the loss the same is kept.
    hint: What does your code choose when all three losses are equal?
    train:
      - trial < best_loss: trial <= best_loss
      - {"trial < best_loss": trial <= best_loss, "(home - self.step, home + self.step)": "(home + self.step, home - self.step)"}
      - {"(home - self.step, home + self.step)": "(home - self.step, home, home + self.step)", "home, before": "home, np.inf"}
      - {"(home - self.step, home + self.step)": "(home + self.step, home, home - self.step)", "home, before": "home, np.inf"}
  stays-on-ties:
    name: When both moves are equally good, the parameter stays.
    hint: If both moves beat standing still, can standing still be the best option?
    train:
      - "if trial < best_loss:": "if trial == best_loss:\n    best_value = home\nif trial < best_loss:"
  improvement-margin:
    name: A move has to improve the loss by some margin.
    hint: How much better than standing still does the contract ask a move to be?
    train:
      - trial < best_loss: trial < best_loss - 1e-12
      - trial < best_loss: trial < best_loss - 1e-9
      - trial < best_loss: trial < best_loss - 1e-6
  rolls-back:
    name: An epoch that raises the loss is undone.
    hint: What does the contract say of an epoch after which the loss is higher?
    train:
      - "plan = []": "plan, old = [], {t: self._get_param(t) for t in self._all_param_tags()}"
        "if verbose:": "if after > before:\n    [self._set_param(*pair) for pair in old.items()]\nif verbose:"
      - "plan = []": "plan, old = [], {t: self._get_param(t) for t in self._all_param_tags()}"
        "if verbose:": "if after > before:\n    [self._set_param(*pair) for pair in old.items()]\n    after = before\nif verbose:"
      - "plan = []": "plan, old = [], {t: self._get_param(t) for t in self._all_param_tags()}"
        "if verbose:": "if after >= before:\n    [self._set_param(*pair) for pair in old.items()]\n    after = before\nif verbose:"
  stops-on-rise:
    name: Training stops as soon as the loss rises.
    hint: Is a large rise a small change? What sign has your difference then?
    train:
      - abs(after - before): before - after
      - abs(after - before) < 1e-12: after >= before
  stops-on-fall:
    name: Training stops as soon as the loss falls.
    hint: What sign has your difference after a good epoch?
    train:
      - abs(after - before): after - before
  never-stops-early:
    name: Training never stops early.
    hint: What should happen after an epoch that leaves the loss the same?
    train:
      - "< 1e-12": < 0
  stops-only-when-still:
    name: Training stops only when no parameter moves.
    hint: Can an epoch move some parameters and still leave the loss the same?
    train:
      - {"plan = []": "plan, moved = [], False", "= value, trial": "= value, trial; moved = True", "abs(after - before) < 1e-12": not moved}
  stop-threshold:
    name: The threshold for stopping is not 1e-12.
    hint: Which changes in loss does your test count as no change?
    train:
      - "< 1e-12": == 0
      - "< 1e-12": < 1e-12 * before
      - "< 1e-12": < 1e-11
      - "< 1e-12": < 1e-9
      - "< 1e-12": < 1e-6
      - "< 1e-12": < 1e-4
      - abs(after - before) < 1e-12: np.isclose(after, before)
  last-moves-dropped:
    name: The moves of the epoch that stops training are undone.
    hint: What does the contract say of that epoch's moves?
    train:
      - "plan = []": "plan, old = [], {t: self._get_param(t) for t in self._all_param_tags()}"
        break: "[self._set_param(*pair) for pair in old.items()]\nbreak"
  first-epoch-never-stops:
    name: The first epoch can never be the one that stops training.
    hint: What do you compare the first epoch's loss with?
    train:
      - "if abs(": if epoch and abs(
  compares-with-start:
    name: The change in loss is measured from the start of training, not of the epoch.
    hint: When do you update the loss that you compare with?
    train:
      - {"for epoch in range(epochs):": "first = self.loss(X, y)\nfor epoch in range(epochs):", "after - before": after - first}
  stale-baseline:
    name: Every epoch compares its moves with the loss from before training.
    hint: When do you measure the loss of standing still?
    train:
      - {"before = self.loss(X, y)": "before = before if epoch else self.loss(X, y)"}
  one-epoch-short:
    name: Training runs one epoch too few.
    hint: How many times does your loop run when one epoch is asked for?
    train:
      - range(epochs): range(1, epochs)
  one-epoch-extra:
    name: Training runs one epoch too many.
    hint: How many times does your loop run when no epoch is asked for?
    train:
      - range(epochs): range(epochs + 1)
  at-least-one-epoch:
    name: Asked for 0 epochs, training runs all the same.
    hint: What does your code make of the number 0?
    train:
      - range(epochs): range(max(epochs, 1))
      - range(epochs): range(epochs or 10)
  no-epoch-crash:
    name: With 0 epochs, the code uses a variable that only the loop sets.
    hint: Which names have a value after a loop that never ran?
    train:
      - "for epoch in range(epochs):": "epochs or epoch\nfor epoch in range(epochs):"
      - "for epoch in range(epochs):": "epochs or verbose and epoch\nfor epoch in range(epochs):"
  single-epoch:
    name: Only the first epoch moves the parameters.
    hint: Does a second epoch start? If it does, what is left for it to go through?
    train:
      - abs(after - before) < 1e-12: "True"
      - {"in self._all_param_tags():": "in tags:", "for epoch in range(epochs):": "tags = iter(self._all_param_tags())\nfor epoch in range(epochs):"}
  resets-parameters:
    name: Training resets the biases before it starts.
    hint: From which parameters should a second call of train go on?
    train:
      - "for epoch in range(epochs):": "self.b = [0 * b for b in self.b]\nfor epoch in range(epochs):"
  old-moves-kept:
    name: Moves kept in an earlier epoch are applied again.
    hint: When do you empty the collection of moves?
    train:
      - "plan = []": plan = plan if epoch else {}
        "plan.append((tag, best_value))": "plan.update({tag: best_value - home} if best_value != home else {})"
        "in plan:": "in [(t, self._get_param(t) + move) for t, move in plan.items()]:"
      - "plan = []": plan = plan if epoch else []
        "(tag, best_value))": (tag, best_value - home))
        "in plan:": "in ((t, self._get_param(t) + move) for t, move in plan):"
  move-scaled:
    name: The move that is applied is not the size of the one that was tried.
    hint: By how much should a parameter change in one epoch?
    train:
      - "(tag, best_value))": (tag, home + (best_value - home) * 2))
      - "(tag, best_value))": (tag, home + (best_value - home) / 2))
      - "(tag, best_value))": (tag, home + (best_value - home) * self.step))
      - "(tag, best_value))": (tag, home + (best_value - home) / self.step))
  keeps-best-epoch:
    name: Training ends on the best parameters seen, not on the last.
    hint: What does the contract say of an epoch after which the loss is higher?
    train:
      - "for epoch in range(epochs):": "state = lambda: [(t, self._get_param(t)) for t in self._all_param_tags()]\nseen = [(self.loss(X, y), state())]\nfor epoch in range(epochs):"
        "if verbose:": "seen.append((after, state()))\nif epoch == epochs - 1 or abs(after - before) < 1e-12:\n    [self._set_param(*pair) for pair in min(seen, key=lambda s: s[0])[1]]\nif verbose:"
  some-examples-only:
    name: Only some of the examples are used.
    hint: On how many examples should each loss be measured?
    train:
      - "for epoch in": "X, y = X[:256], y[:256]\nfor epoch in"
  stops-on-small-loss:
    name: Training stops because the loss is small, not because it has stopped changing.
    hint: Which one condition ends training early?
    train:
      - "< 1e-12": < 1e-12 or after < 1e-3
      - "< 1e-12": < 1e-12 or after < 1e-4
      - "< 1e-12": < 1e-12 or (self.predict(X) == y).all()
  labels-broadcast:
    name: The labels are made a column, so each is compared with every prediction.
    hint: What shape has the result when (N, 1) meets (N,)?
    train:
      - "for epoch in": "y = y[:, None]\nfor epoch in"
    bce_loss:
      - "surprise = ": "y_true = y_true[:, None]\nsurprise = "
  changes-step:
    name: The step changes during training.
    hint: Which of your lines changes it, and does the contract allow that?
    train:
      - "if verbose:": "self.step *= 0.5 if after > before else 1\nif verbose:"
      - "if verbose:": "self.step *= 0.5\nif verbose:"
      - "if verbose:": "self.step *= 0.9\nif verbose:"
      - "if verbose:": "self.step *= 0.95\nif verbose:"
      - "if verbose:": "self.step *= 0.99\nif verbose:"
  prints-when-quiet:
    name: Something is printed although verbose is False.
    hint: Is every print in train under the control of verbose?
    train:
      - "if verbose:": "if True:"
  line-count:
    name: The lines printed do not match the epochs run.
    hint: Does every epoch that runs, the last included, print exactly one line?
    train:
      - "if verbose:": "if False:"
      - "if verbose:": "if verbose and abs(after - before) >= 1e-12:"
