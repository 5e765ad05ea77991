"""What the code says about a parameter: signatures, docstrings, checks, and where it is passed."""

from __future__ import annotations

import ast
import contextlib
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from . import ffi, native_code
from .portable import wire

NO_DEFAULT = inspect.Parameter.empty
KINDS = {
    "tensor": r"(torch\.|at::)?\w*(Tensor|Variable)",
    "int": r"int|typing.Supports(Int|Index).*",
    "float": r"float|typing.SupportsFloat.*",
    "bool": "bool",
    "ints": r"[\w.]*(List|list|Sequence)\[(int|typing.Supports(Int|Index).*)\]",
}
OF_TENSORS = re.compile(
    r"size|shape|dim|ndim\w*|is_\w+|contiguous|new\w*|data|device|dtype|type\w*|view|cuda|numel"
)
#: As "xyz: (B, N, 3)" or "rois (Tensor): shape [n, 5]".
DOCUMENTED = r"(?m)^[\s:*-]*(?:param )?{}\b(?:[^\n]|:\s*\n)*?[(\[]((?:[\w*+ -]+,)+[\w*+ -]*)[)\]]"


class NoInputs(Exception):
    pass


@dataclass
class Parameter:
    name: str
    #: One of KINDS, if it is known.
    kind: str = ""
    default: Any = NO_DEFAULT
    is_keyword: bool = False
    #: What the extension calls it.
    alias: str = ""
    dtype: str = ""
    device: str = ""
    #: Its sizes, with 0 for any that is free. Without `has_rank` there may be more.
    sizes: list[int] = field(default_factory=list)
    has_rank: bool = False
    #: How many items the code takes from it, as from a pair of strides.
    length: int = 0
    #: The constants that it is compared with.
    choices: list[Any] = field(default_factory=list)


def kind_of(spelling: str) -> str:
    return next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, spelling)), "")


def of_native(function: str, signature: str | ffi.Signature) -> list[Parameter]:
    """An ffi function's types are exact. pybind11's are in its docstring, without dtypes."""
    if isinstance(signature, ffi.Signature):
        found = [
            Parameter("", "tensor", dtype=wire.name_of(kind.dtype), device=kind.device)
            if kind
            else Parameter("", kind_of(spelling) or spelling)
            for kind, spelling in zip(signature.kinds, signature.parameters)
        ]
    else:
        # Of several overloads, the last.
        lists = re.findall(r"(?m)^(?:\d+\. )?\w+\((.*)\) ->", signature)
        if not lists or "*args" in lists[-1]:
            raise NoInputs("its signature is not known")
        spellings = [one.partition(" = ")[0] for one in re.split(r"(?:^|, )\w+: ", lists[-1])[1:]]
        found = [Parameter("", kind_of(spelling) or spelling) for spelling in spellings]
    names, code = native_code.of(function, len(found))
    for parameter, name in zip(found, names):
        parameter.name = name
        if parameter.kind == "tensor":
            read_sizes(parameter, code)
            parameter.dtype = parameter.dtype or native_code.dtype_of(name, code)
    return found


def of_python(function: Callable[..., Any], skipped: int) -> list[Parameter]:
    found = []
    for one in list(inspect.signature(function).parameters.values())[skipped:]:
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            kind = kind_of(getattr(one.annotation, "__name__", str(one.annotation)))
            found.append(Parameter(one.name, kind, one.default, one.kind == one.KEYWORD_ONLY))
    return found


