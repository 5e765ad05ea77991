"""Calls the port of fixtures/ffi as its old callers did, on the device that the argument names."""

import sys
import unittest

import torch
from _ext import affine
from layer import Scale

device = sys.argv[1]
raises = unittest.TestCase().assertRaisesRegex

x = torch.arange(6.0, device=device)[::2].requires_grad_()
y = Scale(3)(x)
y.sum().backward()
assert (y.tolist(), x.grad.tolist()) == ([0, 6, 12], [3, 3, 3])

if device == "cuda":
    before = torch.cuda.memory_allocated()
    for _ in range(1000):
        Scale(3)(x)
    assert torch.cuda.memory_allocated() == before

# A leaf that needs a gradient is resized and written to, and autograd sees neither.
out = torch.empty(0, requires_grad=True)
affine.affine(torch.ones(2), 2, affine.ramp(2), out)
assert (out.tolist(), out._version, out.grad_fn) == ([2, 3], 0, None)

with raises(RuntimeError, "expected a vector"):
    affine.affine(torch.ones(2, 2), 1, None, out)
with raises(TypeError, "x must be"):
    affine.affine(torch.ones(2).double(), 1, None, out)
with raises(TypeError, "incompatible"):
    affine.ramp(2.5)

assert affine.MAX_RANK == 4
assert affine.reduce([1, 5, 2], torch.tensor(3), affine.SUM) == 8
assert affine.reduce((1, 5, 2), 3, affine.LARGEST) == 5
assert affine.name_length(affine.keep_name(b"five!")) == 5
assert affine.name_length(None) == -1
