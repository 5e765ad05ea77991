"""Reads forms/*.txt: pieces of legacy code with holes in them. docs/testing.md has the syntax."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from program import indented
from tensors import Tensors

HOLE = re.compile(r"<%(?:(\w+)=)?((?:(?!<%).)*?)%>", re.DOTALL)


@dataclass(frozen=True)
class Form:
    name: str
    languages: list[str]
    weight: float
    declarations: str
    statements: str


@cache
def forms_for(language: str) -> list[Form]:
    forms = []
    for path in sorted((Path(__file__).parent / "forms").glob("*.txt")):
        for entry in re.split(r"^== ", path.read_text(), flags=re.MULTILINE)[1:]:
            head, text = entry.split("\n", 1)
            name, languages, *weight = head.split()
            declarations, statements = re.split(r"^--\n", text, flags=re.MULTILINE)
            rate = float(weight[0]) if weight else 1
            forms.append(Form(name, languages.split(","), rate, declarations, statements))
    return [form for form in forms if language in form.languages]


def write_form(tensors: Tensors) -> list[str]:
    writer, choices = tensors.writer, tensors.choices
    form = choices.weighted([(form.weight, form) for form in forms_for(writer.language)])
    bound = {"Tensor": tensors.type, "Real": tensors.Real, "real": tensors.real}

    def fill(hole: re.Match[str]) -> str:
        name, content = hole.groups()
        parts = tensors.expressions()
        parts.may_have_effect = content.endswith("!")
        kind = content.rstrip("!")
        if kind in bound:
            value = bound[kind]
        elif kind in ("number", "tame"):
            value = f"({parts.number(2, tame=kind == 'tame').text})"
        elif kind in ("float", "double", "int", "long"):
            value = f"({parts.typed(kind).text})"
        else:
            value = choices.pick(content.split(" | ")).strip()
        if name:
            bound[name] = value
        return value

    suffix = writer.name("")

    def filled(text: str) -> str:
        text = text.strip().replace("@", suffix)
        while HOLE.search(text):
            text = HOLE.sub(fill, text, count=1)
        return text

    if form.declarations.strip():
        writer.declarations.append(filled(form.declarations))
    return ["{", *indented([filled(form.statements)]), "}"]
