# The words and costs of the mistakes that several labs know. Each lab gives the code.

changes-argument:
  cost: slip
  name: The function changes an array that was passed to it.
  hint: Which of your operations works in place, and whose array is it working on?
changes-parameters:
  cost: slip
  name: The call changes the network's parameters.
  hint: Which of your lines writes to W or b, or to another name for one of their arrays?
changes-given:
  cost: slip
  name: A method that was given no longer behaves as it did.
  hint: How do your given methods differ from those of a fresh handout?
stale-parameters:
  cost: slip
  name: A first call is right, but a later one relies on something that no longer holds.
  hint: What does your code keep between calls, or assume about the arrays in W and b?
single-precision:
  cost: slip
  name: The values pass through single precision.
  hint: How many digits does float32 keep, and how many does the grader compare?
integer-buffer:
  cost: slip
  name: With an integer input, the results are cut down to integers.
  hint: What type has the array that you write the results into?
no-bias:
  cost: central
  name: The biases are left out.
  hint: A fresh network's biases are 0. What should happen once they are not?
bias-subtracted:
  cost: central
  name: The bias is subtracted, like a threshold.
  hint: Should a larger bias make a unit more active, or less?
bias-after-activation:
  cost: central
  name: The bias is added after the activation.
  hint: What exactly is the activation applied to?
column-output:
  cost: slip
  name: The result is a column, of shape (N, 1).
  hint: What happens when an (N, 1) array meets labels of shape (N,)?
squeezed:
  cost: slip
  name: With one example, the result loses its only axis.
  hint: Which axes does your code remove when N is 1?
loss-sign:
  cost: central
  name: The loss has the wrong sign.
  hint: What is the sign of the logarithm of a probability, and what should a loss's be?
loss-summed:
  cost: central
  name: The loss is summed over the examples instead of averaged.
  hint: Should the loss double when every example is repeated?
log-base:
  cost: central
  name: The logarithm is not the natural one.
  hint: In which base does the contract ask for the logarithm?
one-sided-entropy:
  cost: central
  name: Only the targets equal to 1 count in the loss.
  hint: What should a confident prediction of 1 cost when the target is 0?
labels-swapped:
  cost: central
  name: The terms for targets 0 and 1 are swapped.
  hint: When the target is 1, should the loss fall or rise as the probability grows?
arguments-swapped:
  cost: central
  name: The targets and the probabilities have changed places.
  hint: Which of the two arrays belongs inside the logarithm?
no-clip:
  cost: slip
  name: The probabilities are not clipped.
  hint: What is the logarithm of 0, and does the clipped array reach your formula?
half-clip:
  cost: slip
  name: The probabilities are clipped at one end only.
  hint: What are the two ends of the interval in the contract?
eps-ignored:
  cost: slip
  name: The clipping uses a fixed number instead of eps.
  hint: What should change when the caller passes eps=0.1?
eps-added:
  cost: slip
  name: eps is added to the probabilities instead of bounding them.
  hint: Should a probability of 0.5 be affected by eps at all?
one-epoch-short:
  cost: slip
  name: Training runs one epoch too few.
  hint: How many times does your loop run when one epoch is asked for?
one-epoch-extra:
  cost: slip
  name: Training runs one epoch too many.
  hint: How many times does your loop run when no epoch is asked for?
at-least-one-epoch:
  cost: slip
  name: Asked for 0 epochs, training runs all the same.
  hint: What does your code make of the number 0?
single-epoch:
  cost: central
  name: Training ends after its first epoch.
  hint: Is your return or break inside the loop? Are "before" and "after" measured at different times?
stops-on-rise:
  cost: slip
  name: Training stops as soon as the loss rises.
  hint: Is a large rise a small change? What sign has your difference then?
first-epoch-never-stops:
  cost: slip
  name: The first epoch can never be the one that stops training.
  hint: What do you compare the first epoch's loss with?
compares-with-start:
  cost: slip
  name: The change in loss is measured from the start of training, not of the epoch.
  hint: When do you update the loss that you compare with?
biases-not-trained:
  cost: central
  name: The biases are never updated.
  hint: Which parameters does your loop reach?
goes-uphill:
  cost: central
  name: The parameters move in the direction that raises the loss.
  hint: Is a better network one with a higher loss, or a lower one?
fixed-depth:
  cost: central
  name: The code is written for a fixed number of layers.
  hint: What does it do with a network that has one layer more, or one fewer?
no-epoch-crash:
  cost: slip
  name: With 0 epochs, the code uses a variable that only the loop sets.
  hint: Which names have a value after a loop that never ran?
bias-per-input:
  cost: central
  name: The bias is added once for each input.
  hint: Does the bias belong inside the sum over the inputs, or outside it?
