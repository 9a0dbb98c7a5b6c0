"""The figures of the guides."""
