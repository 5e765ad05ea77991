"""The string literals of a build script that may be compiler flags, as lists of words."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from list_uses import ListUses
from source import Source, Span, last_name
from values import Origins, origins_of

#: Calls whose arguments are shown or searched for, and so reach no compiler.
NOT_FLAGS = [
    "add_argument",
    "count",
    "debug",
    "discard",
    "endswith",
    "error",
    "exit",
    "find",
    "index",
    "info",
    "print",
    "remove",
    "replace",
    "startswith",
    "warn",
    "warning",
    "write",
]
ARCH_LIST = "TORCH_CUDA_ARCH_LIST"


def roles_in_templates(computed: list[str]) -> dict[ast.AST, str]:
    """The literals that hold just the number of a flag that is put together elsewhere."""
    roles: dict[ast.AST, str] = {}
    for text in computed:
        standard = re.search(r"std[=:][a-z]+\+\+(\w\w)", text)
        arch = re.search(r"(?:compute|sm)_(\d\d+)", text)
        for literal in origins_of(text):
            value = str(getattr(literal, "value", ""))
            if standard and re.fullmatch(r"([a-z]+\+\+)?" + standard[1], value):
                roles[literal] = "standard"
            numbers = re.split(r"[ ;,]+", re.sub(r"sm_|compute_|\.|\+PTX", "", value))
            if arch and arch[1] in numbers and all(map(str.isdigit, numbers)):
                if re.search(r"\bcode=.*compute_|-arch[= ]", text):
                    roles[literal] = "portable-architectures"
                roles.setdefault(literal, "architectures")
    return roles


def appended_to(statement: ast.AST) -> ast.expr | None:
    """`x` in the statement `x.append(y)`."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        callee = statement.value.func
        if isinstance(callee, ast.Attribute) and callee.attr == "append":
            return callee.value
    return None


