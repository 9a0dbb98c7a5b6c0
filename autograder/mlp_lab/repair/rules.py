"""Read edits.toml, and apply its rules to one site."""

import ast
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from .patterns import Holes, NotAssignable, copy_of, filled, matches, template

TABLES = tomli.loads(Path(__file__).with_name("edits.toml").read_text(encoding="utf-8"))
ROUNDS = ("likely", "plausible", "remote")

Lookup = Callable[[str], list[Any]]
"""From a word in capitals to the code that it may stand for."""


class Rule(NamedTuple):
    pattern: Any
    replacements: list[tuple[list[ast.stmt], list[str]]]
    """Each template, with the words in capitals that it has."""


@cache
def rule_of(pattern: str, replacements: tuple[str, ...]) -> Rule:
    parsed = [(template(text), re.findall(r"\b[A-Z]{2,}\b", text)) for text in replacements]
    return Rule(template(pattern)[0], parsed)


@cache
def rules_for(round: str, tags: frozenset[str], kind: type, inserting: bool = False) -> list[Rule]:
    """Return the rules of a round that may fit a node of this kind which has these tags."""
    found = []
    for condition, table in (TABLES["insert"] if inserting else TABLES)[round].items():
        is_met = all(tags.intersection(either.split("|")) for either in condition.split())
        for pattern, replacements in table.items() if is_met else ():
            rule = rule_of(pattern, tuple(replacements))
            root = rule.pattern
            # An expression stands for a whole statement only in the rules for discarded values.
            if isinstance(root, ast.Expr) and "discarded" not in condition:
                root = root.value
            if type(root) is kind or isinstance(root, ast.Name) and issubclass(kind, ast.expr):
                found.append(rule)
    return found


def instances(rule: Rule, holes: Holes, lookup: Lookup) -> Iterator[tuple[Hashable, Any]]:
    """Yield each replacement with each choice for its capitals, after a key for that pair."""
    for statements, words in rule.replacements:
        for choice in product(*map(lookup, words)):
            with suppress(NotAssignable):
                key = id(rule), id(statements), *map(id, choice)
                yield key, filled(statements, holes | dict(zip(words, choice)))


def replacements(
    site: Any, round: str, tags: frozenset[str], lookup: Lookup
) -> Iterator[tuple[Hashable, Any]]:
    """Yield each expression, or list of statements, that the rules would put in a site's place."""
    is_expression = isinstance(site, ast.expr)
    for rule in rules_for(round, tags, site.__class__):
        holes: Holes = {}
        if matches(rule.pattern.value if is_expression else rule.pattern, site, holes):
            for key, statements in instances(rule, holes, lookup):
                new: Any = statements[0].value if is_expression else statements
                is_same_operation = type(new) is type(site) and new.lineno == 0
                yield key, ast.copy_location(copy_of(new), site) if is_same_operation else new
