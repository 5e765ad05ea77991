"""What the tensors are at one point of a program, so that the next statement can be valid."""

from __future__ import annotations

import math
from dataclasses import dataclass, field


@dataclass(eq=False)
class Storage:
    # A resize may move the memory, which ends every pointer into it.
    moves: int = 0


def dense(sizes: list[int]) -> list[int]:
    return [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]


@dataclass(eq=False)
class Tensor:
    sizes: list[int]
    strides: list[int]
    storage: Storage = field(default_factory=Storage)
    references: int = 1

    @property
    def is_contiguous(self) -> bool:
        steps = zip(self.sizes, self.strides, dense(self.sizes))
        return all(size == 1 or stride == wanted for size, stride, wanted in steps)

    def resize(self, sizes: list[int]) -> None:
        if sizes != self.sizes:
            self.sizes, self.strides = list(sizes), dense(sizes)
            self.storage.moves += 1


@dataclass(eq=False)
class Holder:
    """A variable, field or element that points to a tensor, or is null."""

    text: str
    is_global: bool
    tensor: Tensor | None = None

    @property
    def is_dangling(self) -> bool:
        return self.tensor is not None and self.tensor.references == 0


@dataclass(eq=False)
class Pointer:
    """One that points to a tensor's first element."""

    text: str
    is_global: bool
    storage: Storage | None = None
    moves: int = 0


class Heap:
    def __init__(self) -> None:
        # A leaked tensor stays here, and keeps its memory.
        self.tensors: list[Tensor] = []
        # These two are what is in scope.
        self.holders: list[Holder] = []
        self.pointers: list[Pointer] = []

    def allocate(self, sizes: list[int]) -> Tensor:
        return self.view(Tensor(list(sizes), dense(sizes)))

    def view(self, like: Tensor) -> Tensor:
        self.tensors.append(Tensor(list(like.sizes), list(like.strides), like.storage))
        return self.tensors[-1]

    def live(self) -> list[tuple[Holder, Tensor]]:
        return [(one, one.tensor) for one in self.holders if one.tensor and not one.is_dangling]

    def readable(self) -> list[Holder]:
        return [holder for holder in self.holders if not holder.is_dangling]

    def valid_pointers(self) -> list[Pointer]:
        kept = {tensor.storage for tensor in self.tensors if tensor.references}
        return [
            pointer
            for pointer in self.pointers
            if pointer.storage
            and pointer.storage in kept
            and pointer.moves == pointer.storage.moves
        ]
