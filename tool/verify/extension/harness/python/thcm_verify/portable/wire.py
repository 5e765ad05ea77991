"""Carries values between processes and releases of PyTorch, with their strides and aliasing.

A value becomes JSON, and its storages go into a window of shared memory. Nothing is pickled, so
reading a recording runs no code.
"""

import ctypes
import mmap
import numbers
import os
import select
import time
from multiprocessing.connection import Connection
from typing import Any, Callable, Dict, List, Optional, Tuple

import torch

ALIGNMENT = 64
AWAKE_SECONDS = 0.002
IS_CURRENT = hasattr(torch.Tensor, "untyped_storage")
#: Turns any other object into JSON, or back.
Coder = Callable[[Any], Any]


def flat(tensor: torch.Tensor) -> torch.Tensor:
    """All of its storage."""
    if IS_CURRENT:
        return tensor.new_empty(0, dtype=torch.uint8).set_(tensor.untyped_storage())
    return tensor.new().set_(tensor.storage())


def extent(tensor: torch.Tensor) -> Tuple[int, int]:
    """The address of its storage, and its size in bytes."""
    if IS_CURRENT:
        storage = tensor.untyped_storage()
        return storage.data_ptr(), storage.nbytes()
    whole = flat(tensor.detach())
    return whole.data_ptr(), whole.numel() * whole.element_size()


def dtype_called(name: str) -> torch.dtype:
    # Masks were bytes before PyTorch had bool.
    dtype = getattr(torch, name, torch.uint8 if name == "bool" else None)
    if not isinstance(dtype, torch.dtype):
        raise TypeError(f"PyTorch {torch.__version__} has no dtype {name}")
    return dtype


def name_of(dtype: torch.dtype) -> str:
    return str(dtype).partition(".")[2]


def awaited(channel: Connection) -> bytes:
    """The next message. It often comes sooner than a core that has gone to sleep would wake."""
    end, waiting = time.monotonic() + AWAKE_SECONDS, select.poll()
    waiting.register(channel, select.POLLIN)
    while time.monotonic() < end and not waiting.poll(0):
        os.sched_yield()
    return channel.recv_bytes()


