"""Runs the public checks in a notebook or under pytest. Students receive it."""
