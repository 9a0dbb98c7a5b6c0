"""The pages of a graded class: feedback for students, and the report and marking page for staff."""
