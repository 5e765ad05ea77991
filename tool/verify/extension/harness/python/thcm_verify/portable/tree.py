"""Imports one file of a tree that is not installed, and whose other libraries may be missing.

A package's `__init__.py` runs only when one of its names is needed. A statement at the top of a
file that fails is passed over, and what a failed import would have named gets a stand-in.
"""

import __future__

import ast
import importlib.util
import os
import re
import sys
import types
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from typing import Any, Callable, List, Optional, Sequence, Tuple

#: The tree's root is a package of this name, so that any relative import inside it works.
PACKAGE = "thcm_tree"
INIT = "__init__.py"


class StandIn:
    """It has every attribute, and as a decorator or a base class it changes nothing."""

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_decorator = len(args) == 1 and isinstance(args[0], (type, types.FunctionType))
        return args[0] if is_decorator else self

    def __mro_entries__(self, bases: Any) -> Tuple[type, ...]:
        return ()


class LazyPackage(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        loader: Any = self.__loader__
        is_system = name.startswith("__") and name not in ("__all__", "__version__")
        is_file = not is_system and PathFinder.find_spec(name, self.__path__)
        if is_system or (is_file and not loader.takes_from_a_file(name)):
            raise AttributeError(name)
        loader.run(self)
        return getattr(self, name)


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, tree: "Tree") -> None:
        super().__init__(name, path)
        self.tree = tree

    def statements(self) -> List[ast.stmt]:
        return ast.parse(self.get_data(self.path), self.path).body

    def takes_from_a_file(self, name: str) -> bool:
        """As `from .nms import nms`, which hides the file of that name."""
        imports = [one for one in self.statements() if isinstance(one, ast.ImportFrom)]
        return any(
            one.module and name == (alias.asname or alias.name)
            for one in imports
            for alias in one.names
        )

    def exec_module(self, module: types.ModuleType) -> None:
        if os.path.basename(self.path) == INIT:
            module.__class__ = LazyPackage
        else:
            self.run(module)

    def run(self, module: types.ModuleType) -> None:
        module.__class__ = types.ModuleType
        flags = 0
        for statement in self.statements():
            if not isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.execute(statement, module, flags)
                continue
            for alias in list(statement.names):
                statement.names = [alias]
                source = getattr(statement, "module", None)
                if source == "__future__":
                    flags |= getattr(__future__, alias.name).compiler_flag
                elif not self.execute(statement, module, flags):
                    name = alias.asname or alias.name.partition(".")[0]
                    vars(module).setdefault(name, self.tree.substitute(source or "", alias.name))

    def execute(self, statement: ast.stmt, module: types.ModuleType, flags: int) -> bool:
        try:
            code = compile(ast.Module(body=[statement], type_ignores=[]), self.path, "exec", flags)
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            print(f"{self.path}:{statement.lineno}: passed over: {error!r}", file=sys.stderr)
            return False
        return True


class Tree:
    def __init__(self, root: str, built: Callable[[str], Optional[types.ModuleType]]) -> None:
        """`built` gives the extension module that has a name, wherever it would be installed."""
        self.root, self.built = root, built
        self.folder: Optional[str] = None
        self.own_path = [one for one in sys.path if self.holds(os.path.abspath(one))]
        self.other_path = [one for one in sys.path if one not in self.own_path]
        self.kept = set(sys.modules)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def holds(self, path: str) -> bool:
        return (path + os.sep).startswith(self.root + os.sep)

    def find_spec(
        self, name: str, path: Optional[Sequence[str]], target: Optional[types.ModuleType] = None
    ) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and spec.origin.endswith(".py") and self.holds(spec.origin):
            spec.loader = Loader(name, spec.origin, self)
        return spec

    def substitute(self, source: str, name: str) -> Any:
        """For `from source import name`."""
        holder = self.built(source) if source else None
        return getattr(holder, name, None) or self.built(name) or StandIn()

    def forget(self) -> None:
        """Two extensions of a tree often each have a `functions` and an `_ext`."""
        tops = {PACKAGE}
        for name, module in list(sys.modules.items()):
            spec = None if "." in name or name in self.kept else getattr(module, "__spec__", None)
            if spec and (spec.origin in (None, "namespace") or self.holds(spec.origin)):
                tops.add(name)
        for name in [one for one in sys.modules if one.partition(".")[0] in tops]:
            del sys.modules[name]

    def enter(self, folders: List[str]) -> None:
        """Any folder above a file may be the one that its authors ran it from."""
        packages = [one for one in folders if os.path.isfile(os.path.join(one, INIT))]
        plain = [one for one in reversed(folders) if one not in packages]
        sys.path[:] = [*plain, *self.other_path, *packages, *self.own_path]
        self.forget()
        self.folder = folders[-1]

    def module(self, name: str, path: str, folder: Optional[str] = None) -> types.ModuleType:
        if name not in sys.modules:
            loader = Loader(name, path, self) if os.path.isfile(path) else None
            spec = ModuleSpec(name, loader, origin=path if loader else None)
            spec.has_location = bool(loader)
            spec.submodule_search_locations = [folder] if folder else None
            sys.modules[name] = importlib.util.module_from_spec(spec)
            if loader:
                loader.exec_module(sys.modules[name])
        return sys.modules[name]

    def load(self, file: str) -> types.ModuleType:
        """`file` is relative to the root."""
        *parts, last = file.split(os.sep)
        folders = [os.path.join(self.root, *parts[:depth]) for depth in range(len(parts) + 1)]
        if folders[-1] != self.folder:
            self.enter(folders)
        words = [PACKAGE, *(re.sub(r"\W", "_", part) for part in [*parts, last[: -len(".py")]])]
        for depth, folder in enumerate(folders, 1):
            package = self.module(".".join(words[:depth]), os.path.join(folder, INIT), folder)
        if last != INIT:
            return self.module(".".join(words), os.path.join(self.root, file))
        if isinstance(package, LazyPackage) and isinstance(package.__loader__, Loader):
            package.__loader__.run(package)
        return package
