"""
summary: Names what a build script takes from setuptools, distutils or pip, and they no longer have.
why: These libraries often remove names, and the script then fails before or after it builds.
limits: >-
  The active Python decides. An import under a condition, or in a function that nothing calls, is
  only a hazard.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from installed import ask
from project import Module
from reach import build_scripts
from scopes import FUNCTIONS
from syntax import is_guarded

LIBRARIES = ("distutils", "pip", "pkg_resources", "setuptools", "wheel")
#: Asking takes a quarter of a second, and most scripts import no more than these.
STAPLES = ("setup", "find_packages", "Extension", "build_ext", "setuptools")

#: setuptools brings distutils. A library that is not installed is python/missing-module's.
ASK = """
import pkgutil
if importlib.util.find_spec("setuptools"):
    import setuptools
for name in sys.argv[1:]:
    if importlib.util.find_spec(name.partition(".")[0]):
        try:
            pkgutil.resolve_name(name)
        except (AttributeError, ImportError):
            print(name)
"""


def may_be_skipped(module: Module, node: ast.AST) -> bool:
    for outer in module.source.ancestors(node):
        if isinstance(outer, ast.If) and "__name__" not in ast.unparse(outer.test):
            return True
        if isinstance(outer, FUNCTIONS):
            return not module.scopes.uses_of(outer)
    return False


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    if source.path not in build_scripts(module.project):
        return
    places: dict[str, ast.stmt] = {}
    patched = {one.attr for one in source.all(ast.Attribute) if isinstance(one.ctx, ast.Store)}
    for node in (*source.all(ast.alias), *source.all(ast.Attribute)):
        is_plain = isinstance(node, ast.alias) and isinstance(source.parents[node], ast.Import)
        parts = (getattr(node, "name", "") if is_plain else module.dotted(node)).split(".")
        is_wanted = parts[0] in LIBRARIES and parts[-1] not in {*STAPLES, "*"}
        if is_wanted and patched.isdisjoint(parts) and not is_guarded(source, node):
            places.setdefault(".".join(parts), source.statement(node))
    gone = ask(ASK, *places) if places else []
    for name in gone:
        if not name.startswith(tuple(other + "." for other in gone)):
            finding = Finding(module, places[name])
            conclude = finding.hazard if may_be_skipped(module, places[name]) else finding.manual
            yield conclude(
                f"the installed {name.partition('.')[0]} has no {name}; remove its use, or take "
                "what is needed from importlib.metadata or packaging"
            )
