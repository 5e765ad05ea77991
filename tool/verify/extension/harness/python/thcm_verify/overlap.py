"""A call of a function that has agreed before: both sides run at once, and are compared as bytes.

The window keeps the arguments as they were, and then what the port made of them. The legacy side's
process compares its own values with those, as it has the GPU by then, and sends them only if they
differ. They become tensors again only then, or if the call is of a new kind.
"""

from __future__ import annotations

from typing import Any

from .calls import Call, is_supported, leaves, news
from .portable import wire
from .remote import RemoteSide
from .sides import VALUES, Outcome

#: The window holds the values twice.
MOST_BYTES = 64 << 20


def effects(legacy: dict[str, Any], ported: Outcome) -> tuple[Any, ...]:
    """All else that a verdict depends on."""
    own = ported.pending, ported.waits, ported.strays
    return frozenset(legacy["probes"]), legacy["pending"], legacy["waits"], legacy["strays"], *own


class Overlap:
    def __init__(self, legacy: RemoteSide, call: Call) -> None:
        """Starts the legacy side."""
        self.legacy, self.worker = legacy, legacy.worker()
        self.function, self.random = call.function, call.random
        self.request = legacy.start(self.worker, call, 0, 0, overlaps=True)
        self.own: dict[str, Any] | None = None

    def note(self, ported: Outcome) -> None:
        """While the legacy side still runs."""
        if not ported.error and all(is_supported(one) for _, one in leaves(ported.result, "")):
            random = news(ported.random, self.random)
            values = [ported.result, random, ported.call.args, ported.call.kwargs]
            worker = self.worker
            self.own = wire.pack(values, worker.window, worker.encode, self.request["size"])

    def wait(self) -> None:
        self.worker.post(self.own)
        self.fields = self.worker.unpack(self.worker.receive("call"))

    def is_identical(self) -> bool:
        return self.fields["error"] is None and "args" not in self.fields

    def unpacked(self) -> tuple[Call, Outcome]:
        """The call as it was, and the legacy side's outcome."""
        unpack, fields = self.worker.unpack, dict(self.fields)
        _, (_, args, kwargs, *_) = unpack(self.request)
        before = Call(self.function, args, kwargs, self.random)
        if self.own and "args" not in fields:
            fields.update(zip(VALUES, unpack(self.own)))
        return before, self.legacy.outcome(before, fields)
