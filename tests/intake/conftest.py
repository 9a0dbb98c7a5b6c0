from functools import partial

import pytest


@pytest.fixture
def grade(grade):
    """Without the search for a fix, a wrong definition loses all its points, and quickly."""
    return partial(grade, search=False)
