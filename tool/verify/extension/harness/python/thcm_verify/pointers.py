"""The pointers that the Python of an ffi tree makes with cffi, as in `ffi.new("int *")`."""

from __future__ import annotations

import functools
import importlib
from typing import Any

import torch


@functools.cache
def cffi() -> Any:
    return importlib.import_module("_cffi_backend").FFI()


def is_pointer(value: Any) -> bool:
    return type(value).__module__ == "_cffi_backend"


def address(pointer: Any) -> int:
    return int(cffi().cast("uintptr_t", pointer))


def can_copy(pointer: Any) -> bool:
    """Only a pointer that owns its memory knows how much that is."""
    kind = cffi().typeof(pointer)
    if kind.kind not in ("pointer", "array"):
        return False
    return not pointer or (type(pointer).__name__ == "__CDataOwn" and kind.item.kind == "primitive")


def contents(pointer: Any) -> torch.Tensor:
    return torch.tensor(list(bytes(cffi().buffer(pointer))) if pointer else [], dtype=torch.uint8)


def packed(pointer: Any) -> dict[str, Any]:
    """As a saved call holds it."""
    return {"cffi": cffi().typeof(pointer).cname, "bytes": contents(pointer).tolist()}


def unpacked(fields: dict[str, Any]) -> Any:
    kind, data = cffi().typeof(fields["cffi"]), bytes(fields["bytes"])
    if not data:
        return cffi().cast(kind, 0)
    length = len(data) // cffi().sizeof(kind.item) if kind.cname.endswith("[]") else None
    pointer = cffi().new(kind, length)
    cffi().memmove(pointer, data, len(data))
    return pointer
