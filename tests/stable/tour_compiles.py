"""Holds the stable form of `tour` to PyTorch's rules for operators, and compiles it."""

import torch
import tour

x, row = torch.rand(3, 4), torch.zeros(4)
torch.testing.assert_close(tour.scaled(factor=2.0, x=x), tour.scaled(x, 2.0))
operators = torch.ops.tour
torch.library.opcheck(operators.scaled.default, (x.t(), 2.0))
torch.library.opcheck(operators.row_into.default, (x, 1, row))
torch.library.opcheck(operators.diagonal_sum.default, (x,))


def whole(x):
    row = torch.empty(4)
    return tour.row_into(tour.scaled(x, 2), 1, row) + row + tour.diagonal_sum(x)[0]


def broken(x):
    out = torch.empty(0)
    tour.grow(x + 1, out)
    return out * 2


torch.testing.assert_close(torch.compile(whole, fullgraph=True, backend="aot_eager")(x), whole(x))
torch.testing.assert_close(torch.compile(broken, backend="aot_eager")(x), broken(x))
for name in ("row_into", "grow", "scaled", "in_place"):
    print(getattr(operators, name).default._schema)
