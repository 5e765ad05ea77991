"""Byte edits to a Python file, in the shape of python::TextEdit in matchers/python/Facts.h."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import Any, Union

from source import Placed, Source, Span

#: New text, or some of the file's bytes as all other edits leave them.
Piece = Union[str, Span]
#: What `.name` can follow with no brackets.
PRIMARIES = (ast.Name, ast.Attribute, ast.Call, ast.Subscript)


class Obstacle(Exception):
    """Why some code is left to a person."""


class Edits:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.all: list[dict[str, Any]] = []

    def splice(self, begin: int, end: int, text: str) -> None:
        self.all.append({"range": (begin, end), "text": text})

    def insert(self, offset: int, text: str) -> None:
        self.splice(offset, offset, text)

    def replace(self, node: Placed, text: str) -> None:
        self.splice(*self.source.span(node), text)

    def before(self, node: Placed, text: str) -> None:
        self.beside(self.source.span(node), 0, text)

    def after(self, node: Placed, text: str) -> None:
        self.beside(self.source.span(node), 1, text)

    def wrap(self, node: Placed, before: str, after: str) -> None:
        self.before(node, before)
        self.after(node, after)

    def call_method(self, node: ast.expr, call: str) -> None:
        """Appends something such as ".cpu()", with brackets where they are needed."""
        if isinstance(node, PRIMARIES):
            self.after(node, call)
        else:
            self.wrap(node, "(", ")" + call)

    def beside(self, code: Span, side: int, text: str) -> None:
        """Naming the code keeps the insertions at one offset properly nested."""
        self.all.append({"range": (code[side], code[side]), "text": text, "around": code})

    def collage(self, old: Span, pieces: list[Piece]) -> None:
        parts = [{"text" if isinstance(one, str) else "source": one} for one in pieces]
        self.all.append({"range": old, "text": "", "pieces": parts})

    def add_keyword(self, call: ast.Call, text: str) -> None:
        closing = self.source.span(call)[1] - 1
        end = len(self.source.data[:closing].rstrip())
        _, last = max([*map(self.source.span, call.args), *map(self.source.span, call.keywords)])
        if b"#" in self.source.data[last:end]:
            end = last
        self.insert(end, f" {text}," if self.source.data[end - 1 : end] == b"," else f", {text}")

    def remove_statement(self, statement: ast.stmt) -> None:
        block = self.source.block(statement)
        shares_line = self.source.indent(statement) is None or any(
            other is not statement and other.lineno == statement.end_lineno for other in block
        )
        if shares_line or (len(block) == 1 and block is not self.source.module.body):
            self.replace(statement, "pass")
        else:
            self.splice(*self.source.lines_of(statement), "")

    def remove_items(self, display: ast.List, unwanted: Collection[ast.AST]) -> None:
        """Each goes with the comma and the comments before it, or else with those after it."""
        spans = list(map(self.source.span, display.elts))
        kept = [index for index, item in enumerate(display.elts) if item not in unwanted]
        if not kept:
            return self.replace(display, "[]")
        if kept[0]:
            self.splice(spans[0][0], spans[kept[0]][0], "")
        for index in range(kept[0], len(spans)):
            if index not in kept:
                self.splice(spans[index - 1][1], spans[index][1], "")

    def remove_lines(self, first: int, last: int) -> None:
        self.splice(self.source.line_start(first), self.source.line_start(last + 1), "")

    def add_import(self, beside: ast.stmt, statement: str) -> None:
        indent = self.source.indent(beside)
        if indent is None:
            self.before(beside, statement + "; ")
        else:
            end = self.source.line_start((beside.end_lineno or 0) + 1)
            self.insert(end, f"{indent}{statement}\n")
