"""The grader. docs/contributor.md follows an upload through it."""
