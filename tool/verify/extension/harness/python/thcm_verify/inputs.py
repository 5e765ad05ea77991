"""Generated arguments: the likely values of each parameter, and small changes to a whole call.

Every free size starts as EXTENT, which meets most checks that two sizes are equal. Integers are no
larger, and indices are 0 or 1, so that they point inside every tensor.
"""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch

from .parameters import NO_DEFAULT, Parameter

EXTENT = N = 4
#: Legacy code seldom minds a dimension too many, where a correct port may. So few come first.
RANKS = (2, 3, 4, 1)
INDEX_TYPES = ("int64", "int32")
SIZES = (1, 2, 3, N, 5, 2 * N - 1, 2 * N, 9, N * N, 18)
#: How an error names a dtype.
SAID = {
    "int32": r"int(32|tensor|\b)",
    "int64": "long|int64",
    "uint8": "byte",
    "bool": "bool",
    "float32": "float|thcudatensor",
}
MOST_ELEMENTS, LARGEST_DEFAULT = 1 << 18, 32


class Data(NamedTuple):
    """A tensor that is yet to be made."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    #: "unit" is from 0 to 1, "signed" from -1 to 1, and "boxes" has ordered corners.
    fill: str = "unit"
    #: Only if it must be on another than the call's.
    device: str = ""

    def made(self, device: str, is_double: bool) -> torch.Tensor:
        values = torch.rand(self.shape, dtype=torch.float64)
        if self.fill == "signed":
            values = 2 * values - 1
        elif self.fill == "boxes" and self.shape and self.shape[-1] in (4, 5):
            values[..., -2:] += 2
        elif self.fill == "rois" and self.shape and self.shape[-1] == 5:
            # The index of an image. A batch may have to be of one.
            values[..., 0] = 0
            values[..., -2:] += 2
        elif self.fill == "scored" and self.shape and self.shape[-1] == 5:
            values[..., 2:4] += 2
        elif self.fill in ("zeros", "ones"):
            values.fill_(self.fill == "ones")
        dtype = getattr(torch, "float64" if is_double and self.dtype == "float32" else self.dtype)
        values = values if dtype.is_floating_point else values.round().abs()
        return values.to(self.device or device, dtype)


class Candidate(NamedTuple):
    #: For each parameter, of the constructor and then of the call. `...` is its default.
    values: tuple[Any, ...]
    device: str
    is_double: bool = False
    has_backward: bool = True
    is_training: bool = True

    def with_value(self, at: int, value: Any) -> Candidate:
        return self._replace(values=(*self.values[:at], value, *self.values[at + 1 :]))

    def with_tensors(self, change: Callable[[Data], Data]) -> Candidate:
        values = tuple(change(one) if isinstance(one, Data) else one for one in self.values)
        return self._replace(values=values)

    def places(self) -> list[int]:
        return [at for at, one in enumerate(self.values) if isinstance(one, Data)]

    def is_small(self) -> bool:
        return all(
            torch.Size(self.values[at].shape).numel() <= MOST_ELEMENTS for at in self.places()
        )


#: What the names of numbers usually mean. The first pattern that matches holds.
NUMBERS: dict[str, list[Any]] = {
    r"^(is|use|with|no|has|do|need|return)_|^(training|inplace|aligned|normalize\w*)$": [
        True,
        False,
    ],
    r"stride|dilat|group|^d[hw]$|multiply": [1, 2, (1, 1)],
    r"pad": [1, 0, (1, 1), 2],
    r"kernel|^k_?([hw]|size)$": [3, 1, (3, 3), 2],
    r"thr(es|$)|scale$|radius|ratio$|rate$|sigma|alpha|beta$|gamma$|momentum|std|factor": [
        0.5,
        1,
        2,
    ],
    r"eps": [1e-3],
    r"^(dim|axis)$": [1, 0, N, 2],
    r"(mlps?|channels|dims|sizes)_?(list|spec)$|^mlp$": [[N, N], [N + 3, N]],
    r"channel|planes|dim$|^(in|out|num|n)_?(feat|class|ch)|batch_?size|^[bcnmhwd]$": [N, 2, 1, 3],
    r"size$|shape$": [2, N, (2, 2), 3, 1, (N, N)],
    r"^n(um)?_|num$|^n(point|sample)|height|width|step|displacement|^(k|res)$|_[hw]$": [2, 1, N, 3],
}
#: And those of tensors: their usual shapes, whether they hold integers, and their values.
TENSORS: dict[str, tuple[list[tuple[int, ...]], bool, str]] = {
    r"len(gth)?s?$|count|cnt": ([(N,)], True, "ones"),
    r"idx|ind(ex|ices|s)?$|^ind|label|target|faces$|shift": ([], True, "unit"),
    r"roi": ([(N, 5)], False, "rois"),
    r"dets": ([(N, 5), (N, 4)], False, "scored"),
    r"box": ([(N, 4), (N, 5), (N, 7)], False, "boxes"),
    r"score|bias|mean|var$|gamma|beta": ([(N,)], False, "unit"),
    r"xyz|points?\d?$|vert|known|pcs?\d?$|cloud": ([(N, N, 3), (N, 3), (N, 3, N)], False, "unit"),
    r"offset": ([(N, 18, N, N), (N, 2, N, N), (N, 2, 2, 2)], False, "unit"),
    r"mask": ([(N, 9, N, N)], False, "unit"),
    r"weight": ([(N, N, 3, 3), (N,)], False, "unit"),
    r"flow": ([(N, 2, N, N)], False, "unit"),
    r"grid": ([(N, N, N, 2), (N, 2, N, N)], False, "unit"),
}
OF_KIND: dict[str, list[Any]] = {
    "int": [2, 1, N, 3],
    "float": [0.5, 2.0],
    "bool": [True, False],
    "ints": [[2, 2], [1, 1], [N, N, N], [N]],
}


def by_name(table: dict[str, Any], parameter: Parameter) -> Any:
    names = [one.lower() for one in (parameter.name, parameter.alias) if one]
    return next((table[key] for name in names for key in table if re.search(key, name)), None)


def tensors_for(parameter: Parameter) -> list[Data]:
    shapes, is_index, fill = by_name(TENSORS, parameter) or ([], False, "unit")
    known, least = tuple(size or N for size in parameter.sizes), len(parameter.sizes)
    if parameter.has_rank:
        usual = [shape for shape in shapes if len(shape) == least]
        shapes = [known, *usual] if any(parameter.sizes) else [*usual, known]
    else:
        fixed = [(axis, size) for axis, size in enumerate(parameter.sizes) if size]
        shapes = [one for one in shapes if all(one[at : at + 1] == (n,) for at, n in fixed)]
        shapes = [*shapes, *(known + (N,) * (rank - least) for rank in (*RANKS, 5, 6))]
    dtypes = [parameter.dtype] if parameter.dtype else ["float32"]
    if is_index and not parameter.dtype:
        dtypes = [*INDEX_TYPES, *dtypes]
    if dtypes[0] in INDEX_TYPES and fill != "ones":
        fill = "unit"
    return [
        Data(shape, dtype, fill, parameter.device)
        for shape in dict.fromkeys(shapes)
        for dtype in dtypes
        if len(shape) >= least
    ]


def options(parameter: Parameter, is_setting: bool) -> list[Any]:
    """The likeliest first. `is_setting` says that it is a constructor's."""
    default, kind = parameter.default, parameter.kind
    named = by_name(NUMBERS, parameter) or []
    if kind == "tensor":
        found: list[Any] = tensors_for(parameter)
    elif isinstance(default, bool):
        found = [] if "pretrained" in parameter.name else [not default]
    elif isinstance(default, str):
        found = []
    elif kind:
        # Python may turn a pair into the numbers that the extension takes.
        fitting = [one for one in named if kind == "float" or not isinstance(one, float)]
        found = [*([] if kind == "ints" else fitting), *OF_KIND.get(kind, [])]
    elif isinstance(default, (int, float)):
        found = named or OF_KIND[type(default).__name__]
    else:
        numbers = [*named, 2, N, 0.5, True, (2, 2), [N, N]]
        if parameter.length and (named or is_setting) and type(numbers[0]) is int:
            numbers.insert(0, (numbers[0],) * max(parameter.length, 2))
        tensors = [] if is_setting else tensors_for(parameter)
        found = [numbers[0], *tensors[:1], *numbers[1:]] if named else [*tensors, *numbers]
    found = [*parameter.choices, *found] if kind != "tensor" else found
    if default is NO_DEFAULT:
        return found
    if type(default) is int and named and not 0 < default <= LARGEST_DEFAULT:
        # A kernel of 0 stands for one that the user has to give, and a large size takes long.
        return [2 * N if default > 0 else found[0], ..., *found]
    return [..., *found]


