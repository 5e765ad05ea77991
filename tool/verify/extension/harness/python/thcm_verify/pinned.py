"""The window between two processes of this PyTorch, which a GPU reads and writes directly."""

from __future__ import annotations

import torch

from . import sides
from .portable import wire

#: Pinned memory cannot be paged out, so a larger window stays as it is.
MOST_BYTES = 256 << 20


class PinnedWindow(wire.Window):
    is_pinned = False

    def reach(self, size: int) -> None:
        if size > self.size and self.is_pinned:
            ask_cuda("cudaHostUnregister", self.address(0))
            self.is_pinned = False
        super().reach(size)

    def part(self, offset: int, size: int) -> torch.Tensor:
        if not self.is_pinned and self.size <= MOST_BYTES:
            self.is_pinned = True
            ask_cuda("cudaHostRegister", self.address(0), self.size, 0)
        return super().part(offset, size)


def ask_cuda(function: str, *arguments: int) -> None:
    """Copies work even if this fails, so its error is cleared before a side can find it."""
    getattr(torch.cuda.cudart(), function)(*arguments)
    sides.settle()
