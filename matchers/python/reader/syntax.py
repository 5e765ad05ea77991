"""Questions about a piece of Python that several rules ask."""

from __future__ import annotations

import ast
import re

from edits import Obstacle
from source import Source, last_name

#: Functions and methods that only compute a value.
PURE = {
    *("Variable", "clone", "contiguous", "cpu", "cuda", "detach", "dim", "double", "float", "int"),
    *("len", "long", "permute", "reshape", "size", "squeeze", "t", "to", "transpose", "tuple"),
    *("type_as", "unsqueeze", "view", "_pair"),
}
MISSING = {"AttributeError", "ImportError", "ModuleNotFoundError", "NameError"}
VERSION_TEST = re.compile(
    r"(?i)version|hasattr|(?<![a-z])py(thon)?_?[23]|torch_?(major|minor|\d)|_spec\b"
)


def is_pure(node: ast.AST) -> bool:
    return all(
        last_name(part.func) in PURE for part in ast.walk(node) if isinstance(part, ast.Call)
    )


def may_reorder(parts: list[ast.expr]) -> bool:
    """Code that may have an effect can only pass variables and literals."""
    active = [part for part in parts if not isinstance(part, (ast.Name, ast.Constant))]
    return len(active) < 2 or all(map(is_pure, active))


def is_constant(node: ast.AST | None, value: object) -> bool:
    return (
        isinstance(node, ast.Constant) and type(node.value) is type(value) and node.value == value
    )


def keyword_of(call: ast.Call, name: str) -> ast.keyword | None:
    return next((keyword for keyword in call.keywords if keyword.arg == name), None)


def spreads(call: ast.Call) -> bool:
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def parameters_of(signature: ast.arguments) -> list[str]:
    return [parameter.arg for parameter in signature.posonlyargs + signature.args]


def names_in(node: ast.AST) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.arg
        for part in ast.walk(node)
        if isinstance(part, (ast.Name, ast.arg))
    }


def code_of(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[ast.get_docstring(node) is not None :]


def bind(signature: ast.arguments, call: ast.Call, skip: int = 0) -> dict[str, ast.expr]:
    """Each parameter's argument or default, in their order, but for the first `skip`."""
    everyone = parameters_of(signature)
    names = everyone[skip:]
    if spreads(call):
        raise Obstacle("its arguments are spread with * or **")
    bound = dict(zip(everyone[::-1], signature.defaults[::-1]))
    bound.update(zip(names, call.args))
    bound.update((keyword.arg or "", keyword.value) for keyword in call.keywords)
    if len(call.args) > len(names) or set(bound) - set(everyone[:skip]) != set(names):
        raise Obstacle(f"its arguments are not ({', '.join(names)})")
    return {name: bound[name] for name in names}


def call_of(source: Source, callee: ast.AST) -> ast.Call | None:
    outer = source.parents.get(callee)
    return outer if isinstance(outer, ast.Call) and outer.func is callee else None


def method_calls(source: Source, *names: str) -> list[tuple[ast.expr, ast.Call]]:
    """Each `receiver.name(...)`, after its receiver."""
    return [
        (node.value, call)
        for name in names
        for node in source.mentions.get(name, [])
        if isinstance(node, ast.Attribute) and (call := call_of(source, node))
    ]


def is_guarded(source: Source, node: ast.AST) -> bool:
    """Whether the code already allows for what a version lacks: by a test, or by `except`."""
    for outer in source.ancestors(node):
        if isinstance(outer, (ast.If, ast.IfExp)) and VERSION_TEST.search(ast.unparse(outer.test)):
            return True
        if isinstance(outer, ast.Try):
            caught = [names_in(handler.type or handler) for handler in outer.handlers]
            is_probe = len(outer.body) == 1 and not hasattr(outer.body[0], "body")
            is_broad = any(not h.type or last_name(h.type) == "Exception" for h in outer.handlers)
            if any(names & MISSING for names in caught) or (is_probe and is_broad):
                return True
    return False
