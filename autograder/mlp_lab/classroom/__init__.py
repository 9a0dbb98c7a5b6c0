"""From a class, or a course platform's download, to grades, feedback and a report."""
