"""Writes a whole program: statements, in blocks and functions that each run exactly once."""

from __future__ import annotations

from typing import Callable

from choices import Choices, Node
from forms import write_form
from heap import Holder
from program import Program, Writer, function, indented
from tensors import Tensors

# Conversions of printf, each with the type that it takes. None of them stands for a text.
FORMATS = [("%d", "int"), ("%ld", "long"), ("%5.2f", "float"), ("%g", "double"), ("%u", "int")]


class Statements:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.choices = writer.choices
        self.tensors = Tensors(writer)
        self.heap = self.tensors.heap
        # Programs that dwell on one subject get further into it.
        self.on_tensors = self.choices.pick([1, 4, 0.1])
        self.depth = 0

    def sequence(self, low: int, high: int) -> list[str]:
        lines = []
        for _ in range(self.choices.count("statement", low, high)):
            with self.choices.group("statement"):
                lines += self._statement()
        return lines

    def _statement(self) -> list[str]:
        tensors = self.tensors
        with_operand = [
            (3, tensors.compute),
            (2, tensors.derive),
            (1, tensors.repoint),
            (0.5, tensors.resize),
            (1.5, tensors.alias),
            (1.5, tensors.retain),
            (2, tensors.free),
            (1, tensors.test),
            (1.5, tensors.point),
            (1, tensors.poke),
        ]
        on_tensors = [(1.5, tensors.create), (0.5, tensors.null), *with_operand]
        options: list[tuple[float, Callable[[], list[str]]]] = [
            (8, self._show),
            (6, lambda: write_form(tensors)),
            (1.5, self._check),
            (1.5 + self.on_tensors, self._nest),
            *((weight * self.on_tensors, write) for weight, write in on_tensors),
        ]
        write = self.choices.weighted(options)
        if not self.heap.live() and any(write == other for _, other in with_operand):
            write = tensors.create
        lines = write()
        # As the branch of an `if`, a port must still be one statement.
        is_one_call = len(lines) == 1 and lines[0].endswith(");") and " = " not in lines[0]
        if is_one_call and not lines[0].startswith("if") and self.choices.chance(0.2):
            return [f"if (n > 0)\n  {lines[0]}\nelse\n  show(-1);"]
        return lines

    def _show(self) -> list[str]:
        parts = self.tensors.expressions()
        value = parts.condition(2) if self.choices.chance(0.1) else parts.number()
        return [f"show({value.text});"]

    def _check(self, fails: bool = False) -> list[str]:
        parts = self.tensors.expressions()
        conditions = ["n < 0", "k > 0 || !n", "x == y"] if fails else ["n > 0", "k < 0 && n", "m"]
        how = self.choices.pick(["THArgCheck", "THError", "THAssertMsg"])
        # THArgCheck's condition is an int, which a pointer does not fit in.
        is_set = "{} != NULL" if how == "THArgCheck" else "{}"
        for holder in self.heap.readable():
            conditions.append(
                (is_set if bool(holder.tensor) != fails else "!{}").format(holder.text)
            )
        condition = self.choices.pick(conditions)
        if self.choices.chance(0.2) and parts.take_effect():
            condition = f"next() {'<' if fails else '>'} 0"
        position = "++calls" if self.choices.chance(0.1) and parts.take_effect() else "1"
        text, values = self.choices.pick(["bad", "100%% bad", "{bad}"]), []
        for _ in range(self.choices.count("value", 0, 2)):
            with self.choices.group("value"):
                conversion, type_ = self.choices.pick(FORMATS)
                text += " " + conversion
                values.append(f"({type_})({parts.typed(type_, 1, tame=True).text})")
        message = [f'"[[{text}]]"', *values]
        if how == "THError":
            return [f"if (!({condition}))\n  {self.writer.macro_use(how, message)};"]
        arguments = [condition, position] if how == "THArgCheck" else [condition]
        return [self.writer.macro_use(how, [*arguments, *message]) + ";"]

    def _nest(self) -> list[str]:
        if self.depth == 2:
            return self._show()
        heap = self.heap
        how = self.choices.pick(["{", "if (k < 0) {", "for (int i = 0; i < 1; i++) {", "", ""])
        holders, pointers = list(heap.holders), list(heap.pointers)
        parameters = []
        if not how:
            passed = [one for one in heap.readable() if self.choices.chance(0.5)]
            parameters = [(one, Holder(self.writer.name("t"), False, one.tensor)) for one in passed]
            heap.holders = [one for one in holders if one.is_global] + [p for _, p in parameters]
            heap.pointers = [one for one in pointers if one.is_global]
        self.depth += 1
        body = self.sequence(2, 4)
        self.depth -= 1
        heap.holders = holders + [h for h in heap.holders if h.is_global and h not in holders]
        heap.pointers = pointers + [p for p in heap.pointers if p.is_global and p not in pointers]
        if how:
            return [how, *indented(body), "}"]

        declared = [f"{self.tensors.type} *{parameter.text}" for _, parameter in parameters]
        arguments = [argument.text for argument, _ in parameters]
        if self.choices.chance(0.5):
            declared.insert(0, "THCState *state")
            arguments.insert(0, "state")
        head = f"{self.choices.pick(['static ', ''])}void @({', '.join(declared) or 'void'})"
        return [
            self.writer.call(self.writer.declare("step", function(head, body)), *arguments) + ";"
        ]

    def program(self) -> Program:
        body = self.sequence(3, 8) + self.tensors.show_all()
        with self.choices.group("ending"):
            if self.choices.chance(0.1):
                body += self._check(fails=True)
        return self.writer.finish(body)


def write_program(source: int | Node, number: int) -> Program:
    """`source` is a seed, or the choices of an earlier program."""
    return Statements(Writer(Choices(source), number)).program()
