"""The values that evaluation works with: plain strings, numbers and containers, and a few more."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

Origins = frozenset[ast.AST]


class Unknown(Exception):
    """Raised for a value that only running the file could tell."""


#: Stands for such a value in a variable or a container.
UNKNOWN = Unknown()


@dataclass(frozen=True)
class Imported:
    """Something from outside the file, by its dotted name."""

    name: str


class Text(str):
    """A string that knows which literals it was made from."""

    origins: Origins


class Number(int):
    origins: Origins


def origins_of(value: Any) -> Origins:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return frozenset().union(*map(origins_of, value))
    return getattr(value, "origins", frozenset())


def traced(value: Any, origins: Origins) -> Any:
    """`value`, with `origins` on each string and number in it that has none yet."""
    if type(value) in (list, tuple):
        return type(value)(traced(item, origins) for item in value)
    if type(value) not in (str, int):
        return value
    result = Text(value) if isinstance(value, str) else Number(value)
    result.origins = origins
    return result


def is_known(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return all(map(is_known, value))
    return not isinstance(value, (Unknown, Imported, ast.AST))


def known(value: Any) -> Any:
    if not is_known(value):
        raise Unknown
    return value


class Shadow(dict[str, Any]):
    """A scope that reads as another, and copies each variable when it is first used."""

    def __init__(self, original: dict[str, Any]) -> None:
        super().__init__()
        self.original = original

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.original

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, copied(self.original[name]))


def copied(value: Any) -> Any:
    """A copy that shares no list or dict with `value`."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
