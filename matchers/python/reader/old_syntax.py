"""The syntax that Python has dropped: Python 2's, and `async` as a name.

Each such place gets a mask of the same length, so that `ast` can parse the file and its nodes are
where they are in the original. It also gets the edits that write it in today's syntax.
"""

from __future__ import annotations

import io
import re
import tokenize
from collections.abc import Iterator
from tokenize import TokenInfo
from typing import NamedTuple

#: A line, from 1, and a column in characters.
Point = tuple[int, int]
SKIPPED = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT)
DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
#: A spelling at the start of a token, its mask, and its port.
SPELLINGS = [
    (tokenize.NUMBER, r"0(0*[1-7][0-7]*)(?![\d.ejEJ])", r"1\1", r"0o\1"),
    (tokenize.OP, r"<>", "!=", "!="),
    (tokenize.NAME, r"[uU]([rR])(?=['\"])", r" \1", r"\1"),
]


class Repair(NamedTuple):
    begin: Point
    end: Point
    text: str


class OldSyntax:
    def __init__(self, text: str) -> None:
        self.lines = io.StringIO(text, newline=None).readlines()
        self.repairs: list[Repair] = []
        #: The repairs of indentation, and how many columns each line has gained in the mask.
        self.indents: list[Repair] = []
        self.gains: dict[int, int] = {}
        #: Where `async` is a name.
        self.asyncs: list[Point] = []
        self._has_print_function = bool(re.search(r"__future__ +import.*print_function", text))

    def expand_tabs(self) -> None:
        """Python 2 took a tab to the next multiple of eight."""
        for number, line in enumerate(self.lines, 1):
            code = line.lstrip(" \t")
            self.lines[number - 1] = line.removesuffix(code).expandtabs() + code
            if gain := len(self.lines[number - 1]) - len(line):
                self.gains[number] = gain

    def masked(self) -> str:
        tokens = tokenize.generate_tokens(iter(self.lines[:]).__next__)
        kept = [token for token in tokens if token.type not in SKIPPED and token.string != " "]
        for token in kept:
            line, column = token.start
            if line in self.gains and token.string.strip() and not token.line[:column].strip():
                self.indents.append(Repair((line, 0), token.start, " " * column))
        self._spellings(kept)
        for statement in statements_of(kept):
            head, *rest = statement
            if head.string == "print" and not self._has_print_function:
                self._print(head, rest)
            elif head.string == "exec" and rest and rest[0].string != "(":
                self._call(head, rest)
                self.repairs += [Repair(a.end, b.end, ",") for a, b in outer(rest, "in")]
            elif head.string in ("except", "raise") and len(commas := outer(rest, ",")) == 1:
                self._comma(head, commas[0][1], rest)
        return "".join(self.lines)

    def _mask(self, at: Point, text: str) -> None:
        line = self.lines[at[0] - 1]
        self.lines[at[0] - 1] = line[: at[1]] + text + line[at[1] + len(text) :]

    def _respell(self, at: Point, mask: str, port: str) -> None:
        self._mask(at, mask)
        self.repairs.append(Repair(at, (at[0], at[1] + len(mask)), port))

    def _spellings(self, tokens: list[TokenInfo]) -> None:
        is_in_backticks = False
        for token, following in zip(tokens, tokens[1:]):
            if token.string == "async" and following.string not in ("def", "for", "with"):
                self._mask(token.start, "asyn_")
                self.asyncs.append(token.start)
            elif token.string == "`":
                is_in_backticks = not is_in_backticks
                self._respell(token.start, *(("(", "repr(") if is_in_backticks else (")", ")")))
            elif token.type == tokenize.NUMBER and following.string in ("L", "l"):
                self._respell(following.start, " ", "")
            for kind, pattern, mask, port in SPELLINGS:
                rest = (
                    self.lines[token.start[0] - 1][token.start[1] :] if token.type == kind else ""
                )
                if found := re.match(pattern, rest):
                    self._respell(token.start, found.expand(mask), found.expand(port))

    def _call(self, head: TokenInfo, rest: list[TokenInfo], skip: int = 0, more: str = "") -> None:
        """Makes a call of a statement, without its first `skip` tokens."""
        self._mask(head.start, head.string[:-1] + ",")
        if skip == len(rest):
            self.repairs.append(
                Repair(head.end, (rest or [head])[-1].end, f"({more.lstrip(', ')})")
            )
            return
        self.repairs.append(Repair(head.end, rest[skip].start, "("))
        self.repairs.append(Repair(rest[-1].end, rest[-1].end, more + ")"))

    def _print(self, head: TokenInfo, rest: list[TokenInfo]) -> None:
        first = rest[0].string if rest else ""
        is_call = first == "(" and sum(1 for _ in outermost(rest)) == 1
        if is_call or first in ("=", "."):
            return
        skip, more = 0, " end=' '" if rest and rest[-1].string == "," else ""
        if first == ">>":
            self._mask(rest[0].start, "  ")
            end = next((rest.index(comma) for _, comma in outer(rest, ",")), len(rest))
            skip = min(end + 1, len(rest))
            more += ", file=" + "".join(token.string for token in rest[1:end])
        self._call(head, rest, skip, more)

    def _comma(self, head: TokenInfo, comma: TokenInfo, rest: list[TokenInfo]) -> None:
        self._mask(comma.start, "|")
        following = rest[min(rest.index(comma) + 1, len(rest) - 1)]
        is_raise = head.string == "raise"
        self.repairs.append(Repair(comma.start, following.start, "(" if is_raise else " as "))
        if is_raise:
            self.repairs.append(Repair(rest[-1].end, rest[-1].end, ")"))


def outermost(tokens: list[TokenInfo]) -> Iterator[int]:
    """The indices of the tokens that stand in no brackets. An opening bracket is one."""
    depth = 0
    for index, token in enumerate(tokens):
        if depth == 0:
            yield index
        depth += DEPTH.get(token.string, 0) if token.type == tokenize.OP else 0


def outer(tokens: list[TokenInfo], word: str) -> list[tuple[TokenInfo, TokenInfo]]:
    """Each outermost `word`, after the token before it."""
    return [(tokens[i - 1], tokens[i]) for i in outermost(tokens) if i and tokens[i].string == word]


def statements_of(tokens: list[TokenInfo]) -> Iterator[list[TokenInfo]]:
    """The head of a compound statement counts as one."""
    first, lambdas = 0, 0
    for index in outermost(tokens):
        token = tokens[index]
        lambdas += token.string == "lambda"
        if token.string == ":" and lambdas:
            lambdas -= 1
        elif token.type == tokenize.NEWLINE or token.string in (";", ":"):
            if first < index:
                yield tokens[first:index]
            first = index + 1
