"""Inside the user's command: runs each call on both sides, and records some for the repeats."""

from __future__ import annotations

import atexit
import functools
import multiprocessing.util
import threading
import types
from typing import Any

import torch

from . import ffi, hook, sides
from .calls import Call, is_supported, random_state, set_random_state
from .harness import LEGACY, PORTED, Module, Session, settings
from .ledger import Difference, Ledger
from .pair import Pair, Trial

#: Of each function, so many kinds of call are recorded, and any call that reaches a new edit.
KINDS_RECORDED = 4
#: The probes and the fill of fresh memory belong to the whole process.
ONE_AT_A_TIME = threading.RLock()


class Recorder:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.ledger = Ledger(session.folder)
        atexit.register(self.ledger.save)
        # A worker of multiprocessing does not run atexit's handlers.
        multiprocessing.util.register_after_fork(
            self, lambda own: multiprocessing.util.Finalize(None, own.ledger.save, exitpriority=0)
        )

    def has_room(self, call: Call) -> bool:
        """The command's processes share the limit."""
        used = sum(path.stat().st_size for path in self.ledger.folder.glob("*-input*.call"))
        return bool(used + call.nbytes() <= settings()["record_limit"] << 20)


@functools.cache
def recorder() -> Recorder:
    return Recorder(hook.session())


def pairs(module: Module, loaded: types.ModuleType, ledger: Ledger) -> dict[str, Pair]:
    old, new = sides.legacy_functions(module), sides.ported_functions(module, loaded)
    for name in old.keys() - new.keys():
        missing = Difference("missing", "the function", "exists", "does not")
        ledger.record(f"{module.label}.{name}").differences[missing.kind] = missing
    found = {
        name: Pair(f"{module.label}.{name}", old[name], new[name], ledger)
        for name in old
        if name in new
    }
    ledger.save()
    return found


def obstacle(pair: Pair, call: Call) -> str | None:
    if torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
        return "a CUDA graph was being captured"
    for _, value in call.arguments():
        if not is_supported(value):
            return f"an argument of type {type(value).__name__} cannot be copied"
    function = pair.legacy.function
    return function.obstacle() if isinstance(function, ffi.Function) else None


def finish(outcome: sides.Outcome) -> Any:
    if outcome.error:
        raise outcome.error
    return outcome.result


class Compared:
    """Takes the place of a function of the ported module."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.kinds: set[str] = set()
        self.reached: set[int] = set()
        functools.update_wrapper(self, pair.ported.function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        pair = self.pair
        with ONE_AT_A_TIME:
            number = pair.record.counts["calls"]
            pair.ledger.journal.subject = {"function": pair.name, "number": number}
            given = Call(pair.name, args, kwargs, [])
            reason = obstacle(pair, given)
            if reason:
                pair.count(None)
                pair.record.left_out[reason] += 1
                return pair.ported.function(*args, **kwargs)
            # The command's own faults must not be laid at a side's door.
            if torch.cuda.is_initialized():
                torch.cuda.synchronize()
            given.random = random_state()
            crash = recorder().session.crashes.get(pair.name)
            outcome = self.after_crash(given, *crash) if crash else self.compare(given)
            pair.ledger.save(only_if_due=number > 0)
            return finish(outcome)

    def compare(self, given: Call) -> sides.Outcome:
        pair, before = self.pair, given.copy()
        legacy = pair.run(pair.legacy, before, Trial())
        ported = pair.ported.run(given, pair.ledger.journal)
        verdict = pair.judge(before, Trial(), legacy, ported)
        pair.count(verdict)
        set_random_state(ported.random)
        if verdict == "agreed":
            self.consider(before, legacy.probes)
        return ported

    def after_crash(self, given: Call, side: str, number: int) -> sides.Outcome:
        """The side that is left serves the command."""
        pair = self.pair
        if pair.record.counts["calls"] < number:
            return self.compare(given)
        if pair.record.counts["calls"] == number:
            given.copy().save(pair.path("crash"))
        pair.count(None)
        pair.record.left_out[f"the {side} side had crashed or hung"] += 1
        return pair.side(PORTED if side == LEGACY else LEGACY).run(given, pair.ledger.journal)

    def consider(self, call: Call, probes: frozenset[int]) -> None:
        is_new_kind = len(self.kinds) < KINDS_RECORDED and call.shape() not in self.kinds
        if not is_new_kind and probes <= self.reached:
            return
        self.kinds.add(call.shape())
        self.reached |= probes
        if recorder().has_room(call):
            recorded = self.pair.record.recorded
            recorded.add(call.save(self.pair.path(f"input{len(recorded)}")))
        else:
            self.pair.record.counts["unrecorded"] += 1


def attach(module: Module, loaded: types.ModuleType) -> None:
    if not module.legacy or any(isinstance(one, Compared) for one in vars(loaded).values()):
        return
    ledger = recorder().ledger
    if module.label in recorder().session.crashes:
        return
    # Both sides may register the same type or operator, which can abort.
    ledger.journal.subject = {"function": module.label, "number": 0}
    ledger.journal.enter(LEGACY)
    try:
        found = pairs(module, loaded, ledger)
    except ImportError as error:
        ledger.record(module.label).left_out[
            f"its two sides cannot be in one process: {error}"
        ] += 1
        found = {}
    ledger.journal.leave()
    for name, pair in found.items():
        setattr(loaded, name, Compared(pair))
