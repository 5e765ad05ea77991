"""Prints the values that the modules in a folder give, as JSON. It also runs on Python 3.6."""

import importlib
import json
import sys
import warnings
from pathlib import Path

import numpy
import torch


def plain(value):
    if isinstance(value, (torch.Tensor, numpy.ndarray, numpy.generic)):
        return plain(value.tolist())
    if isinstance(value, (tuple, list)):
        return [plain(part) for part in value]
    if isinstance(value, float):
        return repr(round(value, 6) + 0.0)
    return value if isinstance(value, (int, type(None))) else str(value)


def gradients(run):
    x = torch.tensor([1.0, -2.0, 0.5], dtype=torch.double, requires_grad=True)
    y = torch.tensor([3.0, 0.25, -1.0], dtype=torch.double, requires_grad=True)
    outputs = run(x, y)
    outputs = outputs if isinstance(outputs, tuple) else (outputs,)
    sum(output.sum() * (1 + index) for index, output in enumerate(outputs)).backward()
    return [outputs, x.grad, y.grad]


def main():
    warnings.simplefilter("ignore")
    sys.path.insert(0, sys.argv[1])
    values = {}
    for path in sorted(Path(sys.argv[1]).glob("use_*.py")):
        try:
            module = importlib.import_module(path.stem)
            values[path.stem] = plain(
                gradients(module.run) if hasattr(module, "run") else module.value
            )
        except Exception as error:
            values[path.stem] = {"error": repr(error)}
    Path(sys.argv[2]).write_text(json.dumps(values))


main()
