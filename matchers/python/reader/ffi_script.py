"""What a script asks of torch.utils.ffi, in the shape of ffi::Script in matchers/ffi/Facts.h."""

from __future__ import annotations

import ast
from typing import Any

from build_script import in_tree, strings
from edits import Edits
from ffi_options import (
    OPTIONS,
    computed_option,
    depends_on_system,
    macros_of,
    objects_of,
    options_of,
    varies,
)
from ffi_parts import BUILDS_FOR_GPU, HAS_GPU, argument_at, parts_of, worth_building
from ffi_runs import POSITIONAL, Runs, runs_of
from ffi_setup import setup_call
from liveness import Liveness, bound_by, own_nodes
from source import Source, first_line, last_name
from syntax import is_guarded
from values import is_known

#: The arguments that the new build takes over, and those that it has no use for.
KEPT = {"name", "headers", "sources", "relative_to", "extra_objects", *OPTIONS}
IGNORED = {"verbose", "with_cuda", "package", "language", "depends", "runtime_library_dirs"}


class Module:
    def __init__(self, source: Source, runs: Runs, liveness: Liveness) -> None:
        self.source, self.runs = source, worth_building(runs.on_linux)
        self.every_run = self.runs + runs.elsewhere
        self.calls = list(
            dict.fromkeys(run.call.stack[0] for run in runs.on_linux + runs.elsewhere)
        )
        self.parts = parts_of(self.runs, runs.are_all, liveness)
        cuda = next((part.is_listed for part in self.parts if part.is_cuda), None)
        on_gpu = self.runs[cuda.index(True) if cuda else 0]
        self.on_cpu = self.runs[cuda.index(False) if cuda else 0]
        self.macros = macros_of(on_gpu)
        self.computed = [
            key for key in OPTIONS if varies(self.runs, key, cuda) or depends_on_system(runs, key)
        ]

    def passed_at(self, call: ast.Call) -> dict[str, ast.expr]:
        """What the script itself must go on computing."""
        tests = {p.name: p.test(call) for p in self.parts if not isinstance(p.test, str)}
        return {**tests, **{key: argument_at(call, key) for key in self.computed}}

    def describe(self, may_pass: bool) -> dict[str, Any]:
        source, usual = self.source, self.runs[0]
        arguments, name = usual.arguments, usual.arguments.get("name")
        holder = source.parents[usual.call.stack[-1]]
        computed = self.computed if may_pass else []
        parts = [part for part in self.parts if may_pass or isinstance(part.test, str)]
        runs = self.runs if len(parts) == len(self.parts) else [usual]
        lost = [
            key
            for key, value in arguments.items()
            if key not in {*IGNORED, *computed} and not (key in KEPT and is_known(value))
        ]
        lost += [key for key in POSITIONAL[:3] if key not in arguments]
        lost += [key for key in self.computed if key not in computed + lost]
        lost += [f"the condition of {p.files[0]}" for p in self.parts if p not in parts and p.files]
        always = macros_of(self.on_cpu)
        return {
            "name": name.lstrip(".") if isinstance(name, str) else "",
            "range": source.span(usual.call.stack[0]),
            "variable": last_name(holder.targets[0]) if isinstance(holder, ast.Assign) else "",
            "folder": in_tree(usual.world, usual.base),
            **{key: [*{p: 0 for run in runs for p in run.files(key)}] for key in POSITIONAL[1:3]},
            "objects": [*{path: 0 for run in runs for path in objects_of(run)}],
            "withCuda": any(run.with_cuda for run in runs),
            "parts": [
                {
                    "name": part.name,
                    "files": part.files,
                    "isCuda": part.is_cuda,
                    "test": part.test if isinstance(part.test, str) else "",
                }
                for part in parts
            ],
            "macros": [
                {"name": macro[0], "value": macro[1], "onCpu": macro in always}
                for macro in self.macros
            ],
            **options_of(self.every_run, computed),
            "computed": [computed_option(self.every_run, key) for key in computed],
            "calls": [
                {"range": source.span(call), "text": self.spell(call) if may_pass else ""}
                for call in self.calls
            ],
            "lost": lost,
        }

    def spell(self, call: ast.Call) -> str:
        passed = [f"{key}={ast.unparse(value)}" for key, value in self.passed_at(call).items()]
        text = ", ".join(passed)
        if len(passed) > 1 and len(text) > 60:
            statement = next(n for n in self.source.ancestors(call) if isinstance(n, ast.stmt))
            indent = self.source.indent(statement) or ""
            text = "".join(f"\n{indent}    {one}," for one in passed) + f"\n{indent}"
        # The file may have any encoding.
        return (
            text.replace(HAS_GPU, f"({BUILDS_FOR_GPU})")
            .encode("ascii", "backslashreplace")
            .decode()
        )


