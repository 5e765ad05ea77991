"""The macros, flags, folders and libraries that an ffi script gives to create_extension."""

from __future__ import annotations

import posixpath
from typing import Any

from build_script import as_list, strings
from ffi_runs import Run, Runs
from values import is_known
from world import ROOT

OPTIONS = (
    *("define_macros", "include_dirs", "libraries", "library_dirs"),
    *("extra_compile_args", "extra_link_args"),
)
#: Where PyTorch and CUDA are, whose folders cpp_extension adds by itself.
TOOLCHAIN = ("/torch", "/cuda", "/usr/local/cuda")
#: cpp_extension passes its own, and a standard of C is none for C++.
REPLACED = ("-std=", "--std=", "-fPIC")


def is_object(word: str) -> bool:
    return word.endswith((".o", ".a", ".so")) and word[0] != "-"


def objects_of(run: Run) -> dict[str, str]:
    """Each one's path, and its spelling."""
    linked = filter(is_object, strings(run.arguments.get("extra_link_args")))
    spelled = [*strings(run.arguments.get("extra_objects")), *linked]
    return {run.path(one): one for one in spelled if not one.startswith(TOOLCHAIN)}


def macros_of(run: Run) -> list[tuple[str, str]]:
    """Each name, with "=" and its value if it has one."""
    return [
        (str(macro[0]), "" if macro[1] is None or not is_known(macro) else f"={macro[1]}")
        for macro in as_list(run.arguments.get("define_macros"))
        if isinstance(macro, (list, tuple)) and len(macro) == 2 and is_known(macro[0])
    ]


def meaning_of(run: Run, key: str) -> dict[str, list[str]]:
    """What one argument gives the new build. A folder or a library among flags counts as such."""
    words = strings(run.arguments.get(key))

    def after(prefix: str) -> list[str]:
        following = zip(words, [*words[1:], ""])
        return [word[2:] or later for word, later in following if word.startswith(prefix)]

    def own(paths: list[str]) -> list[str]:
        return [run.path(path) for path in paths if not path.startswith(TOOLCHAIN)]

    def others(*prefixes: str) -> list[str]:
        return [
            word
            for before, word in zip(["", *words], words)
            if not (word.startswith(prefixes) or before in ("-I", "-L", "-l") or is_object(word))
            and not any(folder in word for folder in (ROOT, *TOOLCHAIN))
        ]

    if key == "extra_compile_args":
        return {"includeDirs": own(after("-I")), "compileArgs": others("-I", *REPLACED)}
    if key == "extra_link_args":
        linked = {"libraryDirs": own(after("-L")), "libraries": after("-l")}
        return {**linked, "linkArgs": others("-L", "-l")}
    return {
        "define_macros": {"macros": [name + value for name, value in macros_of(run)]},
        "include_dirs": {"includeDirs": own(words)},
        "library_dirs": {"libraryDirs": own(words)},
        "libraries": {"libraries": words},
    }[key]


def varies(runs: list[Run], key: str, uses_cuda: list[bool] | None) -> bool:
    """Whether a list in the new script cannot stand for an argument.

    That script can add macros and CUDA's libraries where it builds the CUDA part.
    """
    if not all(is_known(run.arguments.get(key)) for run in runs):
        return True
    meanings = [meaning_of(run, key) for run in runs]
    if all(meaning == meanings[0] for meaning in meanings):
        return False
    if uses_cuda is None or key not in ("define_macros", "libraries"):
        return True
    lists = [next(iter(meaning.values())) for meaning in meanings]
    full, least = lists[uses_cuda.index(True)], lists[uses_cuda.index(False)]
    names = [item.partition("=")[0] for item in full]
    added = [item for item in full if item not in least]
    return (
        any(one != (full if with_cuda else least) for one, with_cuda in zip(lists, uses_cuda))
        or not set(least) <= set(full)
        or len(set(names)) < len(names)
        or (key == "libraries" and not all(name.startswith("cu") for name in added))
    )


def depends_on_system(runs: Runs, key: str) -> bool:
    on_linux = [meaning_of(run, key) for run in runs.on_linux]
    return any(meaning_of(run, key) not in on_linux for run in runs.elsewhere)


def computed_option(runs: list[Run], key: str) -> dict[str, Any]:
    """An argument that the script goes on computing, in the shape of ffi::Computed."""
    seen = [word for run in runs for word in strings(run.arguments.get(key))]
    is_flags = key.startswith("extra_")
    folders = [word[2:] for word in seen if word[:2] in ("-I", "-L") and word[2:] and is_flags]
    return {
        "keyword": key,
        "words": list(dict.fromkeys(seen)),
        "hasStandard": is_flags and any(word.startswith(REPLACED[:2]) for word in seen),
        "hasObjects": is_flags and any(map(is_object, seen)),
        "hasRelativeFolder": not all(map(posixpath.isabs, folders)),
    }


def options_of(runs: list[Run], computed: list[str]) -> dict[str, list[str]]:
    """The usual flags, and every folder and library that a run names."""
    names = ("includeDirs", "libraryDirs", "libraries", "compileArgs", "linkArgs", "passedOn")
    found: dict[str, list[str]] = {name: [] for name in names}
    for key in OPTIONS[1:]:
        for run in runs if key in computed else runs[:1]:
            for name, items in meaning_of(run, key).items():
                if name.endswith("Args"):
                    found[name] += items if run is runs[0] else []
                    continue
                found[name] += [item for item in items if item not in found[name]]
                found["passedOn"] += items if key in computed else []
    macros = [name for run in runs for name, _ in macros_of(run)]
    for run in runs:
        flags = strings(run.arguments.get("extra_compile_args"))
        macros += [flag[2:].partition("=")[0] for flag in flags if flag.startswith("-D")]
    return {**found, "macroNames": sorted(set(macros))}
