"""The raw material for edits of one definition: its own names, pieces and constants."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from .rewriting import FUNCTIONS, code
from .suspects import Definition, Suspects

ARRAYS = ("vector", "matrix")
NUMBERS = ("int", "float")
NUMERIC = (*ARRAYS, *NUMBERS)
SEQUENCES = ("list", "tuple", "range")
FAMILIES = {"matrix": "vector", "tuple": "list", "range": "list"}
MOST_PIECE_NODES = 12


def family(kind: str) -> str:
    return FAMILIES.get(kind, kind)


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def is_piece(node: ast.AST, known: set[str]) -> bool:
    return len([*ast.walk(node)]) <= MOST_PIECE_NODES and set() < names_in(node) <= known


class Scope:
    def __init__(
        self,
        definition: Definition,
        suspects: Suspects,
        kinds: dict[ast.AST, str],
        reference: ast.AST,
    ) -> None:
        """`kinds` has what each expression was seen to give: "int", "matrix"..."""
        self.definition, self.nodes = definition, definition.nodes
        self.suspects, self.everything = suspects.found, suspects.everything
        self.kinds, self.reference = kinds, reference

    @cached_property
    def printed(self) -> set[ast.AST]:
        """The wording is free, so only an exception there can be a fault."""
        calls = [
            n
            for n in self.nodes
            if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "print"
        ]
        return {node for call in calls for argument in call.args for node in ast.walk(argument)}

    @cached_property
    def operands(self) -> set[ast.AST]:
        return {side for n in self.nodes if isinstance(n, ast.BinOp) for side in (n.left, n.right)}

    @cached_property
    def results(self) -> set[ast.AST]:
        """What is assigned, returned, or passed last to a method that is called for its effect."""
        holders = ast.Assign | ast.AugAssign | ast.Return
        values = [node.value for node in self.nodes if isinstance(node, holders) and node.value]
        values += [node.body for node in self.nodes if isinstance(node, ast.Lambda)]
        for node in self.nodes:
            match node:
                case ast.Expr(value=ast.Call(func=ast.Attribute(), args=[*_, last])):
                    values.append(last)
        return {item for value in values for item in getattr(value, "elts", [value])}

    @cached_property
    def settings(self) -> list[str]:
        """The numbers that come from outside the function, such as a step or a rate."""
        outside = [name for name in self.variables if name not in self.assigned]
        return [name for name in outside if self.variables[name] <= {"float"}]

    @cached_property
    def grown(self) -> set[str]:
        """The lists that something is added to."""
        methods = [node for node in self.nodes if isinstance(node, ast.Attribute)]
        return {ast.unparse(m.value) for m in methods if m.attr in ("append", "insert", "extend")}

    @cached_property
    def kept_aside(self) -> set[ast.AST]:
        """What is assigned or appended as it is, where a copy may have been needed."""
        values: list[ast.AST] = [n.value for n in self.nodes if isinstance(n, ast.Assign)]
        values += [n.elt for n in self.nodes if isinstance(n, ast.ListComp)]
        calls = [n for n in self.nodes if isinstance(n, ast.Call) and len(n.args) == 1]
        values += [call.args[0] for call in calls if getattr(call.func, "attr", "") == "append"]
        return {v for v in values if isinstance(v, ast.Name | ast.Attribute | ast.Subscript)}

    @cached_property
    def editable(self) -> list[ast.AST]:
        """All its nodes but the default values that are still the handout's."""
        node, ours = self.definition.node, self.reference
        as_given = set()
        if isinstance(node, FUNCTIONS) and isinstance(ours, FUNCTIONS) and node.name == ours.name:
            pairs = zip(node.args.defaults, ours.args.defaults)
            as_given = {value for value, given in pairs if ast.dump(value) == ast.dump(given)}
        return [each for each in self.nodes if each not in as_given]

    @cached_property
    def assigned(self) -> list[str]:
        names = [n.id for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
        return [*dict.fromkeys(names)]

    @cached_property
    def variables(self) -> dict[str, set[str]]:
        """Each local, attribute of self and constant, with the kinds seen. None may be known."""
        parameters = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        outer = [d.name for d in self.suspects if not (d.owner or isinstance(d.node, FUNCTIONS))]
        found: dict[str, set[str]] = {n: set() for n in [*parameters, *self.assigned, *outer]}
        if found.pop("self", None) is not None:
            found |= {f"self.{name}": set() for name in self.attributes}
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                name = f"{node.value.id}.{node.attr}"
            else:
                name = getattr(node, "id", "")
            if name in found and node in self.kinds:
                found[name].add(self.kinds[node])
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value) if value in self.kinds:
                    found[name].add(self.kinds[value])
        return found

    @cached_property
    def attributes(self) -> list[str]:
        """Those that a constructor sets."""
        nodes = [node for d in self.everything if d.name == "__init__" for node in d.nodes]
        stored = [
            n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store
        ]
        return [*dict.fromkeys(stored)]

    @cached_property
    def unused_attributes(self) -> list[str]:
        return [name for name in self.attributes if f".{name}" not in self.definition.mentions]

    def twins(self, node: Any, attributes: list[str]) -> Iterator[Any]:
        """The same for another attribute: what is done for the weights, done for the biases."""
        mine = [
            n for n in ast.walk(node) if isinstance(n, ast.Attribute) and n.attr in self.attributes
        ]
        if mine and self.kinds.get(mine[0]) == "list" and not isinstance(node, ast.Attribute):
            old = rf"\.{mine[0].attr}\b"
            for new in (name for name in attributes if name != mine[0].attr):
                yield code(re.sub(old, f".{new}", ast.unparse(node)))

    @cached_property
    def never_set(self) -> set[str]:
        """The locals that only lines which were not reached would assign."""
        statements = [n for n in self.nodes if isinstance(n, ast.Assign | ast.For)]
        bound = {
            s: names_in(s.target if isinstance(s, ast.For) else s.targets[0]) for s in statements
        }
        reached = set().union(*(names for s, names in bound.items() if s in self.kinds))
        return {
            name for name in set().union(*bound.values()) - reached if not self.variables.get(name)
        }

    @cached_property
    def unread(self) -> list[str]:
        """A variable that nothing reads is the likeliest to have been meant."""
        read = {n.id for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
        return [name for name in self.variables if name.isidentifier() and name not in read]

    def variables_like(self, *kinds: str | None) -> Iterator[ast.expr]:
        """With None among the kinds, all of them."""
        wanted = {family(kind) for kind in kinds if kind}
        for name, seen in self.variables.items():
            may_be_any = not seen and name not in self.never_set
            if None in kinds or may_be_any or not wanted.isdisjoint(map(family, seen)):
                yield code(name)

    @cached_property
    def pieces(self) -> dict[str, list[ast.expr]]:
        """By kind, the short expressions that the student wrote and that make sense here."""
        known = {*self.variables, *(d.name for d in self.everything), "self", "np", "len"}
        found: dict[str, dict[str, ast.expr]] = defaultdict(dict)
        for node in [node for suspect in self.suspects for node in suspect.nodes]:
            is_compound = isinstance(node, ast.Subscript | ast.Call | ast.BinOp | ast.UnaryOp)
            is_compound |= isinstance(node, ast.Attribute) and ast.unparse(node) not in known
            if is_compound and node in self.kinds and is_piece(node, known):
                found[family(self.kinds[node])].setdefault(ast.dump(node), cast(ast.expr, node))
                for twin in self.twins(node, self.unused_attributes):
                    found["float"].setdefault(ast.dump(twin), twin)
                    found["vector"].setdefault(ast.dump(twin), twin)
        return defaultdict(list, {kind: [*each.values()] for kind, each in found.items()})

    @cached_property
    def lengths(self) -> list[ast.expr]:
        """The number of rows of each array parameter."""
        parameters = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        arrays = [name for name in parameters if set(ARRAYS) & self.variables.get(name, set())]
        return [code(f"len({name})") for name in arrays[:1]]

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """The student's functions that can be called by their bare name."""
        inner = [node for node in self.nodes[1:] if isinstance(node, ast.FunctionDef)]
        outer = [d.node for d in self.everything if not d.owner]
        return {n.name: n for n in [*outer, *inner] if isinstance(n, ast.FunctionDef)}

    @cached_property
    def one_argument_functions(self) -> list[str]:
        required = {n: len(f.args.args) - len(f.args.defaults) for n, f in self.functions.items()}
        return [n for n, count in required.items() if count == 1 and n != self.definition.name]

    @cached_property
    def constants(self) -> list[object]:
        """The student's own, and the reference's, such as a threshold that the contract gives."""
        nodes = [
            *(node for each in self.suspects for node in each.nodes),
            *ast.walk(self.reference),
        ]
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        short = [v for v in values if not isinstance(v, str) or v.isidentifier()]
        return [value for _type, value in dict.fromkeys((type(value), value) for value in short)]
