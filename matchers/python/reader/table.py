"""The rows of matchers/python/names.yaml, and the code that a row writes."""

from __future__ import annotations

import ast
import copy
import re
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

from edits import PRIMARIES, Obstacle, Piece
from finding import Finding
from project import Project
from scopes import COMPREHENSIONS
from syntax import bind, is_constant, may_reorder


class Row(NamedTuple):
    name: str
    #: Of a row for calls.
    signature: ast.arguments | None
    new: str
    caveat: str
    advice: str
    #: The rule that carries the row out.
    rule: str
    #: Whether the name is still there, and only these calls of it are gone.
    stays: bool

    @property
    def is_rename(self) -> bool:
        """Whether `new` is a dotted name that can be imported."""
        return bool(re.fullmatch(r"\w+(\.\w+)+", self.new)) and not self.signature


@cache
def table_of(project: Project) -> dict[str, Row]:
    """The rows for what the running Python lacks, by their old names."""
    rows = {}
    for entry in project.request["names"]:
        gone = tuple(map(int, entry.get("gone", "0").split(".")))
        for old in entry["old"] if sys.version_info >= gone else []:
            name, bracket, parameters = (entry.get("in", "") + "." + old).lstrip(".").partition("(")
            call = ast.parse(f"lambda {parameters[:-1]}: 0", mode="eval").body if bracket else None
            new = entry.get("new", "").replace("$name", name.rpartition(".")[2])
            texts = entry.get("caveat", ""), entry.get("advice", "")
            rule = entry.get("rule", "python/python2" if gone == (3,) else "python/renamed")
            rows[name] = Row(name, getattr(call, "args", None), new, *texts, rule, "stays" in entry)
    return rows


class Filler(ast.NodeTransformer):
    """Puts literal arguments into a template, and works out what then is constant."""

    def __init__(self, arguments: dict[str, ast.expr]) -> None:
        self.arguments = arguments

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self.arguments.get(node.id)
        return copy.deepcopy(value) if value and is_literal(value) else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        """`parameter or otherwise`."""
        given = self.arguments[ast.unparse(node.values[0])]
        self.generic_visit(node)
        if isinstance(given, (ast.Tuple, ast.List, ast.Subscript)):
            return node.values[0]
        return node.values[1] if is_constant(given, None) else node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        if not is_literal(node.test):
            return node
        return node.body if ast.literal_eval(node.test) else node.orelse

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.keywords = [one for one in node.keywords if ast.unparse(one.value) != "None"]
        return node

    def fold(self, node: ast.expr) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(part, FOLDED) for part in ast.walk(node)):
            return node
        # Only operators on literals are left, so none of the tree's code is run.
        return ast.parse(repr(eval(ast.unparse(node), {})), mode="eval").body

    visit_Compare = visit_Subscript = visit_UnaryOp = visit_BinOp = fold


FOLDED = (
    *(ast.Constant, ast.Tuple, ast.Subscript, ast.Slice, ast.Compare, ast.UnaryOp, ast.BinOp),
    *(ast.cmpop, ast.unaryop, ast.operator, ast.Load),
)


def is_literal(node: ast.expr) -> bool:
    value = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(value, ast.Constant) and ast.unparse(value).isascii()


def arguments_of(row: Row, call: ast.Call) -> dict[str, ast.expr]:
    assert row.signature
    if not row.name.startswith("Tensor."):
        return bind(row.signature, call)
    assert isinstance(call.func, ast.Attribute)
    return {row.signature.args[0].arg: call.func.value, **bind(row.signature, call, 1)}


def write(finding: Finding, row: Row, old: ast.expr) -> str:
    """Replaces a name, or a call for a row with parameters. Returns a caveat, if there is one."""
    source = finding.source
    if source.is_in_f_string(old):
        raise Obstacle("it stands in an f-string")
    arguments = arguments_of(row, old) if row.signature and isinstance(old, ast.Call) else {}
    new = Filler(arguments).visit(ast.parse(row.new, mode="eval").body)
    counts = Counter(
        map(ast.unparse, (node for node in ast.walk(new) if isinstance(node, ast.Name)))
    )
    outer = {child: node for node in ast.walk(new) for child in ast.iter_child_nodes(node)}
    holes: list[list[Piece]] = []
    values: list[ast.expr] = []

    class Holes(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
            name = ast.unparse(node)
            if value := arguments.get(name):
                is_bare = isinstance(value, PRIMARIES) or is_argument(node, outer.get(node))
                span = source.span(value)
                hole: list[Piece] = [span] if is_bare else ["(", span, ")"]
                if counts[name] > 1 and ast.Call in map(type, ast.walk(value)):
                    kept = variable_for(finding, name, old)
                    hole = [kept] if value in values else [f"({kept} := ", span, ")"]
                values.extend([value] * (value not in values))
                holes.append(hole)
            else:
                holes.append([finding.spell(name, old)])
            return ast.Name(f"\0{len(holes) - 1}\0")

        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            name = ast.unparse(node)
            is_dotted = re.fullmatch(r"[\w.]+", name) and name.partition(".")[0] not in arguments
            return self.visit_Name(node) if is_dotted else self.generic_visit(node)

    text = ast.unparse(Holes().visit(new))
    is_primary = isinstance(new, (*PRIMARIES, ast.Constant, ast.Tuple, ast.Dict))
    if not is_primary and not is_argument(old, source.parents[old]):
        text = f"({text})"
    pieces: list[Piece] = []
    for index, part in enumerate(text.split("\0")):
        pieces += holes[int(part)] if index % 2 else [part]
    finding.collage(source.span(old), pieces)
    if values != sorted(values, key=source.span) and not may_reorder(values):
        return "its arguments are now evaluated in another order"
    return ""


def variable_for(finding: Finding, parameter: str, at: ast.expr) -> str:
    """A new name that holds an argument, so that it is evaluated once."""
    outers = list(finding.source.ancestors(at))
    if any(isinstance(outer, COMPREHENSIONS) for outer in outers):
        raise Obstacle("an argument would be evaluated twice")
    name = "_" + parameter.lower()
    while name in finding.source.mentions:
        name += "_"
    # A call inside another's arguments must not overwrite what that one holds.
    depth = sum(isinstance(outer, ast.Call) for outer in outers)
    return f"{name}{depth or ''}"


def is_argument(node: ast.AST, outer: ast.AST | None) -> bool:
    """Whether any expression can stand there with no brackets."""
    if isinstance(outer, ast.Call):
        return node is not outer.func
    return isinstance(outer, (ast.keyword, ast.Tuple, ast.Assign, ast.Return, ast.Expr))
