"""Calls a legacy C function on PyTorch's tensors, as torch.utils.ffi did.

Each tensor becomes a TH tensor over the same memory. What the function does to its shape and its
storage is carried back afterwards.
"""

from __future__ import annotations

import ctypes
import functools
import re
from ctypes import POINTER, c_char, c_int, c_long, c_void_p
from typing import Any

import torch

from . import native, pointers

DTYPES = {
    "Byte": torch.uint8,
    "Char": torch.int8,
    "Short": torch.int16,
    "Int": torch.int32,
    "Long": torch.int64,
    "Half": torch.float16,
    "Float": torch.float32,
    "": torch.float32,
    "Double": torch.float64,
}
#: TH_STORAGE_REFCOUNTED and TH_STORAGE_RESIZABLE, without TH_STORAGE_FREEMEM.
BORROWED = 3
#: Some functions free their arguments, which Python still holds.
HELD = 1 << 20
#: The reference has room for this many sizes and strides, however few dimensions a tensor has.
LEAST_ROOM = 8


class Storage(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_long), ("refcount", c_int), ("flag", c_char))


class Tensor(ctypes.Structure):
    _fields_ = (
        ("size", POINTER(c_long)),
        ("stride", POINTER(c_long)),
        ("dims", c_int),
        ("storage", c_void_p),
        ("offset", c_long),
        ("refcount", c_int),
    )

    def geometry(self) -> tuple[int, int, list[int], list[int]]:
        return self.storage, self.offset, self.size[: self.dims], self.stride[: self.dims]


class Kind:
    """One of TH's tensor types, such as THCudaLongTensor."""

    def __init__(self, cuda: str | None, real: str) -> None:
        self.prefix, self.dtype = f"TH{cuda or ''}{real}", DTYPES[real]
        self.device = "cuda" if cuda else "cpu"

    @staticmethod
    @functools.cache
    def of(spelling: str) -> Kind | None:
        match = re.fullmatch(rf"TH(Cuda)?({'|'.join(DTYPES)})Tensor( const)?\*", spelling)
        return Kind(match[1], match[2]) if match else None

    def call(self, name: str, *arguments: Any) -> int:
        function = getattr(native.oracle(), self.prefix + name)
        function.restype = c_void_p
        state = [c_void_p.in_dll(native.oracle(), "state")] if self.device == "cuda" else []
        return int(function(*state, *arguments) or 0)


def element_of(spelling: str) -> Any:
    """For a pointer to plain numbers, their ctypes type."""
    match = re.fullmatch(r"(char|short|int|long|float|double)( const)?\*", spelling)
    return match and getattr(ctypes, f"c_{match[1]}")


