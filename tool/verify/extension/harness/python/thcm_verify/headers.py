"""Spares the compiler the headers of PyTorch that a unit has no use for.

ATen/ATen.h includes over 2,600 headers of operators, which take over a third of nvcc's time. A unit
gets those whose names are in its files, so each name that it has still finds all its declarations.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

#: Each includes one header for each operator. With the macro, PyTorch's other headers do too.
FUNCTIONS, NATIVE_FUNCTIONS = "ATen/Functions.h", "ATen/NativeFunctions.h"
PER_OPERATOR = "AT_PER_OPERATOR_HEADERS"
OPERATOR = re.compile(r"#include <ATen/ops/(\w+)\.h>\n")
#: These bring in torch::nn and pybind11, which take longer than ATen does.
FRONT_END = ("torch/extension.h", "torch/torch.h", "torch/serialize/tensor.h")
TENSORS_ALONE = "#include <Python.h>\n#include <torch/types.h>\n#include <torch/version.h>\n"
FACTORIES = "torch/csrc/autograd/generated/variable_factories.h"
INCLUDES_TORCH = re.compile(r"include\s*[<\"]torch/(?!csrc/stable|headeronly|library\.h|version)")
#: Code with one of these words may declare, or look for, what would be left out.
NEEDS_ALL = {"native", "meta", "pybind11", "py", "PYBIND11_MODULE", PER_OPERATOR}
#: It has all the operators' names and parameters. A macro with such a name may break their headers.
DECLARATIONS = "ATen/RegistrationDeclarations.h"
MACRO = re.compile(r"(?:#\s*define\s+|(?<!\S)-D\s*)(\w+)")
CODE = re.compile(r"//.*|(?s:/\*.*?\*/)|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])'|(\w+)")


class Lean(NamedTuple):
    operators: frozenset[str]
    #: Whether FRONT_END is cut down to tensors.
    lacks_front_end: bool


def text_of(path: str | Path) -> str:
    return Path(path).read_text(encoding="latin-1")


@functools.cache
def words_in(path: str) -> frozenset[str]:
    """Outside its comments, its literals and its list of operators."""
    return frozenset(CODE.findall(OPERATOR.sub("", text_of(path))))


@functools.cache
def all_operators(include: str) -> frozenset[str]:
    return frozenset(OPERATOR.findall(text_of(f"{include}/{FUNCTIONS}")))


def operators_in(include: str, files: Iterable[str]) -> frozenset[str]:
    """The header of `add` also has `add_`, `add_out` and so on, and that of `and` has `__and__`."""
    words = frozenset[str]().union(*map(words_in, files))
    stems = {re.sub(r"(_symint)?(_outf?|_)?$", "", word, count=1) for word in words}
    stems |= {word[2:-2] for word in words if word.startswith("__")}
    return all_operators(include) & (words | stems)


def macros_in(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in MACRO.findall(text)}


def redefines(include: str, texts: Iterable[str]) -> bool:
    return not macros_in(texts).isdisjoint(words_in(f"{include}/{DECLARATIONS}"))


def needs_all(include: str, files: list[str]) -> bool:
    return any(words_in(one) & NEEDS_ALL for one in files) or redefines(
        include, map(text_of, files)
    )


def suffices(include: str, plan: Lean, files: list[str]) -> bool:
    return not needs_all(include, files) and operators_in(include, files) <= plan.operators


def lean(include: str, files: list[str], flags: list[str], is_legacy: bool) -> Lean | None:
    """The port gets the front end as it is, since whether it builds with that is in question."""
    has_front_end = any(INCLUDES_TORCH.search(text_of(file)) for file in files)
    if has_front_end and not is_legacy:
        return None
    if needs_all(include, files) or redefines(include, [" ".join(flags)]):
        return None
    own = [f"{include}/{name}" for name in [FUNCTIONS] + [FACTORIES] * has_front_end]
    return Lean(operators_in(include, [*files, *own]), has_front_end)


def write(include: str, plan: Lean, folder: Path) -> None:
    """What goes into the folder is to be found before PyTorch's own."""
    texts = dict.fromkeys(FRONT_END, TENSORS_ALONE) if plan.lacks_front_end else {}
    for name in (FUNCTIONS, NATIVE_FUNCTIONS):
        whole = text_of(f"{include}/{name}")
        texts[name] = OPERATOR.sub(lambda line: line[0] * (line[1] in plan.operators), whole)
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="latin-1")
