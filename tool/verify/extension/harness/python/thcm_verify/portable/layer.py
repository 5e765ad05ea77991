"""Runs an autograd Function forward and backward, as one call that can be compared."""

import sys
from typing import Any, Callable, Dict, List, Optional, Sequence, Set

import torch


def pattern_like(tensor: torch.Tensor) -> torch.Tensor:
    """A gradient that is the same in every release, and exact in every dtype."""
    steps = torch.arange(0, tensor.numel(), dtype=torch.float64)
    values = ((steps * 37 + 11) % 101 - 50) / 64
    return values.to(tensor.device, tensor.dtype).reshape(tensor.shape)


class Tracer:
    """Notes the lines of one file that run."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.lines: Set[int] = set()

    def __call__(self, frame: Any, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != self.path:
            return None
        self.lines.add(frame.f_lineno)
        return self


def differentiate(
    function: Callable[..., Any],
    args: Sequence[Any],
    wanted: Sequence[int],
    writes_inputs: bool,
    tracer: Optional[Tracer] = None,
) -> Dict[str, Any]:
    """`wanted` are the places of the arguments that get a gradient."""
    leaves = [args[at].detach().requires_grad_() for at in wanted]
    inputs = list(args)
    # What watches a call belongs to its thread.
    threads = getattr(torch.autograd, "set_multithreading_enabled", lambda _: torch.enable_grad())
    with torch.enable_grad(), threads(False):
        for at, leaf in zip(wanted, leaves):
            inputs[at] = leaf.clone() if writes_inputs else leaf
        result = function(*inputs)
        outputs = list(result) if isinstance(result, (tuple, list)) else [result]
        ends = [
            one
            for one in outputs
            if isinstance(one, torch.Tensor) and one.requires_grad and one.dtype.is_floating_point
        ]
        found: Dict[str, Any] = {
            "output": [one.detach() if isinstance(one, torch.Tensor) else one for one in outputs]
        }
        if not ends or not leaves:
            return found
        if tracer:
            # An old autograd runs the backward on a thread of its own.
            ends[0].register_hook(lambda _: sys.settrace(tracer))
        try:
            grads: List[Any] = list(
                torch.autograd.grad(ends, leaves, list(map(pattern_like, ends)), allow_unused=True)
            )
        except Exception:
            return {**found, "backward": "raises"}
    found["gradient"] = {
        at + 1: torch.zeros_like(leaf) if grad is None else grad.detach()
        for at, leaf, grad in zip(wanted, leaves, grads)
    }
    return found


def instance_of(owner: Any, state: Dict[str, Any]) -> Any:
    made = owner.__new__(owner)
    vars(made).update(state)
    return made


def legacy_call(owner: Any, about: Dict[str, Any], state: Optional[Dict[str, Any]]) -> Any:
    """The old class, as a function of the arguments that the port's takes."""
    if state is not None:
        return instance_of(owner, state)
    if about["is_static"]:
        return owner.apply

    def call(*args: Any) -> Any:
        settings = {name: args[at] for name, at in about["settings"].items() if at < len(args)}
        inputs = [one for at, one in enumerate(args) if at not in about["settings"].values()]
        return owner(**settings)(*inputs)

    return call