class Bridge:
    """The TH objects of one call."""

    #: What a function reads as the size or the stride of a dimension that its tensor lacks.
    beyond_last = 0

    def __init__(self) -> None:
        self.tensors: dict[int, tuple[Kind, torch.Tensor, object]] = {}
        self.storages: dict[int, tuple[Kind, torch.UntypedStorage]] = {}
        self.known: dict[object, int] = {}
        self.arrays: list[object] = []

    def storage(self, kind: Kind, tensor: torch.Tensor) -> int:
        storage = tensor.untyped_storage()
        key = kind.prefix, storage.data_ptr() or id(tensor)
        if key not in self.known:
            address = self.known[key] = kind.call("Storage_new")
            made = Storage.from_address(address)
            made.data, made.size = storage.data_ptr(), storage.nbytes() // tensor.element_size()
            made.flag = BORROWED
            self.storages[address] = kind, storage
        return self.known[key]

    def lend(self, kind: Kind, tensor: Any) -> int:
        if tensor is None or (pointers.is_pointer(tensor) and not tensor):
            return 0
        if not isinstance(tensor, torch.Tensor) or (tensor.dtype, tensor.device.type) != (
            kind.dtype,
            kind.device,
        ):
            raise TypeError(f"expected a {kind.prefix}Tensor")
        if id(tensor) not in self.known:
            address = self.known[id(tensor)] = kind.call("Tensor_new")
            # TH had no scalars, and no empty tensor with dimensions.
            sizes = (list(tensor.shape) or [1]) if tensor.numel() else []
            lists = [
                (c_long * len(sizes))(*one[: len(sizes)]) for one in (sizes, tensor.stride() or [1])
            ]
            place = c_void_p(self.storage(kind, tensor)), c_long(int(tensor.storage_offset()))
            kind.call("Tensor_setStorageNd", c_void_p(address), *place, len(sizes), *lists)
            made = Tensor.from_address(address)
            made.refcount = HELD
            for dim in range(made.dims, LEAST_ROOM):
                made.size[dim] = made.stride[dim] = self.beyond_last
            self.tensors[address] = kind, tensor, made.geometry()
        return self.known[id(tensor)]

    def point(self, element: Any, value: Any) -> int:
        """cffi made an array of a list, or of bytes, for the time of the call."""
        if value is None or pointers.is_pointer(value):
            return pointers.address(value) if value else 0
        array = (
            ctypes.create_string_buffer(value)
            if isinstance(value, bytes)
            else (element * len(value))(*value)
        )
        self.arrays.append(array)
        return ctypes.addressof(array)

    def lend_any(self, spelling: str, value: Any) -> Any:
        if kind := Kind.of(spelling):
            return self.lend(kind, value)
        return self.point(element, value) if (element := element_of(spelling)) else value

    def take(self, kind: Kind, address: int) -> torch.Tensor:
        """A tensor that the function returned."""
        if address not in self.tensors:
            self.tensors[address] = kind, torch.empty(0, dtype=kind.dtype, device=kind.device), None
        return self.tensors[address][1]

    def give_back(self) -> None:
        for address, (kind, tensor, _) in self.tensors.items():
            new = Tensor.from_address(address).storage
            if new and new not in self.storages:
                kind.call("Storage_retain", c_void_p(new))
                self.storages[new] = kind, torch.UntypedStorage(device=tensor.device)
        for address, (kind, storage) in self.storages.items():
            made = Storage.from_address(address)
            if (made.data or 0) != storage.data_ptr():
                storage.resize_(made.size * kind.dtype.itemsize)
                native.copy(storage.data_ptr(), made.data, storage.nbytes(), storage.device.index)
        for address, (kind, tensor, before) in self.tensors.items():
            header = Tensor.from_address(address)
            now = at, offset, sizes, strides = header.geometry()
            if now != before:
                storage = self.storages[at][1] if at else torch.UntypedStorage(device=tensor.device)
                with torch.no_grad():
                    tensor.set_(storage, offset, sizes or [0], strides or [1])
            header.refcount = 1
            kind.call("Tensor_free", c_void_p(address))
        for address, (kind, _) in self.storages.items():
            kind.call("Storage_free", c_void_p(address))


class Signature:
    """From the docstring of a function of native/binding.cpp.in."""

    def __init__(self, docstring: str) -> None:
        self.result, *self.parameters = docstring.split(";")
        self.kinds = [Kind.of(spelling) for spelling in self.parameters]

    def obstacle(self) -> str | None:
        for spelling in [self.result, *(one for one in self.parameters if not element_of(one))]:
            if spelling not in ("int", "float", "void") and not Kind.of(spelling):
                return f"its signature has a {spelling}"
        return None


class Function(Signature):
    def __init__(self, bound: Any) -> None:
        super().__init__(bound.__doc__)
        self.bound, self.__doc__ = bound, bound.__doc__

    def __call__(self, *args: Any) -> Any:
        if len(args) != len(self.kinds):
            raise TypeError(f"expected {len(self.kinds)} arguments")
        bridge = Bridge()
        try:
            values = map(bridge.lend_any, self.parameters, args)
            result = native.watch().thcm_call(self.bound, tuple(values), {})
            kind = Kind.of(self.result)
            return (bridge.take(kind, result) if result else None) if kind else result
        finally:
            bridge.give_back()
