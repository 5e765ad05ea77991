"""The legacy side as the port's process sees it: calls go to a process of its own."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import os
import weakref
from collections.abc import Callable
from typing import Any

from . import launch, pointers, sides
from .calls import MARGIN, Call, Foreign, news, updated
from .harness import LEGACY, Module, end_alike, settings
from .pinned import PinnedWindow
from .portable import wire
from .sides import Outcome, Side


class LegacyError(Exception):
    """The legacy side's process could not do what it was asked."""


class Worker:
    def __init__(self) -> None:
        self.members: dict[str, dict[str, str | None]] = {}
        self.layers: set[str] = set()
        #: For each of the port's objects, by its id, the handle of its counterpart.
        self.handles: dict[int, int] = {}
        self.dropped: list[int] = []
        #: PyTorch's settings and random state, as its process last got them.
        self.modes: dict[str, Any] | None = None
        self.random: list[Any] = []
        self.numbers = itertools.count(1)
        self.process = launch.process()
        self.window, self.channel = PinnedWindow(self.process.window), self.process.channel

    def post(self, message: object) -> None:
        # If its process has ended, `receive` says so.
        with contextlib.suppress(ConnectionError):
            self.channel.send_bytes(json.dumps(message).encode())

    def send(self, method: str, *arguments: Any, overlaps: bool = False) -> dict[str, Any]:
        """What this puts in the window stays there through the reply."""
        request = wire.pack([method, arguments], self.window, self.encode)
        self.post({**request, "overlaps": overlaps})
        return request

    def receive(self, method: str) -> dict[str, Any]:
        try:
            reply = dict(json.loads(wire.awaited(self.channel)))
        except (EOFError, ConnectionError):
            status = self.process.child.wait()
            if method == "call":
                end_alike(status)
            raise LegacyError(f"its process ended with status {status}") from None
        if "failure" in reply:
            self.modes, self.random = None, []
            raise LegacyError(reply["failure"])
        return reply

    def unpack(self, message: dict[str, Any]) -> Any:
        return wire.unpack(message, self.window, decode)

    def ask(self, method: str, *arguments: Any) -> Any:
        self.send(method, *arguments)
        return self.unpack(self.receive(method))

    def load(self, module: Module) -> dict[str, str | None]:
        if module.label not in self.members:
            about = module.label, module.name, module.legacy, module.is_ffi
            self.members[module.label] = self.ask("load", *about)
        return self.members[module.label]

    def pair(self, value: object, handle: int | None = None) -> None:
        """Notes the counterpart of one of the port's objects, for as long as that lives."""
        if id(value) not in self.handles:
            self.handles[id(value)] = handle or next(self.numbers)
            weakref.finalize(value, self.forget, id(value))

    def forget(self, address: int) -> None:
        self.dropped.append(self.handles.pop(address))

    def encode(self, value: Any) -> Any:
        if pointers.is_pointer(value):
            return pointers.packed(value)
        return {"class": type(value).__name__, "handle": self.handles[id(value)]}


def decode(fields: dict[str, Any]) -> Any:
    if "cffi" in fields:
        return pointers.unpacked(fields)
    return Foreign(fields["class"], fields["handle"])


@functools.cache
def workers(process: int) -> list[Worker]:
    """A forked process needs its own. There are two if the legacy side has a twin."""
    from .hook import session

    return [Worker() for _ in range(1 + session().has_twin)]


def error_of(reply: int | str | None) -> BaseException | None:
    if reply is None:
        return None
    return RuntimeError(reply) if isinstance(reply, str) else SystemExit(reply)


class RemoteSide(Side):
    def __init__(self, function: str, prepare: Callable[[Worker], object]) -> None:
        """`prepare` makes a worker load the function."""
        self.name, self.function, self.prepare = LEGACY, function, prepare
        self.is_watched = not settings()["legacy_python"]

    def worker(self) -> Worker:
        return workers(os.getpid())[0]

    def knows(self, value: object) -> bool:
        return id(value) in self.worker().handles

    def pair(self, value: object, legacy: Foreign | None = None) -> None:
        for worker in workers(os.getpid()):
            worker.pair(value, legacy.handle if legacy else None)

    def start(
        self, worker: Worker, call: Call, fill: int, failing_launch: int, overlaps: bool = False
    ) -> dict[str, Any]:
        self.prepare(worker)
        modes, random = (sides.modes(), call.random) if self.is_watched else (None, [])
        changed = None if modes == worker.modes else modes
        trial = [fill, failing_launch, changed, news(random, worker.random)]
        dropped, worker.dropped = worker.dropped, []
        arguments = self.function, call.args, call.kwargs, trial, dropped
        request = worker.send("call", *arguments, overlaps=overlaps)
        worker.modes, worker.random = modes, random
        return request

    def outcome(self, call: Call, reply: dict[str, Any]) -> Outcome:
        after = Call(call.function, reply.pop("args"), reply.pop("kwargs"), call.random)
        reply["error"] = error_of(reply["error"])
        reply["random"] = updated(call.random, reply.get("random", []))
        reply["probes"] = frozenset([*reply.get("probes", []), *self.probes_of(reply.pop("lines"))])
        return Outcome(after, **reply)

    def run_on(self, worker: Worker, call: Call, fill: int, failing_launch: int) -> Outcome:
        self.start(worker, call, fill, failing_launch)
        return self.outcome(call, worker.unpack(worker.receive("call")))

    def probes_of(self, lines: list[int]) -> list[int]:
        return []

    def run(self, call: Call, fill: int = 0, failing_launch: int = 0) -> Outcome:
        first, *twins = workers(os.getpid())
        outcome = self.run_on(first, call, fill, failing_launch)
        for twin in twins:
            # Two like processes would also agree on what lies beyond a tensor's end.
            outcome.twin = self.run_on(twin, call.copy(MARGIN), fill, failing_launch)
        return outcome

    def run_on_copy(self, call: Call, margin: int, fill: int, failing_launch: int) -> Outcome:
        return self.run(call.copy(margin) if margin else call, fill, failing_launch)

    def memory_in_use(self) -> list[int]:
        return list(self.worker().ask("memory"))
