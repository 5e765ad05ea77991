"""The text of one program, as it is being written."""

from __future__ import annotations

import re
from dataclasses import dataclass

from choices import Choices, Node

# Every function starts with these. Nothing writes to them, so the writers know their values.
VARIABLES = {
    "x": "float x = 0.7f;",
    "y": "float y = -2.3f;",
    "d": "double d = 1.3;",
    "n": "int n = 3;",
    "k": "int k = -2;",
    "m": "long m = 5;",
}


@dataclass(frozen=True)
class Program:
    # It ends each of the program's own names, so that many programs fit in one file.
    number: int
    # "c" or "cpp".
    language: str
    text: str
    choices: Node


def has_bare_comma(text: str) -> bool:
    """Whether a macro would take `text` for several arguments."""
    count = 1
    while count:
        text, count = re.subn(r"\([^()]*\)", "", text)
    return "," in text


def indented(lines: list[str]) -> list[str]:
    return ["  " + line for statement in lines for line in statement.split("\n")]


def function(head: str, body: list[str]) -> str:
    words = set(re.findall(r"\w+", " ".join(body)))
    # A macro of the program may name any of the variables.
    has_macro = any(re.fullmatch(r"[A-Z]+\d*_\d+", word) for word in words)
    variables = " ".join(text for name, text in VARIABLES.items() if has_macro or name in words)
    return "\n".join([head + " {", *indented([variables, *body] if variables else body), "}"])


class Writer:
    def __init__(self, choices: Choices, number: int) -> None:
        self.choices = choices
        self.number = number
        self.language = choices.pick(["c", "cpp"])
        self.declarations: list[str] = []
        self._names = 0

    @property
    def is_cpp(self) -> bool:
        return self.language == "cpp"

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}_{self.number}"

    def declare(self, stem: str, text: str) -> str:
        """Adds `text` at file scope, with a new name in the place of each @, and returns that."""
        name = self.name(stem)
        self.declarations.append(text.replace("@", name))
        return name

    def macro_use(self, name: str, arguments: list[str]) -> str:
        arguments = [f"({text})" if has_bare_comma(text) else text for text in arguments]
        return f"{name}({', '.join(arguments)})"

    def call(self, callee: str, *arguments: str) -> str:
        """A call, which may lie in the body of a macro, or get its name from one."""
        with self.choices.group("call"):
            how = self.choices.weighted(
                [(300, "plain"), (30, "parameters"), (10, "object"), (10, "under"), (1, "alias")]
            )
            plain = f"{callee}({', '.join(arguments)})"
            if how == "parameters":
                names = [f"p{index}" for index in range(len(arguments))]
                shape = self.choices.pick(["{}", "({})"])
                uses = ", ".join(shape.format(name) for name in names)
                macro = self.declare("CALL", f"#define @({', '.join(names)}) {callee}({uses})")
                return self.macro_use(macro, list(arguments))
            if how == "object":
                return self.declare("VALUE", f"#define @ {plain}")
            if how == "under":
                return self.macro_use(self.declare("SAME", "#define @(p) p"), [plain])
            if how == "alias":
                return f"{self.declare('NAME', f'#define @ {callee}')}({', '.join(arguments)})"
            return plain

    def finish(self, body: list[str]) -> Program:
        parts = [*self.declarations, function(f"void run_{self.number}(void)", body)]
        return Program(self.number, self.language, "\n".join(parts) + "\n", self.choices.root)
