"""Build what leaves the repository: skeletons, handouts and the autograder's zip."""
