"""Lists the headers and names that old releases of PyTorch and CUDA had, and today's lack.

It compares the headers in the old wheels with those of the active PyTorch and CUDA Toolkit, and
prints a line for each: its name, and the last of those releases that had it. The tests read that
from tests/rows/recorded/removals.tsv, and expect a row of the API tables for each.

The wheels come from PyPI, about 13 GB in all. Their headers are
kept in the cache folder. No package has CUDA 10's headers, so its functions are read from the
libraries of conda-forge, which needs micromamba.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "thc-migrate-dev/headers"
PLATFORMS = ["manylinux1", "manylinux2014", "manylinux_2_17", "manylinux_2_27", "manylinux_2_28"]

OLD_TORCH = "1.0.1 1.1.0 1.2.0 1.3.1 1.4.0 1.5.1 1.6.0 1.7.1 1.8.1 1.9.1 1.10.2 1.11.0 1.13.1"
PARTS = ["cuda-runtime", "cuda-cccl", "cublas", "cufft", "curand", "cusolver", "cusparse", "nvtx"]
#: For each library and release, the Python that its wheels are for, and their requirements.
RELEASES: dict[tuple[str, str], tuple[str, list[str]] | None] = {
    ("CUDA", "10"): None,
    **{("PyTorch", one): ("3.7", [f"torch=={one}"]) for one in OLD_TORCH.split()},
    **{("PyTorch", one): ("3.10", [f"torch=={one}"]) for one in ["2.1.2", "2.5.1", "2.8.0"]},
    **{("CUDA", n): ("3.10", [f"nvidia-{part}-cu{n}" for part in PARTS]) for n in ["11", "12"]},
}

COMMENT = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)
#: The headers that an extension could use, and not those that only serve them.
PUBLIC = re.compile(
    r"(ATen|c10)/((core|cuda|util|macros|cudnn)/)?\w+\.(h|cuh)|torch/\w+\.h"
    r"|torch/csrc/(api/include/torch/|autograd/|jit/|utils/)?\w+\.h"
    r"|(cu|nv|surface|texture)\w+\.h|thrust/(iterator/|system/cuda/(experimental/)?)?\w+\.h"
    r"|cub/((block|device|grid|iterator|thread|warp)/)?\w+\.cuh"
)
FUNCTION = r"^(?:[\w:<>&*,]+[ \t]+)*?[\w:<>&*,]+[\s&*]+({})\([^;{{]*\)\s*[;{{]"
OPERATOR_HEADER = r"ATen/(Functions|ops/\w+(?<!_native)(?<!_ops)(?<!_meta)(?<!_dispatch))\.h"


class Api(NamedTuple):
    """Where some names were, how they are found there, and where they must be today."""

    scope: str
    headers: str
    declaration: str
    today: str = ".*"


APIS = [
    Api(
        "at::",
        OPERATOR_HEADER,
        FUNCTION.format(r"(?!\w*_outf?\()[A-Za-z]\w*"),
        OPERATOR_HEADER + r"|ATen/(core/TensorBody|DeviceGuard|Context)\.h",
    ),
    Api("at::", r"ATen/(Context|Parallel|Utils|CPUApplyUtils)\.h", FUNCTION.format(r"[A-Za-z]\w*")),
    Api("at::cuda::", r"ATen/cuda/CUDA(ApplyUtils|Context)\.\w+", FUNCTION.format(r"[a-zA-Z]\w*")),
    Api("c10::cuda::CUDACachingAllocator::", r".*CUDACachingAllocator\.h", FUNCTION.format(r"\w+")),
    Api("torch::autograd::", r"torch/csrc/autograd/variable\.h", FUNCTION.format(r"\w+")),
    Api(
        "",
        r"ATen/(Dispatch|cuda/\w*General)\.h|c10/(macros/\w+|util/Exception|core/ScalarType)\.h",
        r"#\s*define\s+((?:AT|C10|CAFFE2|TORCH)_\w+)",
    ),
    Api(
        "",
        r"(cuda_runtime_api|cu(blas|blas_api|fft|rand|sparse))\.h",
        FUNCTION.format(r"cu(?!\w*_(?:pt..|v\d)\()\w+"),
    ),
    Api(
        "",
        r"(driver_types|cu(blas_api|fft|rand|sparse))\.h",
        r"^\s+((?:CU|cuda)\w+)\s*[=,]",
        r"\w+\.h",
    ),
    Api(
        "cudaDeviceProp::",
        r"driver_types\.h",
        r"^ +int +(\w+)(?=;[^}]*reservedShared)",
        r"driver_types\.h",
    ),
    Api(
        "thrust::",
        r"thrust/functional\.h",
        r"^struct (?:CCCL_\w+(?:\(.*\))? )?([a-z]\w+)",
        r"thrust/functional\.h",
    ),
    Api("cub::", r"cub/thread/thread_operators\.cuh", r"^struct (\w+)", r"cub/thread/thread_op.*"),
    Api(
        "cub::",
        r"cub/(iterator|grid)/.*|cub/util_ptx\.cuh",
        r"^class (?:CCCL_\w+(?:\(.*\))? )?([A-Z][a-z]\w+)",
        r"cub/.*",
    ),
    Api("cub::", r"cub/util_ptx\.cuh", FUNCTION.format(r"[A-Z]\w+"), r"cub/.*"),
    Api("", r"cub/util_macro\.cuh", r"#\s*define\s+(CUB_\w+)", r"cub/.*"),
]

Headers = dict[str, str]


def download(python: str, requirements: list[str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "-d", scratch]
        command += ["--no-cache-dir", "--only-binary=:all:", f"--python-version={python}"]
        command += [f"--platform={name}_x86_64" for name in PLATFORMS]
        subprocess.run([*command, *requirements], check=True)
        for wheel in Path(scratch).glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                for name in archive.namelist():
                    if "/include/" in name and not name.endswith("/"):
                        path = Path(scratch, "include", name.split("/include/", 1)[1])
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_bytes(archive.read(name))
        Path(scratch, "include").rename(folder)


def cuda_10(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        command = ["micromamba", "create", "-qy", "-p", f"{scratch}/env", "-c", "conda-forge"]
        subprocess.run([*command, "--no-deps", "cudatoolkit=10.0"], check=True, stdout=sys.stderr)
        Path(scratch, "include").mkdir()
        for name in ("cudart", "cublas", "cufft", "curand", "cusparse"):
            command = ["nm", "-D", "--defined-only", f"{scratch}/env/lib/lib{name}.so"]
            symbols = re.findall(r" T (cu\w+)", subprocess.check_output(command, text=True))
            text = "".join(f"int {symbol}();\n" for symbol in symbols)
            Path(scratch, "include", name.replace("cudart", "cuda_runtime_api") + ".h").write_text(
                text
            )
        Path(scratch, "include").rename(folder)


def read(*folders: Path) -> Headers:
    return {
        str(path.relative_to(folder)): COMMENT.sub(" ", path.read_text(errors="replace"))
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix in (".h", ".hpp", ".cuh", ".inl", "") and path.is_file()
    }


def gone(old: Headers, today: Headers, words: dict[Api, set[str]]) -> Iterator[str]:
    for header, text in old.items():
        if PUBLIC.fullmatch(header) and header not in today:
            yield f"<{header}>"
        for api in APIS:
            if re.fullmatch(api.headers, header):
                names = re.findall(api.declaration, text, re.M)
                yield from (api.scope + name for name in names if name not in words[api])


def main() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    torch = find_spec("torch")
    assert torch and torch.origin, "run this with the Python that has today's PyTorch"
    cuda = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
    today = read(Path(torch.origin).parent / "include", cuda / "include", cuda / "include/cccl")
    by_header = {header: set(re.findall(r"\w+", text)) for header, text in today.items()}
    words = {
        api: {word for name in today if re.fullmatch(api.today, name) for word in by_header[name]}
        for api in APIS
    }

    last: dict[str, str] = {}
    for (library, release), wheels in RELEASES.items():
        folder = CACHE / f"{library}-{release}"
        if not folder.exists():
            download(*wheels, folder) if wheels else cuda_10(folder)
        last.update(dict.fromkeys(gone(read(folder), today, words), f"{library} {release}"))
    for name, release in sorted(last.items()):
        print(name, release, sep="\t")


if __name__ == "__main__":
    main()
