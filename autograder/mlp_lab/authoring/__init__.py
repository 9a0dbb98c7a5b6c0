"""Start a lab, validate it, draw its key, and audit it."""
