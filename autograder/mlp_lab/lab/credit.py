"""The levels of partial credit. A grade stores a level, and this table prices it."""

RIGHT, NOTHING = "right", "nothing"
ATTEMPT, START = "attempt", "start"
BY_FAULTS = (RIGHT, "one_fault", "two_faults", "three_faults")
"""The level of a function, by the number of its faults."""
ONE_FAULT, TWO_FAULTS, THREE_FAULTS = BY_FAULTS[1:]
LEVELS = (NOTHING, START, ATTEMPT, *reversed(BY_FAULTS))
"""From the lowest to the highest."""
DEFAULT_CREDIT = {ONE_FAULT: 0.75, TWO_FAULTS: 0.6, THREE_FAULTS: 0.5, ATTEMPT: 0.4, START: 0.2}
"""The share of its points that a function keeps. A course's [credit] table may change these."""
