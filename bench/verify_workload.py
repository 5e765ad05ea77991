"""What bench/verify.py runs: a small network with one layer from the extension, or that alone."""

from __future__ import annotations

import importlib
import json
import os
import resource
import statistics
import sys
import time
from pathlib import Path
from typing import Any

torch: Any = importlib.import_module("torch")
ops: Any = importlib.import_module("ops")
DEVICE = sys.argv[1]
WIDTH = 512 if DEVICE == "cuda" else 48
BATCHES, BATCH = 15, 50


def product(a: Any, b: Any) -> Any:
    """b @ a, which is what a column-major gemm makes of them."""
    a, b = a.detach().contiguous(), b.detach().contiguous()
    if DEVICE == "cuda":
        return ops.gemm_ordered(a, b)
    out = torch.empty_like(a)
    ops.gemm_ordered(a, b, out)
    return out


class Layer(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, x: Any, weight: Any) -> Any:
        context.weight = weight
        return product(weight, x)

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return product(context.weight.t(), gradient), None


def seconds_a_call(function: Any, arguments: Any) -> float:
    """The median of several batches, after one that warms up."""
    batches = []
    for _ in range(BATCHES + 1):
        start = time.perf_counter()
        for _ in range(BATCH):
            function(*arguments)
        if DEVICE == "cuda":
            torch.cuda.synchronize()
        batches.append((time.perf_counter() - start) / BATCH)
    return statistics.median(batches[1:])


def time_one_call() -> None:
    """Compared, and then on the port alone. A product on the CPU would time only the reference."""
    compared = ops.gemm_ordered if DEVICE == "cuda" else ops.same_size
    tensors = [torch.randn(512, 512, device=DEVICE) for _ in range(2)]
    seconds = [seconds_a_call(one, tensors) for one in (compared, compared.__wrapped__)]
    Path(os.environ["USAGE"]).write_text(json.dumps(seconds))


def main() -> None:
    torch.manual_seed(0)
    x, weight = torch.randn(2, WIDTH, WIDTH, device=DEVICE) / WIDTH**0.5
    before, after = (
        torch.nn.Sequential(
            torch.nn.Linear(WIDTH, WIDTH), torch.nn.ReLU(), torch.nn.Linear(WIDTH, WIDTH)
        ).to(DEVICE)
        for _ in range(2)
    )
    parameters = [*before.parameters(), *after.parameters()]
    for _ in range(int(os.environ["STEPS"])):
        if os.environ["WORKLOAD"] == "calls":
            product(weight, x)
            continue
        loss = (after(Layer.apply(before(x), weight)) - x).square().mean()
        for parameter, gradient in zip(parameters, torch.autograd.grad(loss, parameters)):
            parameter.data.sub_(gradient, alpha=0.01)
    on_device = 0
    if DEVICE == "cuda":
        torch.cuda.synchronize()
        on_device = torch.cuda.memory_allocated()
    on_host = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
    Path(os.environ["USAGE"]).write_text(json.dumps([on_host / 2**20, on_device / 2**20]))


if os.environ["WORKLOAD"] == "one call":
    time_one_call()
else:
    main()
