"""Lays the reference THC under the legacy side's commands, and says what that changed."""

from __future__ import annotations

import os
import re
import string
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from .compiler import CC, CUDA, CXX, Toolchain, Unit
from .harness import LEGACY, ROOT, as_legacy, in_tree, settings
from .recipes import Recipe

REFERENCE, NATIVE = ROOT / "reference", ROOT / "native"
#: Restores the names that PyTorch has removed.
RESTORED = REFERENCE / "aten/legacy.h"
#: The library itself counted from 0 in every PyTorch, whatever its headers told an extension.
MACROS = ["-DTH_INDEX_BASE=0", "-D__CUDA_NO_HALF_OPERATORS__"]
#: What a kernel needs to be part of a library, and to read today's headers.
FOR_NVCC = ["-Xcompiler=-fPIC", "--expt-relaxed-constexpr"]
TAKES_ARCHITECTURE = (
    "-gencode",
    "--generate-code",
    "-arch",
    "--gpu-architecture",
    "-code",
    "--gpu-code",
)
OLD_ABI = "-D_GLIBCXX_USE_CXX11_ABI=0"
#: Calls spend little of their time in these, which compile far sooner with few optimisations.
SELDOM_LOOPING = ("Tensor.cpp", "Whole.cpp")
#: The reductions, sorts and their kin, which nothing else in the reference calls.
ON_WHOLE_TENSORS = ("Whole.cpp", "Array.cpp")
REFERENCE_NAME = re.compile(r"(_Z\d+)?TH[A-Z]|_ZN13thc_reference|.*CUDA_tensor_apply")


def reference_path(with_aten: bool) -> list[str]:
    flags = [f"-I{REFERENCE}/aten/include"] if with_aten else []
    for flavour in ("torch7", "common"):
        flags += [f"-I{REFERENCE}/{flavour}/include{part}" for part in ("", "/TH", "/THC")]
    return flags


def search_path(tools: Toolchain, with_aten: bool) -> list[str]:
    system = [word for folder in tools.system_folders() for word in ("-isystem", folder)]
    return reference_path(with_aten) + system


def own_unit(tools: Toolchain, source: Path, *flags: str) -> Unit:
    """A file of the harness itself."""
    common = [*search_path(tools, False), f"-I{REFERENCE}/torch7/src", f"-I{NATIVE}", *MACROS]
    if source.suffix == ".cu":
        own = [f"-arch={tools.architecture}", "-std=c++17", "-Xcompiler=-fPIC"]
        return Unit(CUDA, str(source), [*common, *own], str(ROOT))
    level = "-Og" if source.name in SELDOM_LOOPING else "-O1"
    return Unit(CXX, str(source), [*flags, *common, "-std=c++20", level, "-fPIC"], str(ROOT))


def core_units(tools: Toolchain) -> list[Unit]:
    """The reference's state, errors and BLAS, which are all that code on at::Tensor calls."""
    sources = [*sorted(REFERENCE.glob("aten/src/*.cpp")), REFERENCE / "torch7/src/General.cpp"]
    sources += [NATIVE / "Oracle.cpp", *[NATIVE / "Compare.cu"] * (settings()["device"] == "cuda")]
    return [own_unit(tools, source) for source in sources]


def tensor_units(tools: Toolchain) -> list[list[Unit]]:
    """The rest of the reference, which is most of its build, in parts that need those before."""
    taken = {Path(unit.source).name for unit in core_units(tools)}
    pattern = "*.c*" if settings()["device"] == "cuda" else "*.cpp"
    sources = sorted(REFERENCE.glob(f"torch7/src/{pattern}"))
    parts: list[list[Unit]] = [[], []]
    for source in sources:
        if source.name not in taken:
            parts[source.name in ON_WHOLE_TENSORS].append(own_unit(tools, source))
    return parts


def from_port(unit: Unit) -> Unit:
    """The port's command, on the legacy side's files."""
    cwd = as_legacy(unit.cwd) if os.path.isdir(as_legacy(unit.cwd)) else unit.cwd
    return replace(
        unit, source=as_legacy(unit.source), flags=list(map(as_legacy, unit.flags)), cwd=cwd
    )


def stem_of(path: str) -> str:
    return Path(path).name.split(".")[0]


def own_kernel(recipe: Recipe, port: Recipe, kernel: dict[str, Any]) -> Unit:
    """With the flags of the tree's own command. The port's only say where the headers are."""
    source = str(ROOT / LEGACY / kernel["source"])
    folders = [flag for unit in port.units for flag in from_port(unit).flags if flag[:2] == "-I"]
    # thc-migrate wrote this expression, from quoted words and tests of the environment.
    flags = [*dict.fromkeys(folders), *eval(kernel["flags"], {"os": os})]
    if source.endswith(".cu"):
        return Unit(CUDA, source, [*flags, *FOR_NVCC], recipe.cwd)
    return Unit(CC if source.endswith(".c") else CXX, source, [*flags, "-fPIC"], recipe.cwd)


