"""Tell the language of the handout that some work started from, by what is left of its text."""

import ast
import re
from collections import Counter
from collections.abc import Iterable

from .documents import Document

COMMON_WORDS = {
    "en": {"the", "and", "of", "is", "to", "with", "that", "each", "for", "its", "are", "your"},
    "fr": {"le", "la", "les", "et", "de", "des", "est", "une", "du", "pour", "chaque", "qui"},
}
FEWEST_WORDS = 12
"""Fewer of those words are a student's own sentence or two."""
MOST_WORDS = 25
"""What one text counts for at most, so that a long one of the student's outvotes nothing."""


def language_in(texts: Iterable[str]) -> str | None:
    votes: Counter[str] = Counter()
    for text in texts:
        words = re.findall(r"\w+", text[:2000].lower())
        for language, common in COMMON_WORDS.items():
            votes[language] += min(sum(word in common for word in words), MOST_WORDS)
    return next((name for name, count in votes.most_common(1) if count >= FEWEST_WORDS), None)


def language_of(documents: list[Document], lab_names: set[str]) -> str | None:
    """The docstrings of the lab's own definitions and the opening text decide, never comments."""
    texts = []
    for document in documents:
        for statement in document.statements:
            for name, node in statement.definitions.items():
                if name in lab_names and isinstance(node, ast.FunctionDef):
                    texts.append(ast.get_docstring(node, clean=False) or "")
    main = documents[0]
    # The handout's Markdown names the lab's functions as code. A student's answers seldom do.
    strings = [str(string) for unit in main.units for string in unit.strings]
    for text in [*strings, *(text for _cell, text in main.prose)]:
        if "NotImplementedError" in text or any(f"`{name}`" in text for name in lab_names):
            texts.append(text)
    return language_in(texts)
