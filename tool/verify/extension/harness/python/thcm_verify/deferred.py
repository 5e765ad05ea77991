"""A JIT call that compiles a setup script's sources again is built only if the calls run it.

Many trees keep such a call in a file that nothing imports, and to build it doubles the wait.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from .harness import BUILD, LEGACY, PORTED, settings

if TYPE_CHECKING:
    from .recipes import Recipe
    from .scripts import Script

#: The names of the modules that were set aside, and the sign that the calls want one.
NAMES, WANTED = BUILD / "deferred.json", BUILD / "deferred.wanted"


class WantedError(Exception):
    """The calls ran a JIT call that was set aside."""


def sources_of(recipe: Recipe) -> set[str]:
    """With the GPU hidden, a setup script leaves out its kernels, and a JIT call may not."""
    sources = {os.path.realpath(unit.source) for unit in recipe.units}
    return {one for one in sources if settings()["device"] == "cuda" or not one.endswith(".cu")}


def second_builds(scripts: list[Script], side: str) -> set[tuple[str, str]]:
    """The file and the name of each such call."""
    own = [(one.build, recipe) for one in scripts if one.side == side for recipe in one.recipes]
    packaged = [sources_of(recipe) for build, recipe in own if build["kind"] == "setup"]
    return {
        (build["file"], build["name"])
        for build, recipe in own
        if build["kind"] == "jit" and (sources := sources_of(recipe))
        if any(map(sources.issubset, packaged))
    }


def set_aside(scripts: list[Script], changes: set[str]) -> list[Script]:
    """Returns the scripts that are still to be built."""
    calls = second_builds(scripts, LEGACY) & second_builds(scripts, PORTED)
    NAMES.write_text(json.dumps([name for _, name in calls]))
    changes.update(
        f"{file} is not built: it repeats a setup script's sources as {name}, and nothing ran it"
        for file, name in calls
    )
    return [one for one in scripts if (one.build["file"], one.build["name"]) not in calls]


def names() -> list[str]:
    return list(json.loads(NAMES.read_text())) if NAMES.exists() else []


def exit_if_set_aside(name: str) -> None:
    """In the command, which could catch an exception and go on without the module."""
    if name in names():
        WANTED.touch()
        os._exit(1)


def raise_if_wanted() -> None:
    """In the supervisor. Nothing is set aside after that."""
    if WANTED.exists():
        NAMES.unlink()
        WANTED.unlink()
        raise WantedError
