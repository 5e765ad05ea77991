"""Arithmetic: operators, <math.h>, macros, side effects, THC's numerics and its state."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

from program import Writer

TYPES = ["float", "int", "double", "long"]
LEAVES = {
    "float": ["x", "y", "1.5f", "0.1f", "2.f"],
    "double": ["d", "0.3", "2.5"],
    "int": ["n", "k", "1", "2", "7"],
    "long": ["m", "4L"],
}
EFFECTS = ["calls++", "++calls", "next()", "(calls += 2)"]

UNARY_MATH = """exp fabs sqrt log floor ceil round trunc rint nearbyint tanh sin cos atan erf cbrt
    exp2 expm1 log1p log2 log10 logb asinh tgamma expf fabsf sqrtf""".split()  # noqa: SIM905
BINARY_MATH = """pow fmod fmax fmin fdim nextafter atan2 hypot copysign remainder powf
    fmaxf""".split()  # noqa: SIM905
UNARY_NUMERICS = "exp log sqrt tanh floor ceil trunc round abs cinv erf log1p".split()  # noqa: SIM905

CONDITIONAL, COMPARISON, SUM, PRODUCT, PREFIX, PRIMARY = range(6)


@dataclass(frozen=True)
class Expression:
    text: str
    precedence: int = PRIMARY

    def operand(self, needs: int) -> str:
        return self.text if self.precedence >= needs else f"({self.text})"


def is_floating(type_: str) -> bool:
    return type_ in ("float", "double")


class Expressions:
    """Writes the parts of one full expression.

    C leaves their order open, so at most one of them has a side effect. A *tame* part is finite and
    small, so that it can become an integer. Every integer is tame.
    """

    def __init__(self, writer: Writer, read: Callable[[Expressions], str | None]) -> None:
        self.writer = writer
        self.choices = writer.choices
        self.may_have_effect = True
        self._read = read

    def take_effect(self) -> bool:
        allowed, self.may_have_effect = self.may_have_effect, False
        return allowed

    def number(self, depth: int = 3, tame: bool = False) -> Expression:
        """Of any type."""
        with self.choices.group("number"):
            how = self.choices.weighted([(5, "typed"), (2, "mixed"), (3, "math"), (1, "read")])
            if how == "mixed" and depth > 0:
                return self._binary(lambda: self.number(depth - 1, tame), "+-*")
            if how == "math" and depth > 0 and not tame:
                return self._math(depth - 1)
            if how == "read" and not tame and (text := self._read(self)):
                return Expression(text)
            return self.typed(self.choices.pick(TYPES), depth, tame)

    def typed(self, type_: str, depth: int = 2, tame: bool = False) -> Expression:
        tame = tame or not is_floating(type_)
        thc = 1 if self.writer.is_cpp else 0
        with self.choices.group("typed"):
            options = [
                (5, self._leaf),
                (3, self._operator),
                (1, self._conditional),
                (1, self._cast),
                (1.5, self._effect),
                (2, self._macro),
                (1, self._with_state),
                (6 * thc, self._numerics),
                (1.5 * thc, self._convert),
                (1.5 * thc, self._ceil_div),
            ]
            write = self.choices.weighted(options if depth > 0 else [(5, self._leaf), options[4]])
            if not thc and write in (self._numerics, self._convert, self._ceil_div):
                write = self._leaf
            return write(type_, depth - 1, tame)

    def condition(self, depth: int = 1) -> Expression:
        with self.choices.group("condition"):
            if self.choices.chance(0.5) and self.writer.is_cpp:
                member = self.choices.pick(["lt", "le", "gt", "ge", "eq", "ne"])
                type_ = self.choices.pick(TYPES)
                operands = [self._argument(type_, depth, False) for _ in range(2)]
                return Expression(self.writer.call(f"THCNumerics<{type_}>::{member}", *operands))
            symbol = self.choices.pick(["<", ">=", "==", "!="])
            left, right = (self.number(depth).operand(SUM) for _ in range(2))
            return Expression(f"{left} {symbol} {right}", COMPARISON)

    def _binary(self, operand: Callable[[], Expression], symbols: str) -> Expression:
        symbol = self.choices.pick(symbols)
        precedence = SUM if symbol in "+-" else PRODUCT
        left, right = operand().operand(precedence), operand().operand(precedence + 1)
        return Expression(f"{left} {symbol} {right}", precedence)

    def _argument(self, type_: str, depth: int, tame: bool) -> str:
        """For a parameter of `type_`, to which it may have to be converted."""
        if self.choices.chance(0.3):
            return self.number(depth, tame or not is_floating(type_)).text
        return self.typed(type_, depth, tame).text

    def _leaf(self, type_: str, depth: int, tame: bool) -> Expression:
        return Expression(self.choices.pick(LEAVES[type_]))

    def _operator(self, type_: str, depth: int, tame: bool) -> Expression:
        if self.choices.chance(0.2):
            return Expression("-" + self.typed(type_, depth, tame).operand(PRIMARY), PREFIX)
        return self._binary(lambda: self.typed(type_, depth, tame), "+-*" if tame else "+-*/")

    def _conditional(self, type_: str, depth: int, tame: bool) -> Expression:
        condition = self.condition(min(depth, 1)).text
        yes, no = (self.typed(type_, depth, tame).text for _ in range(2))
        return Expression(f"{condition} ? {yes} : {no}", CONDITIONAL)

    def _cast(self, type_: str, depth: int, tame: bool) -> Expression:
        return Expression(f"({type_})({self.number(depth, tame).text})", PREFIX)

    def _effect(self, type_: str, depth: int, tame: bool) -> Expression:
        leaf = self._leaf(type_, depth, tame)
        if not self.take_effect():
            return leaf
        effect = self.choices.pick([*EFFECTS, "next_by<2>()"] if self.writer.is_cpp else EFFECTS)
        if self.choices.chance(0.3):
            return Expression(f"({effect}, {leaf.text})")
        return Expression(effect if type_ == "int" else f"({type_}){effect}", PREFIX)

    def _macro(self, type_: str, depth: int, tame: bool) -> Expression:
        """It passes for a primary expression, as it did to its author, whatever it expands to."""
        body = self.choices.pick(["", "a + b", "a - b", "(a * b)", "-a + b", "((a) - (b))", "TH"])
        if not body:
            value = self.typed(type_, depth, tame).text
            return Expression(self.writer.declare("VALUE", f"#define @ {value}"))
        operands = [self.typed(type_, depth, tame).text for _ in range(2)]
        if body == "TH":
            # These evaluate one operand twice, with a sequence point between.
            return Expression(
                self.writer.macro_use(self.choices.pick(["THMin", "THMax"]), operands)
            )
        macro = self.writer.declare("MIX", f"#define @(a, b) {body}")
        return Expression(self.writer.macro_use(macro, operands))

    def _with_state(self, type_: str, depth: int, tame: bool) -> Expression:
        name = self.choices.pick(["state", "s"])
        parameters = [f"{type_} a", f"{type_} b"]
        arguments = [self._argument(type_, depth, tame) for _ in range(2)]
        position = self.choices.weighted([(4, 0), (1, 1), (1, 2)])
        parameters.insert(position, f"THCState *{name}")
        arguments.insert(position, "state")
        head = f"static {type_} @({', '.join(parameters)})"
        prototype = f"{head};\n" if self.choices.chance(0.3) else ""
        callee = self.writer.declare("less", f"{prototype}{head} {{ return a - b; }}")
        return Expression(self.writer.call(callee, *arguments))

    def _math(self, depth: int) -> Expression:
        how = self.choices.weighted([(6, "unary"), (4, "binary"), (1, "class"), (1, "abs")])
        if how == "class":
            name = self.choices.pick(["isinf", "isnan", "isfinite", "fpclassify"])
            value = self.choices.pick(["x", "y / 0.f", "d / 0.", "sqrt(y)"])
            return Expression(f"{name}({value})")
        if how == "abs":
            # Only a C++ file's abs has a meaning for every value.
            return Expression(self.writer.call("abs", self.number(depth, tame=True).text))
        name = self.choices.pick(UNARY_MATH if how == "unary" else BINARY_MATH)
        arguments = [self._argument("float", depth, False) for _ in range(1 + (how == "binary"))]
        # The sign of a NaN, and which zero is the greater, depend on the compiler.
        if name in ("copysign", "fmax", "fmin", "fmaxf"):
            arguments[1] = self.choices.pick(["y", "d", "n"])
        return Expression(self.writer.call(name, *arguments))

    def _numerics(self, type_: str, depth: int, tame: bool) -> Expression:
        members = [("add", 2), ("sub", 2), ("mul", 2), ("neg", 1)]
        if not tame and self.choices.chance(0.5):
            members = [("div", 2), ("pow", 2), ("min", 0), ("max", 0)]
            members += [(name, 1) for name in UNARY_NUMERICS]
        member, count = self.choices.pick(members)
        arguments = [self._argument(type_, depth, tame) for _ in range(count)]
        if type_ == "int" and self.choices.chance(0.3):
            narrow = self.choices.pick(["short", "unsigned char", "char"])
            arguments = [f"{self.typed('int', depth).operand(PRODUCT)} * 41" for _ in range(count)]
            call = self.writer.call(f"THCNumerics<{narrow}>::{member}", *arguments)
            return Expression(f"({call} % 23)")
        return Expression(self.writer.call(f"THCNumerics<{type_}>::{member}", *arguments))

    def _convert(self, type_: str, depth: int, tame: bool) -> Expression:
        source = self.choices.pick(TYPES)
        argument = self._argument(source, depth, tame)
        return Expression(self.writer.call(f"ScalarConvert<{source}, {type_}>::to", argument))

    def _ceil_div(self, type_: str, depth: int, tame: bool) -> Expression:
        name = self.choices.weighted([(3, "THCCeilDiv"), (1, "THCRoundUp")])
        positive = LEAVES[type_][0]
        divisors = [positive, f"{positive} + 1", f"k < 0 ? {positive} : 2"]
        if self.choices.chance(0.3) and self.take_effect():
            divisors = [f"({type_})next()", f"({type_})++calls", f"{positive} + next_by<2>()"]
        divisor = self.choices.pick(divisors)
        if self.choices.chance(0.2):
            dividend = self._argument(type_, depth, tame)
            return Expression(self.writer.call(f"{name}<{type_}>", dividend, divisor))
        return Expression(self.writer.call(name, self.typed(type_, depth, tame).text, divisor))
