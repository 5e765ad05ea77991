"""What a setup.py, or a file that calls cpp_extension.load, builds and how.

The answer has the shape of build::Script, in matchers/build/Script.h.
"""

from __future__ import annotations

import ast
import json
import posixpath
from dataclasses import dataclass
from typing import Any

from evaluate import Call, Evaluator
from slots import Slot, flag_slot, nvcc_slot, slot
from source import Source, last_name
from syntax import keyword_of
from values import is_known, origins_of
from word_lists import Reader, roles_in_templates
from world import ROOT, World


@dataclass
class Builder:
    kind: str
    #: The names of its arguments.
    includes: str
    libraries: str
    positional: tuple[str, ...]


SETUP = ("name", "sources", "include_dirs", "define_macros")
LOAD = ("name", "sources", "extra_cflags", "extra_cuda_cflags")
INLINE = ("name", "cpp_sources", "cuda_sources")
BUILDERS = {
    "CUDAExtension": Builder("extension", "include_dirs", "libraries", SETUP),
    "CppExtension": Builder("extension", "include_dirs", "libraries", SETUP),
    "Extension": Builder("plain-extension", "include_dirs", "libraries", SETUP),
    "load": Builder("jit", "extra_include_paths", "extra_ldflags", LOAD),
    "load_inline": Builder("jit", "extra_include_paths", "extra_ldflags", INLINE),
}


def builder_of(call: Call) -> Builder | None:
    module, _, name = call.name.rpartition(".")
    if name.startswith("load") and not module.endswith("cpp_extension"):
        return None
    return BUILDERS.get(name)


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]


