"""From the values that an upload computes to findings, the faulty line and points."""