class Reader:
    def __init__(self, source: Source, roles: dict[ast.AST, str], reach: list[Origins]) -> None:
        self.source, self.roles, self.reach = source, roles, reach
        self.lists: dict[object, dict[str, Any]] = {}
        self.uses = ListUses(source)
        self.groups: dict[object, int] = {}
        self.run_starts: dict[ast.AST, ast.AST] = {}
        self.last_assignment: dict[str, ast.AST] = {}

    def read(self) -> list[dict[str, Any]]:
        kinds = (ast.Constant, ast.JoinedStr, ast.Assign)
        nodes = [node for node in self.source.nodes if isinstance(node, kinds)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            if isinstance(node, ast.Assign):
                name = ast.dump(node.targets[0]).replace("Store()", "Load()")
                if name not in ast.dump(node.value):
                    self.last_assignment[name] = node
            elif self.may_be_flags(node):
                self.add(node)
        return list(self.lists.values())

    def may_be_flags(self, node: ast.Constant | ast.JoinedStr) -> bool:
        if isinstance(node, ast.Constant) and not isinstance(node.value, str):
            return node in self.roles
        if isinstance(self.source.parents[node], (ast.Expr, ast.JoinedStr)):
            return False
        is_argument = False
        for outer in self.source.ancestors(node):
            name = last_name(outer.func) if isinstance(outer, ast.Call) else None
            if name in NOT_FLAGS or isinstance(outer, ast.Raise):
                return False
            # In `os.system(command) != 0`, the command is not what is compared.
            if isinstance(outer, (ast.Compare, ast.Assert)) and not is_argument:
                return False
            is_argument |= name not in (None, "format")
        return True

    def role_of(self, node: ast.expr) -> str:
        outer = self.source.parents[node]
        key: ast.AST | None = None
        if isinstance(outer, ast.Assign):
            key = getattr(outer.targets[0], "slice", None)
        elif isinstance(outer, ast.Call) and outer.args[1:] == [node]:
            key = outer.args[0]
        if isinstance(key, ast.Constant) and key.value == ARCH_LIST:
            return "torch-architectures"
        return self.roles.get(node, "flags")

    def group_of(self, node: ast.AST, holder: object) -> int:
        """Lists are one group if they are gathered in one variable."""
        key = holder
        for outer in self.source.ancestors(node):
            variable = None
            if isinstance(outer, ast.Assign):
                variable = outer.targets[0]
            elif isinstance(outer, ast.AugAssign):
                variable = outer.target
            elif isinstance(outer, ast.Call) and last_name(outer.func) in ("append", "extend"):
                variable = getattr(outer.func, "value", None)
            elif isinstance(outer, (ast.List, ast.Tuple, ast.BinOp)):
                continue
            if variable:
                name = ast.dump(variable).replace("Store()", "Load()")
                key = (name, self.last_assignment.get(name))
            break
        return self.groups.setdefault(key, len(self.groups))

    def words_of(self, node: ast.expr, role: str) -> Iterator[tuple[str, Span]]:
        """A word that is not spelled as it reads, because of an escape, has an empty span."""
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
        position, end = self.source.span(node)
        for word in re.findall(r"(?:-gencode )?\S+" if role == "flags" else r"[^\s;,]+", text):
            spelled = word.encode(self.source.encoding, "replace")
            found = self.source.data.find(spelled, position, end)
            position = position if found < 0 else found + len(spelled)
            yield (
                word.encode("ascii", "replace").decode(),
                (position if found < 0 else found, position),
            )

    def add(self, node: ast.expr) -> None:
        source, role = self.source, self.role_of(node)
        words = list(self.words_of(node, role))
        outer = source.parents[node]
        statement = source.parents.get(outer, outer)
        holder: object = node
        item: Span | None = None
        separator, may_be_empty = "", False
        if len(words) > 1 or role == "torch-architectures":
            separator = ";" if role == "torch-architectures" else " "
        elif (isinstance(outer, ast.List) and not source.is_parenthesized(node)) or (
            isinstance(outer, ast.Tuple) and role != "flags"
        ):
            indent = source.indent(node)
            holder, item, may_be_empty = outer, source.span(node), isinstance(outer, ast.List)
            separator = ", " if indent is None else ",\n" + indent
        elif isinstance(outer, ast.Tuple):
            holder = outer
        elif isinstance(statement, ast.Expr) and (variable := appended_to(statement)):
            indent = source.indent(statement)
            if indent is not None:
                holder = (ast.dump(variable), self.run_start(statement))
                item, separator = source.span(statement), "\n" + indent

        found = self.lists.setdefault(
            holder,
            {
                "role": role,
                "group": self.group_of(node, holder),
                "separator": separator,
                "mayBeEmpty": may_be_empty,
                "words": [],
            },
        )
        if role != "flags":
            found["role"] = role
        targets = [index for index, origins in enumerate(self.reach) if node in origins]
        for text, span in words:
            word = {"text": text, "range": span, "item": item or span, "targets": targets}
            word["echoes"] = list(self.echoes_of(node, text))
            found["words"].append(word)
            if word["echoes"] or self.uses.is_counted(node):
                found["separator"] = ""

    def echoes_of(self, node: ast.expr, word: str) -> Iterator[dict[str, Any]]:
        """Where the script spells the word, or a part of it, in order to find it."""
        for literal in self.uses.sought_near(node):
            for text, span in self.words_of(literal, "flags"):
                if literal is not node and text in word:
                    yield {"range": span, "column": word.index(text)}

    def run_start(self, statement: ast.stmt) -> ast.AST:
        """The first of the unbroken run of `append` statements that ends with this one."""
        if statement not in self.run_starts:
            for _, body in ast.iter_fields(self.source.parents[statement]):
                start = None
                for one in body if isinstance(body, list) else []:
                    start = (start or one) if appended_to(one) else None
                    self.run_starts[one] = start or one
        return self.run_starts[statement]
