"""Lists the Python names that old releases of PyTorch and NumPy had, and the active Python lacks.

Its arguments are the interpreters of old environments. The tests read what it prints from
tests/python/recorded/removals.txt, and expect a row of matchers/python/names.yaml for each name.
"""

from __future__ import annotations

import inspect
import pkgutil
import subprocess
import sys
import warnings

OWNERS = [
    *("numpy", "torch", "torch.Tensor", "torch._six", "torch.autograd", "torch.cuda", "torch.jit"),
    *("torch.autograd.gradcheck", "torch.distributed", "torch.nn", "torch.nn.functional"),
    *("torch.nn.init", "torch.nn.utils", "torch.nn.utils.rnn", "torch.optim", "torch.utils.data"),
    *("torch.optim.lr_scheduler", "torch.utils.cpp_extension", "torch.utils.model_zoo"),
]

#: It runs on Python 3.6. What an owner only imports is not part of its interface.
LIST = """
import importlib, inspect, sys, torch
for owner in sys.argv[1:]:
    try:
        found = torch.Tensor if owner == "torch.Tensor" else importlib.import_module(owner)
    except ImportError:
        continue
    for name in dir(found):
        value = inspect.getattr_static(found, name, None)
        home = getattr(value, "__module__", None) or owner
        is_foreign = "." in owner and owner != "torch._six" and not (
            home.startswith(owner) or owner == "torch.Tensor")
        if not (name.startswith("_") or inspect.ismodule(value) or is_foreign):
            print(owner + "." + name)
"""


def names_in(python: str) -> set[str]:
    printed = subprocess.check_output([python, "-Wignore", "-c", LIST, *OWNERS], text=True)
    return {line for line in printed.splitlines() if line.startswith(tuple(OWNERS))}


def is_there(dotted: str) -> bool:
    owner, _, name = dotted.rpartition(".")
    try:
        found = pkgutil.resolve_name(owner)
    except (ImportError, AttributeError):
        return False
    value = getattr(found, name, NotImplemented)
    # Some names stay only to raise, and torch.fft has become a module.
    is_stub = getattr(value, "__module__", "") == "torch._linalg_utils" or (
        inspect.isfunction(value) and "torch._linalg_utils" in value.__code__.co_names
    )
    return value is not NotImplemented and not is_stub and not inspect.ismodule(value)


def main() -> None:
    warnings.simplefilter("ignore")
    for name in sorted(set().union(*map(names_in, sys.argv[1:]))):
        if not is_there(name):
            print(name.replace("torch.Tensor.", "Tensor."))


if __name__ == "__main__":
    main()