def name_in(node: ast.AST) -> str:
    """Of `x`, `self.x`, `x.data` and `x.contiguous()`."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return name_in(node.func.value) if node.func.attr in ("contiguous", "lower") else ""
    if isinstance(node, ast.Attribute):
        is_field = isinstance(node.value, ast.Name) and node.value.id in ("self", "ctx")
        return node.attr if is_field else name_in(node.value) if node.attr == "data" else ""
    return node.id if isinstance(node, ast.Name) else ""


def passed_on(code: list[ast.stmt], name: str) -> Iterator[tuple[str, int, int]]:
    """Each function that it is given to, its place, and the number of arguments."""
    for node in (one for part in code for one in ast.walk(part) if isinstance(one, ast.Call)):
        for at, argument in enumerate(node.args):
            if name_in(argument) == name:
                yield ast.unparse(node.func).rpartition(".")[2], at, len(node.args)


def read_sizes(parameter: Parameter, text: str) -> None:
    size = rf"(?<![\w.]){re.escape(parameter.name)}\.(?:size\(|shape\[|size\(\)\[)(-?\d)[)\]]"
    if not parameter.has_rank:
        least = max((int(at) + 1 for at in re.findall(size, text)), default=0)
        parameter.sizes += [0] * (least - len(parameter.sizes))
    for at, value in re.findall(rf"{size} *[=!]= *(\d+)\b", text):
        with contextlib.suppress(IndexError):
            parameter.sizes[int(at)] = int(value)


def read_shape(parameter: Parameter, text: str, docstrings: str) -> None:
    name = rf"(?<![\w.]){re.escape(parameter.name)}"
    unpacked = re.search(rf"(?m)^ *\(?((?:[\w.]+, )+[\w.]+)\)? = {name}\.(?:size\(\)|shape)$", text)
    checked = re.search(rf"(?:{name}\.n?dim\w*(?:\(\))?|len\({name}\.s\w+\)) [=!]= (\d)", text)
    documented = re.search(DOCUMENTED.format(re.escape(parameter.name)), docstrings)
    words = [one.strip() for one in documented[1].split(",") if one.strip()] if documented else []
    rank = int(checked[1]) if checked else unpacked[1].count(",") + 1 if unpacked else 0
    if words and rank in (0, len(words)) and not {"optional", "int", "float"} & set(words):
        parameter.sizes = [int(one) if one.isdigit() else 0 for one in words]
    else:
        parameter.sizes = [0] * rank
    parameter.has_rank = bool(parameter.sizes)
    read_sizes(parameter, text)
    is_saved = re.search(rf"save_for_backward\(.*{name}\b", text)
    if is_saved or any(map(OF_TENSORS.fullmatch, re.findall(rf"{name}\.(\w+)", text))):
        parameter.kind = parameter.kind or "tensor"
    places = re.findall(rf"\b{re.escape(parameter.name)}\[(\w)\]", text)
    parameter.length = max((int(at) + 1 if at.isdigit() else 2 for at in places), default=0)


def compared_with(code: list[ast.stmt], name: str, constants: dict[str, Any]) -> Iterator[Any]:
    for node in (one for part in code for one in ast.walk(part) if isinstance(one, ast.Compare)):
        if name_in(node.left) == name and isinstance(node.ops[0], (ast.Eq, ast.NotEq, ast.In)):
            for one in ast.walk(node.comparators[0]):
                value = one.value if isinstance(one, ast.Constant) else constants.get(name_in(one))
                if isinstance(value, (str, int)):
                    yield value


def learn(
    parameters: list[Parameter],
    code: list[ast.stmt],
    natives: dict[str, list[Parameter]],
    constants: dict[str, Any],
) -> None:
    """A name mostly means the same in a layer and in those beneath it."""
    text = "\n".join(map(ast.unparse, code))
    docstrings = "\n".join(
        ast.get_docstring(one) or ""
        for part in code
        for one in ast.walk(part)
        if isinstance(one, (ast.ClassDef, ast.FunctionDef))
    )
    for parameter in parameters:
        read_shape(parameter, text, docstrings)
        parameter.choices = list(dict.fromkeys(compared_with(code, parameter.name, constants)))
        for function, at, count in passed_on(code, parameter.name):
            if len(natives.get(function, [])) == count and natives[function][at].kind in KINDS:
                native = natives[function][at]
                parameter.kind, parameter.alias = native.kind, native.name
                parameter.dtype = native.dtype
                if not parameter.has_rank and len(native.sizes) > len(parameter.sizes):
                    parameter.sizes = native.sizes
                break
