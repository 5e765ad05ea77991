"""Lays the reference THC under the legacy side's commands, and says what that changed."""

from __future__ import annotations

import os
import re
import string
import subprocess
from dataclasses import replace
from pathlib import Path

from .compiler import CUDA, CXX, Toolchain, Unit
from .harness import LEGACY, ORACLE, PORTED, ROOT, in_tree, settings
from .recipes import Recipe

REFERENCE, NATIVE = ROOT / "reference", ROOT / "native"
MACROS = ["-DTH_INDEX_BASE=0", "-D__CUDA_NO_HALF_OPERATORS__"]
TAKES_ARCHITECTURE = (
    "-gencode",
    "--generate-code",
    "-arch",
    "--gpu-architecture",
    "-code",
    "--gpu-code",
)
REFERENCE_NAME = re.compile(r"(_Z\d+)?TH[A-Z]|.*CUDA_tensor_apply")


def search_path(tools: Toolchain, with_aten: bool) -> list[str]:
    flags = [f"-I{REFERENCE}/aten/include"] if with_aten else []
    for flavour in ("torch7", "common"):
        flags += [f"-I{REFERENCE}/{flavour}/include{part}" for part in ("", "/TH", "/THC")]
    return flags + [word for folder in tools.system_folders() for word in ("-isystem", folder)]


def own_unit(tools: Toolchain, source: Path, *flags: str) -> Unit:
    """A file of the harness itself."""
    common = [*search_path(tools, False), f"-I{REFERENCE}/torch7/src", f"-I{NATIVE}", *MACROS]
    if source.suffix == ".cu":
        own = [f"-arch={tools.architecture}", "-std=c++17", "-Xcompiler=-fPIC"]
        return Unit(CUDA, str(source), [*common, *own], str(ROOT))
    return Unit(CXX, str(source), [*flags, *common, "-std=c++20", "-O1", "-fPIC"], str(ROOT))


def oracle_units(tools: Toolchain) -> list[Unit]:
    on_torch = sorted(REFERENCE.glob("aten/src/*.cpp"))
    replaced = {source.name for source in on_torch}
    pattern = "*.c*" if settings()["device"] == "cuda" else "*.cpp"
    plain = [
        one for one in sorted(REFERENCE.glob(f"torch7/src/{pattern}")) if one.name not in replaced
    ]
    return [own_unit(tools, source) for source in [*plain, *on_torch, NATIVE / "Oracle.cpp"]]


def from_port(unit: Unit) -> Unit:
    """The port's command, on the legacy side's files."""

    def moved(word: str) -> str:
        return word.replace(str(ROOT / PORTED), str(ROOT / LEGACY))

    cwd = moved(unit.cwd) if os.path.isdir(moved(unit.cwd)) else unit.cwd
    return Unit(unit.tool, moved(unit.source), list(map(moved, unit.flags)), cwd)


def kernels_of(recipe: Recipe, port: Recipe, changes: set[str]) -> list[Unit]:
    """An ffi module's kernels were compiled by a script of their own, which no longer runs."""
    units = [from_port(unit) for unit in port.units if unit.tool == CUDA]
    kernels = [unit for unit in units if os.path.isfile(unit.source)]
    known = {Path(unit.source).name.split(".")[0] for unit in kernels}
    wanted = {Path(name).name.split(".")[0] for name in recipe.objects} - known
    flags = [flag for flag in recipe.units[0].flags if flag.startswith(("-I", "-D"))]
    for source in sorted(Path(recipe.cwd).rglob("*.cu")):
        if source.stem in wanted:
            kernels.append(Unit(CUDA, str(source), [*flags, "-Xcompiler=-fPIC"], recipe.cwd))
    for unit in kernels:
        name = in_tree(unit.source, LEGACY)
        changes.add(f"{name} is compiled with the port's flags, and not by the tree's script")
    return kernels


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
        else:
            flags.append(word)

    first = [*search_path(tools, uses_torch), MACROS[0], "-include", f"{NATIVE}/Probe.h"]
    if settings()["signed_char"]:
        first.append("-DTH_REFERENCE_CHAR=int8_t")
    if uses_torch:
        first += ["-include", f"{REFERENCE}/aten/legacy.h"]
        changes.add("reference/aten/legacy.h restores names that PyTorch has removed")
    if unit.tool != CUDA:
        # Without it the sides would share the static variables of their inline functions.
        last = [] if unit.is_c else ["-fno-gnu-unique", standard]
        return replace(unit, flags=[*first, *flags, *last])
    last = [standard, f"-arch={tools.architecture}", MACROS[1], "-Xcompiler=-fno-gnu-unique"]
    if settings()["device_probes"]:
        last.append(f"-DTHCM_DEVICE_PROBES={settings()['probes']}")
    if settings()["old_warp_intrinsics"]:
        first += ["-include", f"{REFERENCE}/warp.h"]
        changes.add("reference/warp.h restores the warp intrinsics that have no _sync")
    return replace(unit, flags=[*first, *flags, *last])


def symbols(files: list[Path], *options: str) -> set[str]:
    listing = subprocess.check_output(["nm", "--format=posix", *options, *files], text=True)
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


def missing_functions(objects: list[Path]) -> list[str]:
    """What the objects call, and the reference only declares."""
    wanted = symbols(objects, "--undefined-only") - symbols([*objects, ORACLE], "--defined-only")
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
