"""What the name of a file or folder says about whose it is."""

import re
import unicodedata
from collections.abc import Collection

# Words that name a part of a class, a file of the staff's, or a piece of anyone's work.
SECTION_WORDS = """section sections sec late retard retards retardataires extensions students
    etudiants submissions submitted remises travaux uploads download downloads export class classe
    monday tuesday wednesday thursday friday lundi mardi mercredi jeudi vendredi"""
STAFF_WORDS = """readme lisezmoi index roster classlist grades gradebook marks instructions rubric
    manifest metadata"""
WORK_WORDS = """lab labo laboratoire tp hw homework assignment devoir project projet handout en fr
    v version attempt try essai tentative part partie final finale old new ancien nouveau backup bak
    draft brouillon copy copie of de fixed corrige resubmission untitled scratch checkpoint main
    solution code src source work my script notebook test tests report rapport notes utils helpers
    maths functions files fichiers archive"""
SECTION = set(SECTION_WORDS.split())
STAFF = set(STAFF_WORDS.split())
COMMON = SECTION | STAFF | set(WORK_WORDS.split())

EXTENSION = re.compile(r"(\.tar)?\.[A-Za-z0-9]{1,5}$")
COPY_OR_DATE = re.compile(r"\(\d\d?\)|(?<!\d)20\d\d-\d\d-\d\d([ T_-]\d\d([:_.-]?\d\d){1,2})?(?!\d)")
GROUP = re.compile(r"(team|groupe?|equipe) ?(\d+|[a-z])$|^(team|groupe?|equipe) ")


def words(text: str) -> list[str]:
    """Its runs of letters and of digits, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W\d_]+|\d+", bare)


def without_extension(name: str) -> str:
    return EXTENSION.sub("", name) or name


def owner(name: str, common: Collection[str]) -> str:
    """The words that may name a person: `ann` for `lab1_ann_v2`, and none for `lab1 (2)`."""
    kept, after_name = [], False
    for word in words(COPY_OR_DATE.sub(" ", name)):
        is_version = word.isdecimal() and len(word) == 1 and not after_name
        after_name = not is_version and word not in common
        if after_name:
            kept.append(word)
    return " ".join(kept)


def is_group(name: str) -> bool:
    return bool(GROUP.search(" ".join(words(name))))
