"""One step of `thc-migrate check`, in the copy of a tree. The first argument names it.

It exits with 0, with UNCHECKED after a line that says what this machine lacks, or as the tree's
code does.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib
import json
import multiprocessing
import os
import re
import runpy
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader
from importlib.metadata import PackageNotFoundError
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn
from unittest import mock

UNCHECKED = 73
IMPORT_SECONDS = 300
TREE = Path(os.environ["THCM_CHECK_TREE"])
NEEDS_INSTALL = "it reads the metadata of a package that is not installed"
UNSTABLE = re.compile(r"^(\w+ for )?(at|c10|caffe2|pybind11|torch)::|^THP")
NEEDS_PACKAGE = re.compile(r'Error at .*\s+By not providing "Find(?!Torch|TH|ATen)(\w+)\.cmake"')
NEEDS_GPU = re.compile(r"NVIDIA driver|No CUDA GPUs|libcuda\.so|libnvidia-ml")


def give_up(why: str) -> NoReturn:
    print(why)
    sys.exit(UNCHECKED)


def assume_gpu() -> None:
    """Most builds leave out their CUDA sources when they see no GPU, though nvcc needs none."""
    import torch.utils.cpp_extension

    if torch.version.cuda and not torch.cuda.is_available():
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")
        mock.patch.object(torch.cuda, "is_available", lambda: True).start()


def built_apart(setup: Callable[..., Any], attributes: dict[str, Any]) -> bool:
    """setuptools builds one module after another. Here each gets a process, if there are jobs.

    A failure is left to the usual way, since one module may need another.
    """
    modules, jobs = list(attributes.get("ext_modules") or []), int(os.environ["MAX_JOBS"])
    at_once = min(len(modules), jobs)
    if at_once < 2:
        return False

    def build(first: int) -> None:
        os.environ["MAX_JOBS"] = str(jobs // at_once)
        words = [*attributes["script_args"], f"--build-temp=build/temp.{first}"]
        setup(**{**attributes, "ext_modules": modules[first::at_once], "script_args": words})

    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=build, args=[first]) for first in range(at_once)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    return not any(worker.exitcode for worker in workers)


def python(*words: str) -> None:
    """Stands in for `python`. A setup script builds in place, whatever it was asked to install."""
    if words[:2] == ("-m", "pip"):
        print("thc-migrate check leaves out pip")
        return
    if not words or not words[0].endswith(".py"):
        os.execv(sys.executable, [sys.executable, *words])
    import setuptools  # type: ignore[import-untyped]

    assume_gpu()
    # setuptools' own `setup` ends in this one.
    core = sys.modules["distutils.core"]
    real, real_copy = core.setup, core.Command.copy_file

    def setup(**attributes: Any) -> Any:
        attributes["script_args"] = ["build_ext", "--inplace", "--force"]
        if "build" in words:
            attributes["script_args"].append("build_py")
        elif built_apart(real, attributes):
            return None
        return real(**attributes)

    def copy_file(command: Any, source: str, target: str, *rest: Any, **named: Any) -> Any:
        """A module's package may exist only once it is installed."""
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        return real_copy(command, source, target, *rest, **named)

    mock.patch.object(core, "setup", setup).start()
    mock.patch.object(core.Command, "copy_file", copy_file).start()
    mock.patch.object(setuptools, "_install_setup_requires", create=True).start()
    mock.patch.object(setuptools.Distribution, "fetch_build_eggs", create=True).start()
    sys.argv = list(words)
    sys.path[0] = os.path.dirname(os.path.abspath(words[0]))
    mark = mark_of(words[0])
    runpy.run_path(words[0], run_name="__main__")
    mark.touch()


def mark_of(script: str) -> Path:
    return Path(__file__).with_name(hashlib.sha256(bytes(Path(script).resolve())).hexdigest())


def setup_script(script: str) -> None:
    """A shell script or a Makefile may have run it, and then removed what it needs."""
    if not mark_of(script).exists():
        python(script, "build_ext", "--inplace")


def cmake() -> None:
    """It builds where setup scripts look for the result, and not by a cache that was committed."""
    import torch.utils

    folder = "build"
    Path(folder, "CMakeCache.txt").unlink(missing_ok=True)
    options = [f"-DCMAKE_PREFIX_PATH={torch.utils.cmake_prefix_path}"]
    options += [f"-D{name}_EXECUTABLE={sys.executable}" for name in ("PYTHON", "Python", "Python3")]
    if not torch.cuda.is_available():
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")
    for words in (["-S.", "-B", folder, *options], ["--build", folder]):
        done = subprocess.run(["cmake", *words], stderr=subprocess.PIPE, errors="replace")
        print(done.stderr, flush=True)
        if done.returncode and (package := NEEDS_PACKAGE.search(done.stderr)):
            give_up(f"it needs {package[1]}")
        if done.returncode:
            sys.exit(1)


def enter_folder_of(sources: Any) -> None:
    """The relative paths of a JIT call start where its authors ran the program."""
    paths = [sources] if isinstance(sources, (str, Path)) else list(sources)
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder.is_relative_to(TREE) and all((folder / path).exists() for path in paths):
            os.chdir(folder)
            return


def load_from_own_folder() -> None:
    builder: Any = sys.modules["torch.utils.cpp_extension"]
    real = builder.load

    def load(name: str, sources: Any, *args: Any, **kwargs: Any) -> Any:
        enter_folder_of(sources)
        return real(name, sources, *args, **kwargs)

    builder.load = load


