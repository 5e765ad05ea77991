"""Checks and times the sweep's cases.

torch.compile takes far longer to compile a case than all contenders take to run it. So many
processes compile, and take turns on the GPU.
"""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import layouts
import torch
from sweep_results import Timing
from torch import Tensor

CALLS = 10
TURNS = 5
HOLD_CYCLES = 8_000_000  # 4 ms
MAX_PROCESSES = 12  # each holds up to a few gigabytes of the GPU's memory

native = torch.ops.tensoriter_sweep
gpu: AbstractContextManager[object]


def copy(out: Tensor, source: Tensor) -> None:
    out.copy_(source)


def neg(out: Tensor, source: Tensor) -> None:
    out.copy_(-source)


def add(out: Tensor, a: Tensor, b: Tensor) -> None:
    out.copy_(a + b)


def ported(out: Tensor, source: Tensor, grad: Tensor) -> None:
    out.copy_(torch.where(source <= 0, 0, grad))


def equal(a: Tensor, b: Tensor) -> Tensor:
    return (a == b).all()


FUNCTIONS: dict[str, Callable[..., Any]] = {f.__name__: f for f in (copy, neg, add, ported, equal)}


def storage_of(tensor: Tensor) -> Tensor:
    """All of its memory, gaps included."""
    return tensor.as_strided([tensor.untyped_storage().nbytes() // tensor.element_size()], [1])


def compile_and_wait(op: str, tensors: list[Tensor], turn: ExitStack) -> Callable[[], Any]:
    """The first call runs kernels to tune them, so the turn on the GPU starts just before it."""

    def backend(graph: torch.fx.GraphModule, inputs: list[Any]) -> Any:
        kernels = torch._inductor.compile(graph, inputs)
        turn.enter_context(gpu)
        for tensor in tensors:
            randomize(tensor)
        return kernels

    torch.compiler.reset()
    compiled = torch.compile(FUNCTIONS[op], backend=backend, dynamic=False, fullgraph=True)
    compiled(*tensors)
    return partial(compiled, *tensors)


def randomize(tensor: Tensor) -> None:
    if tensor.is_floating_point():
        storage_of(tensor).normal_()
    else:
        storage_of(tensor).random_()


def check_writes(case: layouts.Case, tensors: list[Tensor], compiled: Callable[[], Any]) -> bool:
    """From the same random bytes, we must leave what PyTorch leaves. Says if `compiled` does."""
    result = storage_of(tensors[0])
    randomize(result)
    before = result.clone()
    native.call(case.op, False, tensors)
    expected = result.clone()
    assert not torch.equal(before, expected), f"{case}: the check could not fail"
    result.copy_(before)
    native.call(case.op, True, tensors)
    assert torch.equal(result, expected), f"{case}: tensoriter differs from PyTorch"
    result.copy_(before)
    compiled()
    return torch.equal(result, expected)


def check_equal(case: layouts.Case, tensors: list[Tensor], compiled: Callable[[], Any]) -> bool:
    """The same for answers. Leaves the tensors equal, so that no timed call stops early."""
    a, b = tensors
    b_storage = storage_of(b)
    b_storage.copy_(b_storage.half())  # so that every dtype of `a` holds the values
    compiled_agrees = True
    for same in (False, True):
        a.copy_(b)
        if not same:
            a[(-1,) * a.dim()] += 1
        answers = [native.call("equal", ours, tensors) for ours in (False, True)]
        assert answers == [same] * 2, f"{case}: an answer is not {same}"
        compiled_agrees &= bool(compiled()) == same
    return compiled_agrees


def queued_microseconds(call: Callable[[], Any]) -> float:
    """As the native timer, but the GPU is held while Python queues the calls, to leave it out."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(HOLD_CYCLES)
    call()
    start.record()
    for _ in range(CALLS):
        call()
    stop.record()
    stop.synchronize()
    return float(1000 * start.elapsed_time(stop) / CALLS)


def measure(case: layouts.Case) -> Timing:
    tensors = [
        torch.empty_strided(case.shape, each.strides, dtype=getattr(torch, each.dtype), device=0)
        for each in case.operands
    ]
    with ExitStack() as turn:
        compiled = compile_and_wait(case.op, tensors, turn)
        compiled_agrees = (check_equal if case.op == "equal" else check_writes)(
            case, tensors, compiled
        )
        plain = [torch.empty(case.bytes // 2, dtype=torch.uint8, device=0) for _ in range(2)]
        randomize(plain[1])
        timers: list[Callable[[], float]] = [
            partial(native.microseconds, case.op, True, tensors, CALLS),
            partial(native.microseconds, case.op, False, tensors, CALLS),
            partial(queued_microseconds, compiled),
            partial(native.microseconds, "copy", False, plain, CALLS),
        ]
        turns = [[timer() for timer in timers] for _ in range(TURNS)]
        torch.cuda.empty_cache()
    return Timing(case, compiled_agrees, *map(median, zip(*turns)))


def start_process(library: Path, lock: AbstractContextManager[object]) -> None:
    global gpu
    gpu = lock
    torch.ops.load_library(str(library))


def run(library: Path, cases: list[layouts.Case]) -> list[Timing]:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    processes = max(1, min(MAX_PROCESSES, (os.cpu_count() or 1) - 1))
    with ProcessPoolExecutor(processes, context, start_process, (library, context.Lock())) as pool:
        return list(pool.map(measure, cases))
