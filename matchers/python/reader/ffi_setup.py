"""How a setup.py leans on torch.utils.ffi, in the shape of ffi::Setup in matchers/ffi/Facts.h."""

from __future__ import annotations

import ast
from typing import Any

from edits import Edits, Obstacle
from source import Source, last_name


def setup_call(source: Source) -> ast.Call | None:
    calls = (node for node in source.nodes if isinstance(node, ast.Call))
    return next((call for call in calls if last_name(call.func) == "setup" and call.keywords), None)


def string_literals(node: ast.AST) -> list[ast.Constant]:
    constants = (part for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [constant for constant in constants if isinstance(constant.value, str)]


def load_modules(edits: Edits, keyword: ast.keyword) -> None:
    """`cffi_modules=["build.py:ffi"]` becomes `ext_modules=[run_path("build.py")["ffi"]]`."""
    source = edits.source
    if not isinstance(keyword.value, (ast.List, ast.Tuple)):
        raise Obstacle("cffi_modules is not a plain list")
    begin = source.span(keyword)[0]
    edits.splice(begin, begin + len("cffi"), "ext")
    for element in keyword.value.elts:
        named = [part for part in string_literals(element) if ".py:" in str(part.value)]
        if len(named) != 1:
            raise Obstacle("an item of cffi_modules does not spell its script")
        variable = str(named[0].value).rpartition(":")[2]
        end = source.span(named[0])[1]
        colon, quote = source.data.rindex(b":", 0, end), chr(source.data[end - 1])
        edits.before(element, "run_path(")
        edits.splice(colon, colon + 1 + len(variable), "")
        edits.after(element, f")[{quote}{variable}{quote}]")


def use_build_extension(edits: Edits, call: ast.Call) -> None:
    last = call.keywords[-1]
    commands = next((k.value for k in call.keywords if k.arg == "cmdclass"), None)
    entry = '"build_ext": BuildExtension'
    if commands is None:
        indent = edits.source.indent(last)
        edits.before(last, f"cmdclass={{{entry}}}," + (" " if indent is None else "\n" + indent))
    elif any(part.value == "build_ext" for part in string_literals(commands)):
        raise Obstacle("it has a build_ext command of its own")
    elif isinstance(commands, ast.Dict) and commands.keys and (first := commands.keys[0]):
        indent = edits.source.indent(first)
        edits.before(first, entry + (", " if indent is None else ",\n" + indent))
    else:
        edits.before(commands, "dict(")
        edits.after(commands, ", build_ext=BuildExtension)")


def builds_by_cffi(node: ast.AST) -> bool:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return False
    return node.func.attr == "build" and "ffi" in last_name(node.func.value)


def ffi_setup(source: Source) -> dict[str, Any] | None:
    call = setup_call(source)
    if call is None:
        return None
    keywords = {keyword.arg: keyword for keyword in call.keywords}
    conversions = [
        node
        for node in source.nodes
        if isinstance(node, ast.Call) and last_name(node.func) == "distutils_extension"
    ]
    edits, slot, obstacle = Edits(source), Edits(source), ""
    _, statement = source.resolve(call.func)
    try:
        if any(map(builds_by_cffi, source.nodes)):
            raise Obstacle("it calls the build() that only torch.utils.ffi had")
        if "cffi_modules" in keywords:
            if "ext_modules" in keywords:
                raise Obstacle("it has ext_modules as well as cffi_modules")
            load_modules(edits, keywords["cffi_modules"])
        for conversion in conversions:
            begin = source.data.rindex(b".", *source.span(conversion.func))
            edits.splice(begin, source.span(conversion)[1], "")
        if edits.all:
            if statement is None:
                raise Obstacle("it does not import setup")
            use_build_extension(edits, call)
            if b"create_extension" not in source.data:
                slot.add_import(statement, "@")
    except Obstacle as error:
        obstacle = str(error)

    def words(*keys: str) -> list[dict[str, Any]]:
        return [
            {"range": source.span(literal), "text": literal.value}
            for key in keys
            if key in keywords
            for literal in string_literals(keywords[key])
            if isinstance(source.parents[literal], ast.List)
        ]

    return {
        "range": source.span(call.func),
        "edits": edits.all,
        "importSlot": [{"offset": one["range"][0], "text": one["text"]} for one in slot.all],
        "runsScripts": "cffi_modules" in keywords,
        "obstacle": obstacle,
        "requirements": words("install_requires", "setup_requires"),
        "packageData": words("package_data"),
    }
