"""Finds the units that the port has left as they were, so that both sides link one object."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from . import legacy
from .compiler import Unit, content
from .harness import LEGACY, PORTED, ROOT, as_legacy, in_tree, settings

INCLUDE = re.compile(rb"#\s*include\s*[<\"]([^>\"]+)")
#: The legacy side takes the port's standard and the GPU's architecture anyway. Where the headers
#: are found shows in the files that the compiler reads.
IMMATERIAL = re.compile(r"-I.*|--?std=.*|arch=.*|(sm|compute)_\w+")


def are_alike(paths: Iterable[str]) -> bool:
    """Whether these files of the port are the legacy side's too. One with a probe is not."""
    return all(content(one) == content(as_legacy(one)) for one in paths)


def material(unit: Unit) -> list[str]:
    return [
        flag
        for flag in unit.flags
        if not IMMATERIAL.fullmatch(flag) and not flag.startswith(legacy.TAKES_ARCHITECTURE)
    ]


def reads_reference(path: str) -> bool:
    """Today's PyTorch still has a few of the headers that the reference stands in for."""
    names = map(os.fsdecode, INCLUDE.findall((ROOT / LEGACY / path).read_bytes()))
    folders = [flag[2:] for flag in legacy.reference_path(True)]
    return any(os.path.isfile(os.path.join(folder, name)) for name in names for folder in folders)


def twin_of(old: Unit, port: list[Unit]) -> Unit | None:
    """The port's unit with the same command and, as far as the includes tell, the same text."""
    files = settings()[LEGACY]["units"].get(in_tree(old.source, LEGACY), {}).get("files")
    if not files or not are_alike(str(ROOT / PORTED / file) for file in files):
        return None
    for new in port:
        moved = legacy.from_port(new)
        if (moved.tool, moved.source, material(moved)) == (old.tool, old.source, material(old)):
            return None if any(map(reads_reference, files)) else new
    return None
