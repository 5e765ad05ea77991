"""Ports the names of a file that have rows in the table, and the imports that bring them."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from edits import Obstacle
from finding import Finding
from project import Module, is_standard
from reach import stops_extension
from scopes import bound_name
from syntax import call_of, is_guarded, keyword_of
from table import Row, arguments_of, table_of, write
from tensors import tensor_of


class Renamer:
    def __init__(self, module: Module, rule: str) -> None:
        self.module, self.source = module, module.source
        self.rule = rule
        self.table = table_of(module.project)

    def findings(self) -> Iterator[Finding]:
        """An import and the uses that need it changed are one finding. Other uses stand alone."""
        taken: set[ast.AST] = set()
        for statement in self.source.import_statements:
            gone = {a: row for a in statement.names if (row := self.row_of_import(statement, a))}
            if gone and not is_guarded(self.source, statement):
                yield self.port_import(statement, gone)
            for alias in gone:
                for use in self.module.scopes.uses_of(alias):
                    taken.update([use, *self.attributes_of(use)])
        last_names = {name.rpartition(".")[2] for name in self.table}
        for name in sorted(last_names & self.source.mentions.keys()):
            for node in self.source.mentions[name]:
                assert isinstance(node, (ast.Name, ast.Attribute))
                row = self.row_of(node) if node not in taken else None
                if row and not is_guarded(self.source, node):
                    yield self.port_alone(node, row)

    def find(self, name: str) -> Row | None:
        """A row for a module stands for all that is in it."""
        while name and (name not in self.table or self.table[name].stays):
            name = name.rpartition(".")[0]
        row = self.table.get(name)
        return row if row and row.rule == self.rule else None

    def row_of(self, node: ast.Name | ast.Attribute) -> Row | None:
        if not isinstance(node.ctx, ast.Load):
            return None
        name = self.module.dotted(node)
        if isinstance(node, ast.Name):
            has_star = any(one.name == "*" for one in self.source.all(ast.alias))
            is_builtin = name.startswith("builtins.") and (not has_star or node.id == "xrange")
            return self.find(name) if is_builtin and name == f"builtins.{node.id}" else None
        if name not in self.table:
            name = f"Tensor.{node.attr}"
            if name not in self.table or not tensor_of(self.module, node.value):
                return None
        row = self.table[name]
        has_longer = any(self.module.dotted(one) in self.table for one in self.attributes_of(node))
        if row.rule != self.rule or has_longer or is_patched(self.module, row):
            return None
        return row if not row.stays or self.is_old_call(node, row) else None

    def is_old_call(self, node: ast.expr, row: Row) -> bool:
        call = call_of(self.source, node)
        try:
            return bool(call and arguments_of(row, call))
        except Obstacle:
            return False

    def row_of_import(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> Row | None:
        is_plain = isinstance(statement, ast.Import)
        name = self.module.dotted(alias)
        if is_plain and name:
            return self.find(alias.name)
        is_direct = name.startswith(f"{getattr(statement, 'module', '')}.")
        return self.find(name) if is_direct else None

    def attributes_of(self, node: ast.AST) -> list[ast.Attribute]:
        """`a.b` and `a.b.c`, for the `a` of `a.b.c`."""
        found = []
        while isinstance(node := self.source.parents[node], ast.Attribute):
            found.append(node)
        return found

    def port_use(self, finding: Finding, node: ast.expr, row: Row) -> list[str]:
        if not row.new:
            raise Obstacle(f"{shown(row)} is gone; write {row.advice}")
        call = call_of(self.source, node)
        try:
            if row.signature and not (call and not keyword_of(call, "out")):
                raise Obstacle("it is not plainly called")
            return [row.caveat, write(finding, row, call if row.signature and call else node)]
        except Obstacle as why:
            raise Obstacle(f"{shown(row)} is gone, and {why}; write {row.new}") from None

    def port_alone(self, node: ast.expr, row: Row) -> Finding:
        finding = Finding(self.module, node)
        try:
            return finding.ported(became(row), self.port_use(finding, node, row))
        except Obstacle as why:
            return self.leave(finding, node, why)

    def leave(self, finding: Finding, node: ast.AST, why: Obstacle) -> Finding:
        is_users = not self.rule.startswith("python/")
        needs_person = is_users or stops_extension(self.module, node)
        return finding.manual(str(why)) if needs_person else finding.hazard(str(why))

    def port_import(
        self, statement: ast.Import | ast.ImportFrom, gone: dict[ast.alias, Row]
    ) -> Finding:
        finding = Finding(self.module, statement)
        rest = [ast.unparse(alias) for alias in statement.names if alias not in gone]
        head = (
            f"from {statement.module} import" if isinstance(statement, ast.ImportFrom) else "import"
        )
        lines = {head: rest}
        caveats: list[str] = []
        try:
            for alias, row in gone.items():
                if new := self.new_import(alias, row):
                    lines.setdefault(new[0], []).append(new[1])
                    caveats.append(row.caveat)
                else:
                    caveats += self.port_uses(finding, alias)
        except Obstacle as why:
            return self.leave(finding, statement, why)
        indent = self.source.indent(statement)
        texts = [f"{head} {', '.join(names)}" for head, names in lines.items() if names]
        if texts:
            finding.replace(statement, ("; " if indent is None else f"\n{indent}").join(texts))
        else:
            finding.remove_statement(statement)
        return finding.ported("; ".join(dict.fromkeys(map(became, gone.values()))), caveats)

    def new_import(self, alias: ast.alias, row: Row) -> tuple[str, str] | None:
        """The start of a statement and a name in it, if an import can still bind the old name."""
        name, old = bound_name(alias), self.module.dotted(alias)
        is_module = is_standard(row.new) and row.new.isidentifier()
        if not (row.is_rename or is_module) or not f"{old}.".startswith(f"{row.name}."):
            return None
        package, _, last = (row.new + old[len(row.name) :]).rpartition(".")
        head = f"from {package} import" if package else "import"
        return head, last if last == name else f"{last} as {name}"

    def port_uses(self, finding: Finding, alias: ast.alias) -> list[str]:
        if alias.name == "*":
            raise Obstacle("this module is gone; import what is used from where it is now")
        caveats = []
        for use in self.module.scopes.uses_of(alias):
            for node in reversed([use, *self.attributes_of(use)]):
                assert isinstance(node, ast.expr)
                if row := self.table.get(self.module.dotted(node)):
                    caveats += self.port_use(finding, node, row)
                    break
            else:
                if row := self.find(self.module.dotted(use)):
                    raise Obstacle(f"{shown(row)} is gone; write {row.advice or row.new}")
        is_only_binder = len(self.module.scopes.binders(bound_name(alias) or "", alias)) == 1
        if "." in alias.name and not alias.asname and is_only_binder:
            finding.need_import("import " + alias.name.partition(".")[0])
        return caveats


def is_patched(module: Module, row: Row) -> bool:
    """Whether the tree puts the name back itself, as with `np.float = float`."""
    return any(
        isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and other.dotted(node) == row.name
        for other in module.project.modules
        for node in other.source.mentions.get(row.name.rpartition(".")[2], [])
    )


def shown(row: Row) -> str:
    return row.name.removeprefix("builtins.")


def became(row: Row) -> str:
    if row.signature or not row.new:
        return f"{shown(row)} is gone, and its {'call' if row.new else 'use'} is rewritten"
    return f"{shown(row)} is now {row.new}"
