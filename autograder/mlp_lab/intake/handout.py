"""Tell the language of the handout that some work started from, by what is left of its text."""

import ast
import re
from collections import Counter

from .documents import Document

COMMON_WORDS = {
    "en": {"the", "and", "of", "is", "to", "with", "that", "each", "for", "its", "are", "your"},
    "fr": {"le", "la", "les", "et", "de", "des", "est", "une", "du", "pour", "chaque", "qui"},
}
FEWEST_WORDS = 12
"""Fewer of those words are a student's own sentence or two."""
MOST_WORDS = 25
"""What one text counts for at most, so that a student's own long text cannot decide."""


def language_of(documents: list[Document], lab_names: set[str]) -> str | None:
    """Return the language of the lab's docstrings and of the handout's prose, if any is left."""
    texts = [
        ast.get_docstring(node, clean=False) or ""
        for document in documents
        for statement in document.statements
        for name, node in statement.definitions.items()
        if name in lab_names and isinstance(node, ast.FunctionDef)
    ]
    # The handout's Markdown names the lab's functions as code. A student's answers seldom do.
    strings = [string for unit in documents[0].units for string in unit.strings]
    for text in [*strings, *(text for _cell, text in documents[0].prose)]:
        if "NotImplementedError" in text or any(f"`{name}`" in text for name in lab_names):
            texts.append(text)
    votes: Counter[str] = Counter()
    for text in texts:
        words = re.findall(r"\w+", text[:2000].lower())
        for language, common in COMMON_WORDS.items():
            votes[language] += min(sum(word in common for word in words), MOST_WORDS)
    return next((name for name, count in votes.most_common(1) if count >= FEWEST_WORDS), None)
