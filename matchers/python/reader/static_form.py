"""Gives a Function static methods, where the tree holds all its calls and no instance matters.

The constructor's arguments follow the inputs of `forward`, and its statements come first there.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from edits import Obstacle, Piece
from finding import Finding
from function_classes import Family, is_plain, methods_of
from project import Module
from scopes import FUNCTIONS
from source import first_line, last_name
from syntax import bind, call_of, code_of, may_reorder, names_in, parameters_of, spreads
from tensors import tensor_of

#: A context has these for itself, or lacks them, where an old instance did not.
RESERVED = {
    *("apply", "backward", "dirty_tensors", "forward", "mark_shared_storage", "metadata", "name"),
    *("next_functions", "non_differentiable", "requires_grad", "saved_variables", "to_save"),
}


def calls_base_init(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and last_name(call.func) == "__init__"


def returns_of(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, FUNCTIONS):
            yield from returns_of(child)


@cache
def constants_in(module: Module) -> set[object]:
    return {node.value for node in module.source.all(ast.Constant)}


def is_offered(family: Family) -> bool:
    """Whether code outside the tree may well use the class."""
    project, name = family.module.project, family.root.name
    for path in project.spelling(name):
        module = project.module(path)
        if not module or name in constants_in(module):
            return True
        if path.endswith("__init__.py"):
            return True
    is_library = project.request["isPartOfMore"] or "__init__.py" in project.contents
    for path in project.contents:
        data = project.contents[path] if path.endswith("setup.py") else b""
        is_library |= bool(re.search(rb"\b(packages|py_modules)\s*=\s*(?!\[\])\S", data))
    is_starred = any(
        node.names[0].name == "*" and module.imported_by(node) is family.module
        for module in project.modules
        if module.source.path.endswith("__init__.py")
        for node in module.source.all(ast.ImportFrom)
    )
    return not name.startswith("_") and (is_library or is_starred)


class StaticForm:
    """`port` raises an Obstacle where the class needs its instances."""

    def __init__(self, family: Family, finding: Finding) -> None:
        self.family, self.finding = family, finding
        self.module, self.source = family.module, family.module.source
        self.methods = methods_of(family.root)
        self.init = self.methods.get("__init__")
        self.settings = parameters_of(self.init.args)[1:] if self.init else []
        self.setup = [
            statement
            for statement in (code_of(self.init) if self.init else [])
            if not (isinstance(statement, ast.Pass) or calls_base_init(statement))
        ]
        self.caveats: list[str] = []

    def port(self) -> None:
        self.check_class()
        forward = self.methods["forward"]
        inputs = len(parameters_of(forward.args)) - 1
        for module, use in self.family.uses:
            self.port_call(module, use, inputs)
        for method in self.methods.values():
            self.rename_instance(method)
            if method is not self.init:
                self.decorate(method)
        if self.init:
            self.move_init(self.init, forward)
        for statement in returns_of(self.methods.get("backward") or ast.Pass()):
            self.complete_gradients(statement, inputs)

    def check_class(self) -> None:
        root = self.family.root
        if len(self.family.classes) > 1 or len(root.bases) > 1 or root.decorator_list:
            raise Obstacle("it is part of a hierarchy")
        if not self.family.uses or is_offered(self.family):
            raise Obstacle("code outside this tree may call it")
        if set(self.methods) - {"__init__", "forward", "backward"} or len(code_of(root)) > len(
            self.methods
        ):
            raise Obstacle("it has other members")
        for method in self.methods.values():
            signature = method.args
            varies = signature.vararg or signature.kwarg or signature.kwonlyargs
            if varies or (signature.defaults and method is not self.init):
                raise Obstacle(f"its {method.name} takes a varying number of arguments")
            if method.decorator_list or not is_plain(method) or not parameters_of(signature):
                raise Obstacle(f"its {method.name} is not a plain method")
            if self.source.indent(method.body[0]) is None:
                raise Obstacle(f"its {method.name} is written on one line")

    def port_call(self, module: Module, use: ast.AST, inputs: int) -> None:
        source = module.source
        made = call_of(source, use)
        call = call_of(source, made) if made else None
        if not (made and call) or module.meaning(use) is not self.family.root:
            raise Obstacle("the tree keeps the class or an instance")
        if (
            spreads(call)
            or call.keywords
            or len(call.args) != inputs
            or source.is_in_f_string(call)
        ):
            raise Obstacle("a call does not spell its inputs")
        values = list(bind(self.init.args, made, 1).values()) if self.init else made.args
        given = [*made.args, *(keyword.value for keyword in made.keywords)]
        moved = [*given, *call.args]
        if given and not may_reorder(moved):
            raise Obstacle("its arguments would be evaluated in another order")
        pieces: list[Piece] = [".apply("]
        for index, value in enumerate([*call.args, *values]):
            pieces += [", "] if index else []
            pieces.append(source.span(value) if value in moved else literal(value))
        begin, end = source.span(made.func)[1], source.span(call)[1]
        if b"#" in source.data[begin:end] or source.span(made)[0] != source.span(call)[0]:
            raise Obstacle("a call has comments or brackets of its own")
        self.finding.edits_of(module).collage((begin, end), [*pieces, ")"])

    def rename_instance(self, method: ast.FunctionDef) -> None:
        first = (method.args.posonlyargs + method.args.args)[0]
        code = self.setup if method is self.init else method.body
        spelled = {name for statement in code for name in names_in(statement)}
        if {"super", "__class__", "locals", "vars"} & spelled or "ctx" in names_in(method) - {
            first.arg
        }:
            raise Obstacle(f"its {method.name} looks at its own instance")
        if method is not self.init:
            self.finding.replace(first, "ctx")
        for use in self.module.scopes.uses_of(first):
            if method is self.init and calls_base_init(self.source.statement(use)):
                continue
            member = self.source.parents[use]
            if not isinstance(member, ast.Attribute) or self.source.is_in_f_string(use):
                raise Obstacle(f"its {method.name} passes the instance on")
            if member.attr in RESERVED or member.attr.startswith("__"):
                raise Obstacle(f"it uses {member.attr}")
            index = getattr(self.source.parents[member], "slice", None)
            if (
                member.attr == "needs_input_grad"
                and self.settings
                and not isinstance(index, ast.Constant)
            ):
                raise Obstacle("it counts its inputs")
            if first.arg != "ctx":
                self.finding.replace(use, "ctx")

    def decorate(self, method: ast.FunctionDef) -> None:
        indent = self.source.indent(method)
        lines = f"{indent}@staticmethod\n"
        if method.name == "backward":
            need_once_differentiable(self.finding)
            lines += f"{indent}@once_differentiable\n"
        self.finding.beside(self.source.lines_of(method), 0, lines)

    def move_init(self, init: ast.FunctionDef, forward: ast.FunctionDef) -> None:
        source = self.source
        instances = {parameters_of(method.args)[0] for method in (init, forward)}
        moved = set(self.settings).union(*map(names_in, self.setup)) - instances
        bound = {n for n in moved for m in (init, forward) if self.module.scopes.bound_in(m, n)}
        if bound & names_in(forward):
            raise Obstacle("a setting has the name of a variable of forward")
        indent = source.indent(forward.body[0])
        if any(
            source.indent(one) != indent or [*returns_of(ast.Module([one], []))]
            for one in self.setup
        ):
            raise Obstacle("its constructor cannot be moved as it is")
        last = (forward.args.posonlyargs + forward.args.args)[-1]
        if self.settings:
            self.finding.insert(
                source.span(last)[1], "".join(f", {name}" for name in self.settings)
            )

        kept = [one for one in code_of(init) if one in self.setup]
        lines: list[Piece] = [source.lines_of(one, with_comments=True) for one in kept]
        head = source.lines_of((code_of(forward) or forward.body)[0], with_comments=True)[0]
        if lines:
            if not source.data[: source.lines_of(init)[1]].endswith(b"\n"):
                lines.append("\n")
            self.finding.collage((head, head), lines)
        begin, end = source.lines_of(init)
        following = self.family.root.body[self.family.root.body.index(init) + 1 :]
        if following and not source.data[end : source.line_start(first_line(following[0]))].strip():
            end = source.line_start(first_line(following[0]))
        # A collage of nothing, since the edits inside go with the statements that were moved.
        self.finding.collage((begin, end), [""])

    def pad_gradients(self) -> list[str]:
        """For a class that keeps its instances, where a gradient is evidently lacking."""
        forward, backward = self.methods.get("forward"), self.methods.get("backward")
        self.settings = []
        if forward and backward and not forward.args.defaults and len(self.family.classes) == 1:
            for statement in returns_of(backward):
                with suppress(Obstacle):
                    self.complete_gradients(statement, len(parameters_of(forward.args)) - 1)
        return self.caveats

    def count_gradients(self, value: ast.expr) -> int:
        if isinstance(value, ast.Tuple) and not any(isinstance(e, ast.Starred) for e in value.elts):
            return len(value.elts)
        if not self.is_one(value):
            raise Obstacle("the number of its gradients is not evident")
        return 1

    def is_one(self, value: ast.expr | None, depth: int = 4) -> bool:
        if isinstance(value, ast.Name) and depth:
            return all(
                isinstance(binder, ast.arg)
                or self.is_one(self.module.scopes.value_of(binder), depth - 1)
                for binder in self.module.scopes.reaching(value) or [value]
            )
        if isinstance(value, ast.BinOp):
            is_joined = isinstance(value.op, (ast.Add, ast.Mult))
            sides = [value.left, value.right]
            is_plain_side = [
                self.is_one(s, depth) and not isinstance(s, ast.Constant) for s in sides
            ]
            return not is_joined or (
                any(is_plain_side) and not any(isinstance(s, (ast.Tuple, ast.List)) for s in sides)
            )
        return isinstance(value, (ast.Constant, ast.UnaryOp)) or bool(tensor_of(self.module, value))

    def complete_gradients(self, statement: ast.Return, inputs: int) -> None:
        value = statement.value
        if value is None:
            raise Obstacle("its backward returns nothing")
        count = self.count_gradients(value)
        if count < inputs:
            self.caveats.append(
                f"backward returned {count} of {inputs} gradients, which was an error, "
                "and the other inputs now get none"
            )
        last = value.elts[-1] if isinstance(value, ast.Tuple) and value.elts else value
        is_bracketed = last is not value and self.source.is_parenthesized(last) and count > 1
        if is_bracketed or (last is value and count == 0):
            raise Obstacle("its gradients have brackets of their own")
        if (missing := inputs + len(self.settings) - count) > 0:
            self.finding.insert(self.source.span(last)[1], ", None" * missing)


def literal(default: ast.expr) -> str:
    if not all(
        isinstance(part, (ast.Constant, ast.Tuple, ast.UnaryOp, ast.USub, ast.Load))
        for part in ast.walk(default)
    ):
        raise Obstacle("a call relies on a default that is not a literal")
    return ast.unparse(default).encode("ascii", "backslashreplace").decode()


def need_once_differentiable(finding: Finding) -> None:
    """An old backward was not itself recorded."""
    if not finding.module.member("once_differentiable"):
        finding.need_import("from torch.autograd.function import once_differentiable")
