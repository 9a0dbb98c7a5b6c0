wrong:
  tanh-slope:
    name: The slope of tanh is not squared.
    hint: What is the derivative of tanh?
    Value.tanh:
      - t * t: t
  overwrites:
    name: A value that is used twice keeps only one gradient.
    hint: What does the chain rule do with two paths?
    Value.backward:
      - +=: =
  unsquashed:
    name: The neuron is linear.
    hint: What range should its output have?
    Neuron.forward:
      - .tanh(): ""
