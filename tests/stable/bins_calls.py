"""Compares the stable port of fixtures/rules/stable_cuda with PyTorch, on a stream of its own."""

import torch
from torch.testing import assert_close

import bins_cuda  # isort: skip

torch.manual_seed(0)
torch.backends.cuda.matmul.allow_tf32 = False
with torch.cuda.stream(torch.cuda.Stream()):
    # A kernel on another stream would run before its inputs are there.
    torch.cuda._sleep(10**8)
    bins = torch.randint(7, (300,), device="cuda")
    for dtype in ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]:
        values = torch.randint(3, (600,), device="cuda").to(getattr(torch, dtype))[::2]
        expected = torch.zeros(7, device="cuda").index_add_(0, bins, values.float())
        assert_close(bins_cuda.bin_sums(values, bins, 7), expected.to(values.dtype))
    x, y = torch.rand(4, 8, device="cuda"), torch.empty(4, 8, device="cuda")
    assert bins_cuda.shift(x, y, 2) == 1
    assert_close(y, x + 2)
    bins_cuda.square(x.t(), y.t())
    assert_close(y, x * x)
    assert_close(bins_cuda.product(x, y.t().contiguous()), 2 * x @ y.t())

torch.library.opcheck(torch.ops.bins_cuda.bin_sums.default, (values, bins, 7))
torch.library.opcheck(torch.ops.bins_cuda.shift.default, (x, y, 1.0))
print("agrees")
