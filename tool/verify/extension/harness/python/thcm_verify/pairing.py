"""Finds the legacy library that each library of the port takes the place of."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from . import legacy, sharing
from .compiler import Toolchain
from .harness import BUILD, LEGACY, PORTED, ROOT
from .recipes import Recipe
from .scripts import Library, Script

#: The reference and today's PyTorch have what these had.
GONE = re.compile(r"-l(THC?|ATen|caffe2\w*|_C)")
STANDARD = re.compile(r"-std=(c|gnu)\+\+(17|2.)")


def likeness(old: Recipe, new: Recipe) -> tuple[int, bool]:
    """Several modules of a tree may have one name, and a port by hand may change it."""

    def stems(recipe: Recipe, side: str) -> set[str]:
        return {
            os.path.splitext(os.path.relpath(one.source, ROOT / side))[0] for one in recipe.units
        }

    return len(stems(old, LEGACY) & stems(new, PORTED)), old.name == new.name


def ported_libraries(scripts: list[Script]) -> list[Library]:
    """Two scripts may build the same one."""
    found: dict[object, Library] = {}
    for script in scripts:
        for recipe in script.recipes if script.side == PORTED else []:
            key = recipe.name, recipe.place, *sorted(unit.source for unit in recipe.units)
            if key not in found:
                found[key] = script.add_library(recipe)
    return list(found.values())


def borrowed(
    new: Library, scripts: list[Script], changes: set[str]
) -> tuple[Script, Recipe] | None:
    """A legacy script may stop at today's PyTorch, and its sources be sound all the same."""
    units = [legacy.from_port(unit) for unit in new.recipe.units]
    for script in scripts:
        has_failed = script.build == new.script.build and not script.recipes
        if has_failed and all(os.path.isfile(unit.source) for unit in units):
            changes.add(f"{script.build['file']} does not run, so the port's commands are used")
            script.problem = None
            return script, replace(new.recipe, units=units)
    return None


def counterpart(
    tools: Toolchain, new: Library, scripts: list[Script], changes: set[str]
) -> Library | None:
    scripts = [script for script in scripts if script.side == LEGACY]
    # Of equals, `max` takes the first.
    scripts.sort(key=lambda script: script.build["file"] != new.script.build["file"])
    alike = [
        (script, old)
        for script in scripts
        for old in script.recipes
        if any(likeness(old, new.recipe))
    ]
    best = max(alike, key=lambda one: likeness(one[1], new.recipe), default=None)
    best = best or borrowed(new, scripts, changes)
    if not best:
        return None
    script, recipe = best
    if not recipe.units:
        changes.add(f"{recipe.name} has sources only for a GPU, so it is not compared")
        new.is_for_gpu = True
        return None
    # Before PyTorch built with ninja, a relative include folder started at the script's own.
    units = [
        replace(one, cwd=recipe.cwd) if one.cwd.startswith(str(BUILD)) else one
        for one in recipe.units
    ]
    if recipe.headers is not None:
        units += legacy.kernels_of(script.build, recipe, new.recipe, changes)
    flags = [flag for unit in new.recipe.units for flag in unit.flags]
    standard = next(filter(STANDARD.fullmatch, flags), "-std=c++17")
    twins = [sharing.twin_of(unit, new.recipe.units) for unit in units]
    units = [legacy.over_reference(tools, unit, standard, changes) for unit in units]
    units = [replace(unit, twin=twin) for unit, twin in zip(units, twins)]
    link_flags = [flag for flag in recipe.link_flags if not GONE.fullmatch(flag)]
    if link_flags != recipe.link_flags:
        changes.add(f"{recipe.name} links today's PyTorch in the place of libraries that are gone")
        link_flags += [flag for flag in new.recipe.link_flags if flag.startswith(("-L", "-l"))]
    return script.add_library(replace(recipe, units=units, link_flags=link_flags))
