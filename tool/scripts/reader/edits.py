"""Byte edits to a Python file, in the shape of python::TextEdit in matchers/python/Facts.h."""

from __future__ import annotations

import ast
from typing import Any

from source import Placed, Source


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
        self.insert(self.source.span(node)[0], text)

    def after(self, node: Placed, text: str) -> None:
        self.insert(self.source.span(node)[1], text)

    def remove_lines(self, first: int, last: int) -> None:
        self.splice(self.source.line_start(first), self.source.line_start(last + 1), "")

    def add_import(self, beside: ast.stmt, statement: str) -> None:
        indent = self.source.indent(beside)
        if indent is None:
            self.before(beside, statement + "; ")
        else:
            end = self.source.line_start((beside.end_lineno or 0) + 1)
            self.insert(end, f"{indent}{statement}\n")
