"""The labs. Each folder is one lab's content; see docs/contributor.md."""
