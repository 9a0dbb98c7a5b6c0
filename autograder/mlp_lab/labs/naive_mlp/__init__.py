"""A binary classifier trained without derivatives."""
