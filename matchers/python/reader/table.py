"""The rows of matchers/python/names.yaml, and the code that a row writes."""

from __future__ import annotations

import ast
import copy
import re
import sys
from functools import cache
from typing import NamedTuple

from edits import PRIMARIES, Obstacle, Piece
from finding import Finding
from project import Project
from syntax import bind, may_reorder


class Row(NamedTuple):
    name: str
    #: Of a row for calls.
    signature: ast.arguments | None
    new: str
    caveat: str
    advice: str
    is_python_2: bool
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
            rows[name] = Row(
                name, getattr(call, "args", None), new, *texts, gone == (3,), "stays" in entry
            )
    return rows


class Filler(ast.NodeTransformer):
    """Puts literal arguments into a template, and works out what then is constant."""

    def __init__(self, literals: dict[str, ast.expr]) -> None:
        self.literals = literals

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return copy.deepcopy(self.literals.get(node.id, node))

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
    literals = {name: value for name, value in arguments.items() if is_literal(value)}
    new = Filler(literals).visit(ast.parse(row.new, mode="eval").body)
    outer = {child: node for node in ast.walk(new) for child in ast.iter_child_nodes(node)}
    holes: list[list[Piece]] = []
    values: list[ast.expr] = []

    class Holes(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
            name = ast.unparse(node)
            if value := arguments.get(name):
                is_bare = isinstance(value, PRIMARIES) or is_argument(node, outer.get(node))
                span = source.span(value)
                values.append(value)
                holes.append([span] if is_bare else ["(", span, ")"])
            else:
                holes.append([finding.spell(name, old)])
            return ast.Name(f"\0{len(holes) - 1}\0")

        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            name = ast.unparse(node)
            is_dotted = re.fullmatch(r"[\w.]+", name) and name.partition(".")[0] not in arguments
            return self.visit_Name(node) if is_dotted else self.generic_visit(node)

    text = ast.unparse(Holes().visit(new))
    is_primary = isinstance(new, (*PRIMARIES, ast.Constant, ast.Tuple))
    if not is_primary and not is_argument(old, source.parents[old]):
        text = f"({text})"
    if any(values.count(one) > 1 and ast.Call in map(type, ast.walk(one)) for one in values):
        raise Obstacle("an argument would be evaluated twice")
    pieces: list[Piece] = []
    for index, part in enumerate(text.split("\0")):
        pieces += holes[int(part)] if index % 2 else [part]
    finding.collage(source.span(old), pieces)
    if values != sorted(values, key=source.span) and not may_reorder(values):
        return "its arguments are now evaluated in another order"
    return ""


def is_argument(node: ast.AST, outer: ast.AST | None) -> bool:
    """Whether any expression can stand there with no brackets."""
    if isinstance(outer, ast.Call):
        return node is not outer.func
    return isinstance(outer, (ast.keyword, ast.Tuple, ast.Assign, ast.Return, ast.Expr))