def kernels_of(
    build: dict[str, Any], recipe: Recipe, port: Recipe, changes: set[str]
) -> list[Unit]:
    """An ffi module's kernels were compiled by a script of their own, which no longer runs."""
    built = [stem_of(path) for path in [*recipe.objects, *(unit.source for unit in port.units)]]
    own = [
        own_kernel(recipe, port, kernel)
        for kernel in build["kernels"].get(recipe.name.lstrip("."), [])
        if not kernel["is_optional"]
        or any(one.startswith(stem_of(kernel["source"])) for one in built)
    ]
    done = {unit.source for unit in own}
    units = [from_port(unit) for unit in port.units if unit.tool == CUDA]
    others = [unit for unit in units if os.path.isfile(unit.source) and unit.source not in done]
    wanted = set(map(stem_of, recipe.objects)) - {stem_of(unit.source) for unit in own + others}
    flags = [flag for flag in recipe.units[0].flags if flag.startswith(("-I", "-D"))]
    for source in sorted(Path(recipe.cwd).rglob("*.cu")):
        if source.stem in wanted:
            others.append(Unit(CUDA, str(source), [*flags, "-Xcompiler=-fPIC"], recipe.cwd))
    for unit in others:
        name = in_tree(unit.source, LEGACY)
        changes.add(f"{name} is compiled with the port's flags, as no command of the tree names it")
    return own + others


def over_reference(tools: Toolchain, unit: Unit, standard: str, changes: set[str]) -> Unit:
    name = in_tree(unit.source, LEGACY)
    uses_torch = not unit.is_c and settings()[LEGACY]["units"].get(name, {}).get("torch", True)
    flags, words = [], iter(unit.flags)
    for word in words:
        if unit.tool == CUDA and word.partition("=")[0] in TAKES_ARCHITECTURE:
            value = word.partition("=")[2] or next(words)
            if not value.rstrip("af").endswith(tools.architecture[2:]):
                changes.add(f"-arch={tools.architecture} in the place of {value}")
        elif re.fullmatch(r"--?std=(c|gnu)\+\+.*", word):
            if word[-2:] != standard[-2:]:
                changes.add(f"{standard} in the place of {word}")
        elif word == OLD_ABI and torch.compiled_with_cxx11_abi():
            changes.add(f"{word} is left out")
        else:
            flags.append(word)

    first = [*search_path(tools, uses_torch), "-include", f"{NATIVE}/Probe.h"]
    first.append(f"-DTH_INDEX_BASE={settings()['index_base']}")
    if settings()["signed_char"]:
        first.append("-DTH_REFERENCE_CHAR=int8_t")
    if uses_torch:
        first += ["-include", str(RESTORED)]
        changes.add("reference/aten/legacy.h restores names that PyTorch has removed")
    if unit.tool != CUDA:
        # Without it the sides would share the static variables of their inline functions.
        last = [] if unit.is_c else ["-fno-gnu-unique", standard]
        return replace(unit, flags=[*first, *flags, *last])
    last = [standard, f"-arch={tools.architecture}", MACROS[1], "-Xcompiler=-fno-gnu-unique"]
    if settings()["device_probes"]:
        # Rounded up, so that one more probe does not compile every kernel again.
        last.append(f"-DTHCM_DEVICE_PROBES={settings()['probes'] | 0xFFF}")
    if settings()["old_warp_intrinsics"]:
        first += ["-include", f"{REFERENCE}/warp.h"]
        changes.add("reference/warp.h restores the warp intrinsics that have no _sync")
    return replace(unit, flags=[*first, *flags, *last])


def symbols(files: list[Path], *options: str) -> set[str]:
    listing = subprocess.check_output(["nm", "--format=posix", *options, *files], text=True)
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


def missing_functions(objects: list[Path], reference: list[Path]) -> list[str]:
    """What the objects call of the reference, and these files of it do not define."""
    wanted = symbols(objects, "--undefined-only") - symbols(objects + reference, "--defined-only")
    return sorted(name for name in wanted if REFERENCE_NAME.match(name) and "THP" not in name)


def binding(tools: Toolchain, recipe: Recipe, objects: list[Path], source: Path) -> Unit:
    """cffi took plain prototypes from the headers, with no preprocessor. So does this."""
    headers = recipe.headers or []
    text = "".join(Path(header).read_text(errors="replace") for header in headers)
    text = re.sub(r"//.*|(?s:/\*.*?\*/)", "", text)
    declared = set(re.findall(r"(\w+)\s*\(", text))
    defined = symbols(objects, "--defined-only", "--extern-only")
    # A tree that builds its C with g++ has C++ names.
    mangled = {
        name for name in declared if any(one.startswith(f"_Z{len(name)}{name}") for one in defined)
    }
    names = declared & defined
    template = string.Template((NATIVE / "binding.cpp.in").read_text())
    source.write_text(
        template.substitute(
            linkage="C" if names else "C++",
            includes="".join(
                f'#include "{os.path.relpath(one, source.parent)}"\n' for one in headers
            ),
            functions="".join(f"THCM_BIND({name}) " for name in sorted(names or mangled)),
        )
    )
    flags = [flag for flag in recipe.units[0].flags if flag.startswith(("-I", "-D"))]
    return own_unit(tools, source, *flags, "-include", f"{NATIVE}/Probe.h", "-fno-gnu-unique")