class Window:
    """A file that both processes map. It only grows."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.memory = mmap.mmap(-1, ALIGNMENT)
        self.start = self.size = 0

    def reach(self, size: int) -> None:
        if size > self.size:
            if os.fstat(self.descriptor).st_size < size:
                os.ftruncate(self.descriptor, 2 * size)
            self.memory = mmap.mmap(self.descriptor, 0)
            self.start = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
            self.size = len(self.memory)

    def put(self, tensor: torch.Tensor, offset: int, size: int) -> None:
        """Writes all of its storage."""
        on_host = flat(tensor.detach()).cpu() if tensor.is_cuda else tensor
        ctypes.memmove(self.start + offset, extent(on_host)[0], size)

    def get(self, device: str, dtype: torch.dtype, offset: int, size: int) -> torch.Tensor:
        """Returns a tensor whose storage has these bytes."""
        width = torch.empty(0, dtype=dtype).element_size()
        data = torch.empty(size // width, dtype=dtype, device="cpu")
        ctypes.memmove(data.data_ptr(), self.start + offset, size // width * width)
        return data.to(device)

    def finish(self) -> None:
        """Follows the last `put` or `get` of a message."""


class Packer:
    """A class, as functions that call each other would keep the tensors alive in a cycle."""

    def __init__(self, other: Coder, start: int) -> None:
        self.other = other
        self.storages: List[Any] = []
        self.tensors: List[Any] = []
        self.numbered: Dict[Any, int] = {}
        self.data: List[torch.Tensor] = []
        self.end = start

    def storage_number(self, tensor: torch.Tensor) -> int:
        address, size = extent(tensor)
        key = "storage", address or id(tensor)
        if key not in self.numbered:
            self.numbered[key] = len(self.storages)
            self.storages.append([str(tensor.device), self.end, size])
            self.data.append(tensor)
            self.end += -(-size // ALIGNMENT) * ALIGNMENT
        return self.numbered[key]

    def encoded(self, item: Any) -> Any:
        if item is None or type(item) in (bool, int, float, str):
            return item
        if isinstance(item, torch.Tensor):
            if id(item) not in self.numbered:
                self.numbered[id(item)] = len(self.tensors)
                view = item.storage_offset(), list(item.shape), list(item.stride())
                self.tensors.append([self.storage_number(item), name_of(item.dtype), *view])
            return {"tensor": self.numbered[id(item)]}
        if isinstance(item, list):
            return list(map(self.encoded, item))
        if isinstance(item, tuple):
            return {"tuple": list(map(self.encoded, item))}
        if isinstance(item, dict):
            return {"dict": [[self.encoded(key), self.encoded(one)] for key, one in item.items()]}
        if isinstance(item, numbers.Number) and hasattr(item, "item"):
            return self.encoded(item.item())
        if isinstance(item, (int, float, str)):
            return item
        if isinstance(item, complex):
            return {"complex": [item.real, item.imag]}
        if isinstance(item, bytes):
            return {"bytes": item.hex()}
        if isinstance(item, torch.dtype):
            return {"dtype": name_of(item)}
        if isinstance(item, torch.device):
            return {"device": str(item)}
        return {"other": self.other(item)}

    def message(self, value: Any) -> Dict[str, Any]:
        tree = self.encoded(value)
        return {"value": tree, "storages": self.storages, "tensors": self.tensors, "size": self.end}

    def places(self) -> List[Tuple[torch.Tensor, int, int]]:
        """A tensor on each storage that has bytes, with their offset and number."""
        return [(one, at, size) for one, (_, at, size) in zip(self.data, self.storages) if size]


def pack(value: Any, window: Window, other: Coder, start: int = 0) -> Dict[str, Any]:
    """What the window holds before `start` stays."""
    packer = Packer(other, start)
    message = packer.message(value)
    window.reach(packer.end)
    for place in packer.places():
        window.put(*place)
    window.finish()
    return message


READERS: Dict[str, Coder] = {
    "complex": lambda parts: complex(*parts),
    "bytes": bytes.fromhex,
    "dtype": dtype_called,
    "device": torch.device,
}


def decoded(item: Any, tensors: List[torch.Tensor], other: Coder) -> Any:
    if isinstance(item, list):
        return [decoded(one, tensors, other) for one in item]
    if not isinstance(item, dict):
        return item
    ((kind, content),) = item.items()
    if kind in ("tuple", "dict"):
        return (tuple if kind == "tuple" else dict)(decoded(content, tensors, other))
    return tensors[content] if kind == "tensor" else READERS.get(kind, other)(content)


def unpack(
    message: Dict[str, Any], window: Window, other: Coder, onto: Optional[str] = None
) -> Any:
    """With `onto`, what was on a GPU goes to that device."""
    window.reach(message["size"])
    storages: Dict[int, torch.Tensor] = {}
    tensors = []
    for number, name, offset, shape, strides in message["tensors"]:
        dtype = dtype_called(name)
        if number not in storages:
            device, at, size = message["storages"][number]
            if size and not 0 <= at < at + size <= window.size:
                raise ValueError("a storage lies outside its message")
            device = onto if onto and device != "cpu" else device
            storages[number] = window.get(device, dtype, at, size)
        whole = storages[number]
        memory: Any = whole.untyped_storage() if IS_CURRENT else whole.storage()
        tensor = torch.empty(0, dtype=dtype, device=whole.device)
        if shape or IS_CURRENT:
            tensors.append(tensor.set_(memory, offset, tuple(shape), tuple(strides)))
        else:
            tensors.append(tensor.set_(memory, offset, (1,), (1,))[0])
    window.finish()
    return decoded(message["value"], tensors, other)
