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
