"""The steps of check.py that import PyTorch or run the tree's code.

The arguments are a step's name, its request as JSON, and the file that gets its answer.
"""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
import json
import os
import re
import runpy
import subprocess
import sys
import traceback
from pathlib import Path
from typing import Any

NEEDS_GPU = re.compile("NVIDIA driver|No CUDA GPUs|not compiled with CUDA|CUDA_HOME")


def tell(**facts: Any) -> None:
    """Adds to the answer at once, as the process may not live to its end."""
    path = Path(sys.argv[3])
    known = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps({**known, **facts}))


def describe(torch: Any, request: dict[str, Any]) -> None:
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else None
    tell(torch=torch.__version__, cuda=torch.version.cuda, gpu=gpu)


def assume_gpu(torch: Any) -> None:
    """Most builds leave out their CUDA sources when they see no GPU, though nvcc needs none."""
    importlib.import_module("torch.utils.cpp_extension")
    if torch.version.cuda and not torch.cuda.is_available():
        torch.cuda.is_available = lambda: True
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")


def setup(torch: Any, request: dict[str, Any]) -> None:
    assume_gpu(torch)
    script = Path(request["tree"], request["file"])
    folders = ["--build-lib", request["output"], "--build-temp", os.path.abspath("objects")]
    os.chdir(script.parent)
    sys.path[0] = str(script.parent)
    arguments, sys.argv = sys.argv, [script.name, "build_ext", *folders]
    try:
        runpy.run_path(str(script), run_name="__main__")
    finally:
        sys.argv = arguments


def jit(torch: Any, request: dict[str, Any]) -> None:
    """The call is made here, since the file that holds it may need a whole program around it."""
    assume_gpu(torch)
    tree, output = request["tree"], Path(request["output"])

    def placed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(placed, value))
        return (
            re.sub(r"^(-[IL])?/tree\b", lambda m: (m[1] or "") + tree, value)
            if isinstance(value, str)
            else value
        )

    arguments = {name: placed(value) for name, value in json.loads(request["arguments"]).items()}
    output.mkdir()
    os.chdir(Path(tree, request["file"]).parent)
    builder = getattr(torch.utils.cpp_extension, arguments.pop("function"))
    try:
        builder(**{**arguments, "build_directory": str(output), "verbose": True})
    except (ImportError, OSError):
        # It goes on to load what it built, which the later stages judge.
        if not any(output.glob("*.so")):
            raise


def load(torch: Any, request: dict[str, Any]) -> None:
    library = request["library"]
    try:
        ctypes.CDLL(library, os.RTLD_NOW)
    except OSError as error:
        problem = str(error).removeprefix(library + ": ")
        raise OSError(subprocess.check_output(["c++filt"], input=problem, text=True)) from error
    tell(resolved=True)
    # A library that only registers operators is no module.
    if b"PyInit_" not in Path(library).read_bytes():
        torch.ops.load_library(library)
    elif (
        spec := importlib.util.spec_from_file_location(request["module"], library)
    ) and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


def main() -> None:
    name = sys.argv[1]
    run = {step.__name__: step for step in (describe, setup, jit, load)}[name]
    try:
        run(importlib.import_module("torch"), json.loads(sys.argv[2]))
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and not error.code:
            return
        traceback.print_exc()
        message = (str(error).strip() or type(error).__name__).splitlines()[0]
        tell(error=message)
        if isinstance(error, ModuleNotFoundError):
            tell(obstacle=f"it needs the Python module {error.name}")
        elif NEEDS_GPU.search(message):
            tell(obstacle=f"it needs a GPU or CUDA: {message}")


if __name__ == "__main__":
    main()