def resized(data: Data, axis: int, size: int) -> Data:
    shape = list(data.shape)
    if -len(shape) <= axis < len(shape):
        shape[axis] = size
    return data._replace(shape=tuple(shape))


def with_signs(candidate: Candidate) -> Candidate:
    """It shows a lost sign."""
    first = [candidate.values[at] for at in candidate.places()[:1]]
    return candidate.with_tensors(
        lambda one: one._replace(fill="signed") if one in first and one.fill == "unit" else one
    )


def oblong(candidate: Candidate) -> Candidate:
    """It shows a height that is taken for a width."""
    return candidate.with_tensors(
        lambda one: resized(one, -1, N + 2) if one.shape[2:] == (N, N) else one
    )


def changed_alike(candidate: Candidate, old: Data, new: Data) -> Candidate:
    return candidate.with_tensors(lambda one: new if one == old else one)


def sizes_in(complaint: str) -> list[int]:
    """A check that failed often names the size that it wants, or that of a window."""
    named = dict.fromkeys(map(int, re.findall(r"\b\d{1,3}\b", complaint)))
    return [size + more for size in named if size > N for more in (0, N - 1)]


class Space:
    """The calls of one layer or function."""

    def __init__(self, settings: list[Parameter], inputs: list[Parameter], seed: str) -> None:
        self.options = [
            *(options(one, True) for one in settings),
            *(options(one, False) for one in inputs),
        ]
        #: For each parameter, the shapes that its name suggests.
        self.usual = [(by_name(TENSORS, one) or [[]])[0] for one in [*settings, *inputs]]
        self.random = random.Random(seed)

    def of_rank(self, candidate: Candidate, rank: int, ignores_names: bool = False) -> Candidate:
        """Changes the tensors whose rank the code does not tell."""
        for at in candidate.places():
            data = candidate.values[at]
            other = data._replace(shape=(N,) * rank)
            if (ignores_names or data.shape not in self.usual[at]) and other in self.options[at]:
                candidate = candidate.with_value(at, other)
        return candidate

    def lowered(self, candidate: Candidate, at: int) -> Iterator[Candidate]:
        """With the fewest dimensions first. Other tensors mostly have the shape of the first."""
        data = candidate.values[at]
        cubes = [(N,) * rank for rank in range(1, 4) if data.dtype in INDEX_TYPES]
        allowed = {one.shape for one in self.options[at] if isinstance(one, Data)}
        for shape in sorted(allowed & {*cubes, *self.usual[at]}, key=lambda one: (len(one), one)):
            if len(shape) < len(data.shape):
                yield candidate.with_value(at, data._replace(shape=shape))

    def first(self, device: str) -> list[Candidate]:
        likeliest = Candidate(tuple(one[0] for one in self.options), device)
        usual = [likeliest, *(self.of_rank(likeliest, rank) for rank in RANKS)]
        return [*usual, *(self.of_rank(likeliest, rank, True) for rank in RANKS)]

    def variants(self, candidate: Candidate) -> Iterator[Candidate]:
        """Of a call that works: those that often take another path."""
        yield candidate._replace(is_double=True)
        yield candidate._replace(is_training=False)
        for at, choices in enumerate(self.options):
            if all(one is ... or isinstance(one, (bool, str)) for one in choices):
                yield from (candidate.with_value(at, one) for one in choices)

    def repairs(self, candidate: Candidate, complaint: str) -> Iterator[Candidate]:
        """Each small change that may answer the complaint, the likeliest first."""
        tensors = [(at, candidate.values[at]) for at in reversed(candidate.places())]
        if re.search(r"grad\b", complaint):
            yield candidate._replace(has_backward=False)
        said = [name for name, word in SAID.items() if re.search(word, complaint.lower())]
        for dtype, (at, data) in itertools.product(said, tensors):
            yield candidate.with_value(at, data._replace(dtype=dtype))
            yield changed_alike(candidate, data, data._replace(dtype=dtype))
        for at, data in tensors if "out of bounds" in complaint else []:
            widest = max((one.shape for _, one in tensors), key=lambda one: (len(one), sum(one)))
            yield candidate.with_value(at, data._replace(shape=widest))
            yield candidate.with_value(at, resized(data._replace(shape=widest), 1, N * N))
            yield candidate.with_value(at, data._replace(fill="zeros"))
        for at, choices in enumerate(self.options):
            yield from (candidate.with_value(at, one) for one in choices[:3])
        for at, data in tensors:
            for rank in RANKS:
                yield candidate.with_value(at, data._replace(shape=(N,) * rank))
        present = sorted({size for _, data in tensors for size in data.shape} - {N})
        sizes = dict.fromkeys([*sizes_in(complaint), 2, 3, *present, 1])
        # A change that keeps two tensors alike, or an image square, is likelier to be meant.
        for size, (at, data) in itertools.product(sizes, tensors):
            planar = resized(resized(data, -1, size), -2, size)
            others = [resized(data, axis, size) for axis in range(len(data.shape))]
            for other in [planar, *others] if size > N else [*others, planar]:
                yield changed_alike(candidate, data, other)
                yield candidate.with_value(at, other)

    def changed_tensor(self, candidate: Candidate, complaint: str) -> Candidate:
        choice, at = self.random.choice, self.random.choice(candidate.places())
        data, other = candidate.values[at], candidate.values[choice(candidate.places())]
        sized = resized(
            data, self.random.randrange(len(data.shape)), choice([*sizes_in(complaint), *SIZES])
        )
        changes = [
            *[sized] * 4,
            data._replace(shape=other.shape),
            data._replace(shape=data.shape[1:] or (1,)),
            data._replace(shape=(*data.shape, N)),
            data._replace(fill=choice(["unit", "zeros", "ones"])),
            data._replace(dtype=choice([*INDEX_TYPES, "float32"])),
        ]
        if self.random.random() < 0.2:
            return changed_alike(candidate, data, choice(changes))
        return candidate.with_value(at, choice(changes))

    def changed(self, candidate: Candidate, complaint: str) -> Candidate:
        """`complaint` is why it was turned down: the error, and the line that raised it."""
        draw = self.random.random()
        if draw < 0.03 or not self.options:
            return candidate._replace(has_backward=not candidate.has_backward)
        if draw < 0.55 and candidate.places():
            return self.changed_tensor(candidate, complaint)
        at = self.random.randrange(len(self.options))
        weights = [1 / rank for rank in range(1, len(self.options[at]) + 1)]
        return candidate.with_value(at, self.random.choices(self.options[at], weights)[0])
