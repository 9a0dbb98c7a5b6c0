"""The model of a check, and probing, comparing, naming and wording. Students receive it."""
