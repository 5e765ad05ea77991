"""Evaluates an ffi script in each way that it may go, and gathers its calls of create_extension."""

from __future__ import annotations

import ast
import posixpath
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from build_script import in_tree, strings
from evaluate import Call, Choices, Evaluator
from source import Source
from world import World

POSITIONAL = ("name", "headers", "sources", "verbose", "with_cuda", "package", "relative_to")
#: The ways that are tried for each machine. Those nearest to the usual one come first.
MAX_RUNS = 64
#: Stands among the choices for whether the machine has a GPU.
GPU = ast.Constant("GPU", lineno=0, col_offset=0)


@dataclass
class Run:
    """One call of create_extension, in one way through the script."""

    world: World
    choices: Choices
    call: Call

    @property
    def arguments(self) -> dict[str, Any]:
        return {**dict(zip(POSITIONAL, self.call.args)), **self.call.keywords}

    @property
    def base(self) -> str:
        relative_to = self.arguments.get("relative_to")
        start = relative_to if isinstance(relative_to, str) else ""
        return self.world.absolute(posixpath.dirname(start))

    @property
    def with_cuda(self) -> bool:
        return self.arguments.get("with_cuda", False) not in (False, None)

    def path(self, spelled: str) -> str:
        """Relative to the tree's root, unless it is absolute and outside the tree."""
        return self.world.outside.get(self.world.absolute(spelled)) or in_tree(self.world, spelled)

    def files(self, key: str) -> dict[str, str]:
        """The headers or the sources: each one's path in the tree, and its spelling."""
        spelled = strings(self.arguments.get(key))
        return {in_tree(self.world, posixpath.join(self.base, one)): one for one in spelled}


@dataclass
class Runs:
    """The runs that create one module. The first is the usual one, on Linux with a GPU."""

    on_linux: list[Run] = field(default_factory=list)
    #: Those in which the operating system is one more thing to choose.
    elsewhere: list[Run] = field(default_factory=list)
    #: Whether no way was left untried.
    are_all: bool = True


def creations(evaluator: Evaluator, reached_only: bool) -> dict[str, Call]:
    calls = [call for call in evaluator.calls if call.name.endswith("create_extension")]
    return {
        str(call.args[0] if call.args else call.keywords.get("name")): call
        for call in sorted(calls, key=lambda call: call.is_reached)
        if call.is_reached or not reached_only
    }


def explore(source: Source, world: World) -> tuple[list[Evaluator], bool]:
    done: list[Evaluator] = []
    waiting: deque[Choices] = deque([{}])
    while waiting and len(done) < MAX_RUNS:
        assumed = waiting.popleft()
        done.append(Evaluator(world, assumed))
        done[-1].run(source.module)
        fresh = [(test, way) for test, way in done[-1].choices.items() if test not in assumed]
        for index, (test, way) in enumerate(fresh[:MAX_RUNS]):
            waiting.append({**assumed, **dict(fresh[:index]), test: not way})
    return done, not waiting


def runs_of(source: Source, listing: list[str]) -> tuple[Evaluator, list[Runs]]:
    """The usual run, and each module that it creates or passes by."""
    usual = Evaluator(World(source.path, listing, has_gpu=True))
    usual.run(source.module)
    calls = creations(usual, reached_only=False)
    modules = {name: Runs() for name in calls}
    for has_gpu, is_linux in [(True, True), (False, True), (True, False)] if calls else []:
        world = World(source.path, listing, has_gpu, is_linux)
        evaluators, are_all = explore(source, world)
        for name, runs in modules.items():
            found = [
                Run(world, {GPU: has_gpu, **evaluator.choices}, call)
                for evaluator in evaluators
                if (call := creations(evaluator, reached_only=True).get(name))
            ]
            # The call may be in a function that only another file calls.
            if not found and not runs.on_linux:
                found = [Run(usual.world, {GPU: True}, calls[name])]
            (runs.on_linux if is_linux else runs.elsewhere).extend(found)
            runs.are_all &= are_all or not is_linux
    return usual, list(modules.values())
