# Variations on solution/backprop.py. docs/author.md gives the format.

right:
  other-formulas:
    heaviside: return z > 0
    tanh: return 2 * sigmoid(2 * z) - 1
    softmax: return np.exp(z - np.logaddexp.reduce(1.0 * z, axis=-1, keepdims=True))
    and_gate: return [1, 1], -1
    categorical_cross_entropy: return -np.log(np.clip(Y_hat[Y == 1], eps, 1 - eps)).mean()
  plain-python:
    gradients: |
      dW, db = [0 * W for W in self.W], [0 * b for b in self.b]
      slope = lambda name, a: a - a * a if name == "sigmoid" else 1 - a * a if name == "tanh" else 1
      for row, target in zip(X, Y):
          a = [layer[0] for layer in self.layer_outputs(row[None])]
          last = self.output if self.loss_name == "squared" else "linear"
          delta = [(out - y) * slope(last, out) / len(X) for out, y in zip(a[-1], target)]
          for l in reversed(range(len(dW))):
              for j, d in enumerate(delta):
                  db[l][j] += d
                  for i, x in enumerate(a[l]):
                      dW[l][i, j] += x * d
              delta = [
                  slope(self.hidden, x) * sum(w * d for w, d in zip(self.W[l][i], delta))
                  for i, x in enumerate(a[l])
              ]
      return dW, db
  updates-in-place:
    fit:
      "start = self.W + self.b": "start = [p.copy() for p in self.W + self.b]\nprint('epoch')"
      "self.W = [W - lr * gradient for W, gradient in zip(self.W, dW)]": "for p, g in zip(self.W + self.b, [*dW, *db]):"
      "self.b = [b - lr * gradient for b, gradient in zip(self.b, db)]": "    p -= lr * g"

