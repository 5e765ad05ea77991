"""Calls the module `tour`, in whichever form it was built, and prints all that it gives."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import torch
import tour


def shown(value):
    if isinstance(value, torch.Tensor):
        return value.dtype, value.shape, value.stride(), value.requires_grad, value.tolist()
    if isinstance(value, (list, tuple)):
        return type(value).__name__, *map(shown, value)
    return value


def show(name, *arguments, **keywords):
    try:
        result = getattr(tour, name)(*arguments, **keywords)
    except (RuntimeError, TypeError):
        result = "raises"
    print(name, shown(result), shown(arguments))


def draw(shape, dtype=torch.float32):
    return (torch.rand(shape, dtype=torch.float64) * 5 + 1).to(dtype)


torch.manual_seed(0)
DTYPES = (torch.float16, torch.float32, torch.float64, torch.int32, torch.int64)
for dtype, shape in itertools.product(DTYPES, [(5,), (2, 3)]):
    show("arithmetic", draw(shape, dtype), draw(shape[-1:], dtype))
    show("in_place", draw(shape, dtype), draw(shape, dtype))
    show("scaled", draw((2, 3, 2), dtype).transpose(1, 2), 2.5)
for dtype in (torch.float32, torch.int32):
    show("arithmetic", draw((), dtype), draw((), dtype))
show("arithmetic", draw(3, torch.int32), draw(3))
show("arithmetic", draw(3).requires_grad_(), draw(3))
show("views", draw((3, 4)))
show("factories", draw((3, 4), torch.float64), 4)
show("factories", draw((3, 4)), 2**40)
show("products", draw((3, 4)), draw((4, 3)))
show("scaled", draw((2, 2)).requires_grad_(), 2)
show("scaled", draw((2, 2), torch.bool), 2)
show("row_into", draw((3, 4)), 1, torch.zeros(4))
show("row_into", draw((3, 4)), 1, torch.zeros(5))
show("grow", draw((3, 4)), torch.zeros(0))
show("diagonal_sum", draw((3, 4)))
show("diagonal_sum", draw(3))
for which, other in itertools.product(
    range(12), [draw((2, 3)), draw((2, 3)).t(), draw(3).double()]
):
    show("checked", which, draw((2, 3)), other)
if torch.cuda.is_available():
    for other in (draw(2), draw(2).cuda()):
        show("checked", 10, draw(2).cuda(), other)
show("numbers", [1, 2, 3], "last")
show("numbers", [1, 2, 3], how="first", extra=draw(2), twice=True, offset=1)
show("numbers", [1], "other")
with ThreadPoolExecutor(2) as pool:
    assert not any(pool.map(tour.meets, [100, 100]))
    waiting = pool.submit(tour.meets_without_gil, 60_000)
    while not waiting.done():
        tour.meets(0)
    assert waiting.result()
print(tour.VERSION, tour.__doc__, "Scales the rows" in tour.scaled.__doc__)
