"""A call of a function that has agreed before: both sides run at once, and are compared as bytes.

The window keeps the arguments as they were and what the legacy side made of them. They become
tensors again only if the bytes differ, or the call is of a new kind.
"""

from __future__ import annotations

import ctypes
import functools
import os
from typing import Any

from . import native
from .calls import Call, is_supported, leaves
from .pinned import PinnedWindow
from .portable import wire
from .remote import RemoteSide
from .sides import Outcome

#: A copy of the port's values stays in host memory.
MOST_BYTES = 64 << 20
#: In the order of the legacy side's reply, which numbers its tensors as it goes.
VALUES = ("result", "random", "args", "kwargs")


@functools.cache
def own_window(process: int) -> PinnedWindow:
    return PinnedWindow(native.memory_file())


def effects(legacy: dict[str, Any], ported: Outcome) -> tuple[Any, ...]:
    """All else that a verdict depends on."""
    own = ported.pending, ported.waits, ported.strays
    return frozenset(legacy["probes"]), legacy["pending"], legacy["waits"], legacy["strays"], *own


class Overlap:
    def __init__(self, legacy: RemoteSide, call: Call) -> None:
        """Starts the legacy side."""
        self.legacy, self.worker = legacy, legacy.worker()
        self.function, self.random = call.function, call.random
        self.request = legacy.start(self.worker, call, 0, 0)
        self.window = own_window(os.getpid())
        self.own: dict[str, Any] | None = None

    def note(self, ported: Outcome) -> None:
        """While the legacy side still runs."""
        if not ported.error and all(is_supported(one) for _, one in leaves(ported.result, "")):
            values = ported.result, ported.random, ported.call.args, ported.call.kwargs
            self.own = wire.pack(list(values), self.window, self.worker.encode)

    def wait(self) -> None:
        self.reply = self.worker.receive("call")
        self.fields = dict(self.reply["value"]["dict"])

    def is_identical(self) -> bool:
        own, reply = self.own, self.reply
        if not own or self.fields["error"] is not None or own["tensors"] != reply["tensors"]:
            return False
        # As text, since 1 == 1.0 == True.
        if repr(own["value"]) != repr([self.fields[name] for name in VALUES]):
            return False
        theirs = self.worker.window
        theirs.reach(reply["size"])
        return all(
            (device, size) == (other, length)
            and not (size and memcmp(self.window.start + at, theirs.start + there, size))
            for (device, at, size), (other, there, length) in zip(
                own["storages"], reply["storages"]
            )
        )

    def unpacked(self) -> tuple[Call, Outcome]:
        """The call as it was, and the legacy side's outcome."""
        _, (_, args, kwargs, *_) = self.worker.unpack(self.request)
        before = Call(self.function, args, kwargs, self.random)
        return before, self.legacy.outcome(before, self.worker.unpack(self.reply))


def memcmp(a: int, b: int, size: int) -> int:
    return int(native.libc().memcmp(ctypes.c_void_p(a), ctypes.c_void_p(b), ctypes.c_size_t(size)))
