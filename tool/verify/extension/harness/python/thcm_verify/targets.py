"""Finds the layers of a tree: the classes and functions of its Python that reach an extension."""

from __future__ import annotations

import ast
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from .layers import methods_of, parsed

#: Importing such a file would build, train or test something.
SCRIPT_NAME = re.compile(r"(^|_)(setup|build|tests?|gradcheck|train|demo|benchmark)(_|$)|^test")
SCRIPT_TEXT = re.compile(rb"^\w.*\.parse_args\(", re.MULTILINE)
#: A generated value is no use for these.
NO_VALUE = re.compile(r"path|file|folder|url|(^|_)dir$|^(ctx|cfg|config)$")
#: How many calls may lie between a layer and the code that calls the extension.
MOST_STEPS = 2


@dataclass
class Target:
    """A layer, or with no file a function of an extension."""

    file: str
    name: str
    #: Its own code, and then that of the layers beneath it.
    code: list[ast.stmt] = field(default_factory=list)
    #: The keys of the layers that call the extension themselves, and of the functions they name.
    goals: set[str] = field(default_factory=set)

    @property
    def key(self) -> str:
        return f"{self.file}:{self.name}" if self.file else self.name

    def holds(self, file: str, line: int) -> bool:
        own = self.code[0]
        return file == self.file and own.lineno <= line <= (own.end_lineno or own.lineno)


def words_of(node: ast.AST) -> set[str]:
    return {
        one.id if isinstance(one, ast.Name) else one.attr
        for one in ast.walk(node)
        if isinstance(one, (ast.Name, ast.Attribute))
    }


def is_callable(node: ast.AST) -> bool:
    if isinstance(node, ast.ClassDef):
        # One that only inherits its forward may have an easier constructor.
        return bool(node.bases or {"forward", "__call__"} & methods_of(node).keys())
    if not isinstance(node, ast.FunctionDef) or SCRIPT_NAME.search(node.name):
        return False
    names = [one.arg for one in node.args.args]
    return bool(names or node.args.vararg) and not any(map(NO_VALUE.search, names))


class Source:
    def __init__(self, file: str, module: ast.Module) -> None:
        self.file, self.module = file, module
        self.definitions = {
            one.name: one for one in module.body if isinstance(one, (ast.ClassDef, ast.FunctionDef))
        }
        self.words = {name: words_of(one) - {name} for name, one in self.definitions.items()}

    def handles(self, modules: set[str]) -> set[str]:
        """The names that it gives to an extension, or to one of its functions."""
        found = set()
        for node in ast.walk(self.module):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                source = (getattr(node, "module", None) or "").rpartition(".")[2]
                for alias in node.names:
                    last = alias.name.rpartition(".")[2]
                    if {source, last} & modules:
                        found.add(alias.asname or last)
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                given = [*node.value.args, *(one.value for one in node.value.keywords)]
                if any(isinstance(one, ast.Constant) and one.value in modules for one in given):
                    found |= words_of(node.targets[0])
        return found

    def names_for(self, name: str) -> set[str]:
        """With those of `pool = Pool.apply`."""
        assigned = [one for one in self.module.body if isinstance(one, ast.Assign)]
        return {name}.union(
            *(words_of(one.targets[0]) for one in assigned if name in words_of(one.value))
        )

    def is_script(self) -> bool:
        """Whether importing it does some work."""
        return any(
            isinstance(one, (ast.For, ast.While, ast.With))
            or (isinstance(one, ast.Expr) and isinstance(one.value, ast.Call))
            for one in self.module.body
            if not words_of(one) & {"sys", "logging", "warnings"}
        )

    def is_near(self, other: Source) -> bool:
        """As modules/ is to functions/. Further off are whole models."""
        return (os.path.dirname(self.file) + os.sep).startswith(
            os.path.join(os.path.dirname(os.path.dirname(other.file)), "")
        )


def sources(root: Path) -> list[tuple[str, set[str]]]:
    """Each file that can be imported, with its words."""
    paths = [one for one in sorted(root.rglob("*.py")) if one.is_file()]
    texts = [(str(one.relative_to(root)), one.read_bytes()) for one in paths]
    return [
        (file, set(re.findall(r"\w+", text.decode("latin-1"))))
        for file, text in texts
        if not SCRIPT_NAME.search(Path(file).stem) or b"(Function)" in text
        if not SCRIPT_TEXT.search(text)
    ]


def find(root: Path, modules: set[str], functions: set[str]) -> list[Target]:
    """Those nearest to an extension come first. Both sets hold names without their packages."""
    texts, read = sources(root), dict[str, Source]()

    def using(names: set[str]) -> list[Source]:
        files = [file for file, words in texts if words & names]
        for file in files:
            if file not in read:
                read[file] = Source(file, parsed(root / file) or ast.Module([], []))
        return [read[file] for file in files]

    # `forward` or `nms` alone could be anything.
    telling = {name for name in functions if "_" in name.strip("_")}
    found: dict[str, Target] = {}
    for source in using(modules | telling):
        handles = source.handles(modules)
        for name, node in source.definitions.items():
            attributes = {one.attr for one in ast.walk(node) if isinstance(one, ast.Attribute)}
            if source.words[name] & (handles - source.definitions.keys()) or attributes & telling:
                target = Target(source.file, name, [node], words_of(node) & functions)
                target.goals.add(target.key)
                found[target.key] = target
    last = list(found.values())
    for _ in range(MOST_STEPS):
        known, names = set(found), [read[one.file].names_for(one.name) for one in last]
        for source in using(set().union(*names)):
            for lower, aliases in zip(last, names):
                if source.file != lower.file and (
                    lower.name in source.definitions
                    or not source.is_near(read[lower.file])
                    or source.is_script()
                ):
                    continue
                for name, node in source.definitions.items():
                    target = Target(source.file, name, [node])
                    is_helper = not is_callable(lower.code[0])
                    if source.words[name] & aliases and (is_helper or target.key not in known):
                        target = found.setdefault(target.key, target)
                        target.code += lower.code
                        target.goals |= lower.goals
                        # A helper that takes `ctx` is only called through this one.
                        if is_helper:
                            target.goals.add(target.key)
        last = [target for key, target in found.items() if key not in known]
    # One that names none of the extension's functions may only share a name with it.
    ranked = sorted(found.values(), key=lambda target: target.goals.isdisjoint(functions))
    return [target for target in ranked if is_callable(target.code[0])]
