"""Ports a tree of the fixtures, builds it on PyTorch and runs it."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ["THCM_PROGRAM"]).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "thc-migrate-dev/meaning"
TORCH = Path(find_spec("torch").origin).parent
CUDA = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
HAS_GPU = subprocess.run("nvidia-smi -L", shell=True, capture_output=True).returncode == 0

FLAGS = [
    *("-std=c++20", "-O0", "-w", "-fopenmp"),
    *(f"-isystem{TORCH}/include", f"-isystem{CUDA}/include", f"-isystem{CUDA}/include/cccl"),
    # A function that runs off its end stops here, as it may hang when optimised.
    *("-fsanitize=return", "-fsanitize-undefined-trap-on-error"),
]
LINK = [
    *("-fopenmp", f"-L{TORCH}/lib", f"-Wl,-rpath,{TORCH}/lib", "-Wl,--allow-shlib-undefined"),
    *(f"-L{CUDA}/lib64", f"-Wl,-rpath,{CUDA}/lib64", "-Wl,--as-needed"),
    *("-ltorch_cuda", "-ltorch_cpu", "-lc10_cuda", "-lc10", "-lcublas", "-lcudart"),
]
ENVIRONMENT = {
    "PATH": f"/usr/lib/ccache:{os.environ['PATH']}",
    "CCACHE_NOHASHDIR": "1",
    "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime",
    "CCACHE_PCH_EXTSUM": "1",
    "PYTORCH_NVCC": f"ccache {CUDA}/bin/nvcc" if shutil.which("ccache") else f"{CUDA}/bin/nvcc",
    "CFLAGS": "-O0 -g0",
    "CXXFLAGS": "-O0 -g0",
    "TORCH_CUDA_ARCH_LIST": "9.0",
    "OMP_NUM_THREADS": "1",
}
#: Freed memory is overwritten. glibc leaves alone what goes to a thread's cache.
SCRIBBLE = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


def precompiled_aten():
    """ATen's headers take ten times as long to read as any case."""
    text = "#include <ATen/ATen.h>\n"
    compiler = subprocess.check_output(["g++", "--version"], text=True)
    key = repr([text, compiler, FLAGS, (TORCH / "version.py").read_text()])
    header = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.h"
    done = header.with_suffix(".h.gch.sum")
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            header.write_text(text)
            command = ["g++", *FLAGS, "-xc++-header", header, "-o", f"{header}.gch"]
            subprocess.run(command, check=True, env={**os.environ, "CCACHE_DISABLE": "1"})
            done.write_text(key)
    return header


def need_gpu():
    if not HAS_GPU:
        raise unittest.SkipTest("it was built, and there is no GPU to run it on")


class Tree:
    """A copy of a case. `extra` has text to add to the ends of its files."""

    FIXTURES = "fixtures/meaning"

    def __init__(self, test, name, extra=None):
        folder = tempfile.TemporaryDirectory()
        test.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve() / "tree"
        self.legacy = HERE.parents[1] / self.FIXTURES / name
        shutil.copytree(self.legacy, self.root)
        for path, text in (extra or {}).items():
            with (self.root / path).open("a") as file:
                file.write(text)

    def run(self, *command, **environment):
        """What a command prints. It must succeed."""
        own = {"CCACHE_BASEDIR": str(self.root), "TMPDIR": str(self.root.parent), **environment}
        done = subprocess.run(
            command,
            cwd=self.root,
            env={**os.environ, **ENVIRONMENT, **own},
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            output = done.stdout[-3000:] + done.stderr[:3000]
            raise AssertionError(f"{command[0]} ended with status {done.returncode}\n{output}")
        return done.stdout

    def verify(self, code, *options):
        return self.run(PROGRAM, "verify", ".", *options, "--", sys.executable, "-c", code)


class Port(Tree):
    """The same, after an `apply` that leaves nothing to do by hand."""

    def __init__(self, test, name, *options, extra=None):
        super().__init__(test, name, extra)
        command = [PROGRAM, "apply", self.root, "--format=json", *options]
        done = subprocess.run(command, capture_output=True, text=True)
        test.assertIn(done.returncode, (0, 1), done.stderr)
        self.findings = json.loads(done.stdout)["findings"]
        left = [one["message"] for one in self.findings if one["status"] == "manual"]
        test.assertEqual((done.returncode, left), (0, []))

    def statuses(self, path, code):
        """Those of the findings about the line of a legacy file that has `code`."""
        lines = (self.legacy / path).read_text().splitlines()
        number = next(at for at, line in enumerate(lines, 1) if code in line)
        return {
            one["status"] for one in self.findings if (one["file"], one["line"]) == (path, number)
        }

    def shown(self, script, **environment):
        """What a build script asks PyTorch to build."""
        return self.run(
            sys.executable, "-B", HERE.parent / "support/show_build.py", script, **environment
        )

    def prints(self, source, statements, *, before="", macros=None, on_gpu=False):
        """The lines that a `main` of these statements prints, after a ported source.

        The compiler is g++, so a kernel is a function like any other.
        """
        (self.root / "main.cpp").write_text(
            ("#include <cuda_runtime.h>\n" if source.endswith(".cu") else "")
            + f'#include "{source}"\n'
            + "".join(f"#undef {name}\n" for name in macros or {})
            + f'#include "{HERE}/show.h"\n'
            + f"{before}\nint main() {{\n{statements}\n}}\n"
        )
        # To read ATen first would hide what the build's macros do to it.
        first = [f"-D{name}={value}" for name, value in (macros or {}).items()]
        first = first or ["-fpch-preprocess", "-include", precompiled_aten()]
        self.run("g++", *FLAGS, *first, f"-I{Path(source).parent}", "-c", "main.cpp")
        # torch_cuda registers its kernels when it is loaded, so it stays though nothing names it.
        kernels = ["-Wl,--no-as-needed", "-ltorch_cuda"] if on_gpu else []
        self.run("g++", "main.o", "-o", "main", *kernels, *LINK)
        if on_gpu:
            need_gpu()
        return self.run("./main", **SCRIBBLE).splitlines()
