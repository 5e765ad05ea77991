"""The random choices behind one program, kept as a tree that can be edited and replayed.

Any tree replays to a well-defined program. A choice that is missing is 0, and the writers put their
simplest option first, so a smaller tree gives a smaller program.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Node:
    label: str
    picks: list[int] = field(default_factory=list)
    children: list[Node] = field(default_factory=list)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


class Choices:
    """Draws from a seed, or replays a tree. Either way `root` records what was used."""

    def __init__(self, source: int | Node) -> None:
        self.root = self._made = Node("program")
        self._random = random.Random(source) if isinstance(source, int) else None
        self._left = self._unused(Node("") if isinstance(source, int) else source)

    @staticmethod
    def _unused(node: Node) -> Node:
        return Node(node.label, list(node.picks), list(node.children))

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        if self._random:
            (index,) = self._random.choices(range(len(options)), [weight for weight, _ in options])
        else:
            index = self._left.picks.pop(0) % len(options) if self._left.picks else 0
        self._made.picks.append(index)
        return options[index][1]

    def pick(self, options: Sequence[T]) -> T:
        return self.weighted([(1, option) for option in options])

    def chance(self, probability: float) -> bool:
        return self.weighted([(1 - probability, False), (probability, True)])

    @contextmanager
    def group(self, label: str) -> Iterator[None]:
        """The choices made inside shrink together, and do not disturb those that follow."""
        outer = self._made, self._left
        source = next((node for node in self._left.children if node.label == label), None)
        if source:
            self._left.children.remove(source)
        self._made.children.append(Node(label))
        self._made, self._left = self._made.children[-1], self._unused(source or Node(label))
        yield
        self._made, self._left = outer

    def count(self, label: str, low: int, high: int) -> int:
        """How many groups called `label` to make. Shrinking may take it below `low`."""
        if self._random:
            return self._random.randint(low, high)
        return sum(node.label == label for node in self._left.children)
