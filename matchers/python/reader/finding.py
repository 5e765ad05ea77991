"""What a rule proposes, in the shape of python::Proposal in matchers/python/Facts.h."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Sequence
from typing import Any

from edits import Edits, Obstacle
from project import Module
from source import Placed, Span, first_line

#: Importing their package does not import these.
SUBMODULES = ("collections.abc", "importlib.machinery", "importlib.util")


class Finding(Edits):
    """A place, a verdict, and edits that apply together or not at all."""

    def __init__(self, module: Module, place: Placed | Span) -> None:
        super().__init__(module.source)
        self.module = module
        self.range = place if isinstance(place, tuple) else module.source.span(place)
        self.status, self.message = "exact", ""
        self._elsewhere: list[Edits] = []
        self._needs = Edits(module.source)

    def exact(self, what: str) -> Finding:
        return self._conclude("exact", what)

    def review(self, what: str) -> Finding:
        return self._conclude("review", what)

    def ported(self, what: str, caveats: Sequence[str]) -> Finding:
        message = "; ".join(dict.fromkeys([what, *filter(None, caveats)]))
        return self.review(message) if any(caveats) else self.exact(message)

    def manual(self, why: str) -> Finding:
        return self._conclude("manual", why)

    def hazard(self, why: str) -> Finding:
        return self._conclude("hazard", why)

    def edits_of(self, module: Module) -> Edits:
        self._elsewhere.append(Edits(module.source))
        return self._elsewhere[-1]

    def need(self, offset: int, text: str) -> None:
        """Lines that the file gets once, however many findings need them."""
        self._needs.insert(offset, text)

    def need_import(self, statement: str) -> None:
        """It goes below the first import of the same library, or else above all imports."""
        source, body = self.source, self.source.module.body
        library = statement.split()[1].partition(".")[0]
        for other in body:
            is_whole_line = (other.end_lineno or 0) < body[-1].lineno
            if library_of(other) == library and is_whole_line:
                self.need(source.line_start((other.end_lineno or 0) + 1), statement + "\n")
                return
        code = body[ast.get_docstring(source.module) is not None :]
        first = next(other for other in code if library_of(other) != "__future__")
        self.need(source.line_start(first_line(first)), statement + "\n")

    def spell(self, dotted: str, at: ast.AST) -> str:
        """How to write a dotted name at a node, through the file's imports or a new one."""
        module, top = self.module, dotted.partition(".")[0]
        if hasattr(builtins, top):
            return (
                self.spell(f"builtins.{dotted}", at) if module.scopes.binders(top, at) else dotted
            )
        library = next((name for name in SUBMODULES if f"{dotted}.".startswith(f"{name}.")), top)
        spellings = []
        for alias in module.source.all(ast.alias):
            name, meant = alias.asname or alias.name.partition(".")[0], module.dotted(alias)
            reaches = f"{meant}.".startswith(f"{library}.") or alias.name == library
            is_prefix = f"{dotted}.".startswith(f"{meant}.")
            if reaches and is_prefix and module.scopes.binders(name, at)[:1] == [alias]:
                spellings.append(name + dotted[len(meant) :])
        if spellings:
            return min(spellings, key=len)
        if any(module.dotted(binder) != top for binder in module.scopes.binders(top, at)):
            raise Obstacle(f"{top} means something else here")
        self.need_import(f"import {library}")
        return dotted

    def answer(self, rule: str) -> dict[str, Any]:
        def placed(*lists: Edits) -> list[dict[str, Any]]:
            kept = lists if self.status in ("exact", "review") else ()
            return [{**edit, "file": one.source.path} for one in kept for edit in one.all]

        return {
            "rule": rule,
            "range": self.range,
            "status": self.status,
            "message": self.message,
            "edits": placed(self, *self._elsewhere),
            "needs": placed(self._needs),
        }

    def _conclude(self, status: str, message: str) -> Finding:
        self.status, self.message = status, message
        return self


def library_of(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Import):
        return statement.names[0].name.partition(".")[0]
    is_absolute = isinstance(statement, ast.ImportFrom) and not statement.level
    return getattr(statement, "module", "").partition(".")[0] if is_absolute else ""


def once_per_file(module: Module, places: Sequence[Placed], why: str) -> list[Finding]:
    """One hazard for all the places, at the first."""
    lines = sorted({place.lineno for place in places})
    if not lines:
        return []
    others = ", ".join(map(str, lines[1:9])) + " and more" * (len(lines) > 9)
    also = f" (also on line{'s' * (len(lines) > 2)} {others})" if others else ""
    return [Finding(module, min(places, key=module.source.span)).hazard(why + also)]
