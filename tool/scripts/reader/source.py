"""A Python file's syntax tree, and where its nodes are in the file's bytes."""

from __future__ import annotations

import ast
import codecs
import io
import itertools
import tokenize
from collections.abc import Iterator
from functools import cached_property
from typing import Union

Span = tuple[int, int]
Placed = Union[ast.expr, ast.stmt, ast.keyword, ast.arg]


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        self.module = ast.parse(data.decode(encoding))
        self.encoding = encoding.removesuffix("-sig")
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True)
        self._is_ascii = [line.isascii() for line in self._lines]
        self._starts = list(
            itertools.accumulate(map(len, self._lines), initial=len(data) - len(body))
        )
        self.nodes = list(ast.walk(self.module))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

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
        return None if before.strip() else before.decode()

    def line(self, line: int) -> bytes:
        return self._lines[line - 1]

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    @cached_property
    def mentions(self) -> dict[str, list[ast.AST]]:
        """The names and attributes, by their last name."""
        found: dict[str, list[ast.AST]] = {}
        for node in self.nodes:
            if name := last_name(node):
                found.setdefault(name, []).append(node)
        return found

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
                    # Of several `import *`, the one that can matter here is PyTorch's.
                    if alias.name != "*" or name.startswith("torch.autograd."):
                        found.setdefault(alias.asname or alias.name, (name, node))
        return found

    def resolve(self, node: ast.expr) -> tuple[str, ast.stmt | None]:
        """The dotted name of something imported, and the statement that imports it."""
        if isinstance(node, ast.Attribute):
            owner, statement = self.resolve(node.value)
            return f"{owner}.{node.attr}", statement
        name = last_name(node)
        module, statement = self.imports.get("*", ("*", None))
        return self.imports.get(name, (module[:-1] + name, statement))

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
        if self._is_ascii[line - 1]:
            return self._starts[line - 1] + column
        # ast counts columns in UTF-8, whatever the file's own encoding is.
        before = self._lines[line - 1].decode(self.encoding).encode()[:column].decode()
        return self._starts[line - 1] + len(before.encode(self.encoding))


def last_name(node: ast.AST) -> str:
    """`c` for both `c` and `a.b.c`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def first_line(statement: ast.stmt) -> int:
    """Decorators count."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno
