"""The window between two processes of this PyTorch, which a GPU reads and writes directly."""

from __future__ import annotations

import torch

from . import native, sides
from .portable import wire

#: Pinned memory cannot be paged out, so a larger window stays as it is.
MOST_BYTES = 256 << 20


class PinnedWindow(wire.Window):
    """It copies by address, as the tensors for each copy would cost more than a MiB does."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor)
        self.is_pinned = False
        self.copying: set[int] = set()

    def reach(self, size: int) -> None:
        if size > self.size and self.is_pinned:
            ask_cuda("cudaHostUnregister", self.start)
            self.is_pinned = False
        super().reach(size)

    def copy(self, to: int, source: int, size: int, tensor: torch.Tensor) -> None:
        gpu = tensor.get_device() if tensor.is_cuda else None
        if gpu is not None:
            self.copying.add(gpu)
            if not self.is_pinned and self.size <= MOST_BYTES:
                self.is_pinned = True
                ask_cuda("cudaHostRegister", self.start, self.size, 0)
        native.copy(to, source, size, gpu)

    def put(self, tensor: torch.Tensor, offset: int, size: int) -> None:
        self.copy(self.start + offset, tensor.untyped_storage().data_ptr(), size, tensor)

    def get(self, device: str, dtype: torch.dtype, offset: int, size: int) -> torch.Tensor:
        data = torch.empty(size, dtype=torch.uint8, device=device)
        if size:
            self.copy(data.data_ptr(), self.start + offset, size, data)
        return data

    def holds(self, places: list[tuple[torch.Tensor, int, int]]) -> bool:
        """Whether it has each tensor's storage already. A GPU compares faster than the host."""
        for tensor, offset, size in places:
            self.reach(offset + size)
            differs = native.oracle().thcm_differs if tensor.is_cuda else native.libc().memcmp
            if differs(tensor.untyped_storage().data_ptr(), self.start + offset, size):
                return False
        return True

    def finish(self) -> None:
        """Waits for the copies to and from a GPU, once for all of them."""
        while self.copying:
            torch.cuda.synchronize(self.copying.pop())


def ask_cuda(function: str, *arguments: int) -> None:
    """Copies work even if this fails, so its error is cleared before a side can find it."""
    getattr(torch.cuda.cudart(), function)(*arguments)
    sides.settle()