def keep_computing(
    liveness: Liveness, modules: list[Module], first: ast.stmt, calls_setup: bool
) -> Edits | None:
    """Edits that leave the script what the new build still needs of it, if that can be done."""
    source, edits = liveness.source, Edits(liveness.source)
    calls = [call for module in modules for call in module.calls]
    if len(set(calls)) < len(calls):
        return None
    builds = [
        node
        for node in source.nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if node.func.attr == "build" and not node.args and not calls_setup
    ]
    for module in modules:
        for call in module.calls:
            for value in module.passed_at(call).values():
                # Only the script's own nodes can be told their scope.
                parts = (part for part in own_nodes(value) if part in source.parents)
                liveness.need({variable for part in parts for variable in liveness.reads(part)})
    liveness.need([(None, "os"), (None, "sys.path"), (None, "*")])
    body = source.module.body
    heads = [s for s in body if getattr(s, "module", "") == "__future__"]
    heads += body[: ast.get_docstring(source.module) is not None]
    for node in [first, *heads, *calls, *builds]:
        liveness.keep(node)
        liveness.keep_callers(node)
    if calls_setup:
        liveness.live.update(node for node in source.nodes if isinstance(node, ast.stmt))
    elif isinstance(first, ast.ImportFrom) and (None, bound_by(first)[0]) in liveness.needed:
        return None
    liveness.remove_the_rest(edits)

    for build in builds:
        edits.before(build, "build_in_place(")
        edits.splice(source.data.rindex(b".", *source.span(build.func)), source.span(build)[1], ")")
    for statement in source.nodes:
        for node in own_nodes(statement, calls) if statement in liveness.live else ():
            if isinstance(node, ast.Call) and source.resolve(node.func)[0] == HAS_GPU[:-2]:
                is_alone = isinstance(source.parents[node], (ast.If, ast.Assign))
                edits.replace(node, BUILDS_FOR_GPU if is_alone else f"({BUILDS_FOR_GPU})")
    return edits


def after_imports(liveness: Liveness, first: ast.stmt) -> tuple[int, list[str]]:
    """The end of the imports around `first`, and the modules that stay imported up to there."""
    source, body = liveness.source, liveness.source.module.body
    end = body.index(first) + 1
    while end < len(body) and (
        isinstance(body[end], (ast.Import, ast.ImportFrom))
        or body[end].lineno == body[end - 1].end_lineno
    ):
        end += 1
    plain = [s for s in body[:end] if isinstance(s, ast.Import) and s in liveness.live]
    names = [alias.name for statement in plain for alias in statement.names if not alias.asname]
    return source.line_start((body[end - 1].end_lineno or 0) + 1), names


def end_of_preamble(source: Source) -> int:
    """After the comments and the docstring that the file starts with."""
    first = source.module.body[ast.get_docstring(source.module) is not None]
    return source.line_start(first_line(first))


def is_generated(source: Source) -> bool:
    """Some projects put their own code beside a copy of the generated lines."""
    imports = {name.rpartition(".")[2] for name, _ in source.imports.values()}
    definitions = (ast.FunctionDef, ast.ClassDef)
    defined = {node.name for node in source.nodes if isinstance(node, definitions)}
    return imports == {"_wrap_function", "lib", "ffi"} and defined <= {"_import_symbols"}


def ffi_script(source: Source, listing: list[str]) -> dict[str, Any] | None:
    imports = [s for name, s in source.imports.values() if name.startswith("torch.utils.ffi")]
    imports += [
        node
        for node in source.nodes
        if isinstance(node, ast.Import) and any(a.name == "torch.utils.ffi" for a in node.names)
    ]
    # A script that serves both eras takes its other way today.
    if b"cpp_extension" in source.data and imports and all(is_guarded(source, i) for i in imports):
        return None
    usual, runs = runs_of(source, listing)
    if not imports and not runs:
        return None
    liveness = Liveness(source, {r.call.stack[0] for m in runs for r in m.on_linux + m.elsewhere})
    modules = [Module(source, one, liveness) for one in runs]
    first = imports[0] if imports else modules[0].calls[0]
    is_replaceable = first in source.module.body and len(getattr(first, "names", ())) == 1
    is_import_alone = is_replaceable and len(set(imports)) == 1
    calls_setup = setup_call(source) is not None

    edits = None
    if is_import_alone and any(module.passed_at(module.calls[0]) for module in modules):
        edits = keep_computing(liveness, modules, imports[0], calls_setup)
    if edits is None and calls_setup:
        liveness.live.update(source.module.body)
    stays = is_import_alone and (calls_setup or edits is not None)
    imports_end, imported = after_imports(liveness, imports[0]) if stays else (0, [])
    commands = [
        " ".join(strings(call.args[0])) or "a command"
        for call in usual.calls
        if call.args and call.name.startswith(("subprocess.", "os.system", "os.popen"))
        if edits is None or liveness.statement_of(call.stack[0]) not in liveness.live
    ]
    return {
        "use": source.span(first),
        "isWrapper": is_generated(source),
        "callsSetup": calls_setup,
        "stays": stays,
        "edits": edits.all if edits else [],
        "importsEnd": imports_end,
        "imported": imported,
        "preambleEnd": end_of_preamble(source),
        "creations": [module.describe(may_pass=edits is not None) for module in modules],
        "commands": list(dict.fromkeys(commands)),
    }