def strings(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def in_tree(world: World, path: str) -> str:
    """Relative to the tree's root, or absolute if it is outside the tree."""
    full = world.absolute(path)
    # A JIT build's relative paths start wherever the program is run, which may be the root.
    if full not in world.files and posixpath.join(ROOT, path) in world.files:
        return posixpath.normpath(path).removeprefix(ROOT + "/")
    return full[len(ROOT) + 1 :] if (full + "/").startswith(ROOT + "/") else full


def cuda_condition(source: Source, call: ast.Call) -> str | None:
    """An expression that tells, at a call that also builds without CUDA, whether it is used."""
    if isinstance(call.func, ast.Name) and call.func.id not in BUILDERS:
        for node in source.nodes:
            if isinstance(node, ast.Assign) and last_name(node.targets[0]) == call.func.id:
                for part in ast.walk(node.value):
                    if isinstance(part, ast.expr) and last_name(part) == "CUDAExtension":
                        return f"{call.func.id} is {source.text(part)}"
    for sources in call.args[1:2] + [k.value for k in call.keywords if k.arg == "sources"]:
        if isinstance(sources, ast.Name):
            return f'any(str(path).endswith(".cu") for path in {sources.id})'
    return None


def arguments_of(call: Call, builder: Builder) -> dict[str, Any]:
    return {**dict(zip(builder.positional, call.args)), **call.keywords}


def compiler_flags(arguments: dict[str, Any], builder: Builder) -> tuple[list[Any], list[Any]]:
    """Those of the host compiler, and nvcc's."""
    if builder.kind == "jit":
        return as_list(arguments.get("extra_cflags")), as_list(arguments.get("extra_cuda_cflags"))
    extra = arguments.get("extra_compile_args")
    if isinstance(extra, dict):
        return as_list(extra.get("cxx")), as_list(extra.get("nvcc"))
    return as_list(extra), as_list(extra)


def include_flags(flags: list[Any]) -> list[str]:
    words = strings(flags)
    found = [
        word[2:].strip() or after
        for word, after in zip(words, [*words[1:], ""])
        if word[:2] == "-I"
    ]
    return [folder for folder in found if folder]


def uses_cuda(call: Call, builder: Builder) -> bool:
    sources = strings(arguments_of(call, builder).get("sources"))
    return call.name.endswith("CUDAExtension") or any(path.endswith(".cu") for path in sources)


def jit_arguments(call: Call, builder: Builder) -> str:
    arguments = arguments_of(call, builder)
    for name in ("build_directory", "verbose"):
        arguments.pop(name, None)
    if not is_known(arguments) or len(call.args) > len(builder.positional):
        return ""
    return json.dumps({"function": call.name.rpartition(".")[2], **arguments}, default=str)


def target(
    source: Source, world: World, call: Call, builder: Builder, optional: bool
) -> dict[str, Any]:
    arguments = arguments_of(call, builder)
    host, device = compiler_flags(arguments, builder)
    common = ["-I" + in_tree(world, path) for path in strings(arguments.get(builder.includes))]
    for macro in as_list(arguments.get("define_macros")):
        if isinstance(macro, (list, tuple)) and len(macro) == 2 and is_known(macro):
            common.append(f"-D{macro[0]}" + ("" if macro[1] is None else f"={macro[1]}"))
    common += ["-U" + name for name in strings(arguments.get("undef_macros"))]

    def preprocessor(flags: list[Any]) -> list[str]:
        macros = [flag for flag in strings(flags) if flag[:2] in ("-D", "-U") and flag[2:]]
        return common + macros + ["-I" + in_tree(world, path) for path in include_flags(flags)]

    # A wrapper that forwards **kwargs takes a new argument at its own call.
    site = next((c for c in call.stack if all(k.arg for k in c.keywords)), call.stack[0])
    condition = cuda_condition(source, site) if optional else ""

    def slot_for(name: str, condition: str | None) -> Slot:
        given_elsewhere = name in arguments and all(k.arg != name for k in site.keywords)
        return [] if given_elsewhere or condition is None else slot(source, site, name, condition)

    # Of all the ways to name a folder, only a JIT build's own list is made absolute.
    listed = strings(arguments.get(builder.includes))
    folders = {world.absolute(p) for p in listed if builder.kind == "jit" or posixpath.isabs(p)}
    name, sources = arguments.get("name"), arguments.get("sources", [])
    return {
        "kind": builder.kind,
        "name": name if isinstance(name, str) else "",
        "range": source.span(site.func),
        "sources": [in_tree(world, path) for path in strings(sources)],
        "hasUnknownSources": not is_known(sources),
        "usesCuda": uses_cuda(call, builder),
        "hostFlags": preprocessor(host),
        "deviceFlags": preprocessor(device),
        "libraries": [
            word.removeprefix("-l")
            for word in strings(arguments.get(builder.libraries))
            + strings(arguments.get("extra_link_args"))
        ],
        "librarySlot": slot_for(builder.libraries, condition),
        "relativeIncludes": [
            path
            for path in dict.fromkeys(listed + include_flags(host + device))
            if not posixpath.isabs(path) and world.absolute(path) in world.folders - folders
        ],
        "includeSlot": slot_for(builder.includes, ""),
        "hasUnknownFolders": not is_known([arguments.get(builder.includes), host, device])
        or any(flag.startswith("-I/") for flag in preprocessor(host + device))
        or any(
            last_name(c.func) == "setup" and keyword_of(c, "include_dirs")
            for c in source.all(ast.Call)
        ),
        "deviceFlagSlot": slot_for("extra_cuda_cflags", "")
        if builder.kind == "jit"
        else nvcc_slot(source, site, arguments.get("extra_compile_args")),
        "flagSlot": slot_for("extra_cflags", "") + slot_for("extra_cuda_cflags", "")
        if builder.kind == "jit"
        else flag_slot(source, site, arguments.get("extra_compile_args")),
        "jitArguments": jit_arguments(call, builder) if builder.kind == "jit" else "",
    }


def builds(source: Source, world: World) -> tuple[Evaluator, list[tuple[Call, Builder]]]:
    evaluator = Evaluator(world)
    evaluator.run(source.module)
    return evaluator, [(call, builder) for call in evaluator.calls if (builder := builder_of(call))]


def cuda_arguments(source: Source) -> list[dict[str, Any]]:
    """The `cuda` argument of each call of include_paths and library_paths."""
    found = []
    for node in source.nodes:
        if isinstance(node, ast.Call) and last_name(node.func) in (
            "include_paths",
            "library_paths",
        ):
            flags = [a for a in node.args[:1] if isinstance(getattr(a, "value", None), bool)]
            given: list[tuple[ast.expr | ast.keyword, ast.expr]] = [(flag, flag) for flag in flags]
            given += [(k, k.value) for k in node.keywords if k.arg == "cuda"]
            found += [
                {"range": source.span(whole), "value": source.span(value)} for whole, value in given
            ]
    return found


def imports(source: Source) -> tuple[Slot, list[str]]:
    """Where a new import goes, which is beside cpp_extension's, and the names imported there."""
    kinds = (ast.Import, ast.ImportFrom)
    found = [node for node in source.nodes if isinstance(node, kinds)]
    for node in found:
        indent = source.indent(node)
        if "cpp_extension" in source.text(node) and indent is not None:
            scopes = (source.module, source.parents[node])
            names = [
                alias.asname or alias.name.split(".")[0]
                for other in found
                if source.parents[other] in scopes
                for alias in other.names
            ]
            return [{"offset": source.span(node)[0], "text": "@\n" + indent}], names
    return [], []


def describe(source: Source, listing: list[str]) -> dict[str, Any]:
    world = World(source.path, listing, has_gpu=True)
    evaluator, calls = builds(source, world)
    _, without_gpu = builds(source, World(source.path, listing, has_gpu=False))
    optional = {tuple(c.stack) for c, builder in without_gpu + calls if not uses_cuda(c, builder)}
    reach = [origins_of(compiler_flags(arguments_of(c, builder), builder)) for c, builder in calls]
    import_slot, imported = imports(source)
    names = (node for node in source.nodes if isinstance(node, ast.Name))
    return {
        "importSlot": import_slot,
        "imported": imported,
        "assigned": sorted({name.id for name in names if isinstance(name.ctx, ast.Store)}),
        "targets": [
            target(
                source,
                world,
                call,
                builder,
                uses_cuda(call, builder) and tuple(call.stack) in optional,
            )
            for call, builder in calls
        ],
        "lists": Reader(source, roles_in_templates(evaluator.computed), reach).read(),
        "cudaArguments": cuda_arguments(source) if b"cpp_extension" in source.data else [],
        "versionGates": [source.span(test) for test in dict.fromkeys(evaluator.version_gates)]
        if calls
        else [],
    }
