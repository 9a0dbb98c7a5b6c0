"""The edits to try on one definition, in rounds from the likeliest to the most remote."""

import ast
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from typing import Any

from ..checks.statements import FUNCTIONS, names_bound
from .ingredients import Ingredients
from .moves import Gap, gaps_in, moves, needs_a_loop
from .patterns import code, template
from .rewriting import LOOPS, Edit
from .rules import instances, replacements, rules_for
from .tags import editable_sites, variable_tags
from .variations import is_unnatural, other_constants, other_lists, other_words


def word_of(node: ast.AST) -> str:
    """Return the name or attribute that a node is, or else a text that is its alone."""
    return getattr(node, "id", None) or getattr(node, "attr", None) or str(id(node))


class Editor:
    """Makes the edits of one definition: of its sites, and in the gaps between its statements."""

    def __init__(self, own: Ingredients) -> None:
        self.own, self.sites = own, editable_sites(own)
        functions = [node for node in own.nodes if isinstance(node, FUNCTIONS)]
        self.gaps_by_function = [[*gaps_in(function)] for function in functions]
        self.locals: dict[ast.AST, set[str]] = {}
        """For each node, the variables of the innermost function around it."""
        for function in functions:
            names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
            names.update(names_bound(*function.body), [own.misspelt])
            self.locals |= dict.fromkeys(
                (n for line in function.body for n in ast.walk(line)), names
            )

    @cached_property
    def gaps(self) -> list[Gap]:
        """The gaps that the failing case reaches."""
        reached, exits = self.own.focus.kinds, ast.Return | ast.Break | ast.Continue
        return [
            gap
            for gaps in self.gaps_by_function
            for gap in gaps
            if gap.neighbour in reached and not (gap.index and isinstance(gap.neighbour, exits))
        ]

    @cached_property
    def moves(self) -> list[dict[str, list[Edit]]]:
        return [*map(moves, self.gaps_by_function)]

    def of_site(self, site: Any, round: str) -> Iterator[tuple[Hashable, Any]]:
        """Yield what could stand in a site's place, after a key that is the same for like edits."""
        own, tags = self.own, self.sites[site]
        role: Any = "" if "undefined" in tags else type(own.parents.get(site))
        for key, new in replacements(site, round, tags, partial(own.options, site=site)):
            yield (key, role, getattr(site, "id", "")), new
        if round == "likely" and isinstance(site, ast.stmt):
            yield None, []
            module = {"np": "numpy as np"}.get(own.misspelt, own.misspelt)
            if "raising" in tags and module in {*sys.stdlib_module_names, "numpy as np"}:
                yield None, [*template(f"import {module}"), site]
        elif round == "likely":
            for new in other_words(site, own):
                yield (word_of(site), word_of(new)), new
            yield from ((None, new) for new in [*other_constants(site, own), *other_lists(site)])

    def of_sites(self, round: str) -> Iterator[Edit]:
        """Yield each edit of one site, and then of all that it fits: one misuse is one fault."""
        alike: dict[Hashable, dict[Any, Any]] = defaultdict(dict)
        for site in self.sites:
            for key, new in self.of_site(site, round):
                if is_unnatural(self.own.parents.get(site), new):
                    continue
                alike[key][site] = new
                yield Edit(site, {site: new})
        for key, replace in alike.items():
            first = min(replace, key=lambda site: site.lineno)
            if key and round != "remote" and len(replace) > 1:
                yield Edit(first, replace)

    def of_gap(self, gap: Gap, round: str) -> Iterator[Edit]:
        """Yield each statement that the rules would insert in a gap."""
        own, tags = self.own, gap.tags
        if own.focus.outcome.form == "none":
            tags.add("falls-off")
        if "self" in own.words:
            tags.add("in-method")

        def options(word: str, variable: ast.expr) -> list[Any]:
            if word == "TWIN":
                return [*own.counterparts(gap.neighbour)]
            return own.repeated if word == "REPEATED" else own.options(word, variable)

        general = rules_for(round, frozenset(tags), ast.Name, inserting=True)
        names = [*own.parameters, *own.assigned]
        for name in ["None", *names]:
            rules = general
            if name in names:
                its = frozenset(tags | variable_tags(name, own))
                rules = [r for r in rules_for(round, its, ast.Name, True) if r not in general]
            for rule in rules:
                for _key, new in instances(
                    rule, {"a": code(name)}, partial(options, variable=code(name))
                ):
                    if gap.in_loop or not needs_a_loop(new[0]):
                        yield gap.adding(new)

    def hoists(self) -> Iterator[Edit]:
        """Yield each object, such as a random generator, made once at the start instead."""
        for site, tags in self.sites.items():
            if tags >= {"call", "other"} and self.gaps:
                once = self.gaps[0].adding([code("made_once = a", a=site)])
                yield Edit(site, {site: code("made_once")}, before=once.before)

    def is_safe(self, edit: Edit) -> bool:
        """False for an edit that would spoil the others that it is compiled with.

        A `break` outside a loop does not compile, and an assignment makes a name local.
        """
        if not isinstance(edit.site, ast.stmt):
            return True
        for table in edit.replace, edit.before, edit.after:
            for site, statements in table.items():
                new = [each for each in statements if each not in self.locals]
                replaces_a_loop = isinstance(site, LOOPS) and site in edit.replace
                if replaces_a_loop and any(map(needs_a_loop, statements)):
                    return False
                if not self.locals.get(site, set()).issuperset(names_bound(*new)):
                    return False
        return True

    def edits(self, round: str) -> Iterator[Edit]:
        yield from filter(self.is_safe, self.of_sites(round))
        for by_round in self.moves:
            yield from by_round.get(round, ())
        yield from self.hoists() if round == "plausible" else ()
        for gap in self.gaps:
            yield from filter(self.is_safe, self.of_gap(gap, round))
