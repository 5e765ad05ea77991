"""Gives the port the calls of a recording, in their order, and compares it with their results."""

from __future__ import annotations

from typing import Any

import torch

from . import hook, live, native, remote
from .calls import Call, random_state
from .harness import LEGACY, RECORDING, Module, settings
from .ledger import Difference, Ledger
from .pair import Pair, Trial
from .portable import frames, wire
from .sides import Outcome, Side


class Recorded(Side):
    """It gives one answer, however often it is asked."""

    name, is_watched = LEGACY, False
    outcome: Outcome

    def run_on_copy(self, call: Call, margin: int, fill: int, failing_launch: int) -> Outcome:
        return self.outcome


class Replay:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.legacy = ledger, Recorded()
        self.window = wire.Window(native.memory_file())
        self.modules: dict[str, dict[str, Side]] = {}
        self.pairs: dict[str, Pair] = {}

    def unpack(self, message: dict[str, Any], data: bytes) -> Any:
        self.window.reach(len(data))
        self.window.memory[: len(data)] = data
        return wire.unpack(message, self.window, remote.decode, "cuda")

    def pair(self, module: Module, function: str) -> Pair | None:
        name = f"{module.label}.{function}"
        if module.label not in self.modules:
            found = live.ported_members(live.load_ported(module), [])
            self.modules[module.label] = {
                inner: live.side_of(module, member) for inner, member in found.items()
            }
        if function not in self.modules[module.label]:
            missing = Difference("missing", "the function", "exists", "does not")
            self.ledger.record(name).differences[missing.kind] = missing
        elif name not in self.pairs:
            ported = self.modules[module.label][function]
            self.pairs[name] = Pair(name, self.legacy, ported, self.ledger)
        return self.pairs.get(name)

    def compare(self, fields: dict[str, Any], data: bytes) -> None:
        last, session = fields["module"].rpartition(".")[2], hook.session()
        alike = [one for one in session.modules if one.name.rpartition(".")[2] == last]
        module = max(alike, key=lambda one: one.name == fields["module"], default=None)
        if not module:
            self.ledger.record(fields["module"]).left_out["the port builds no such module"] += 1
            return
        pair = self.pair(module, fields["function"])
        if not pair or pair.name in session.finished:
            return
        on_gpu = any(device != "cpu" for device, _, _ in fields["after"]["storages"])
        if on_gpu and not torch.cuda.is_available():
            pair.leave_out("it was recorded on a GPU")
            return
        size = fields["before"]["size"]
        args, kwargs = self.unpack(fields["before"], data[:size])
        call = Call(pair.name, args, kwargs, random_state())
        if not call.is_plain():
            pair.leave_out("it takes an object, which a recording cannot hold")
            return
        args, kwargs, result, error = self.unpack(fields["after"], data[size:])
        after = Call(pair.name, args, kwargs, call.random)
        self.legacy.outcome = Outcome(after, result, remote.error_of(error))
        self.ledger.journal.subject = {"function": pair.name, "trial": ""}
        ported = pair.run(pair.ported, call, Trial())
        pair.count(pair.judge(call, Trial(), self.legacy.outcome, ported))
        self.ledger.save(only_if_due=True)


def main() -> None:
    ledger = Ledger(hook.session().folder)
    replay, status, damaged = Replay(ledger), None, 0
    for frame in frames.read(settings()["recording"]):
        if frame is None:
            damaged += 1
        elif "function" in frame[0]:
            replay.compare(*frame)
        else:
            status = frame[0].get("status", status)
    # Each run of this reads the whole file, and only the last one ends.
    faults = ledger.record(RECORDING).notes
    if damaged:
        faults.add(f"the recording is damaged in {damaged} of its calls")
    if status is None:
        faults.add("the recording was cut short")
    elif status:
        faults.add(f"the recorded command ended with status {status}")
    ledger.save()


if __name__ == "__main__":
    main()
