"""What the name of a file or folder says about whose it is."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..lab.lab import Lab
from ..lab.people import Directory, Item, plain_name

# Words that name a part of a class, a file of the staff's, or a piece of anyone's work.
SECTION_WORDS = """section sections sec late retard retards retardataires extensions extra students
    etudiants submissions submitted remises travaux uploads download downloads export class classe
    email emails emailed courriels monday tuesday wednesday thursday friday lundi mardi mercredi
    jeudi vendredi"""
STAFF_WORDS = """readme lisezmoi index roster classlist grades gradebook marks instructions rubric
    manifest metadata"""
WORK_WORDS = """lab labo laboratoire tp hw homework assignment devoir project projet handout en fr
    v version attempt try essai tentative part partie final finale old new ancien nouveau backup bak
    draft brouillon copy copie of de fixed corrige resubmission untitled scratch checkpoint main
    solution code src source work script notebook test tests report rapport notes utils helpers
    maths functions files fichiers archive term marking"""
SECTION = set(SECTION_WORDS.split())
STAFF = set(STAFF_WORDS.split())
COMMON = SECTION | STAFF | set(WORK_WORDS.split())

EXTENSION = re.compile(r"(\.tar)?\.[A-Za-z0-9]{1,5}$")
COPY_OR_DATE = re.compile(
    r"\(\d\d?\)"
    r"|(?<!\d)20\d\d-\d\d-\d\d([ T_-]\d\d([:_.-]?\d\d){1,2})?(?!\d)"
    r"|(?<!\d)20\d{6}T\d{4,6}"  # eight digits alone may be a student's number
)
COURSE_CODE = re.compile(r"(?<![a-zA-Z])[A-Z]{3}[ _-]?\d{4}(?!\d)|^[a-z]{2,4}_\d{3,4}(?!\d)")
SECTION_CODE = re.compile(r"(sec|section) \w+( \d+)?|[a-z]( \d\d?)?")
GROUP = re.compile(r"(team|groupe?|equipe) ?(\d+|[a-z])$|^(team|groupe?|equipe) ")


def words(text: str) -> list[str]:
    """Return its runs of letters and of digits, without case or accents."""
    return re.findall(r"\d+|[^\d ]+", plain_name(f" {text}"))  # the space keeps leading zeros


def joined(text: str) -> str:
    """Return its words with nothing between them, so that spacing does not count."""
    return "".join(words(text))


def without_extension(name: str) -> str:
    return EXTENSION.sub("", name) or name


def is_section_name(name: str) -> bool:
    """True of `late` and `Section B`, and not of `Ann Friday` or `ann_late`."""
    others = [w for w in words(name) if w not in COMMON and len(w) > 1 and not w.isdecimal()]
    return not SECTION.isdisjoint(words(name)) and not others


def is_section_code(name: str) -> bool:
    """True of `B01`, `A` and `Section 2`, and not of `tp1`."""
    return bool(SECTION_CODE.fullmatch(" ".join(words(name))))


def is_group(name: str) -> bool:
    return bool(GROUP.search(" ".join(words(name))))


@dataclass
class Names:
    """Tells a person's name from the words that anyone's file might have in this lab."""

    lab: Lab

    @cached_property
    def common(self) -> set[str]:
        return COMMON | {*words(f"{self.lab.name} {self.lab.module}"), joined(self.lab.module)}

    def who(self, name: str) -> str:
        """Return the words that may name a person: `ann` for `lab1_ann_v2`, none for `lab1 (2)`."""
        parts, kept = words(COPY_OR_DATE.sub(" ", name)), []
        for before, word in zip(["lab", *parts], parts):
            is_version = word.isdecimal() and len(word) == 1 and before in self.common
            if not is_version and word not in self.common:
                kept.append(word)
        return " ".join(kept)

    def is_full_name(self, name: str) -> bool:
        """True of `Ann Lee` and `Lee_Ann_lab1`: two capitalised words that may name a person."""
        return sum(w.istitle() and bool(self.who(w)) for w in re.findall(r"[^\W\d_]+", name)) > 1

    def core(self, label: str) -> str:
        """Return the label less its numbers, and less the common words at either end."""
        parts = plain_name(COURSE_CODE.sub(" ", label)).split()
        parts = [part for part in parts if not re.search(r"\d", part)]
        uncommon = [n for n, part in enumerate(parts) if part not in self.common]
        return " ".join(parts[uncommon[0] : uncommon[-1] + 1]) if uncommon else ""

    def found_in(self, label: str, people: Directory[Item]) -> list[Item]:
        """Return those whom the label names, as `lab1_ann_lee` and `alee042 Ann Lee` do."""
        if found := people.find(label):
            return found
        pieces = [*re.split(r"[\s_(),<>]+", label), *re.split(r"[\W_]+", label)]
        for piece in filter(None, pieces):  # an id tells namesakes apart
            named = people.find(self.core(label.replace(piece, " ", 1)))
            if both := [each for each in people.find(piece) if each in named]:
                return both
        # A login such as `ann` may be a namesake's first name, and 1 the number of a lab.
        by_id = [each for id in pieces if re.search(r"\d", id[3:]) for each in people.find(id)]
        return [*dict.fromkeys(by_id + people.find(self.core(label)))]
