"""The raw material for edits of one definition: its own names, pieces and constants."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..checks.statements import FUNCTIONS
from ..intake.program import Program
from .definitions import Definition, definitions_in
from .patterns import code, copy_of, names_in, template
from .trials import Observation

FAMILIES = {"matrix": "vector", "tuple": "list", "range": "list", "bool": "int"}
GROUPS = {
    "number": ("int", "float"),
    "array": ("vector", "matrix"),
    "real": ("float", "vector", "matrix"),
    "sequence": ("list", "tuple", "range", "str"),
}
MISSPELLINGS = ("NameError", "UnboundLocalError", "AttributeError", "TypeError")
MOST_PIECE_NODES = 14


def family(kind: str) -> str:
    """Return the kind of value that stands for all that can take this kind's place."""
    return FAMILIES.get(kind, kind)


def kind_tags(*kinds: str) -> set[str]:
    """Return these kinds of value, and the groups that they belong to."""
    return {*kinds, *(group for group, members in GROUPS.items() if {*kinds} & {*members})}


class Ingredients:
    """What one definition has that an edit can reuse, and what its last run showed."""

    def __init__(
        self,
        definition: Definition,
        node: ast.stmt,
        program: Program,
        seen: list[Observation],
        reference: ast.AST,
    ) -> None:
        """`node` is the definition as now edited. The first of `seen` is the case to mend."""
        self.definition, self.node, self.program = definition, node, program
        self.reference, self.nodes, self.focus = reference, [*ast.walk(node)], seen[0]
        self.kinds = {site: kind for each in seen[::-1] for site, kind in each.kinds.items()}
        self.parents = {c: parent for parent in self.nodes for c in ast.iter_child_nodes(parent)}
        error = self.focus.outcome.error
        self.misspelt = error.subject if error and error.type_name in MISSPELLINGS else ""
        """The name that the exception quotes."""
        callers = error.callers if error else ()
        self.raising = {line for file, line in callers if file == definition.unit.filename}
        arguments = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        self.parameters = [name for name in dict.fromkeys(arguments) if name != "self"]
        self.assigned = [*dict.fromkeys(names_in(node, ast.Store))]

    def name_of(self, node: ast.AST) -> str:
        """Return `x` or `self.x` for such a node, and "" for any other."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return f"{node.value.id}.{node.attr}"
        return getattr(node, "id", "")

    @cached_property
    def variables(self) -> dict[str, set[str]]:
        """Each local, attribute of self and constant, with the kinds seen. None may be known."""
        others = definitions_in(self.program)
        constants = [d.name for d in others if not (d.owner or isinstance(d.node, FUNCTIONS))]
        names = [*self.parameters, *self.assigned]
        names += [name for name in constants if name in self.definition.mentions]
        if "self" in self.words:
            names += [f"self.{name}" for name in self.attributes]
        found: dict[str, set[str]] = {name: set() for name in names}
        for node in self.nodes:
            target = node.targets[0] if isinstance(node, ast.Assign) else node
            value = node.value if isinstance(node, ast.Assign) else node
            if self.name_of(target) in found and value in self.kinds:
                found[self.name_of(target)].add(self.kinds[value])
        return found

    @cached_property
    def attributes(self) -> list[str]:
        """The attributes that a constructor sets."""
        nodes = [n for d in definitions_in(self.program) if d.name == "__init__" for n in d.nodes]
        stored = [n for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store]
        return [*dict.fromkeys(node.attr for node in stored)]

    @cached_property
    def functions(self) -> list[str]:
        """The student's functions that this one calls by their bare name, or defines."""
        inner = [node.name for node in self.nodes[1:] if isinstance(node, FUNCTIONS)]
        outer = [d for d in definitions_in(self.program) if isinstance(d.node, FUNCTIONS)]
        known = {
            *self.definition.mentions,
            *self.program.lab.graded_names,
            *names_in(self.reference),
        }
        names = [d.name for d in outer if not d.owner and d.name in known] + inner
        names += [name for name in names_in(self.reference) if name in self.program.bound]
        return [n for n in dict.fromkeys(names) if n not in (self.definition.name, "np")]

    @cached_property
    def words(self) -> set[str]:
        """The student's own names, which a misspelt one may have been meant for."""
        names = {each.name for each in definitions_in(self.program)} | {*self.attributes}
        return names | {node.arg for node in self.nodes if isinstance(node, ast.arg)}

    @cached_property
    def constants(self) -> list[object]:
        """The student's constants and the reference's, such as a threshold of the handout."""
        nodes = [*self.nodes, *ast.walk(self.reference)]
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        return [value for value in values if not isinstance(value, str) or value.isidentifier()]

    def of_kind(self, *kinds: str) -> list[str]:
        """Return the variables of these kinds, and those of which nothing is known."""
        wanted = {*map(family, kinds)}
        return [
            n for n, seen in self.variables.items() if not seen or wanted & {*map(family, seen)}
        ]

    def twins(self, node: Any) -> Iterator[str]:
        """Yield the same code for another attribute: what is done for weights, done for biases."""
        mine = [n for n in ast.walk(node) if getattr(n, "attr", "") in self.attributes]
        if mine and self.kinds.get(mine[0]) == "list" and node is not mine[0]:
            old = mine[0].attr  # type: ignore[attr-defined]
            for new in (name for name in self.attributes if name != old):
                yield re.sub(rf"\.{old}\b", f".{new}", ast.unparse(node))

    @cached_property
    def pieces(self) -> dict[str, dict[str, Any]]:
        """By kind, the short expressions that the student wrote."""
        found: dict[str, dict[str, Any]] = defaultdict(dict)
        for node in self.nodes:
            is_compound = isinstance(node, ast.Subscript | ast.Call | ast.BinOp | ast.Compare)
            if is_compound and node in self.kinds and len([*ast.walk(node)]) <= MOST_PIECE_NODES:
                kind = self.kinds[node]
                for text in [ast.unparse(node), *self.twins(node)]:
                    found[kind if kind == "bool" else family(kind)][text] = code(text)
        return found

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """For each word of edits.toml that is the same at every site, the code that it means."""
        read, local = {*names_in(self.node, ast.Load)}, [*self.parameters, *self.assigned]
        seen = {name: kind_tags(*kinds) for name, kinds in self.variables.items()}
        sized = [name for name in self.parameters if seen[name] & {"array", "sequence"}]
        outside = [name for name in self.variables if name not in self.assigned]
        return {
            "VARIABLE": [*self.variables],
            "PARAMETER": self.parameters,
            "LOCAL": self.assigned,
            "UNREAD": [name for name in local if name not in read],
            "SETTING": [name for name in outside if seen[name] <= {"float", "number", "real"}],
            "FLOAT": self.of_kind("float"),
            "INDEX": [name for name in local if seen[name] & {"int", "vector"}],
            "SEQUENCE": [name for name in local if "sequence" in seen[name]],
            "ARRAY": [name for name in local if "vector" in seen[name]],
            "OBJECT": [name for name in local if "other" in seen[name]],
            "FUNCTION": self.functions,
            "SIZE": [f"len({name})" for name in sized],
            "ROWS": [f"len({name})" for name in sized if "array" in seen[name]][:1],
            "POSITION": [*self.pieces["int"]],
            "TEST": [*self.pieces["bool"]],
        }

    def options(self, word: str, site: Any) -> list[Any]:
        """Return what a word in capitals may stand for at a site, or beside a variable."""
        if word in self.names:
            return [*map(code, self.names[word])]
        value = site.value if isinstance(site, ast.Assign | ast.Expr) else site
        own = self.name_of(site)
        kinds = [self.kinds[value]] if value in self.kinds else self.variables.get(own, ())
        if word == "PIECE":
            return [piece for kind in kinds for piece in self.pieces[family(kind)].values()]
        if word == "INITIAL":
            assignments = (n for n in self.nodes if isinstance(n, ast.Assign))
            return [n.value for n in assignments if self.name_of(n.targets[0]) == own][:1]
        if word == "TARGET":
            local = {*self.parameters, *self.assigned}
            names = [n for n in self.of_kind(*kinds) if n in local or "." in n]
            unset = [self.misspelt] if self.misspelt.isidentifier() else []
            return [*map(code, unset + names)]
        return [code(name) for name in self.of_kind(*kinds) if name != own]

    @cached_property
    def repeated(self) -> list[list[ast.stmt]]:
        """The calls that may be missing once more: a last `append`, or a setter that restores."""
        found: list[list[ast.stmt]] = []
        for node in self.nodes:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(attr="append"))):  # for the last item
                    found.append([node])
                case ast.Expr(ast.Call(args=[*first, last]) as call) if (
                    first and last in self.kinds
                ):
                    for name in self.of_kind(self.kinds[last]):
                        found.append(
                            [copy_of(node, value=copy_of(call, args=[*first, code(name)]))]
                        )
        return found

    def counterparts(self, statement: ast.stmt) -> Iterator[list[ast.stmt]]:
        """Yield a statement's twins, also with an unread variable in place of another."""
        for text in self.twins(statement):
            yield template(text)
            for old in dict.fromkeys(names_in(statement, ast.Load)):
                for new in self.names["UNREAD"]:
                    yield template(re.sub(rf"(?<![.\w]){old}\b", new, text))
