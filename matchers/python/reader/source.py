"""A Python file's syntax tree, and where its nodes are in the file's bytes."""

from __future__ import annotations

import ast
import codecs
import io
import itertools
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar, Union, cast

from old_syntax import OldSyntax, Point

Span = tuple[int, int]
Placed = Union[ast.expr, ast.stmt, ast.keyword, ast.arg]
Node = TypeVar("Node", bound=ast.AST)

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        self.module, self.old_syntax = parse(data.decode(encoding))
        self.encoding = encoding.removesuffix("-sig")
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True)
        self._is_ascii = [line.isascii() for line in self._lines]
        self._starts = list(
            itertools.accumulate(map(len, self._lines), initial=len(data) - len(body))
        )
        self.nodes: list[ast.AST] = [self.module]
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_kind: dict[type, list[ast.AST]] = {}
        for node in self.nodes:
            self._by_kind.setdefault(type(node), []).append(node)
            if type(node) not in (ast.Name, ast.Constant):
                for child in ast.iter_child_nodes(node):
                    self.parents[child] = node
                    self.nodes.append(child)

    def all(self, kind: type[Node]) -> list[Node]:
        return cast("list[Node]", self._by_kind.get(kind, []))

    def span(self, node: Placed) -> Span:
        return (
            self._offset(node.lineno, node.col_offset),
            self._offset(node.end_lineno or 0, node.end_col_offset or 0),
        )

    def text(self, node: Placed) -> str:
        begin, end = self.span(node)
        return self.data[begin:end].decode(self.encoding)

    def indent(self, node: Placed) -> str | None:
        """The white space before the node, if it starts its line."""
        before = self.data[self._starts[node.lineno - 1] : self.span(node)[0]]
        is_expanded = self.old_syntax and self.old_syntax.gains
        return None if before.strip() else (before.expandtabs() if is_expanded else before).decode()

    def line(self, line: int) -> bytes:
        return self._lines[line - 1]

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def lines_of(self, statement: ast.stmt, with_comments: bool = False) -> Span:
        """Its whole lines, and if asked the lines of comment above it."""
        line = first_line(statement)
        while with_comments and line > 1 and self.line(line - 1).lstrip().startswith(b"#"):
            line -= 1
        return self.line_start(line), self.line_start((statement.end_lineno or 0) + 1)

    def _column(self, line: int, masked: int) -> int:
        return max(masked - self.old_syntax.gains.get(line, 0), 0) if self.old_syntax else masked

    def offset_of(self, point: Point) -> int:
        before = self.line(point[0]).decode(self.encoding)[: self._column(*point)]
        return self.line_start(point[0]) + len(before.encode(self.encoding))

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(one for one in (node, *self.ancestors(node)) if isinstance(one, ast.stmt))

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        lists = (
            getattr(self.parents[statement], name, []) for name in ("body", "orelse", "finalbody")
        )
        return next(one for one in lists if statement in one)

    def is_in_f_string(self, node: ast.AST) -> bool:
        """Before Python 3.12, such a node has no reliable place."""
        return any(isinstance(outer, ast.JoinedStr) for outer in self.ancestors(node))

    @cached_property
    def mentions(self) -> dict[str, list[ast.AST]]:
        """The names and attributes, by their last name."""
        found: dict[str, list[ast.AST]] = {}
        for node in (*self.all(ast.Name), *self.all(ast.Attribute)):
            found.setdefault(last_name(node), []).append(node)
        return found

    @property
    def import_statements(self) -> list[ast.Import | ast.ImportFrom]:
        return [*self.all(ast.Import), *self.all(ast.ImportFrom)]

    @cached_property
    def imports(self) -> dict[str, tuple[str, ast.stmt]]:
        """What each imported name stands for, and the statement that imports it."""
        found: dict[str, tuple[str, ast.stmt]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    name = alias.name if alias.asname else alias.name.split(".")[0]
                    found.setdefault(alias.asname or name, (name, node))
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}"
                    found.setdefault(alias.asname or alias.name, (name, node))
        return found

    def resolve(self, node: ast.expr) -> tuple[str, ast.stmt | None]:
        """The dotted name of something imported, and the statement that imports it."""
        if isinstance(node, ast.Attribute):
            owner, statement = self.resolve(node.value)
            return f"{owner}.{node.attr}", statement
        name = last_name(node)
        return self.imports.get(name, (name, None))

    def is_parenthesized(self, element: ast.expr) -> bool:
        """Whether an element of a list has parentheses of its own, which its span leaves out."""
        return self.byte_before(self.span(element)[0]) == b"("

    def byte_before(self, offset: int) -> bytes:
        """The last one that is not white space."""
        while self.data[offset - 1 : offset].isspace():
            offset -= 1
        return self.data[offset - 1 : offset]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def _offset(self, line: int, column: int) -> int:
        column = self._column(line, column)
        if self._is_ascii[line - 1]:
            return self._starts[line - 1] + column
        # ast counts columns in UTF-8, whatever the file's own encoding is.
        before = self._lines[line - 1].decode(self.encoding).encode()[:column].decode()
        return self._starts[line - 1] + len(before.encode(self.encoding))


def parse(text: str) -> tuple[ast.Module, OldSyntax | None]:
    try:
        return ast.parse(text), None
    except SyntaxError as error:
        for has_mixed_tabs in (False, True):
            old = OldSyntax(text)
            if has_mixed_tabs:
                old.expand_tabs()
            with suppress(tokenize.TokenError, IndentationError):
                return ast.parse(old.masked()), old
        raise error from None


def last_name(node: ast.AST) -> str:
    """`c` for both `c` and `a.b.c`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def first_line(statement: ast.stmt) -> int:
    """Decorators count."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno
