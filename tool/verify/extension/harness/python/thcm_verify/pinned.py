"""The window between two processes of this PyTorch, which a GPU reads and writes directly."""

from __future__ import annotations

import ctypes

import torch

from . import native, sides
from .calls import bytes_of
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
        if not tensor.is_cuda:
            ctypes.memmove(to, source, size)
            return
        if not self.is_pinned and self.size <= MOST_BYTES:
            self.is_pinned = True
            ask_cuda("cudaHostRegister", self.start, self.size, 0)
        with torch.cuda.device(gpu := tensor.get_device()):
            if error := native.oracle().thcm_copy(to, source, size):
                raise torch.cuda.CudaError(error)
        self.copying.add(gpu)

    def put(self, tensor: torch.Tensor, offset: int, size: int) -> None:
        self.copy(self.start + offset, tensor.untyped_storage().data_ptr(), size, tensor)

    def get(self, device: str, dtype: torch.dtype, offset: int, size: int) -> torch.Tensor:
        data = torch.empty(size, dtype=torch.uint8, device=device)
        if size:
            self.copy(data.data_ptr(), self.start + offset, size, data)
        return data

    def holds(self, places: list[tuple[torch.Tensor, int, int]]) -> bool:
        """Whether it has each tensor's storage already. A GPU compares faster than the host."""
        on_gpus: dict[torch.device, list[tuple[torch.Tensor, torch.Tensor]]] = {}
        for tensor, offset, size in places:
            storage = tensor.untyped_storage()
            if tensor.is_cuda:
                other = self.get(str(tensor.device), torch.uint8, offset, size)
                on_gpus.setdefault(tensor.device, []).append((bytes_of(storage), other))
            elif native.libc().memcmp(storage.data_ptr(), self.start + offset, size):
                return False
        return all(torch.equal(*map(torch.cat, zip(*pairs))) for pairs in on_gpus.values())

    def finish(self) -> None:
        """Waits for the copies to and from a GPU, once for all of them."""
        while self.copying:
            torch.cuda.synchronize(self.copying.pop())


def ask_cuda(function: str, *arguments: int) -> None:
    """Copies work even if this fails, so its error is cleared before a side can find it."""
    getattr(torch.cuda.cudart(), function)(*arguments)
    sides.settle()
