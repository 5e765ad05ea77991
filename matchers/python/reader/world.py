"""The machine that a build script is imagined on: Linux with CUDA, and the tree as its only files.

Every function here is pure. Nothing else that a script names is ever called.
"""

from __future__ import annotations

import ast
import fnmatch
import posixpath
from collections.abc import Callable
from functools import cached_property
from typing import Any

from values import UNKNOWN, Unknown, copied, known, traced

ROOT = "/tree"
#: The origin of whatever is computed from PyTorch's version.
VERSION = ast.AST()

#: pathlib's paths are modelled as strings.
PATH_ATTRIBUTES: dict[str, Callable[[str], str]] = {
    "parent": posixpath.dirname,
    "name": posixpath.basename,
    "stem": lambda path: posixpath.splitext(posixpath.basename(path))[0],
    "suffix": lambda path: posixpath.splitext(path)[1],
}
STRING_METHODS = [
    "endswith",
    "format",
    "join",
    "lower",
    "lstrip",
    "replace",
    "rsplit",
    "rstrip",
    "split",
    "startswith",
    "strip",
    "upper",
]


def parse_version(text: str) -> tuple[int, ...]:
    return (*map(int, text.split(".")), 0, 0)[:3]


def matches(parts: list[str], pattern: list[str]) -> bool:
    if not parts or not pattern:
        return parts == pattern
    if pattern[0] == "**":
        return any(matches(parts[skip:], pattern[1:] or ["*"]) for skip in range(len(parts)))
    return fnmatch.fnmatchcase(parts[0], pattern[0]) and matches(parts[1:], pattern[1:])


class World:
    def __init__(
        self, script: str, listing: list[str], has_gpu: bool, is_linux: bool = True
    ) -> None:
        self.file = posixpath.join(ROOT, script)
        self.folder = posixpath.dirname(self.file)
        self.files = {posixpath.join(ROOT, path) for path in listing}
        #: The paths that the script reached by leaving the tree, and their way from its root.
        self.outside: dict[str, str] = {}
        self.constants: dict[str, Any] = {
            "os.curdir": ".",
            "os.path.curdir": ".",
            "os.sep": "/",
            "os.path.sep": "/",
            "torch.__version__": traced("2.11.0", frozenset([VERSION])),
            "torch.__file__": "/torch/__init__.py",
            "torch.version.hip": None,
            "torch.utils.cpp_extension.CUDA_HOME": "/cuda" if has_gpu else None,
            "torch.utils.cpp_extension.ROCM_HOME": None,
        }
        self.functions: dict[str, Callable[..., Any]] = {
            "copy.copy": copied,
            "copy.deepcopy": copied,
            "distutils.version.LooseVersion": parse_version,
            "glob.glob": self.glob,
            "glob.iglob": self.glob,
            "os.getcwd": lambda: self.folder,
            "os.listdir": lambda path: list(map(posixpath.basename, self.glob(path + "/*"))),
            "os.path.abspath": self.absolute,
            "os.path.basename": posixpath.basename,
            "os.path.dirname": posixpath.dirname,
            "os.path.exists": self.exists,
            "os.path.expandvars": lambda path: path.replace("$CUDA_HOME", "/cuda"),
            "os.path.isfile": self.exists,
            "os.path.join": posixpath.join,
            "os.path.normpath": posixpath.normpath,
            "os.path.realpath": self.absolute,
            "os.path.relpath": lambda path, start=".": posixpath.relpath(
                self.absolute(path), self.absolute(start)
            ),
            "os.path.split": posixpath.split,
            "os.path.splitext": posixpath.splitext,
            "os.walk": self.walk,
            "packaging.version.Version": parse_version,
            "packaging.version.parse": parse_version,
            "pathlib.Path": lambda *parts: posixpath.join(*parts or ["."]),
            "pkg_resources.parse_version": parse_version,
            "torch.cuda.is_available": lambda: has_gpu,
            "dict": dict,
            "int": int,
            "list": list,
            "set": list,
            "sorted": list,
            "str": lambda value: str(known(value)),
            "tuple": tuple,
        }
        if is_linux:
            self.constants.update({"os.name": "posix", "sys.platform": "linux"})
            self.functions["platform.system"] = lambda: "Linux"
        self.methods: dict[str, Callable[..., Any]] = {
            **{name: getattr(str, name) for name in STRING_METHODS},
            "absolute": self.absolute,
            "as_posix": str,
            "glob": lambda path, pattern: self.glob(posixpath.join(path, pattern)),
            "joinpath": posixpath.join,
            "resolve": self.absolute,
            "rglob": lambda path, pattern: self.glob(posixpath.join(path, "**", pattern)),
        }

    def absolute(self, path: str) -> str:
        joined = posixpath.join(self.folder, path)
        full = posixpath.normpath(joined)
        if joined.startswith(ROOT + "/") and not (full + "/").startswith(ROOT + "/"):
            self.outside[full] = posixpath.normpath(joined.removeprefix(ROOT + "/"))
        return full

    @cached_property
    def folders(self) -> set[str]:
        found = {"/"}
        for path in self.files:
            while (path := posixpath.dirname(path)) not in found:
                found.add(path)
        return found

    def exists(self, path: str) -> Any:
        """The listing holds only source files, so it cannot tell that a path is missing."""
        return self.absolute(path) in self.files or self.absolute(path) in self.folders or UNKNOWN

    def glob(self, pattern: str, recursive: bool = True) -> list[str]:
        parts = self.absolute(pattern if recursive else pattern.replace("**", "*")).split("/")
        return sorted(path for path in self.files | self.folders if matches(path.split("/"), parts))

    def walk(self, top: str) -> list[tuple[str, Unknown, list[str]]]:
        names: dict[str, list[str]] = {}
        for path in sorted(self.files):
            if path.startswith(self.absolute(top) + "/"):
                names.setdefault(posixpath.dirname(path), []).append(posixpath.basename(path))
        return [(folder, UNKNOWN, files) for folder, files in names.items()]
