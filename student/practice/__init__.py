"""The ungraded practice and experiments of the guides."""
