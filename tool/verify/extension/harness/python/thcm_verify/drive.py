"""Calls a layer, or a function of an extension, on generated arguments: forward and backward."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import torch

from . import parameters
from .calls import leaves
from .inputs import Candidate, Data
from .parameters import NoInputs, Parameter
from .portable.layer import pattern_like


def is_static(subject: Any) -> bool:
    return isinstance(inspect.getattr_static(subject, "forward", None), staticmethod)


def settings_of(owner: type) -> list[Parameter]:
    """A constructor that takes `*args` hands them to its base's."""
    for base in owner.__mro__:
        made = vars(base).get("__init__")
        if inspect.isfunction(made) and not made.__code__.co_flags & inspect.CO_VARARGS:
            return parameters.of_python(made, 1)
    return []


class Driver:
    def __init__(self, subject: Any, native: list[Parameter] | None = None) -> None:
        self.subject, self.is_native = subject, native is not None
        self.settings: list[Parameter] = []
        self.is_class = isinstance(subject, type) and not is_static(subject)
        if native is not None:
            self.inputs = native
            if odd := next((one.kind for one in native if one.kind not in parameters.KINDS), None):
                raise NoInputs(f"its signature has a {odd}")
        elif isinstance(subject, type):
            forward = getattr(subject, "forward", None) or vars(subject).get("__call__")
            if not inspect.isfunction(forward):
                raise NoInputs("it cannot be called")
            self.settings = settings_of(subject) if self.is_class else []
            self.inputs = parameters.of_python(forward, 1) or [Parameter("input", "tensor")]
        else:
            self.inputs = parameters.of_python(subject, 0)

    def made(self, value: Any, candidate: Candidate) -> Any:
        if not isinstance(value, Data):
            # A layer may change a list that it is given.
            return list(value) if isinstance(value, list) else value
        tensor = value.made(candidate.device, candidate.is_double)
        if candidate.has_backward and tensor.is_floating_point() and not self.is_native:
            # A layer that works in place cannot take a leaf.
            return tensor.requires_grad_().clone()
        return tensor

    def applied(
        self, function: Any, names: list[Parameter], values: tuple[Any, ...], candidate: Candidate
    ) -> Callable[[], Any]:
        given = [
            (one, self.made(one.default if value is ... else value, candidate))
            for one, value in zip(names, values)
        ]
        keywords = {one.name: value for one, value in given if one.is_keyword}
        return functools.partial(
            function, *(value for one, value in given if not one.is_keyword), **keywords
        )

    def forward(self, candidate: Candidate) -> Any:
        # torch.manual_seed takes longer than most calls do.
        for generator in (torch.default_generator, *torch.cuda.default_generators):
            generator.manual_seed(0)
        function, count = self.subject, len(self.settings)
        if self.is_class:
            function = self.applied(function, self.settings, candidate.values, candidate)()
        elif isinstance(function, type):
            function = self.subject.apply
        if isinstance(function, torch.nn.Module):
            function.to(candidate.device, torch.float64 if candidate.is_double else None)
            function.train(candidate.is_training).requires_grad_(candidate.has_backward)
        return self.applied(function, self.inputs, candidate.values[count:], candidate)()

    def backward(self, result: Any) -> None:
        tensors = [one for _, one in leaves(result, "") if isinstance(one, torch.Tensor)]
        if sums := [(one * pattern_like(one)).sum() for one in tensors if one.requires_grad]:
            # What watches a call belongs to its thread.
            with torch.autograd.set_multithreading_enabled(False):
                torch.autograd.backward(sums)
