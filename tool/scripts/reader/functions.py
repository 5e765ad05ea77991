"""Ports the autograd Functions whose `forward` is an instance method.

No call site changes, in the tree or outside it: `F(settings)(inputs)` leads to `F.apply`. The
answer has the shape of python::FunctionPort, in matchers/python/Facts.h.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from edits import Edits, Obstacle
from source import Source, first_line, last_name
from tensors import is_tensor, values_of

FUNCTIONS = {"torch.autograd.Function", "torch.autograd.function.Function"}
OTHER_BASES = {f"torch.autograd.function.{name}Function" for name in ("Inplace", "NestedIO")}

#: Finds the parsed files of the tree that spell a name.
Search = Callable[[str], Iterable[Source]]


def methods_of(node: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {member.name: member for member in node.body if isinstance(member, ast.FunctionDef)}


def decorators_of(method: ast.FunctionDef) -> set[str]:
    return set(map(last_name, method.decorator_list))


def is_plain(method: ast.FunctionDef) -> bool:
    return not decorators_of(method) & {"staticmethod", "classmethod"}


def parameters_of(method: ast.FunctionDef) -> list[ast.arg]:
    return method.args.posonlyargs + method.args.args


def names_in(node: ast.AST) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.arg
        for part in ast.walk(node)
        if isinstance(part, (ast.Name, ast.arg))
    }


def code_of(method: ast.FunctionDef) -> list[ast.stmt]:
    return method.body[ast.get_docstring(method) is not None :]


def calls_base_init(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and last_name(call.func) == "__init__"


def returns_of(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef):
            yield from returns_of(child)


def is_sequence(node: ast.AST | None) -> bool:
    if isinstance(node, ast.BinOp):
        return is_sequence(node.left) or is_sequence(node.right)
    if isinstance(node, ast.IfExp):
        return is_sequence(node.body) or is_sequence(node.orelse)
    if isinstance(node, ast.Call):
        return last_name(node.func) in ("tuple", "list")
    return isinstance(node, (ast.Tuple, ast.List, ast.ListComp))


def has_own_parentheses(text: str) -> bool:
    """True of `(a, b)`, and not of `(a), (b)`."""
    try:
        ast.parse(f"[{text[1:-1]}\n]")
    except SyntaxError:
        return False
    return text[0] + text[-1] == "()"


def uses_of(name: str, search: Search) -> set[str]:
    """Which of "apply", "forward" and "call" the tree uses a class of this name through."""
    uses = set()
    for source in search(name):
        for node in source.mentions.get(name, []):
            outer = source.parents[node]
            is_built = isinstance(outer, ast.Call) and outer.func is node
            member = last_name(source.parents[outer] if is_built else outer)
            if member == "apply" or (member == "forward" and is_built):
                uses.add(member)
            elif is_built:
                uses.add("call")
    return uses


class Port:
    def __init__(self, source: Source, node: ast.ClassDef) -> None:
        self.source, self.node = source, node
        self.methods = methods_of(node)
        self.forward = self.methods["forward"]
        self.init = self.methods.get("__init__")
        self.has_settings = self.init is not None and (
            len(names_in(self.init.args)) > 1
            or not all(isinstance(s, ast.Pass) or calls_base_init(s) for s in code_of(self.init))
        )
        self.members = set(self.methods).union(
            *(names_in(t) for s in node.body if isinstance(s, ast.Assign) for t in s.targets)
        )
        self.assigned = {
            part.attr
            for part in ast.walk(node)
            if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
        }
        self.edits = Edits(source)
        self.notes: list[str] = []

    def run(self) -> None:
        for special in ("__call__", "__new__", "__getattr__", "__setattr__"):
            if special in self.methods:
                raise Obstacle(f"it defines {special}")
        if self.init and self.has_settings:
            self.drop_base_init(self.init)
        elif self.init:
            following = self.node.body[self.node.body.index(self.init) + 1 :]
            end = self.source.line_start((self.init.end_lineno or 0) + 1)
            if following[:1] == [self.forward] and b"#" not in self.gap(end):
                end = self.top_of(self.forward)
            self.edits.splice(self.top_of(self.init), end, "")
        self.add_entry()
        for name, method in self.methods.items():
            if name in ("forward", "backward"):
                self.make_static(method)
            elif name != "__init__" and is_plain(method) and parameters_of(method):
                self.redirect(method, parameters_of(method)[0].arg)
        self.note_kept_outputs()

    def body_indent(self, method: ast.FunctionDef) -> str:
        indent = self.source.indent(method.body[0])
        if indent is None:
            raise Obstacle(f"{method.name} is written on one line")
        return indent

    def top_of(self, method: ast.FunctionDef) -> int:
        return self.source.line_start(first_line(method))

    def gap(self, begin: int) -> bytes:
        return self.source.data[begin : self.top_of(self.forward)]

    def drop_base_init(self, init: ast.FunctionDef) -> None:
        """Function.__init__ does nothing but warn that it will raise."""
        for statement in filter(calls_base_init, init.body):
            shares_line = any(
                other is not statement and other.lineno == statement.end_lineno
                for other in init.body
            )
            if len(init.body) == 1 or shares_line or self.source.indent(statement) is None:
                self.edits.replace(statement, "pass")
            else:
                self.edits.remove_lines(statement.lineno, statement.end_lineno or 0)

    def add_entry(self) -> None:
        outer = self.source.indent(self.forward) or ""
        inner = self.source.indent(self.forward.body[0]) or outer * 2
        head, body = "__new__(cls)", "cls.apply"
        if self.has_settings:
            head, body = "__call__(self, *inputs)", "self.apply(self, *inputs)"
        self.edits.insert(
            self.top_of(self.forward), f"{outer}def {head}:\n{inner}return {body}\n\n"
        )

    def make_static(self, method: ast.FunctionDef) -> None:
        if not is_plain(method) or not parameters_of(method):
            raise Obstacle(f"its {method.name} does not take the instance")
        decorators = ["staticmethod"]
        if method is not self.forward and "once_differentiable" not in decorators_of(method):
            decorators.append("once_differentiable")
        indent = self.source.indent(method)
        self.edits.insert(self.top_of(method), "".join(f"{indent}@{d}\n" for d in decorators))

        first = parameters_of(method)[0]
        # Before Python 3.12, the nodes in an f-string have no reliable place.
        keeps_name = "ctx" in names_in(method) or any(
            first.arg in names_in(part.args if hasattr(part, "args") else part)
            for part in ast.walk(method)
            if isinstance(part, (ast.JoinedStr, ast.Lambda, ast.FunctionDef)) and part is not method
        )
        context = first.arg if keeps_name else "ctx"
        self.edits.replace(first, context)
        if method is self.forward and self.has_settings:
            self.take_settings(first, context)
        self.redirect(method, context)
        if method is not self.forward:
            for statement in returns_of(method):
                self.complete_gradients(statement, method)

    def take_settings(self, first: ast.arg, context: str) -> None:
        name = "instance"
        while name in names_in(self.forward):
            name += "_"
        self.edits.after(first, ", " + name)
        indent = self.body_indent(self.forward)
        head = (code_of(self.forward) or self.forward.body)[0]
        line = first_line(head)
        while self.source.line(line - 1).lstrip().startswith(b"#"):
            line -= 1
        self.edits.insert(
            self.source.line_start(line),
            f"{indent}# Each call gets its own attributes, and the instance shows the latest.\n"
            f"{indent}{context}.__dict__ = {name}.__dict__ = dict(vars({name}))\n",
        )

    def redirect(self, method: ast.FunctionDef, context: str) -> None:
        """`self` is now a context, which has the instance's attributes and not the class's."""
        if "super" in names_in(method):
            raise Obstacle(f"its {method.name} uses super()")
        instance = parameters_of(method)[0].arg
        for name in ast.walk(method):
            if not (isinstance(name, ast.Name) and name.id == instance):
                continue
            outer = self.source.parents[name]
            member = outer.attr if isinstance(outer, ast.Attribute) else ""
            if member in self.members:
                self.edits.replace(name, self.node.name)
                self.reach_member(member, outer, context)
                continue
            if context != instance:
                self.edits.replace(name, context)
            if member == "needs_input_grad" and self.has_settings:
                assert isinstance(outer, ast.Attribute)
                self.skip_settings(outer)

    def reach_member(self, member: str, access: ast.AST, context: str) -> None:
        if member in self.assigned or member in ("forward", "backward"):
            raise Obstacle(f"it uses {member} both as the class's and as the instance's")
        method, call = self.methods.get(member), self.source.parents[access]
        if method is None or not is_plain(method):
            return
        if method.decorator_list or not (isinstance(call, ast.Call) and call.func is access):
            raise Obstacle(f"it uses {member} other than as a plain method")
        if any(isinstance(argument, ast.GeneratorExp) for argument in call.args):
            raise Obstacle(f"it passes a generator to {member}")
        opening = self.source.data.index(b"(", self.source.span(call.func)[1])
        self.edits.insert(opening + 1, context + (", " if call.args or call.keywords else ""))

    def skip_settings(self, flags: ast.Attribute) -> None:
        index = getattr(self.source.parents[flags], "slice", None)
        if isinstance(index, ast.Constant) and isinstance(index.value, int):
            self.edits.replace(index, str(index.value + 1))
        else:
            self.edits.after(flags, "[1:]")

    def count_gradients(self, value: ast.expr, backward: ast.FunctionDef) -> int | None:
        if isinstance(value, ast.Tuple):
            return None if any(isinstance(e, ast.Starred) for e in value.elts) else len(value.elts)
        values = values_of(backward).get(value.id, []) if isinstance(value, ast.Name) else [value]
        if any(map(is_sequence, values)):
            return None
        is_one = isinstance(value, ast.Constant) or is_tensor(self.source, value, backward)
        return 1 if is_one or self.count_inputs() == 1 else None

    def count_inputs(self) -> int | None:
        signature = self.forward.args
        varies = signature.vararg or signature.defaults
        return None if varies else len(parameters_of(self.forward)) - 1

    def complete_gradients(self, statement: ast.Return, backward: ast.FunctionDef) -> None:
        value = statement.value
        if value is None:
            self.edits.after(
                statement, " " + ", ".join(["None"] * ((self.count_inputs() or 1) + 1))
            )
            return
        count, inputs = self.count_gradients(value, backward), self.count_inputs()
        begin, end = self.source.span(value)
        if isinstance(value, ast.Tuple) and has_own_parentheses(self.source.text(value)):
            begin, end = begin + 1, end - 1
        if self.has_settings and last_name(getattr(value, "func", value)) == "tuple":
            self.edits.insert(begin, "(None,) + ")
        elif self.has_settings and count is None and not isinstance(value, ast.Tuple):
            self.edits.insert(begin, "(None,) + tuple(")
            self.edits.insert(end, ")")
        elif self.has_settings:
            self.edits.insert(begin, "None, ")
        if count and inputs and count < inputs:
            ends_in_comma = self.source.byte_before(end) == b","
            self.edits.insert(end, (", None" * (inputs - count))[ends_in_comma:])
            self.notes.append(
                f"backward returned {count} of {inputs} gradients, which was an error, "
                "and the other inputs now get none"
            )

    def note_kept_outputs(self) -> None:
        returned = {
            ast.unparse(part)
            for statement in returns_of(self.forward)
            if statement.value
            for part in getattr(statement.value, "elts", [statement.value])
        }
        for node in ast.walk(self.forward):
            if isinstance(node, ast.Assign) and isinstance(kept := node.targets[0], ast.Attribute):
                is_returned = returned & {ast.unparse(kept), ast.unparse(node.value)}
                if is_returned and last_name(kept.value) == parameters_of(self.forward)[0].arg:
                    self.notes.append(
                        f"{kept.attr} holds an output, which now keeps its own graph alive; "
                        "pass it to save_for_backward instead"
                    )


def function_classes(source: Source) -> list[ast.ClassDef]:
    found: list[ast.ClassDef] = []
    classes = (node for node in source.nodes if isinstance(node, ast.ClassDef))
    bases = FUNCTIONS | OTHER_BASES
    for node in sorted(classes, key=lambda node: node.lineno):
        if any(source.resolve(base)[0] in bases for base in node.bases):
            found.append(node)
            bases.add(node.name)
    return found


def function_ports(source: Source, search: Search) -> list[dict[str, Any]]:
    ports = []
    classes = function_classes(source)
    parents = {last_name(base) for node in classes for base in node.bases}
    has_import = "once_differentiable" in source.imports
    for node in classes:
        forward = methods_of(node).get("forward")
        if forward is None or not is_plain(forward):
            continue
        port, uses = Port(source, node), uses_of(node.name, search)
        # `apply` takes a forward that only lacks its decorator.
        takes_context = [first.arg for first in parameters_of(forward)[:1]] == ["ctx"]
        if uses == {"apply"} or (not uses and takes_context and not port.has_settings):
            continue
        answer: dict[str, Any] = {"name": node.name, "range": source.span(node.bases[0])}
        base, statement = source.resolve(node.bases[0])
        try:
            if len(node.bases) > 1 or base not in FUNCTIONS or statement is None:
                raise Obstacle("it does not derive from Function alone")
            if node.name in parents:
                raise Obstacle("another class derives from it")
            if "forward" in uses or ("apply" in uses and not port.has_settings):
                raise Obstacle("the tree also calls its forward or its apply")
            port.run()
        except Obstacle as obstacle:
            ports.append({**answer, "obstacle": str(obstacle)})
            continue
        if "backward" in port.methods and not has_import:
            port.edits.add_import(
                statement, "from torch.autograd.function import once_differentiable"
            )
            has_import = True
        ports.append({**answer, "edits": port.edits.all, "notes": list(dict.fromkeys(port.notes))})
    return ports
