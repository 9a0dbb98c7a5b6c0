"""Load a lab from its folder, validate it, apply a course's settings, and audit it."""
