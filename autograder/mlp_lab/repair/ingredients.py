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
from .patterns import code, copy_of, template
from .trials import Observation

FAMILIES = {"matrix": "vector", "tuple": "list", "range": "list", "bool": "int"}
GROUPS = {
    "number": ("int", "float"),
    "array": ("vector", "matrix"),
    "real": ("float", "vector", "matrix"),
    "sequence": ("list", "tuple", "range", "str"),
}
NODE_TAGS = {
    ast.Name: "name",
    ast.Constant: "constant",
    ast.Subscript: "lookup",
    ast.Call: "call",
    ast.BinOp: "operation",
    ast.Expr: "discarded",
}
MISSPELLINGS = ("NameError", "UnboundLocalError", "AttributeError", "TypeError")
MOST_PIECE_NODES = 14


def family(kind: str) -> str:
    return FAMILIES.get(kind, kind)


def kind_tags(*kinds: str) -> set[str]:
    return {*kinds, *(group for group, members in GROUPS.items() if {*kinds} & {*members})}


def names_in(node: ast.AST, context: type = ast.expr_context) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


class Ingredients:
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

    def is_raising(self, site: Any) -> bool:
        last = site.lineno if hasattr(site, "body") else site.end_lineno
        return any(site.lineno <= line <= last for line in self.raising)

    @cached_property
    def editable(self) -> dict[Any, frozenset[str]]:
        """The tags of each site that the failing case reaches, but for printed words."""
        left_out: set[ast.AST] = set()
        for node in self.nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
                left_out.update(inner for argument in node.args for inner in ast.walk(argument))
        sites = [s for s in self.nodes if s in self.focus.kinds and s not in left_out]
        if self.raising:
            own = [site for site in self.focus.sites if site in self.parents]
            named = [
                s for s in own if self.misspelt in (getattr(s, "id", 0), getattr(s, "attr", 0))
            ]
            sites += [*filter(self.is_raising, own), *named]
        if isinstance(self.node, FUNCTIONS):
            given = getattr(getattr(self.reference, "args", None), "defaults", [])
            defaults = self.node.args.defaults
            if [*map(ast.dump, given)] != [*map(ast.dump, defaults)]:
                sites += defaults
        return {site: self.tags(site) for site in sites}

    def tags(self, site: Any) -> frozenset[str]:
        """Return what edits.toml may ask of a site: its kind of value and of node, and its role."""
        parent: Any = self.parents.get(site)
        names = {
            "in-method": "self" in self.words,
            "undefined": getattr(site, "id", 0) == self.misspelt,
        }
        if getattr(parent, "func", None) is site:  # only another name may stand there
            return frozenset(role for role, holds in names.items() if holds)
        is_item = isinstance(parent, ast.Tuple) and isinstance(self.parents[parent], ast.Return)
        is_passed = isinstance(parent, ast.Call) and isinstance(self.parents[parent], ast.Expr)
        is_result = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Lambda)
        is_result |= is_item or is_passed and parent.args[-1:] == [site]
        value = site.value if isinstance(site, ast.Assign | ast.AugAssign | ast.Expr) else site
        kind = self.kinds.get(value, "unknown")
        roles = {
            "any": True,
            "in-function": isinstance(self.node, FUNCTIONS),
            "falls-off": self.focus.outcome.form == "none",
            "raising": self.is_raising(site),
            "variable": self.name_of(site) in self.variables,
            "computed": not isinstance(site, ast.Constant),
            "result": is_result,
            "returned": isinstance(parent, ast.Return),
            "iterated": getattr(parent, "iter", None) is site,
            "tested": getattr(parent, "test", None) is site or isinstance(parent, ast.BoolOp),
            "stored": is_result or isinstance(parent, ast.ListComp) and parent.elt is site,
            "assigns": value is not site and kind != "none",
        }
        tags = {role for role, holds in (names | roles).items() if holds} | kind_tags(kind)
        return frozenset({*tags, NODE_TAGS.get(type(site), "any")})

    def variable_tags(self, name: str) -> set[str]:
        """Return what edits.toml may ask of a variable that a missing statement is about."""
        inputs = self.focus.inputs.values()
        roles = {
            "assigned": name in self.assigned,
            "parameter": name in self.parameters,
            "unset": name == self.misspelt,
            "empty": any(isinstance(v, list | tuple | str | dict) and not v for v in inputs),
            "zero": any(type(value) is int and not value for value in inputs),
        }
        return {role for role, holds in roles.items() if holds} | kind_tags(*self.variables[name])

    def name_of(self, node: ast.AST) -> str:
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
        """Those that a constructor sets."""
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
        names = {each.name for each in definitions_in(self.program)} | {*self.attributes}
        return names | {node.arg for node in self.nodes if isinstance(node, ast.arg)}

    @cached_property
    def constants(self) -> list[object]:
        """The student's own, and the reference's, such as a threshold that the contract gives."""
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
            first = (n for n in self.nodes if isinstance(n, ast.Assign))
            return [n.value for n in first if self.name_of(n.targets[0]) == own][:1]
        if word == "TARGET":
            local = {*self.parameters, *self.assigned}
            names = [n for n in self.of_kind(*kinds) if n in local or "." in n]
            return [*map(code, dict.fromkeys(filter(str.isidentifier, [self.misspelt])))] + [
                *map(code, names)
            ]
        return [code(name) for name in self.of_kind(*kinds) if name != own]

    @cached_property
    def repeated(self) -> list[list[ast.stmt]]:
        """Calls made for their effect, again: with another value, as when one is put back."""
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
