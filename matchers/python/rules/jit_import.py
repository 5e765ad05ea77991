"""
summary: Uses the module that `load` returns, in place of importing it by its name.
why: '`load` no longer leaves the module where `import` finds it.'
before: |
  torch.utils.cpp_extension.load(name='plugin', sources=['ops.cpp'])
  ops = importlib.import_module('plugin')
after: |
  plugin = torch.utils.cpp_extension.load(name='plugin', sources=['ops.cpp'])
  ops = plugin
limits: The import must follow in the same function, with the name spelled in the same way.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from project import Module
from syntax import call_of, keyword_of

LOADS = {f"torch.utils.cpp_extension.{name}" for name in ("load", "load_inline")}


def calls_of(module: Module, names: set[str]) -> Iterator[tuple[ast.Call, str]]:
    """Each call with the text of the module's name."""
    for last in sorted({name.rpartition(".")[2] for name in names}):
        for node in module.source.mentions.get(last, []):
            call = call_of(module.source, node)
            if call and module.dotted(node) in names:
                named = keyword_of(call, "name")
                for name in [named.value] if named else call.args[:1]:
                    yield call, ast.unparse(name)


def port(module: Module, loads: list[ast.Call], name: str) -> Iterator[Finding]:
    source, scope = module.source, module.scopes.around(loads[0])
    last = max(source.span(call)[1] for call in loads)

    def follows(node: ast.expr | ast.stmt) -> bool:
        # A branch for when the module is installed already does not come after `load`.
        around = {node, *source.ancestors(node)}
        is_after = any(
            isinstance(outer, ast.stmt) and outer not in around and around & {*source.block(outer)}
            for outer in source.ancestors(loads[0])
        )
        return module.scopes.around(node) is scope and source.span(node)[0] > last and is_after

    calls = [
        c for c, n in calls_of(module, {"importlib.import_module"}) if n == name and follows(c)
    ]
    imports = [
        statement
        for statement in source.all(ast.Import)
        if [repr(alias.name) for alias in statement.names] == [name] and follows(statement)
    ]
    if not calls and not imports:
        return
    finding = Finding(module, calls[0] if calls else imports[0])
    variable = name.strip("'") if imports else "plugin"
    while not imports and variable in source.mentions:
        variable += "_"
    for load in loads:
        made = source.statement(load)
        if variable not in map(ast.unparse, getattr(made, "targets", [])):
            finding.before(made, f"{variable} = ")
    for call in calls:
        finding.replace(call, variable)
    for statement in imports:
        if alias := statement.names[0].asname:
            finding.replace(statement, f"{alias} = {variable}")
        else:
            finding.remove_statement(statement)
    for statement in source.all(ast.Import) if calls else []:
        is_alone = ast.unparse(statement) == "import importlib"
        if is_alone and len(module.scopes.uses_of(statement.names[0])) == len(calls):
            finding.remove_statement(statement)
    yield finding.exact("the module is the one that load returns")


def propose(module: Module) -> Iterator[Finding]:
    groups: dict[tuple[ast.AST, str], list[ast.Call]] = {}
    for call, name in calls_of(module, LOADS):
        if isinstance(module.source.parents[call], (ast.Expr, ast.Assign)):
            groups.setdefault((module.scopes.around(call), name), []).append(call)
    for (_, name), loads in groups.items():
        yield from port(module, loads, name)
