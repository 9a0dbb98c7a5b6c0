"""A loaded lab, and the settings of a course."""
