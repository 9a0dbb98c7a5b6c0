import pytest
from helpers import with_few_cases


@pytest.fixture
def grade(grade):
    """With few cases and no search for a fix: a wrong definition loses its points, and quickly."""

    def graded(upload, lab="naive-mlp", search=False, **options):
        lab = with_few_cases(lab) if isinstance(lab, str) else lab
        return grade(upload, lab, search=search, **options)

    return graded
