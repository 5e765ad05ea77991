"""Runs a ported build script with stand-ins for PyTorch and setuptools, and prints its modules.

The machine has a GPU if $GPU is set. $SYSTEM names another operating system.
"""

import os
import platform
import runpy
import sys
from types import SimpleNamespace
from unittest.mock import Mock


def builder(kind):
    def make(name, sources, **options):
        return SimpleNamespace(kind=kind, sources=sources, **options)

    return make


def words(value):
    if isinstance(value, dict):
        return " ".join(f"{key}({words(items)})" for key, items in value.items())
    if isinstance(value, tuple):
        return f"{value[0]}={words(value[1])}"
    return " ".join(map(words, value)) if isinstance(value, list) else str(value)


def setup(ext_modules, cmdclass, **_):
    for module in ext_modules:
        for key, value in vars(module).items():
            if value:
                print(f"{key}: {words(value)}".replace(os.getcwd(), "."))
        if hasattr(module, "own_flags"):
            assert hasattr(cmdclass["build_ext"], "build_extension")


torch = Mock()
torch.cuda.is_available = lambda: "GPU" in os.environ
torch.utils.cpp_extension = SimpleNamespace(
    BuildExtension=object, CppExtension=builder("C++"), CUDAExtension=builder("CUDA")
)
sys.modules.update(
    {
        "torch": torch,
        "torch.utils": torch.utils,
        "torch.utils.cpp_extension": torch.utils.cpp_extension,
        "setuptools": SimpleNamespace(setup=setup),
    }
)
platform.system = lambda: os.environ.get("SYSTEM", "Linux")
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
