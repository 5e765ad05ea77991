"""How to add to the lists that a build script passes to a call."""

from __future__ import annotations

import ast
from typing import Any

from source import Source

#: The insertions that add to a list argument. "@" stands for the new elements.
Slot = list[dict[str, Any]]


def insert(offset: int, text: str, follows: int = 0) -> dict[str, Any]:
    return {"offset": offset, "text": text, "follows": follows}


def slot_in(source: Source, value: ast.expr, condition: str = "") -> Slot:
    begin, end = source.span(value)
    if isinstance(value, ast.List) and not condition:
        if not value.elts:
            return [insert(begin + 1, "@")]
        last = source.span(value.elts[-1])[1]
        if b")" not in source.data[last:end]:
            return [insert(last, ", @")]
    addition = f"([@] if {condition} else [])" if condition else "[@]"
    if isinstance(value, ast.List):
        return [insert(end, " + " + addition, begin)]
    if isinstance(value, (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.BinOp, ast.Tuple)):
        return [insert(begin, "list("), insert(end, f" or []) + {addition}", begin)]
    return []


def slot(source: Source, call: ast.Call, name: str, condition: str = "") -> Slot:
    for keyword in call.keywords:
        if keyword.arg == name:
            return slot_in(source, keyword.value, condition)

    addition = f"[@] if {condition} else []" if condition else "[@]"
    # Where a call gains both, its libraries come before its folders.
    follows = 0 if "include" in name else source.span(call)[0]
    return keyword_slot(source, call, f"{name}={addition}", follows)


def keyword_slot(source: Source, call: ast.Call, keyword: str, follows: int) -> Slot:
    arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    if not arguments:
        return []
    final = max(arguments, key=source.span)
    indent, end = source.indent(final), source.span(final)[1]
    # A node's span leaves out the parentheses around it.
    rest = source.data[end : source.span(call)[1] - 1].split(b"#")[0]
    end += rest.rfind(b")") + 1
    return [insert(end, (", " if indent is None else ",\n" + indent) + keyword, follows)]


def nvcc_slot(source: Source, call: ast.Call, flags: Any) -> Slot:
    """`flags` is the value of `extra_compile_args`: one list for both compilers, or one each."""
    given = next((k.value for k in call.keywords if k.arg == "extra_compile_args"), None)
    if given is None:
        found = [] if flags is not None else slot(source, call, "extra_compile_args")
        both = quoted(source, '{"cxx": [], "nvcc": [@]}')
        return [{**one, "text": one["text"].replace("[@]", both)} for one in found]
    if isinstance(given, ast.Dict):
        for key, value in zip(given.keys, given.values):
            if isinstance(key, ast.Constant) and key.value == "nvcc":
                return slot_in(source, value)
    begin, end = source.span(given)
    text = source.text(given)
    if not isinstance(given, (ast.Name, ast.List)) or not isinstance(flags, (dict, list)):
        return []
    if isinstance(flags, dict):
        before, after = "{**", ', "nvcc": [*{}.get("nvcc", []), @]}'
    else:
        before, after = '{"cxx": ', ', "nvcc": [*{}, @]}'
    after = quoted(source, after).replace("{}", text)
    return [insert(begin, quoted(source, before)), insert(end, after, begin)]


def flag_slot(source: Source, call: ast.Call, flags: Any) -> Slot:
    """As `nvcc_slot`, for a flag that both compilers get."""
    given = next((k.value for k in call.keywords if k.arg == "extra_compile_args"), None)
    if given is None:
        return [] if flags is not None else slot(source, call, "extra_compile_args")
    if isinstance(given, ast.Dict):
        slots = [slot_in(source, value) for value in given.values]
        return [one for found in slots for one in found] if all(slots) else []
    if not isinstance(flags, dict):
        return slot_in(source, given) if isinstance(flags, list) else []
    begin, end = source.span(given)
    return [insert(begin, "{tool: [*own, @] for tool, own in "), insert(end, ".items()}", begin)]


def quoted(source: Source, code: str) -> str:
    """`code`, in the quotes that the script mostly uses."""
    return code.replace('"', "'") if source.data.count(b"'") > source.data.count(b'"') else code
