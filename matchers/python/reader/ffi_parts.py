"""The files that an ffi script lists only under a condition, and a test for each such condition."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from evaluate import Choices
from ffi_options import objects_of
from ffi_runs import GPU, POSITIONAL, Run
from liveness import Liveness
from values import is_known
from world import ROOT

HAS_GPU = "torch.cuda.is_available()"
#: nvcc needs no GPU, if it is told which to build for.
BUILDS_FOR_GPU = f'{HAS_GPU} or "TORCH_CUDA_ARCH_LIST" in os.environ'
LOOPS = (ast.For, ast.While, ast.comprehension, ast.ListComp, ast.GeneratorExp, ast.Lambda)

#: Gives an expression that is good at one call of create_extension.
AtCall = Callable[[ast.Call], ast.expr]


@dataclass
class Part:
    name: str
    files: list[str]
    #: For each run, whether it lists the files.
    is_listed: list[bool]
    is_cuda: bool
    #: The new script can test for a GPU by itself. Any other test is passed to it.
    test: str | AtCall


def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def argument_at(call: ast.Call, key: str, absent: str = "[]") -> ast.expr:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    given.update(zip(POSITIONAL, call.args))
    if key in given or None not in given:
        return given.get(key) or parsed(absent)
    getter = ast.Attribute(given[None], "get", ast.Load())
    return ast.Call(getter, [ast.Constant(key), parsed(absent)], [])


def files_of(run: Run) -> dict[str, tuple[str, str]]:
    """For each, the argument that lists it and its spelling there."""
    found = {p: (key, one) for key in ("headers", "sources") for p, one in run.files(key).items()}
    for path, spelled in objects_of(run).items():
        is_flag = spelled in (run.arguments.get("extra_link_args") or [])
        found[path] = "extra_link_args" if is_flag else "extra_objects", spelled
    return found


def worth_building(runs: list[Run]) -> list[Run]:
    """The usual run, and the others that make a module from files that are there."""

    def is_sound(run: Run) -> bool:
        listed = [run.files("headers"), run.files("sources")]
        return (
            all(listed)
            and is_known([run.arguments.get("headers"), run.arguments.get("sources")])
            and all(
                posixpath.join(ROOT, path) in run.world.files for files in listed for path in files
            )
        )

    sound = runs[:1] + list(filter(is_sound, runs[1:]))
    on_gpu = [run for run in sound if run.choices[GPU]]
    # Where the same files are listed with no GPU, they need CUDA there too.
    listings = [set(files_of(run)) for run in on_gpu]
    needs_cuda = runs[0].with_cuda or bool(objects_of(runs[0]))
    is_same = all(set(files_of(run)) in listings for run in sound)
    return on_gpu if needs_cuda and is_same else sound


def explanation(runs: list[Run], is_listed: list[bool]) -> Choices | None:
    """The fewest choices that tell the runs with the files from the others."""

    def explains(choices: Choices) -> bool:
        return is_listed == [choices.items() <= run.choices.items() for run in runs]

    having = [run.choices for run, has in zip(runs, is_listed) if has]
    common = {n: way for n, way in having[0].items() if all(c.get(n) == way for c in having)}
    for node in list(common):
        if explains(fewer := {other: way for other, way in common.items() if other is not node}):
            common = fewer
    return common if explains(common) else None


def holds_until(test: ast.AST, call: ast.Call, liveness: Liveness) -> bool:
    """Whether a test can be made again at the call, with the same result."""
    source = liveness.source
    if test is GPU or not isinstance(test, ast.expr):
        return test is GPU
    around = set(source.ancestors(call))
    if any(
        isinstance(outer, LOOPS) or (isinstance(outer, ast.FunctionDef) and outer not in around)
        for outer in source.ancestors(test)
    ):
        return False
    return not any(
        statement.lineno >= test.lineno
        or liveness.functions_around(statement)[:1] not in ([], [scope])
        for scope, name in liveness.reads(test)
        for statement in liveness.changers.get((scope, name), [])
    )


def conjunction(choices: Choices) -> AtCall:
    tests = [
        test if way else ast.UnaryOp(ast.Not(), test)
        for node, way in choices.items()
        if isinstance(test := parsed(HAS_GPU) if node is GPU else node, ast.expr)
    ]
    return lambda _: tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)


def membership(key: str, spelled: str) -> AtCall:
    def test(call: ast.Call) -> ast.expr:
        if not posixpath.isabs(spelled):
            return ast.Compare(ast.Constant(spelled), [ast.In()], [argument_at(call, key)])
        ends = parsed(f"str(path).endswith({spelled.removeprefix(ROOT)!r})")
        loop = ast.comprehension(parsed("path"), argument_at(call, key), [], 0)
        return ast.Call(parsed("any"), [ast.GeneratorExp(ends, [loop])], [])

    return test


def parts_of(runs: list[Run], are_all: bool, liveness: Liveness) -> list[Part]:
    listings = list(map(files_of, runs))
    spellings = {path: how for listing in listings for path, how in listing.items()}
    groups: dict[tuple[bool, ...], list[str]] = {}
    for path in spellings:
        if not all(is_listed := tuple(path in listing for listing in listings)):
            groups.setdefault(is_listed, []).append(path)
    with_cuda = tuple(run.with_cuda for run in runs)
    has_gpu = tuple(run.choices[GPU] for run in runs)
    cuda = with_cuda if len(set(with_cuda)) > 1 else has_gpu
    if groups and not all(cuda) and cuda == with_cuda:
        groups.setdefault(cuda, [])

    parts: list[Part] = []

    def add(stem: str, files: list[str], is_listed: tuple[bool, ...], test: str | AtCall) -> None:
        name = "with_" + re.sub(r"\W", "_", posixpath.basename(stem).split(".")[0], flags=re.ASCII)
        is_cuda = stem == "cuda"
        while not is_cuda and name in ["with_cuda", *(part.name for part in parts)]:
            name += "_too"
        parts.append(Part(name, files, list(is_listed), is_cuda, test))

    for is_listed, files in groups.items():
        stem = "cuda" if is_listed == cuda else files[0]
        choices = explanation(runs, list(is_listed))
        if choices is not None and list(choices) == [GPU]:
            add(
                stem,
                files,
                is_listed,
                BUILDS_FOR_GPU if choices[GPU] else f"not ({BUILDS_FOR_GPU})",
            )
        elif is_listed == with_cuda:
            add(stem, files, is_listed, lambda call: argument_at(call, "with_cuda", "False"))
        elif (
            are_all
            and choices
            and all(
                holds_until(test, run.call.stack[0], liveness) for test in choices for run in runs
            )
        ):
            add(stem, files, is_listed, conjunction(choices))
        else:
            for path in files:
                add(path, [path], is_listed, membership(*spellings[path]))
    return parts
