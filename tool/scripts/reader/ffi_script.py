"""What a script asks of torch.utils.ffi, in the shape of ffi::Script in matchers/ffi/Facts.h."""

from __future__ import annotations

import ast
import posixpath
from typing import Any

from build_script import as_list, in_tree, strings
from evaluate import Call, Evaluator
from ffi_setup import setup_call
from source import Source, first_line, last_name
from values import is_known
from world import ROOT, World

POSITIONAL = ("name", "headers", "sources", "verbose", "with_cuda", "package", "relative_to")
#: The arguments that the new build takes over, and those that it has no use for.
KEPT = {
    *("name", "headers", "sources", "relative_to", "define_macros", "include_dirs", "libraries"),
    *("library_dirs", "extra_objects", "extra_compile_args", "extra_link_args"),
}
IGNORED = {"verbose", "with_cuda", "package", "language", "depends", "runtime_library_dirs"}
#: Where PyTorch and CUDA are, whose folders cpp_extension adds by itself.
TOOLCHAIN = ("/torch", "/cuda", "/usr/local/cuda")


def creations(source: Source, world: World) -> tuple[Evaluator, list[Call]]:
    evaluator = Evaluator(world)
    evaluator.run(source.module)
    calls = [call for call in evaluator.calls if call.name.endswith("create_extension")]
    # Of the calls in the branches of an `if`, the one that is taken comes last.
    return evaluator, list({str(arguments_of(call).get("name")): call for call in calls}.values())


def arguments_of(call: Call) -> dict[str, Any]:
    return {**dict(zip(POSITIONAL, call.args)), **call.keywords}


def base_of(world: World, arguments: dict[str, Any]) -> str:
    relative_to = arguments.get("relative_to")
    return world.absolute(posixpath.dirname(relative_to if isinstance(relative_to, str) else ""))


def files_of(world: World, arguments: dict[str, Any], key: str) -> list[str]:
    base = base_of(world, arguments)
    return [in_tree(world, posixpath.join(base, path)) for path in strings(arguments.get(key))]


def build_options(world: World, arguments: dict[str, Any]) -> dict[str, list[str]]:
    """The folders, files and libraries among the flags join their own lists."""
    compiling = strings(arguments.get("extra_compile_args"))
    linking = strings(arguments.get("extra_link_args"))

    def listed(key: str, flags: list[str], prefix: str) -> list[str]:
        return strings(arguments.get(key)) + [f[2:] for f in flags if f.startswith(prefix)]

    def own(paths: list[str]) -> list[str]:
        return [
            world.outside.get(world.absolute(path)) or in_tree(world, path)
            for path in paths
            if not path.startswith(TOOLCHAIN)
        ]

    def others(flags: list[str], *prefixes: str) -> list[str]:
        return [
            flag
            for flag in flags
            if not flag.startswith(prefixes) and not any(p in flag for p in (ROOT, *TOOLCHAIN))
        ]

    objects = [word for word in linking if word.endswith((".o", ".a", ".so")) and word[0] != "-"]
    return {
        "includeDirs": own(listed("include_dirs", compiling, "-I")),
        "libraryDirs": own(listed("library_dirs", linking, "-L")),
        "libraries": listed("libraries", linking, "-l"),
        "objects": own(strings(arguments.get("extra_objects")) + objects),
        "compileArgs": others(compiling, "-I", "-std=", "--std=", "-fPIC"),
        "linkArgs": others(linking, "-L", "-l", *objects),
    }


def creation(source: Source, world: World, call: Call, without_gpu: list[Call]) -> dict[str, Any]:
    arguments = arguments_of(call)
    name = arguments.get("name")
    on_cpu = next((a for a in map(arguments_of, without_gpu) if a.get("name") == name), {})
    macros = [macro for macro in as_list(arguments.get("define_macros")) if is_known(macro)]
    holder = source.parents[call.stack[-1]]
    lost = [
        key
        for key, value in arguments.items()
        if key not in IGNORED and not (key in KEPT and is_known(value))
    ]
    lost += [key for key in POSITIONAL[:3] if key not in arguments]
    return {
        "name": name.lstrip(".") if isinstance(name, str) else "",
        "range": source.span(call.stack[0]),
        "variable": last_name(holder.targets[0]) if isinstance(holder, ast.Assign) else "",
        "folder": in_tree(world, base_of(world, arguments)),
        "headers": files_of(world, arguments, "headers"),
        "sources": files_of(world, arguments, "sources"),
        "cpuFiles": files_of(world, on_cpu, "headers") + files_of(world, on_cpu, "sources"),
        "withCuda": arguments.get("with_cuda", False) is not False,
        "macros": [
            {
                "name": str(macro[0]),
                "value": "" if macro[1] is None else f"={macro[1]}",
                "onCpu": macro in as_list(on_cpu.get("define_macros")),
            }
            for macro in macros
            if isinstance(macro, (list, tuple)) and len(macro) == 2
        ],
        **build_options(world, arguments),
        "lost": lost,
    }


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
    world = World(source.path, listing, has_gpu=True)
    evaluator, calls = creations(source, world)
    if not imports and not calls:
        return None
    _, without_gpu = creations(source, World(source.path, listing, has_gpu=False))
    commands = [
        " ".join(strings(call.args[0])) or "a command"
        for call in evaluator.calls
        if call.args and call.name.startswith(("subprocess.", "os.system", "os.popen"))
    ]
    first = imports[0] if imports else calls[0].stack[0]
    is_replaceable = first in source.module.body and len(getattr(first, "names", ())) == 1
    return {
        "use": source.span(first),
        "isWrapper": is_generated(source),
        "callsSetup": setup_call(source) is not None,
        "isImportAlone": is_replaceable and len(set(imports)) == 1,
        "preambleEnd": end_of_preamble(source),
        "creations": [creation(source, world, call, without_gpu) for call in calls],
        "commands": list(dict.fromkeys(commands)),
    }
