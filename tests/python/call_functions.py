"""Calls the port of fixtures/rules/python_functions as its old callers did."""

import warnings

import layers
import torch
from torch.autograd import gradcheck

warnings.simplefilter("error", DeprecationWarning)
torch.manual_seed(0)
a, b = (torch.randn(3, dtype=torch.double, requires_grad=True) for _ in range(2))

assert torch.autograd.grad(layers.Reverse()(a).sum(), a)[0].tolist() == [-1, -1, -1]
assert torch.equal(layers.ScaledProduct(scale=2)(a, b), 2 * (a * b) + 1)
for inputs in [(a, b), (a, b.detach()), (a.detach(), b)]:
    assert gradcheck(layers.ScaledProduct(2), inputs)
    assert gradcheck(layers.Sum(3), inputs)

assert layers.Lazy()(a).tolist() == (3 * a).tolist()

# One instance serves two calls before either's backward, and each keeps its saved tensors.
product = layers.ScaledProduct(2)
first, second = product(a, b), product(b, 3 * a)
assert product.calls == 2
assert torch.equal(torch.autograd.grad(first.sum(), a)[0], 2 * b)
assert torch.allclose(torch.autograd.grad(second.sum(), b)[0], 6 * a)