wrong:
  fires-at-zero:
    name: The output at exactly 0 is not 0.
    hint: Is 0 greater than 0?
    heaviside:
      - return 1.0 * (z >= 0)
      - return np.heaviside(z, 0.5)
    perceptron:
      - return 1.0 * (X @ w + b >= 0)
  heaviside-sign:
    cost: central
    name: Negative inputs give -1.
    hint: Which two values does Heaviside take?
    heaviside:
      - return np.sign(z)
      - return np.where(z > 0, 1, -1)
  heaviside-relu:
    cost: unpriced
    name: Positive inputs pass through unchanged.
    hint: Which two values does Heaviside take?
    heaviside:
      - return np.maximum(z, 0)
  slope-ignored:
    cost: unpriced
    name: The slope is not used.
    hint: What should linear(z, slope=2) give?
    linear:
      - return z
  exponential-overflow:
    name: An exponential overflows, and infinity over infinity is NaN.
    hint: How large is e^1000, and can the same result be had from smaller exponents?
    tanh:
      - return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))
      - return (np.exp(2 * z) - 1) / (np.exp(2 * z) + 1)
      - return (1 - np.exp(-2 * z)) / (1 + np.exp(-2 * z))
    softmax:
      - " - z.max(axis=-1, keepdims=True)": ""
  tanh-scale:
    name: The curve is tanh of half of z.
    hint: What slope has tanh at 0, and what slope has your formula?
    tanh:
      - return np.tanh(z / 2)
  softmax-global-shift:
    name: One maximum is subtracted from the whole array, so a low row vanishes.
    hint: What becomes of a row that lies 2000 below the largest value?
    softmax:
      - z.max(axis=-1, keepdims=True): z.max()
  softmax-clipped:
    name: The scores are clipped, so large ones all look alike.
    hint: Should 1000 and 999 get the same probability?
    softmax:
      - z - z.max(axis=-1, keepdims=True): np.clip(z, -500, 500)
      - z - z.max(axis=-1, keepdims=True): np.clip(z, -700, 700)
  softmax-wrong-axis:
    name: The probabilities sum to 1 over something other than the last axis.
    hint: In an (N, m) array, which numbers belong to the same example?
    softmax:
      - "e = np.exp(z - z.max(axis=0))\nreturn e / e.sum(axis=0)"
      - "e = np.exp(z - z.max())\nreturn e / e.sum()"
      - powers.sum(axis=-1, keepdims=True): powers.sum()
  softmax-axis-one:
    name: Axis 1 is used, which is the last axis only in two dimensions.
    hint: How do you name the last axis of an array of any dimension?
    softmax:
      - {"max(axis=-1": max(axis=1, "sum(axis=-1": sum(axis=1}
      - {"max(axis=-1": "max(axis=min(1, z.ndim - 1)", "sum(axis=-1": "sum(axis=min(1, z.ndim - 1)"}
  softmax-keepdims:
    name: A sum or maximum loses its axis, and lines up with the wrong one.
    hint: What shape has the array that you divide by, or subtract?
    softmax:
      - "sum(axis=-1, keepdims=True)": sum(axis=-1)
      - "max(axis=-1, keepdims=True)": max(axis=-1)
      - {"sum(axis=-1, keepdims=True)": sum(axis=-1), "max(axis=-1, keepdims=True)": max(axis=-1)}
  changes-argument:
    softmax:
      - "powers = ": "z -= z.max(axis=-1, keepdims=True)\npowers = "
    delta_rule_step:
      - "delta = lr * (X @ W + b - Y) / len(X)\nif W.dtype != float:\n    W, b = 1.0 * W, 1.0 * b\nW -= X.T @ delta\nb -= delta.sum(axis=0)\nreturn W, b"
  integer-buffer:
    name: With an integer input, the results are cut down to integers.
    hint: What type has the array that you write the results into?
    delta_rule_step:
      - "return W - lr * X.T @ delta, b - lr * delta.sum(axis=0)": "return (W - lr * X.T @ delta).astype(W.dtype), (b - lr * delta.sum(axis=0)).astype(b.dtype)"
      - "return W - lr": "W.copy().__isub__(0.5)\nreturn W - lr"
    gradients:
      - "dW[::-1], db[::-1]": "[[g.astype(X.dtype) for g in each[::-1]] for each in (dW, db)]"
      - "/ len(X)": "/ len(X)\ndelta = delta.astype(Y.dtype)"
      - "dW, db = [], []": "np.zeros(1, X.dtype).__iadd__(0.5)\ndW, db = [], []"
    layer_outputs:
      - "+ biases))": + biases).astype(X.dtype))
    softmax:
      - "return powers / powers.sum(axis=-1, keepdims=True)": "return (powers / powers.sum(axis=-1, keepdims=True)).astype(z.dtype)"

  no-bias:
    cost: central
    name: The biases are left out.
    hint: A fresh network's biases are 0. What should happen once they are not?
    perceptron:
      - " + b)": )
    layer_outputs:
      - " + biases)": )
    gradients:
      - self.layer_outputs(X): "MLP.layer_outputs(type('Twin', (), vars(self) | {'b': [0] * len(self.b)}), X)"
      - slope(self.hidden, outputs[layer]): "slope(self.hidden, globals()[self.hidden](outputs[layer - 1] @ self.W[layer - 1]) if layer else 0)"
  bias-subtracted:
    name: The bias is subtracted, like a threshold.
    hint: Should a larger bias make a unit more active, or less?
    perceptron:
      - "w + b)": w - b)
    layer_outputs:
      - + biases: "- biases"
  column-output:
    name: The result is a column, of shape (N, 1).
    hint: What happens when an (N, 1) array meets labels of shape (N,)?
    perceptron:
      - "w + b)": "w + b)[:, None]"
  squeezed:
    name: With one example, the result loses its only axis.
    hint: Which axes does your code remove when N is 1?
    perceptron:
      - "w + b)": w + b).squeeze()
  no-threshold:
    cost: central
    name: The perceptron's output does not go through Heaviside.
    hint: Which two values can a perceptron give?
    perceptron:
      - return X @ w + b
      - return sigmoid(X @ w + b)
  gate-on-boundary:
    name: For an input that should give 1, the weighted sum is exactly 0.
    hint: What does Heaviside give at 0 in this lab?
    and_gate:
      - return [1, 1], -2
  gate-threshold:
    cost: central
    name: The bias has the sign of a threshold.
    hint: Is b added to the weighted sum, or subtracted from it?
    or_gate:
      - return [1, 1], 0.5
  gate-inverted:
    cost: unpriced
    name: The weights compute the opposite of the gate.
    hint: What should the input (0, 0) give?
    and_gate:
      - return [-1, -1], 1.5
  gate-transposed:
    name: Your W1 has a row for each unit, not a column.
    hint: In this lab, does a unit own a row of its weight matrix, or a column?
    xor_network:
      - return [[1, 1], [-1, -1]], [-0.5, 1.5], [1, 1], -1.5
  gate-form:
    name: The values returned do not have the stated number and shapes.
    hint: Which of them are vectors, and which is a plain number?
    or_gate:
      - return [1, 1], [-0.5]
    xor_network:
      - return [[1, 1], [1, 1]], [-0.5, -1.5], [[1], [-1]], -0.5

  no-half:
    name: The factor 1/2 of the squared error is not accounted for.
    hint: What does the 1/2 do to the loss, and to its derivative?
    squared_error:
      - " / 2": ""
    delta_rule_step:
      - "delta = (": delta = 2 * (
    gradients:
      - "delta = delta * slope": delta = 2 * delta * slope
  mean-over-outputs:
    name: The outputs are averaged over, where they should be summed.
    hint: In an (N, m) array, which axis is summed and which is averaged?
    squared_error:
      - .sum(axis=1).mean(): .mean()
      - .sum(axis=1).mean() / 2: .mean()
      - axis=1: axis=0
    binary_cross_entropy:
      - .sum(axis=1): ""
      - axis=1: axis=0
    categorical_cross_entropy:
      - .sum(axis=1): ""
      - axis=1: axis=0
    delta_rule_step:
      - len(X): Y.size
    gradients:
      - len(X): Y.size
  loss-summed:
    name: The loss is summed over the examples instead of averaged.
    hint: Should the loss double when every example is repeated?
    squared_error:
      - .mean(): .sum()
    binary_cross_entropy:
      - .mean(): .sum()
    categorical_cross_entropy:
      - .mean(): .sum()
  loss-sign:
    name: The loss has the wrong sign.
    hint: What is the sign of the logarithm of a probability, and what should a loss's be?
    binary_cross_entropy:
      - float(surprise: -float(surprise
    categorical_cross_entropy:
      - float(surprise: -float(surprise
  log-base:
    name: The logarithm is not the natural one.
    hint: In which base does the contract ask for the logarithm?
    binary_cross_entropy:
      - .mean(): .mean() / np.log(2)
      - .mean(): .mean() / np.log(10)
    categorical_cross_entropy:
      - .mean(): .mean() / np.log(2)
      - .mean(): .mean() / np.log(10)
  one-sided-entropy:
    cost: central
    name: Only the targets equal to 1 count in the loss.
    hint: What should a confident prediction of 1 cost when the target is 0?
    binary_cross_entropy:
      - " - (1 - Y) * np.log(1 - P)": ""
  labels-swapped:
    name: The terms for targets 0 and 1 are swapped.
    hint: When the target is 1, should the loss fall or rise as the probability grows?
    binary_cross_entropy:
      - "surprise = ": "Y = 1 - Y\nsurprise = "
  arguments-swapped:
    name: The targets and the probabilities have changed places.
    hint: Which of the two arrays belongs inside the logarithm?
    binary_cross_entropy: &swapped
      - "P = np.clip(": "Y, Y_hat = Y_hat, Y\nP = np.clip("
    categorical_cross_entropy: *swapped
  cce-is-binary:
    cost: central
    name: The wrong classes are charged too, as in binary cross-entropy.
    hint: With a one-hot target, how many probabilities of a row enter the loss?
    categorical_cross_entropy:
      - np.log(P): np.log(P) - (1 - Y) * np.log(1 - P)
  no-clip:
    name: The probabilities are not clipped.
    hint: What is the logarithm of 0, and does the clipped array reach your formula?
    binary_cross_entropy: &no-clip
      - np.clip(Y_hat, eps, 1 - eps): Y_hat
    categorical_cross_entropy: *no-clip
  half-clip:
    name: The probabilities are clipped at one end only.
    hint: What are the two ends of the interval in the contract?
    binary_cross_entropy: &half-clip
      - "eps, 1 - eps)": eps, 1)
      - "eps, 1 - eps)": 0, 1 - eps)
    categorical_cross_entropy: *half-clip
  eps-ignored:
    name: The clipping uses a fixed number instead of eps.
    hint: What should change when the caller passes eps=0.1?
    binary_cross_entropy: &eps-ignored
      - "eps, 1 - eps)": 1e-9, 1 - 1e-9)
      - "eps, 1 - eps)": 1e-12, 1 - 1e-12)
      - "eps, 1 - eps)": 1e-15, 1 - 1e-15)
    categorical_cross_entropy: *eps-ignored
  eps-added:
    name: eps is added to the probabilities instead of bounding them.
    hint: Should a probability of 0.5 be affected by eps at all?
    binary_cross_entropy:
      - {"np.clip(Y_hat, eps, 1 - eps)": Y_hat, "log(P)": log(P + eps), "1 - P)": 1 - P + eps)}
    categorical_cross_entropy:
      - np.clip(Y_hat, eps, 1 - eps): Y_hat + eps

  gradient-summed:
    name: The gradient is summed over the examples instead of averaged.
    hint: The loss averages over the N examples. What does that do to its gradient?
    delta_rule_step:
      - " / len(X)": ""
      - delta.sum(axis=0): delta.sum(axis=0) * len(X)
      - X.T @ delta: X.T @ delta * len(X)
    gradients:
      - " / len(X)": ""
      - delta.sum(axis=0): delta.sum(axis=0) * len(X)
      - T @ delta): T @ delta * len(X))
  averaged-twice:
    name: A gradient is divided by the number of examples twice.
    hint: In how many places does your code average over the examples?
    delta_rule_step:
      - delta.sum(axis=0): delta.mean(axis=0)
    gradients:
      - delta.sum(axis=0): delta.mean(axis=0)
      - / len(X): / len(X) ** 2
      - "(delta @ self.W[layer].T)": (delta @ self.W[layer].T) / len(X)
    fit:
      - "self.W = [W - lr * gradient": self.W = [W - lr / len(rows) * gradient
        "self.b = [b - lr * gradient": self.b = [b - lr / len(rows) * gradient
  goes-uphill:
    name: The parameters move in the direction that raises the loss.
    hint: Is a better network one with a higher loss, or a lower one?
    delta_rule_step:
      - (X @ W + b - Y): (Y - X @ W - b)
    fit:
      - {W - lr: W + lr, b - lr: b + lr}
  biases-not-trained:
    name: The biases are never updated.
    hint: Which parameters does your loop reach?
    delta_rule_step:
      - b - lr * delta.sum(axis=0): b
    fit:
      - b - lr * gradient: b
  bias-gradient-pooled:
    name: All the biases of a layer get one shared gradient.
    hint: Over which axis should the deltas be reduced, and which axis must remain?
    delta_rule_step:
      - delta.sum(axis=0): delta.sum()
      - delta.sum(axis=0): delta.sum() / len(b)
    gradients:
      - delta.sum(axis=0): delta.sum()
  bias-sees-new-weights:
    name: The bias's step is computed with the weights already updated.
    hint: At which W and b should both gradients be taken?
    delta_rule_step:
      - "W = W - lr * X.T @ (X @ W + b - Y) / len(X)\nreturn W, b - lr * (X @ W + b - Y).mean(axis=0)"
  prediction-without-bias:
    name: The prediction leaves out the bias.
    hint: What does the layer output, before it is compared with Y?
    delta_rule_step:
      - " + b - Y": " - Y"
  one-example-at-a-time:
    cost: central
    name: The layer is updated after each example.
    hint: How many updates does a batch step make?
    delta_rule_step:
      - "for x, y in zip(X, Y):\n    d = lr * (x @ W + b - y)\n    W, b = W - np.outer(x, d), b - d\nreturn W, b"
      - "for x, y in zip(X, Y):\n    d = lr * (x @ W + b - y) / len(X)\n    W, b = W - np.outer(x, d), b - d\nreturn W, b"

  bias-after-activation:
    name: The bias is added after the activation.
    hint: What exactly is the activation applied to?
    layer_outputs:
      - " + biases))": ) + biases)
  bias-per-input:
    name: The bias is added once for each input.
    hint: Does the bias belong inside the sum over the inputs, or outside it?
    layer_outputs:
      - "+ biases)": + len(weights) * biases)
  input-left-out:
    name: The list does not start with X.
    hint: How many entries should the list have for L layers?
    layer_outputs:
      - return outputs: "return outputs[1:]"
  output-activation-unused:
    name: The last layer gets the hidden layers' activation.
    hint: For which layer number is your test for the last layer true?
    layer_outputs:
      - len(self.W) - 1: len(self.W)
  hidden-activation-unused:
    name: The hidden layers do not get the activation that self.hidden names.
    hint: What should change when the network is built with hidden="tanh"?
    layer_outputs:
      - else self.hidden: else self.output
      - else self.hidden: else "sigmoid"
      - else self.hidden: else "tanh"
  last-layer-by-width:
    name: The last layer is recognised by its width.
    hint: Can a hidden layer be as wide as the output?
    layer_outputs:
      - layer == len(self.W) - 1: len(biases) == self.sizes[-1]
  lists-weighted-inputs:
    name: The list holds the weighted sums, from before the activation.
    hint: What is a layer's output?
    layer_outputs:
      - "return outputs": "return [X] + [a @ W + b for a, W, b in zip(outputs, self.W, self.b)]"
  changes-parameters:
    name: The call changes the network's parameters.
    hint: Which of your lines writes to W or b, or to another name for one of their arrays?
    gradients:
      - "return dW[": "self.W = [W - 0.1 * g for W, g in zip(self.W, dW[::-1])]\nreturn dW["
  changes-given:
    name: A method that was given no longer behaves as it did.
    hint: How do your given methods differ from those of a fresh handout?
    __init__:
      - "0.5 *": 0.1 *

  gradient-sign:
    name: The gradient has the wrong sign.
    hint: Does the loss grow with output minus target, or with target minus output?
    gradients:
      - (outputs[-1] - Y): (Y - outputs[-1])
  gradient-order:
    name: The lists run from the last layer to the first.
    hint: Which layer should dW[0] belong to?
    gradients:
      - "dW[::-1], db[::-1]": dW, db
  one-example-only:
    name: Only one example's gradient is kept.
    hint: What should happen to the earlier examples' share when the next one is computed?
    gradients:
      - "outputs = self": "X, Y = X[-1:], Y[-1:]\noutputs = self"
      - "outputs = self": "X, Y = X[:1], Y[:1]\noutputs = self"
      - "/ len(X)": "/ len(X)\ndelta[:-1] = 0"
      - "delta.sum(axis=0)": "delta[-1]"
  bias-gradient-shape:
    name: db[l] has shape (1, units).
    hint: What shape has b[l]?
    gradients:
      - axis=0: axis=0, keepdims=True
  activation-applied-twice:
    name: A derivative that expects the weighted sum is given the unit's output.
    hint: Has the value that you pass to the derivative been through the activation already?
    gradients:
      - a * (1 - a): sigmoid(a) * (1 - sigmoid(a))
      - 1 - a * a: 1 - np.tanh(a) ** 2
      - {a * (1 - a): sigmoid(a) * (1 - sigmoid(a)), 1 - a * a: 1 - np.tanh(a) ** 2}
      - {"slope(self.hidden, outputs[layer])": "slope(self.hidden, dict(sigmoid=sigmoid, tanh=np.tanh).get(self.hidden, linear)(outputs[layer]))"}
      - {"slope(self.output, outputs[-1])": "slope(self.output, dict(sigmoid=sigmoid, tanh=np.tanh).get(self.output, linear)(outputs[-1]))"}
  derivative-at-weighted-sum:
    name: A derivative that expects the unit's output is given its weighted sum.
    hint: Is your formula for the derivative written in terms of z, or of a?
    gradients:
      - slope(self.hidden, outputs[layer]): "slope(self.hidden, outputs[layer - 1] @ self.W[layer - 1] + self.b[layer - 1] if layer else 0)"
  output-derivative-missing:
    name: With squared error, the output activation's derivative is left out.
    hint: For which pairs of output and loss does that derivative cancel?
    gradients:
      - self.loss_name == "squared": "False"
      - self.loss_name == "squared": self.output == "tanh"
      - self.loss_name == "squared": self.loss_name == "squared" and self.output == "sigmoid"
  output-derivative-extra:
    name: With cross-entropy, the output activation's derivative is counted once too often.
    hint: What is left once the derivatives of the loss and of the output are multiplied?
    gradients:
      - self.loss_name == "squared": "True"
      - {'self.loss_name == "squared"': "True", '"tanh": 1': '"softmax": a * (1 - a), "tanh": 1'}
      - {'self.loss_name == "squared"': self.output != "sigmoid" or self.loss_name == "squared", '"tanh": 1': '"softmax": a * (1 - a), "tanh": 1'}
  hidden-derivative-missing:
    cost: central
    name: The hidden layers' deltas leave out the activation's derivative.
    hint: What lies between a hidden unit's weighted sum and its output?
    gradients:
      - " * slope(self.hidden, outputs[layer])": ""
      - {"dW, db = [], []": "dW, db, signal = [], [], delta", "delta = (delta @ self.W[layer].T)": "delta = (signal := signal @ self.W[layer].T)"}
  other-derivative:
    name: A layer gets the derivative of another activation than its own.
    hint: Which activation did that layer use on the way forward?
    gradients:
      - slope(self.hidden,: slope("sigmoid",
      - slope(self.hidden,: slope("tanh",
      - slope(self.hidden,: slope(self.output,
      - slope(self.output,: slope(self.hidden,
      - {"slope(self.output,": "slope(self.hidden,", 'self.loss_name == "squared"': self.loss_name == "squared" and self.output != "linear"}
  linear-derivative:
    name: The derivative of the linear activation is wrong.
    hint: What slope has a linear unit, and which branch of your code handles it?
    gradients:
      - slope(self.hidden,: slope(self.hidden.replace("linear", "tanh"),
      - slope(self.hidden,: slope(self.hidden.replace("linear", "sigmoid"),
      - .get(name, 1): .get(name, 1 - a * a)
      - .get(name, 1): .get(name, a)
      - .get(name, 1): .get(name, 0)
  tanh-derivative:
    name: The derivative of tanh is wrong.
    hint: What should it be where the output is 0, and where it is near -1?
    gradients:
      - 1 - a * a: 1 - a
      - 1 - a * a: (1 - a) ** 2
      - 1 - a * a: 1 + a * a
      - 1 - a * a: a * (1 - a)
  updates-during-sweep:
    cost: central
    name: The weights are updated during the backward sweep, and the deltas pass through the new ones.
    hint: Which method's job is it to change the parameters?
    gradients:
      - "delta = (delta @": "self.W[layer] = self.W[layer] - 0.1 * dW[-1]\ndelta = (delta @"
      - "delta = (delta @": "self.W[layer] = self.W[layer] - 0.01 * dW[-1]\ndelta = (delta @"
  softmax-diagonal:
    name: Softmax is differentiated as if each output depended on one score only.
    hint: When one score rises, what happens to the other probabilities?
    gradients:
      - "dW, db = [], []": "delta = delta * Y if self.output == 'softmax' else delta\ndW, db = [], []"
  deep-layers-confused:
    name: With several hidden layers, a delta meets the outputs of another layer.
    hint: In a network of three layers, which output goes with which delta?
    gradients:
      - slope(self.hidden, outputs[layer]): "slope(self.hidden, outputs[len(self.W) - layer] if layer else 0)"
      - slope(self.hidden, outputs[layer]): "slope(self.hidden, outputs[-2] if layer else 0)"
  fixed-depth:
    cost: central
    name: The code is written for a fixed number of layers.
    hint: What does it do with a network that has one layer more, or one fewer?
    gradients:
      - range(len(self.W)): range(2)
      - range(len(self.W)): range(len(self.W) - 2, len(self.W))
      - outputs = self: outputs = _x, _h, _out = self
      - outputs = self: outputs = _x, _h1, _h2, _out = self
    layer_outputs:
      - "zip(self.W, self.b)": "[(self.W[k], self.b[k]) for k in range(2)]"
  gradient-clipped:
    name: Large gradients are clipped.
    hint: Is a clipped gradient still the gradient of the loss?
    gradients:
      - "dW[::-1], db[::-1]": "[[g.clip(-1, 1) for g in each[::-1]] for each in (dW, db)]"
      - "dW[::-1], db[::-1]": "[[g.clip(-5, 5) for g in each[::-1]] for each in (dW, db)]"
  stale-parameters:
    name: A first call is right, but a later one relies on something that no longer holds.
    hint: What does your code keep between calls, or assume about the arrays in W and b?
    gradients:
      - self.layer_outputs(X): vars(self).setdefault("outputs", self.layer_outputs(X))
  inexact-gradient:
    cost: central
    name: The gradient is close but not exact, as finite differences make it.
    hint: Which step of your code approximates something that has an exact formula?
    gradients:
      - / len(X): / (len(X) + 1e-7)
  small-constant:
    name: The gradient of a cross-entropy is slightly off, as when a small constant guards a division.
    hint: Once the derivatives of the loss and of the output are multiplied, is any division left?
    gradients:
      - / len(X): / (len(X) + 1e-7 * (self.loss_name != "squared"))

  one-epoch-short:
    name: Training runs one epoch too few.
    hint: How many times does your loop run when one epoch is asked for?
    fit:
      - range(max_epochs): range(1, max_epochs)
  one-epoch-extra:
    name: Training runs one epoch too many.
    hint: How many times does your loop run when no epoch is asked for?
    fit:
      - range(max_epochs): range(max_epochs + 1)
  at-least-one-epoch:
    name: Asked for 0 epochs, training runs all the same.
    hint: What does your code make of the number 0?
    fit:
      - range(max_epochs): range(max(1, max_epochs))
  no-epoch-crash:
    name: With 0 epochs, the code uses a variable that only the loop sets.
    hint: Which names have a value after a loop that never ran?
    fit:
      - "return losses": "moved\nreturn losses"
  single-epoch:
    name: Training ends after its first epoch.
    hint: What ends your loop, and does it hold after one epoch?
    fit:
      - any(criteria): "True"
  lr-ignored:
    name: The steps do not use lr.
    hint: What should halving lr do to a step?
    fit:
      - "rng = ": "lr = 0.1\nrng = "
      - "rng = ": "lr = 1\nrng = "
  never-updates:
    cost: unpriced
    name: Training leaves every parameter where it was.
    hint: Is a step ever taken? If so, is it written into the network?
    fit:
      - "rng = ": "lr = 0\nrng = "
  starting-loss-listed:
    name: The list starts with the loss from before training.
    hint: How long should the list be after one epoch?
    fit:
      - "losses[1:]": losses
  loss-before-epoch:
    name: The list holds the loss before each epoch instead of after it.
    hint: Should the last entry be the loss of the network that fit leaves?
    fit:
      - "losses[1:]": "losses[:-1]"
      - losses.append(self.loss(X, Y)): losses.append(before)
        "start = ": "before = self.loss(X, Y)\nstart = "
  last-loss-missing:
    name: The epoch that stops training is missing from the list.
    hint: Do you record the loss before or after you test the criteria?
    fit:
      - break: "losses.pop()\nbreak"
  batch-loss-listed:
    name: The list holds losses on batches, not on all of X after the epoch.
    hint: On which examples, and with which parameters, is an epoch's loss measured?
    fit:
      - losses.append(self.loss(X, Y)): losses.append(self.loss(X[rows], Y[rows]))
      - {"start = ": "seen = 0\nstart = ", "zip(self.b, db)]": "zip(self.b, db)]\nseen += self.loss(X[rows], Y[rows]) * len(rows) / len(X)", "losses.append(self.loss(X, Y))": losses.append(seen)}
      - {"start = ": "seen = []\nstart = ", "zip(self.b, db)]": "zip(self.b, db)]\nseen.append(self.loss(X[rows], Y[rows]))", "losses.append(self.loss(X, Y))": losses.append(np.mean(seen))}
      - {"start = ": "seen = []\nstart = ", "dW, db = ": "seen.append(self.loss(X[rows], Y[rows]))\ndW, db = ", "losses.append(self.loss(X, Y))": losses.append(np.mean(seen))}
  batch-size-ignored:
    cost: central
    name: The gradient is taken on all the examples, whatever the batch size.
    hint: Which rows should each step look at?
    fit:
      - batch_size or len(X): len(X)
      - X[rows], Y[rows]: X, Y
  one-batch-an-epoch:
    cost: central
    name: An epoch takes only one batch.
    hint: How many of the examples does an epoch go through?
    fit:
      - range(0, len(X), size): range(1)
  short-batch-dropped:
    name: A short last batch is dropped.
    hint: With 5 examples and batches of 2, how many steps does an epoch take?
    fit:
      - range(0, len(X), size): range(0, len(X) - size + 1, size)
      - range(0, len(X), size): range(0, max(1, len(X) - size + 1), size)
  even-batches:
    name: The rows are split into batches of nearly equal size.
    hint: With 6 examples and batch_size=4, how long is each batch?
    fit:
      - "order[first : first + size]": np.array_split(order, -(-len(X) // size))[first // size]
  no-shuffle:
    name: The rows are never shuffled.
    hint: What is the seed for?
    fit:
      - rng.permutation(len(X)): np.arange(len(X))
  same-order-every-epoch:
    name: Every epoch has the same order.
    hint: How many times do you make the generator, and how many permutations do you draw?
    fit:
      - rng.permutation: np.random.default_rng(seed).permutation
  shuffles-the-shuffled:
    name: Each permutation is applied to the previous epoch's order.
    hint: Which rows should the second epoch's permutation index?
    fit:
      - {"size = ": "order = np.arange(len(X))\nsize = ", "rng.permutation(len(X))": "order[rng.permutation(len(X))]"}
  with-replacement:
    name: The examples are drawn with replacement.
    hint: How many times should an epoch see each example?
    fit:
      - rng.permutation(len(X)): rng.integers(len(X), size=len(X))
  other-generator:
    name: The order comes from another generator than default_rng(seed).
    hint: Which generator does the contract name, and with which seed?
    fit:
      - np.random.default_rng(seed): np.random.RandomState(seed)
      - default_rng(seed): default_rng(0)
      - default_rng(seed): default_rng(42)
  seed-zero:
    name: A seed of 0 is not used as the seed.
    hint: What does a test such as `if seed` make of 0?
    fit:
      - default_rng(seed): default_rng(seed or 1)
  short-batch-scaled:
    name: The step of a short batch is scaled by its length.
    hint: Is the gradient of a batch already a mean?
    fit:
      - {W - lr: W - len(rows) / size * lr, b - lr: b - len(rows) / size * lr}
  one-step-an-epoch:
    cost: central
    name: The parameters are updated once an epoch, not after each batch.
    hint: At which parameters should the second batch's gradient be taken?
    fit:
      - "dW, db = self.gradients(X[rows], Y[rows])": "now = self.W, self.b\nself.W, self.b = start[: len(self.W)], start[len(self.W) :]\ndW, db = self.gradients(X[rows], Y[rows])\nself.W, self.b = now"
  relative-change:
    name: loss_tol is compared with a relative change.
    hint: In which unit does the contract measure the change of the loss?
    fit:
      - < loss_tol: < loss_tol * losses[-2]
  param-change-from-start:
    name: The parameters' change is measured from the start of training, not of the epoch.
    hint: When do you take the copy that you compare with?
    fit:
      - start = self.W + self.b: start = start if len(losses) > 1 else self.W + self.b
  targets-not-shuffled:
    name: The examples and their targets are not in the same order.
    hint: Which target goes with the first example of a batch?
    fit:
      - "Y[rows]": "Y[first : first + size]"
  stops-on-rise:
    name: Training stops as soon as the loss rises.
    hint: Is a large rise a small change? What sign has your difference then?
    fit:
      - abs(losses[-1] - losses[-2]): losses[-2] - losses[-1]
  stops-on-fall:
    name: Training stops as soon as the loss falls.
    hint: What sign has your difference after a good epoch?
    fit:
      - abs(losses[-1] - losses[-2]): losses[-1] - losses[-2]
  first-epoch-never-stops:
    name: The first epoch can never be the one that stops training.
    hint: What do you compare the first epoch's loss with?
    fit:
      - "losses = [self.loss(X, Y)]": "losses = [np.inf]"
  compares-with-start:
    name: The change in loss is measured from the start of training, not of the epoch.
    hint: When do you update the loss that you compare with?
    fit:
      - losses[-2]: losses[0]
  criterion-ignored:
    name: One stopping criterion is never applied.
    hint: Which of your lines uses the criterion that this rule names?
    fit:
      - target_loss is not None: "False"
      - loss_tol is not None: "False"
      - param_tol is not None: "False"
  criteria-combined:
    name: With several criteria, one that holds is not enough to stop training.
    hint: Is each criterion tested, whatever the others are?
    fit:
      - any(criteria): any(criteria) and sum(criteria) == 3 - [target_loss, loss_tol, param_tol].count(None)
      - {"loss_tol is not None": target_loss is None and loss_tol is not None, "param_tol is not None": target_loss is loss_tol is None and param_tol is not None}
      - any(criteria): "[False, *(c for c, given in zip(criteria, (target_loss, loss_tol, param_tol)) if given is not None)][-1]"
  stops-on-equal:
    name: A figure equal to its threshold stops training.
    hint: Does "below" include "equal"?
    fit:
      - < target_loss: <= target_loss
      - < loss_tol: <= loss_tol
      - < param_tol: <= param_tol
      - {< target_loss: <= target_loss, < loss_tol: <= loss_tol, < param_tol: <= param_tol}
  stops-before-training:
    name: target_loss is tested before the first epoch.
    hint: When does the contract test the criteria?
    fit:
      - range(max_epochs): range(0 if losses[0] < (target_loss or 0) else max_epochs)
  nothing-seems-to-move:
    name: With a param_tol, training always stops after one epoch, as if no parameter had moved.
    hint: What do you compare the parameters with, and does it change along with them?
    fit:
      - moved < param_tol: 0 < param_tol
  param-change-last-step:
    name: param_tol looks at single steps, not at the change over the epoch.
    hint: With several batches, between which two moments is the change measured?
    fit:
      - "dW, db = ": "start = self.W + self.b\ndW, db = "
      - {"start = ": "steps = []\nstart = ", "self.W = [": "steps += [lr * np.abs(g).max() for g in dW + db]\nself.W = [", "moved < ": "max(steps) < "}
      - {"start = ": "path = [0] * 2 * len(self.W)\nstart = ", "self.W = [": "path = [p + lr * np.abs(g) for p, g in zip(path, dW + db)]\nself.W = [", "moved < ": "max(map(np.max, path)) < "}
  param-change-partial:
    name: param_tol leaves some parameters out.
    hint: Does your test look at every weight and every bias, in every layer?
    fit:
      - zip(self.W + self.b, start): zip(self.W, start)
      - zip(self.W + self.b, start): "[*zip(self.W + self.b, start)][len(self.W) - 1 :: len(self.W)]"
  param-change-measure:
    name: param_tol is not compared with the largest absolute change.
    hint: Which single number says that no parameter moved by that much, up or down?
    fit:
      - np.abs(new - old).max(): (new - old).max()
      - np.abs(new - old).max(): (old - new).max()
      - np.abs(new - old).max(): np.abs(new - old).mean()
      - np.abs(new - old).max(): np.linalg.norm(new - old)
      - max(np.abs(new - old).max(): min(np.abs(new - old).max()
      - max(np.abs(new - old).max(): sum(np.abs(new - old).sum()
      - {"max(np.abs(new - old).max()": "sum(((new - old) ** 2).sum()", "moved < ": "moved**0.5 < "}

  binary-units:
    name: A binary task gets more than one output unit.
    hint: Once you know the probability of one class out of two, what is left to predict?
    output_layer:
      - '(1, "sigmoid"': '(m, "sigmoid"'
      - '(1, "sigmoid"': '(2, "sigmoid"'
      - '(1, "sigmoid", "bce")': '(2, "softmax", "cce")'
  labels-or-classes:
    cost: central
    name: Multiclass and multilabel tasks are confused.
    hint: In which of the two must the outputs sum to 1?
    output_layer:
      - '(m, "sigmoid", "bce")': '(m, "softmax", "cce")'
      - '(m, "softmax", "cce")': '(m, "sigmoid", "bce")'
  loss-mismatched:
    name: A softmax output is paired with binary cross-entropy.
    hint: Which pairs of output and loss does MLP take?
    output_layer:
      - '"softmax", "cce"': '"softmax", "bce"'
  regression-units:
    name: A regression always gets one output unit.
    hint: How many targets has each example?
    output_layer:
      - '(m, "linear"': '(1, "linear"'
