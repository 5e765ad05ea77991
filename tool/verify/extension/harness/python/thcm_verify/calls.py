"""A call's arguments as a value: copied with their strides and aliasing, saved and loaded."""

from __future__ import annotations

import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import torch

from . import pointers

FORMAT = 1
POISON = 0xFF
#: The bytes of it around each storage, where a run looks for an access out of bounds.
MARGIN = 4096
PLAIN = (numbers.Number, str, bytes, type(None), torch.dtype, torch.device)


@dataclass
class Foreign:
    """An object that stays in the legacy side's process."""

    class_name: str
    handle: int


def leaves(value: Any, label: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, (list, tuple, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{label}[{key!r}]")
    else:
        yield label, value


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: mapped(item, change) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [mapped(item, change) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return change(value)


def is_supported(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return (
            value.layout == torch.strided
            and (value.is_cpu or value.is_cuda)
            and not value.is_quantized
        )
    return pointers.can_copy(value) if pointers.is_pointer(value) else isinstance(value, PLAIN)


def bytes_of(storage: torch.UntypedStorage) -> torch.Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


def view_like(tensor: torch.Tensor, storage: torch.UntypedStorage, margin: int = 0) -> torch.Tensor:
    offset = int(tensor.storage_offset()) + margin // tensor.element_size()
    empty = torch.empty(0, dtype=tensor.dtype, device=tensor.device)
    return empty.set_(storage, offset, tensor.shape, tensor.stride())


def generators() -> list[torch.Generator]:
    if not torch.cuda.is_initialized():
        return [torch.default_generator]
    return [torch.default_generator, torch.cuda.default_generators[torch.cuda.current_device()]]


def random_state() -> list[torch.Tensor]:
    return [one.get_state() for one in generators()]


def set_random_state(state: list[torch.Tensor]) -> None:
    if len(state) > 1:
        torch.cuda.init()
    for generator, own in zip(generators(), state):
        generator.set_state(own)


def news(state: list[torch.Tensor], known: list[torch.Tensor]) -> list[torch.Tensor | None]:
    """None for each generator that is as the other process knows it. Most calls draw nothing."""
    shared = [None if torch.equal(new, old) else new for new, old in zip(state, known)]
    return [*shared, *state[len(known) :]]


def updated(known: list[torch.Tensor], told: list[torch.Tensor | None]) -> list[torch.Tensor]:
    return [known[at] if one is None else one for at, one in enumerate(told)]


@dataclass
class Call:
    function: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    random: list[torch.Tensor]

    def arguments(self) -> Iterator[tuple[str, Any]]:
        for name, value in [*enumerate(self.args, 1), *self.kwargs.items()]:
            yield from leaves(value, f"argument {name}")

    def tensors(self) -> list[torch.Tensor]:
        return [value for _, value in self.arguments() if isinstance(value, torch.Tensor)]

    def is_plain(self) -> bool:
        """Whether it can be saved: it takes no object of one of the module's classes."""
        return all(is_supported(value) for _, value in self.arguments())

    def is_on_gpu(self) -> bool:
        return any(tensor.is_cuda for tensor in self.tensors())

    def nbytes(self) -> int:
        storages = (tensor.untyped_storage() for tensor in self.tensors())
        return sum({storage.data_ptr(): storage.nbytes() for storage in storages}.values())

    def shape(self) -> str:
        """What makes this another kind of call than the last."""
        return repr(mapped((self.args, self.kwargs), describe))

    def copy(self, margin: int = 0) -> Call:
        """`margin` is the number of poisoned bytes to put on both sides of each storage."""
        storages: dict[int, torch.UntypedStorage] = {}
        tensors: dict[int, torch.Tensor] = {}

        def copied(value: Any) -> Any:
            if pointers.is_pointer(value):
                return pointers.unpacked(pointers.packed(value))
            if not isinstance(value, torch.Tensor):
                return value
            if id(value) not in tensors:
                old = value.untyped_storage()
                key, around = old.data_ptr() or id(value), margin if old.nbytes() else 0
                if key not in storages:
                    data = bytes_of(old)
                    data = (
                        torch.constant_pad_nd(data, (around, around), POISON)
                        if around
                        else data.clone()
                    )
                    storages[key] = data.untyped_storage()
                tensors[id(value)] = view_like(value, storages[key], around)
            return tensors[id(value)]

        args, kwargs = mapped((self.args, self.kwargs), copied)
        return Call(self.function, args, kwargs, self.random)

    def save(self, path: Path) -> str:
        def plain(value: Any) -> Any:
            """NumPy's scalars become Python's, so that loading needs to run no code."""
            if pointers.is_pointer(value):
                return pointers.packed(value)
            return (
                value.item()
                if isinstance(value, numbers.Number) and hasattr(value, "item")
                else value
            )

        args, kwargs = mapped((self.args, self.kwargs), plain)
        fields = {"function": self.function, "args": args, "kwargs": kwargs, "random": self.random}
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.save({"format": FORMAT, **fields}, path)
        return str(path)

    @staticmethod
    def load(path: str, device: str | None = None) -> Call:
        fields = torch.load(path, weights_only=True, map_location=device)
        if fields.pop("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        args = [
            pointers.unpacked(one) if isinstance(one, dict) and "cffi" in one else one
            for one in fields["args"]
        ]
        return Call(**{**fields, "args": tuple(args)})


def describe(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return f"{value.dtype}{list(value.shape)}/{list(value.stride())} on {value.device}"
    if pointers.is_pointer(value):
        return "pointer"
    # A float is a rate or a scale, and seldom chooses a path.
    return "float" if isinstance(value, float) else value