def jit(call: str) -> None:
    """The call is made here, since the file that holds it may need a whole program around it."""
    assume_gpu()
    load_from_own_folder()

    def placed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(placed, value))
        if isinstance(value, str):
            return re.sub(r"^(-[IL])?/tree\b", lambda match: (match[1] or "") + str(TREE), value)
        return value

    arguments = {name: placed(value) for name, value in json.loads(call).items()}
    getattr(sys.modules["torch.utils.cpp_extension"], arguments.pop("function"))(**arguments)


def check_stable(library: Path, target: str) -> None:
    """A library that claims the stable ABI must take nothing else from PyTorch."""
    code = library.read_bytes()
    is_for_any_python = ".abi3." in library.name and b"aoti_torch_library_" in code
    if target == "stable" or is_for_any_python or b"<stable module>" in code:
        command = ["nm", "--dynamic", "--undefined-only", "--demangle", "--just-symbols"]
        symbols = subprocess.check_output([*command, str(library)], text=True)
        if unstable := list(filter(UNSTABLE.search, symbols.splitlines())):
            sys.exit(f"it imports {len(unstable)} unstable symbols, such as {unstable[0]}")


def load(library: str, target: str) -> None:
    check_stable(Path(library), target)
    importlib.import_module("torch")
    try:
        handle = ctypes.CDLL(library, os.RTLD_NOW)
    except OSError as error:
        if NEEDS_GPU.search(str(error)):
            raise
        sys.exit(str(error).removeprefix(library + ": "))
    name = Path(library).name.split(".")[0]
    # A module in a package may import its neighbours, so it is left to those that import it.
    if hasattr(handle, f"PyInit_{name}") and not Path(library).with_name("__init__.py").exists():
        loader = ExtensionFileLoader(name, library)
        spec = spec_from_loader(name, loader)
        assert spec
        loader.exec_module(module_from_spec(spec))


def is_from_elsewhere(package: str) -> bool:
    """Whether it is an installed library whose changes thc-migrate does not port."""
    place = Path(getattr(sys.modules.get(package), "__file__", None) or TREE)
    is_installed = not place.is_relative_to(TREE) and place.parent.parent.name.endswith("-packages")
    return is_installed and package not in ("numpy", "torch")


def is_beside_importer(name: str, error: ImportError) -> bool:
    """Whether Python 2 would have found it, in the folder of the file that asks for it."""
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    importer = Path([file for file in files if not file.startswith("<frozen ")][-1])
    if not importer.is_relative_to(TREE):
        return False
    forms = [f"{name}{ending}" for ending in (".py", ".pyx", ".so", ".*.so", "/__init__.py")]
    return any(file != importer for form in forms for file in importer.parent.glob(form))


def excuse(error: ImportError) -> None:
    """Gives up if the fault is this machine's, and returns if it is the tree's."""
    name, is_missing = error.name or "", isinstance(error, ModuleNotFoundError)
    top = name.split(".")[0]
    if is_from_elsewhere(top):
        give_up(f"it needs another release of {top}")
    if is_missing and re.search(r"\._?version$", name):
        give_up(f"it needs {name}, which installing the package writes")
    if not is_missing or top in sys.modules:
        return
    if top and is_beside_importer(top, error):
        error.msg = f"{top} is beside this file, so Python 3 needs a relative import for it"
    elif top not in os.environ["THCM_CHECK_MODULES"].split():
        give_up(f"it needs the Python module {top}")


def import_file(file: str, *folders: str) -> None:
    """`folders` are those that the builds would have installed from."""
    path = Path(file)
    root = path.parent
    while (root / "__init__.py").exists() and root != TREE.parent:
        root = root.parent
    # With no __init__.py above it, only a relative import shows that a file is in a package.
    depth = max(map(len, re.findall(rb"(?m)^\s*from\s+(\.+)", path.read_bytes())), default=0)
    if depth < len(path.parents) and path.parents[depth] in root.parents:
        root = path.parents[depth]
    above = [str(folder) for folder in root.parents if folder.is_relative_to(TREE)]
    sys.path[:1] = [str(root), *folders, *above, str(TREE)]
    # The tree's programs may start inside a package too.
    sys.path += [str(folder) for folder in path.parent.parents if folder.is_relative_to(TREE)]
    sys.argv = [file]
    importlib.import_module("torch")
    if b"cpp_extension" in path.read_bytes():
        assume_gpu()
        load_from_own_folder()
    else:
        signal.signal(signal.SIGALRM, lambda *_: sys.exit())
        signal.alarm(IMPORT_SECONDS)
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    top = root / name.partition(".")[0]
    if "." in name and not (top / "__init__.py").exists():
        # Such a package would lose to a file of its name in any of those folders.
        package = sys.modules[top.name] = ModuleType(top.name)
        package.__path__ = [str(top)]
    try:
        importlib.import_module(name)
    except SystemExit:
        give_up("it is a program, which runs when it is imported")
    except PackageNotFoundError:
        give_up(NEEDS_INSTALL)
    except ImportError as error:
        excuse(error)
        raise
    except Exception as error:
        if type(error).__name__ != "DistributionNotFound":
            raise
        give_up(NEEDS_INSTALL)


STEPS = {step.__name__: step for step in (python, setup_script, cmake, jit, load, import_file)}

try:
    STEPS[sys.argv[1]](*sys.argv[2:])
except (OSError, RuntimeError, ImportError) as failure:
    if NEEDS_GPU.search(str(failure)):
        give_up("it needs a GPU")
    raise
