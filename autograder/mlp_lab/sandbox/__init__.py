"""Runs students' code in confined processes.

`client` is the grader's side. The other modules run in the zygote and its forks, which
must never import a reference, a check or a score.
"""
