"""Statements on TH's host tensors. Each method returns its lines, or none if it has no operand."""

from __future__ import annotations

from expressions import Expressions, is_floating
from heap import Heap, Holder, Pointer, Tensor
from program import Writer

DTYPES = [
    (6, ("Float", "float")),
    (2, ("Double", "double")),
    (1, ("Int", "int")),
    (1, ("Long", "long")),
    (1, ("Byte", "unsigned char")),
]
SHAPES = [[3], [2, 2], [4], [2, 3], [1], [3, 1]]

DUMP = """static void @({tensor} *t) {{
  for (long i = 0; i < {tensor}_size(t, 0); i++)
    for (long j = 0; j < (t->nDimension > 1 ? t->size[1] : 1); j++)
      show(t->nDimension > 1 ? {tensor}_get2d(t, i, j) : {tensor}_get1d(t, i));
}}"""


class Tensors:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.choices = writer.choices
        self.heap = Heap()
        self.Real, self.real = self.choices.weighted(DTYPES)
        self.type = f"TH{self.Real}Tensor"
        self._dump = ""

    def expressions(self) -> Expressions:
        return Expressions(self.writer, self._read)

    def _call(self, name: str, *arguments: object) -> str:
        return self.writer.call(f"{self.type}_{name}", *map(str, arguments))

    def _any(self) -> tuple[Holder, Tensor]:
        return self.choices.pick(self.heap.live())

    def _use(self, holder: Holder, parts: Expressions) -> str:
        """The holder's value, perhaps the long way round."""
        with self.choices.group("use"):
            how = self.choices.weighted([(12, "plain"), (1, "choice"), (1, "comma"), (1, "call")])
            if how == "choice":
                return f"n > 0 ? {holder.text} : {self.choices.pick(self.heap.readable()).text}"
            if how == "comma" and parts.take_effect():
                return f"(calls++, {holder.text})"
            if how == "call" and parts.take_effect():
                text = f"static {self.type} *@({self.type} *t) {{ calls++; return t; }}"
                return f"{self.writer.declare('counted', text)}({holder.text})"
            return holder.text

    def _scalar(self, parts: Expressions) -> str:
        if self.Real == "Byte":
            return parts.typed("int").text
        return parts.number(2, tame=not is_floating(self.real)).text

    def _index(self, size: int, parts: Expressions) -> str:
        if self.choices.chance(0.2) and parts.take_effect():
            return f"calls++ % {size}"
        return str(self.choices.pick(range(size)))

    def _read(self, parts: Expressions) -> str | None:
        if not self.heap.live():
            return None
        holder, tensor = self._any()
        dim = self.choices.pick(range(len(tensor.sizes)))
        how = self.choices.pick(
            ["get", "size", "stride", "nElement", "nDimension", "field", "data"]
        )
        if how == "field":
            name = self.choices.pick([f"size[{dim}]", f"stride[{dim}]", "nDimension"])
            return f"({self._use(holder, parts)})->{name}"
        if how == "data":
            return self._call("data", self._use(holder, parts)) + "[0]"
        if how == "get":
            indices = [self._index(size, parts) for size in tensor.sizes]
            return self._call(f"get{len(indices)}d", self._use(holder, parts), *indices)
        return self._call(how, self._use(holder, parts), *([dim] if how[0] == "s" else []))

    def _place(self, type_: str, value: str) -> tuple[str, bool, list[str]]:
        """A new place for a pointer: its name, whether it is global, and the lines that set it."""
        name = self.writer.name("v")
        how = self.choices.weighted(
            [(6, "local"), (1, "later"), (3, "global"), (2, "field"), (1, "shared"), (1, "array")]
        )
        if how == "local":
            return name, False, [f"{type_} *{name} = {value};"]
        lines = []
        if how == "later":
            lines = [f"{self.choices.pick(['', 'static '])}{type_} *{name};"]
        elif how == "global":
            name = self.writer.declare(
                "g", f"static {type_} *@{self.choices.pick(['', ' = NULL'])};"
            )
        elif how == "array":
            lines, name = [f"{type_} *{name}[2] = {{NULL, NULL}};"], f"{name}[1]"
        else:
            struct = self.writer.declare("Layer", f"typedef struct {{ int id; {type_} *w; }} @;")
            if how == "shared":
                name = self.writer.declare("layer", f"static {struct} @;") + ".w"
            elif self.choices.chance(0.5):
                lines, name = [f"{struct} {name} = {{0}}, *p{name} = &{name};"], f"p{name}->w"
            else:
                lines, name = [f"{struct} {name};"], f"{name}.w"
        return name, not lines, [*lines, f"{name} = {value};"]

    def _store(self, value: str, tensor: Tensor | None) -> tuple[Holder, list[str]]:
        """Puts `value` in a new holder, or in an old one, whose tensor may then leak."""
        with self.choices.group("store"):
            if self.choices.chance(0.25) and self.heap.holders:
                holder = self.choices.pick(self.heap.holders)
                holder.tensor = tensor
                if self.choices.chance(0.2):
                    text = f"static void @({self.type} **out, {self.type} *t) {{ *out = t; }}"
                    return holder, [f"{self.writer.declare('put', text)}(&{holder.text}, {value});"]
                return holder, [f"{holder.text} = {value};"]
            text, is_global, lines = self._place(self.type, value)
            self.heap.holders.append(Holder(text, is_global, tensor))
            return self.heap.holders[-1], lines

    def _fill(self, holder: Holder) -> str:
        return self._call("fill", holder.text, self._scalar(self.expressions())) + ";"

    def create(self) -> list[str]:
        sizes = self.choices.pick(SHAPES)
        value = self._call(f"newWithSize{len(sizes)}d", *sizes)
        if self.choices.chance(0.15):
            value = self.writer.declare(
                "make", f"static {self.type} *@(void) {{ return {value}; }}"
            )
            value += "()"
        holder, lines = self._store(value, self.heap.allocate(sizes))
        return [*lines, self._fill(holder)]

    def derive(self) -> list[str]:
        holder, source = self._any()
        parts = self.expressions()
        use = self._use(holder, parts)
        how = self.choices.pick(["Clone", "Contiguous", "WithTensor", "view"])
        if how == "Contiguous" and source.is_contiguous:
            source.references += 1
            return self._store(self._call("newContiguous", use), source)[1]
        if how in ("Clone", "Contiguous"):
            return self._store(self._call("new" + how, use), self.heap.allocate(source.sizes))[1]
        tensor = self.heap.view(source)
        name, arguments = self._reshape(tensor) if how == "view" else ("withTensor", [])
        return self._store(self._call(f"new{name[0].upper()}{name[1:]}", use, *arguments), tensor)[
            1
        ]

    def _reshape(self, tensor: Tensor) -> tuple[str, list[int]]:
        how = self.choices.pick(["narrow", "select", "transpose"][: 2 * len(tensor.sizes) - 1])
        dim = self.choices.pick(range(len(tensor.sizes)))
        first = self.choices.pick(range(tensor.sizes[dim]))
        if how == "narrow":
            tensor.sizes[dim] -= first
            return how, [dim, first, tensor.sizes[dim]]
        if how == "select":
            del tensor.sizes[dim], tensor.strides[dim]
            return how, [dim, first]
        tensor.sizes.reverse()
        tensor.strides.reverse()
        return how, [0, 1]

    def repoint(self) -> list[str]:
        (holder, tensor), (other, source) = self._any(), self._any()
        tensor.sizes, tensor.strides = list(source.sizes), list(source.strides)
        tensor.storage = source.storage
        if self.choices.chance(0.3):
            return [self._call("set", holder.text, other.text) + ";"]
        name, arguments = self._reshape(tensor)
        use = other.text
        if source is tensor:
            nulls = [one.text for one in self.heap.holders if not one.tensor]
            use = self.choices.pick([use, "NULL", *nulls])
        return [self._call(name, self._use(holder, self.expressions()), use, *arguments) + ";"]

    def resize(self) -> list[str]:
        holder, tensor = self._any()
        sizes = self.choices.pick(SHAPES)
        tensor.resize(sizes)
        use = self._use(holder, self.expressions())
        return [self._call(f"resize{len(sizes)}d", use, *sizes) + ";", self._fill(holder)]

    def compute(self) -> list[str]:
        holder, tensor = self._any()
        parts = self.expressions()
        out = self._use(holder, parts)
        how = self.choices.weighted(
            [(2, "fill"), (2, "set"), (3, "add"), (3, "mul"), (2, "cmul"), (2, "copy"), (1, "zero")]
        )
        if how in ("fill", "zero"):
            return [self._call(how, out, *([self._scalar(parts)] if how == "fill" else [])) + ";"]
        if how == "set":
            indices = [self._index(size, parts) for size in tensor.sizes]
            return [self._call(f"set{len(indices)}d", out, *indices, self._scalar(parts)) + ";"]
        # The result of operands that overlap in part depends on the order of the elements.
        apart = [
            (one, other)
            for one, other in self.heap.live()
            if other is tensor or other.storage is not tensor.storage
        ]
        if how in ("add", "mul"):
            first, source = self.choices.pick(apart)
            tensor.resize(source.sizes)
            return [self._call(how, out, self._use(first, parts), self._scalar(parts)) + ";"]
        alike = [one for one, other in apart if other.sizes == tensor.sizes]
        inputs = [self._use(self.choices.pick(alike), parts) for _ in range(1 + (how == "cmul"))]
        return [self._call(how, out, *inputs) + ";"]

    def alias(self) -> list[str]:
        holder = self.choices.pick(self.heap.readable())
        return self._store(self._use(holder, self.expressions()), holder.tensor)[1]

    def null(self) -> list[str]:
        return self._store(self.choices.weighted([(4, "NULL"), (1, "0")]), None)[1]

    def retain(self) -> list[str]:
        holder, tensor = self._any()
        tensor.references += 1
        lines = [self._call("retain", self._use(holder, self.expressions())) + ";"]
        if self.choices.chance(0.5):
            tensor.references -= 1
            lines += [self.dump(holder), self._call("free", holder.text) + ";"]
        return lines

    def free(self) -> list[str]:
        holder = self.choices.pick(self.heap.readable())
        use = self._use(holder, self.expressions())
        if holder.tensor:
            holder.tensor.references -= 1
        how = self.choices.weighted([(6, "plain"), (2, "guarded"), (2, "cleared"), (0.3, "helper")])
        if how == "helper":
            text = f"static void @({self.type} *t) {{ {self.type}_free(t); }}"
            return [f"{self.writer.declare('drop', text)}({use});"]
        line = self._call("free", use) + ";"
        if how == "cleared":
            holder.tensor = None
            return [line, f"{holder.text} = NULL;"]
        return [f"if ({holder.text})\n  {line}" if how == "guarded" else line]

    def test(self) -> list[str]:
        one, other = (self.choices.pick(self.heap.readable()).text for _ in range(2))
        tests = [f"!{one}", f"{one} == NULL", f"0 != {one}", f"{one} ? 1 : 2", f"{one} && n"]
        tests += [f"{one} == {other}", f"{one} != {other}", f"!!{one} + !{other}"]
        return [f"show({self.choices.pick(tests)});"]

    def point(self) -> list[str]:
        holder, tensor = self._any()
        value = self._call("data", self._use(holder, self.expressions()))
        if self.choices.chance(0.2):
            text = f"static {self.real} *@({self.type} *t) {{ return {self.type}_data(t); }}"
            value = f"{self.writer.declare('first', text)}({holder.text})"
        if self.choices.chance(0.3) and self.heap.pointers:
            pointer = self.choices.pick(self.heap.pointers)
            lines = [f"{pointer.text} = {value};"]
        else:
            text, is_global, lines = self._place(self.real, value)
            pointer = Pointer(text, is_global)
            self.heap.pointers.append(pointer)
        pointer.storage, pointer.moves = tensor.storage, tensor.storage.moves
        return lines

    def poke(self) -> list[str]:
        pointers = self.heap.valid_pointers()
        if not pointers:
            return self.point()
        pointer = self.choices.pick(pointers).text
        return [f"show({pointer}[0]);", f"{pointer}[0] = {self.choices.pick('159')};"]

    def dump(self, holder: Holder) -> str:
        self._dump = self._dump or self.writer.declare("dump", DUMP.format(tensor=self.type))
        return f"{self._dump}({holder.text});"

    def show_all(self) -> list[str]:
        lines = [self.dump(holder) for holder, _ in self.heap.live()]
        return lines + [f"show({pointer.text}[0]);" for pointer in self.heap.valid_pointers()]
