"""A call of a function that has agreed before: both sides run at once, and are compared as bytes.

The window keeps the arguments as they were, and then what the port made of them. The legacy side's
process compares its own values with those, as it has the GPU by then, and sends them only if they
differ. They become tensors again only then, or if the call is of a new kind.
"""

from __future__ import annotations

import json
from typing import Any

from .calls import Call, is_supported, leaves
from .portable import wire
from .remote import RemoteSide
from .sides import VALUES, Outcome

#: The window holds the values up to three times.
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
        self.request = legacy.start(self.worker, "begin", call, 0, 0)
        self.own: dict[str, Any] | None = None

    def note(self, ported: Outcome) -> None:
        """While the legacy side still runs."""
        if not ported.error and all(is_supported(one) for _, one in leaves(ported.result, "")):
            values = [ported.result, ported.random, ported.call.args, ported.call.kwargs]
            worker = self.worker
            self.own = wire.pack(values, worker.window, worker.encode, self.request["size"])

    def wait(self) -> None:
        worker, last = self.worker, self.own or self.request
        worker.send("end", json.dumps(self.own), self.request["size"], start=last["size"])
        try:
            self.fields = worker.unpack(worker.receive("call"))
        finally:
            self.reply = worker.receive("call")

    def is_identical(self) -> bool:
        return self.fields["error"] is None and self.reply["value"] is None

    def unpacked(self) -> tuple[Call, Outcome]:
        """The call as it was, and the legacy side's outcome."""
        unpack = self.worker.unpack
        _, (_, args, kwargs, *_) = unpack(self.request)
        before = Call(self.function, args, kwargs, self.random)
        values = unpack(self.own if self.own and self.reply["value"] is None else self.reply)
        return before, self.legacy.outcome(before, {**self.fields, **dict(zip(VALUES, values))})
