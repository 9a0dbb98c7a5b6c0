"""Find what a student wrote at each place for an answer, in a notebook, a script or the guide."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ..lab.catalogue import translations
from ..lab.errors import LabError
from ..lab.lab import Lab
from ..lab.markers import prose_for_students
from .documents import cells_of

MOST_READ = 500_000
"""The characters of a file in which answers are looked for."""
PARTNERS, ELSEWHERE = "partners", ""
"""The ids of the partners' cell, and of the Markdown that a student added outside any place."""
INSERT = re.compile(r"^ *[`~]{3,} *\w+\s+INSERT +answer(?: +(\S+))?\s+[`~]{3}", re.MULTILINE)
TAG, END = re.compile(r"\[answer: ([\w-]+)\]( -->)?"), "[end of answer]"
PLACEHOLDER = re.compile(r"\*?(Replace this text with|Remplacez ce texte par) [^.\n]{,200}\.\*?")
SENTENCE = re.compile(r"[^.?!\n]+[.?!]*")
NEVER_AN_ANSWER = re.compile(r"> [^`\n]*`.*$|if grader\.|\[end of answer\]")
"""A question's points, a plot, or the end of a place in the script."""


class Passage(NamedTuple):
    """A notebook's cell, or a paragraph of another file."""

    text: str
    number: int | None = None
    """Its number in the handout, if its id shows that it came from there."""
    is_code: bool = False


@cache
def prompts_of(lab: Lab) -> dict[str, str]:
    """Return the paragraph of the guide that asks for each answer, by the answer's id."""
    found: dict[str, str] = {}
    path, guide = lab.files.get("guide.md"), prose_for_students(lab, "guide.md")
    for number, insert in enumerate(INSERT.finditer(guide), start=1):
        id = insert[1] or f"answer{number}"
        if id in (PARTNERS, *found) or not re.fullmatch(r"\w[\w-]*", id):
            raise LabError(f"{path}: `INSERT answer {id}` needs an id of its own, in one word.")
        above = re.sub(r"(?ms)^```.*?^```", "", guide[: insert.start()])
        found[id] = above.strip().rpartition("\n\n")[2]
    return found


def word_set(sentence: str) -> set[str]:
    return set(re.findall(r"\w+", sentence.lower()))


@cache
def questions_of(lab: Lab, id: str) -> list[set[str]]:
    """Return the words of each sentence of a place's prompt, in every language."""
    prompt = prompts_of(lab)[id]
    texts = [prompt, *(translations(lang, lab).get(prompt, "") for lang in lab.languages[1:])]
    sentences = SENTENCE.findall(re.sub(r"(?m)^\*\*\w+\.\*\*", "", "\n".join(texts)))
    return [words for words in map(word_set, sentences) if words]


def asked_in(text: str, ids: list[str], lab: Lab) -> tuple[str, int] | None:
    """Return the first of these places whose prompt the text holds, and where that prompt ends.

    Older handouts have no tags, and may word a prompt a little differently: half its words will do.
    """
    sentences = [(word_set(found[0]), found.end()) for found in SENTENCE.finditer(text[:5000])]
    for id in ids:
        ends: dict[int, int] = {}
        for index, wanted in enumerate(questions_of(lab, id)):
            for words, end in sentences:
                if 2 * len(words & wanted) >= len(words | wanted):
                    ends.setdefault(index, end)
        if ends:
            return id, max(ends.values())
    return None


def passages_in(text: str, is_notebook: bool) -> Iterator[Passage]:
    if not is_notebook:
        bare = re.sub(r"""(?m)^# (%%|In\[).*|^#( |$)|^r?("{3}|'{3})|("{3}|'{3}) *$""", "", text)
        yield from map(Passage, re.split(r"\n\n+", bare.replace(END, f"\n\n{END}\n\n")))
        return
    for cell in cells_of(text):
        id = re.fullmatch(r"cell-(\d{1,4})", str(cell.get("id")))
        source = "".join(cell.get("source") or "")
        yield Passage(source, int(id[1]) if id else None, cell["cell_type"] == "code")


def answers_in(text: str, is_notebook: bool, lab: Lab) -> Iterator[tuple[str, str]]:
    """Yield each passage that the student wrote, after the id of its place.

    An answer runs from its prompt to the next text of the handout's own.
    """
    passages = [*passages_in(text, is_notebook)]
    del passages[bisect([*accumulate(len(each.text) + 20 for each in passages)], MOST_READ) + 1 :]
    has_ids = any(passage.number for passage in passages)
    untagged = [] if TAG.search(text) else [*prompts_of(lab)]
    place, placeholder = ELSEWHERE, -1
    for index, (source, number, is_code) in enumerate(passages):
        if not has_ids and source.startswith(("## ", "### ", "> ")):
            number = index  # with the ids gone, only headings and quotes show the handout's text
        may_ask = not is_code and (number is not None or not has_ids) and number != placeholder
        tag = TAG.search(source)
        if asked := (tag[1], tag.end()) if tag else may_ask and asked_in(source, untagged, lab):
            place, end = asked
            placeholder = (index if number is None else number) + 1
            untagged = [id for id in untagged if id != place]
            source = source[end:]
        elif number not in (None, placeholder) or NEVER_AN_ANSWER.match(source):
            place = place if is_code else ELSEWHERE
            continue
        if place or has_ids and not is_code:
            yield place, PLACEHOLDER.sub("", source).strip()
