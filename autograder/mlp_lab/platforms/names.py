"""What the name of a file or folder says about whose it is."""

import re
from collections.abc import Collection

from ..lab.people import folded

# Words that name a part of a class, a file of the staff's, or a piece of anyone's work.
SECTION_WORDS = """section sections sec late retard retards retardataires extensions students
    etudiants submissions submitted remises travaux uploads download downloads export class classe
    monday tuesday wednesday thursday friday lundi mardi mercredi jeudi vendredi"""
STAFF_WORDS = """readme lisezmoi index roster classlist grades gradebook marks instructions rubric
    manifest metadata"""
WORK_WORDS = """lab labo laboratoire tp hw homework assignment devoir project projet handout en fr
    v version attempt try essai tentative part partie final finale old new ancien nouveau backup bak
    draft brouillon copy copie of de fixed corrige resubmission untitled scratch checkpoint main
    solution code src source work script notebook test tests report rapport notes utils helpers
    maths functions files fichiers archive"""
SECTION = set(SECTION_WORDS.split())
STAFF = set(STAFF_WORDS.split())
COMMON = SECTION | STAFF | set(WORK_WORDS.split())

EXTENSION = re.compile(r"(\.tar)?\.[A-Za-z0-9]{1,5}$")
COPY_OR_DATE = re.compile(
    r"\(\d\d?\)"
    r"|(?<!\d)20\d\d-\d\d-\d\d([ T_-]\d\d([:_.-]?\d\d){1,2})?(?!\d)"
    r"|(?<!\d)20\d{6}T\d{4,6}"  # eight digits alone may be a student's number
)
SECTION_CODE = re.compile(r"(sec|section) \w+( \d+)?|[a-z]( \d\d?)?")
GROUP = re.compile(r"(team|groupe?|equipe) ?(\d+|[a-z])$|^(team|groupe?|equipe) ")


def words(text: str) -> list[str]:
    """Its runs of letters and of digits, without case or accents."""
    return re.findall(r"[^\W\d_]+|\d+", folded(text))


def joined(text: str) -> str:
    """Its words with nothing between them, so that spacing and punctuation do not count."""
    return "".join(words(text))


def without_extension(name: str) -> str:
    return EXTENSION.sub("", name) or name


def owner(name: str, common: Collection[str]) -> str:
    """The words that may name a person: `ann` for `lab1_ann_v2`, and none for `lab1 (2)`."""
    parts = words(COPY_OR_DATE.sub(" ", name))
    kept = []
    for before, word in zip([None, *parts], parts):
        is_version = word.isdecimal() and len(word) == 1 and (before is None or before in common)
        if not is_version and word not in common:
            kept.append(word)
    return " ".join(kept)


def spellings(name: str) -> set[str]:
    """`One, Student` is also `Student One`, and Canvas's `onestudent`."""
    parts = words(name)
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}


def is_section_code(name: str) -> bool:
    """As `B01`, `A` and `Section 2` are, and `tp1` is not."""
    return bool(SECTION_CODE.fullmatch(" ".join(words(name))))


def is_group(name: str) -> bool:
    return bool(GROUP.search(" ".join(words(name))))
