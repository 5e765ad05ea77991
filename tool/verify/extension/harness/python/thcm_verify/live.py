"""Inside the user's command: runs each call on both sides, and records some for the repeats."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import functools
import multiprocessing.util
import os
import threading
import types
from collections.abc import Iterable, Iterator
from typing import Any

import torch

from . import compare, ffi, hook, overlap, remote, sides
from .calls import Call, Foreign, is_supported, leaves, random_state, set_random_state
from .harness import LEGACY, PORTED, Module, Session, settings
from .ledger import Difference, Ledger
from .pair import Pair, Trial
from .portable import members
from .portable.members import Member
from .remote import RemoteSide
from .sides import LocalSide

#: Of each function, so many kinds of call are recorded, and any call that reaches a new edit.
KINDS_RECORDED = 4
CALLS_IN_TURN = 4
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


PAUSED: list[None] = []


@contextlib.contextmanager
def uncompared() -> Iterator[None]:
    """While a whole layer is compared, its calls go straight to the port."""
    PAUSED.append(None)
    try:
        yield
    finally:
        PAUSED.pop()


def is_paused() -> bool:
    return bool(PAUSED)


def load_ported(module: Module) -> types.ModuleType | None:
    """For a process that runs no command. A library of operators alone is no module."""
    if members.is_module(module.ported):
        # pybind11 keeps one module for each full name.
        return members.load_library(f"thcm_{abs(hash(module.ported))}.{module.name}", module.ported)
    ctypes.CDLL(module.ported)
    return None


def ported_members(loaded: types.ModuleType | None, names: Iterable[str]) -> dict[str, Member]:
    """`names` may be those of operators."""
    found = members.of_module(loaded) if loaded else {}
    for name in names:
        if "::" in name and torch._C._jit_get_schemas_for_operator(name):
            found[name] = members.of_operator(name)
    return found


def side_of(module: Module, member: Member) -> LocalSide:
    return LocalSide(PORTED, member.function, os.fsencode(module.ported))


def signature_of(module: Module, name: str, docstring: str | None) -> str | ffi.Signature:
    if "::" not in name:
        return ffi.Signature(docstring or "") if module.is_ffi else docstring or ""
    schema, *others = torch._C._jit_get_schemas_for_operator(name)
    parts = (
        f"{one.name}: {one.type}".replace("Tensor", "torch.Tensor") for one in schema.arguments
    )
    return "" if others else f"operator({', '.join(parts)}) ->"


def pairs(
    module: Module, loaded: types.ModuleType | None, ledger: Ledger
) -> Iterator[tuple[Pair, Member]]:
    try:
        old, *_ = (worker.load(module) for worker in remote.workers(os.getpid()))
    except remote.LegacyError as error:
        ledger.record(module.label).left_out[f"its legacy side does not load: {error}"] += 1
        old = {}
    new = ported_members(loaded, old)
    for name, docstring in old.items():
        label = f"{module.label}.{name}"
        if name in new:
            legacy = RemoteSide(label, lambda worker: worker.load(module))
            legacy.signature = signature_of(module, name, docstring)
            yield Pair(label, legacy, side_of(module, new[name]), ledger), new[name]
        else:
            missing = Difference("missing", "the function", "exists", "does not")
            ledger.record(label).differences[missing.kind] = missing
    ledger.save()


def obstacle(legacy: RemoteSide, call: Call, is_plain: bool) -> str | None:
    if torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
        return "a CUDA graph was being captured"
    for _, value in () if is_plain else call.arguments():
        if not is_supported(value) and not legacy.knows(value):
            return f"an argument of type {type(value).__name__} cannot be copied"
    return legacy.signature.obstacle() if isinstance(legacy.signature, ffi.Signature) else None


def finish(outcome: sides.Outcome) -> Any:
    if outcome.error:
        raise outcome.error
    return outcome.result


class Compared:
    """Takes the place of a function of the ported module."""

    def __init__(self, pair: Pair) -> None:
        assert isinstance(pair.legacy, RemoteSide) and isinstance(pair.ported, LocalSide)
        self.pair, self.legacy, self.ported = pair, pair.legacy, pair.ported
        self.kinds: set[str] = set()
        self.reached: set[int] = set()
        self.effects: set[tuple[Any, ...]] = set()
        functools.update_wrapper(self, pair.ported.function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        pair = self.pair
        with ONE_AT_A_TIME:
            if is_paused():
                return self.ported.function(*args, **kwargs)
            if pair.name.endswith(".__init__"):
                self.legacy.pair(args[0])
            number = pair.record.counts["calls"]
            pair.ledger.journal.subject = {"function": pair.name, "number": number}
            given = Call(pair.name, args, kwargs, [])
            is_plain = given.is_plain()
            reason = obstacle(self.legacy, given, is_plain)
            if reason:
                pair.leave_out(reason)
                return self.ported.function(*args, **kwargs)
            # The command's own faults must not be laid at a side's door.
            if torch.cuda.is_initialized():
                torch.cuda.synchronize()
            given.random = random_state()
            crash = recorder().session.crashes.get(pair.name)
            outcome = self.after_crash(given, *crash) if crash else self.compare(given, is_plain)
            pair.ledger.save(only_if_due=number > 0)
            return finish(outcome)

    def run_ported(self, given: Call) -> sides.Outcome:
        with self.pair.ledger.journal.running(PORTED):
            return self.ported.run(given)

    def compare(self, given: Call, may_overlap: bool = False) -> sides.Outcome:
        pair = self.pair
        if may_overlap and self.can_overlap(given):
            return self.overlapped(given)
        before = given.copy()
        try:
            legacy = pair.run(pair.legacy, before, Trial())
        except remote.LegacyError as error:
            pair.leave_out(f"the legacy side cannot take it: {error}")
            return self.run_ported(given)
        return self.judged(before, legacy, self.run_ported(given))

    def can_overlap(self, given: Call) -> bool:
        """The first calls run in turn, as a side is likeliest to crash in those."""
        return (
            self.pair.record.counts["agreed"] >= CALLS_IN_TURN
            and self.legacy.is_watched
            and not recorder().session.has_twin
            and given.nbytes() <= overlap.MOST_BYTES
        )

    def overlapped(self, given: Call) -> sides.Outcome:
        pair, both = self.pair, overlap.Overlap(self.legacy, given)
        is_known = len(self.kinds) >= KINDS_RECORDED or given.shape() in self.kinds
        try:
            try:
                ported = self.run_ported(given)
                both.note(ported)
            finally:
                with pair.ledger.journal.running(LEGACY):
                    both.wait()
        except remote.LegacyError as error:
            pair.leave_out(f"the legacy side cannot take it: {error}")
            return ported
        if (
            is_known
            and overlap.effects(both.fields, ported) in self.effects
            and both.is_identical()
        ):
            pair.count("agreed")
            return ported
        return self.judged(*both.unpacked(), ported)

    def judged(self, before: Call, legacy: sides.Outcome, ported: sides.Outcome) -> sides.Outcome:
        pair = self.pair
        for (_, old), (_, new) in zip(leaves(legacy.result, ""), leaves(ported.result, "")):
            if isinstance(old, Foreign) and type(new).__name__ == old.class_name:
                self.legacy.pair(new, old)
        verdict = pair.judge(before, Trial(), legacy, ported)
        pair.count(verdict)
        set_random_state(ported.random)
        if verdict == "agreed" and before.is_plain():
            self.consider(before, legacy.probes)
            # Counts that were only allowed as those of a first call must not become the rule.
            if not compare.in_effects(legacy, ported):
                self.effects.add(overlap.effects(vars(legacy), ported))
        return ported

    def after_crash(self, given: Call, side: str, number: int) -> sides.Outcome:
        """The side that is left serves the command."""
        pair = self.pair
        if pair.record.counts["calls"] < number:
            return self.compare(given)
        if pair.record.counts["calls"] == number and given.is_plain():
            given.copy().save(pair.path("crash"))
        pair.leave_out(f"the {side} side had crashed or hung")
        if side == LEGACY:
            return self.run_ported(given)
        outcome = pair.run(pair.legacy, given, Trial())
        with torch.no_grad():
            for own, after in zip(given.tensors(), outcome.call.tensors()):
                if own.shape != after.shape:
                    own.resize_(after.shape)
                if not torch.equal(own, after):
                    own.copy_(after)
        return outcome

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


def attach(module: Module, loaded: types.ModuleType | None) -> dict[str, Compared]:
    """A library that is imported under a second name has the same classes and operators."""
    made: dict[str, Compared] = {}
    if not module.legacy or (
        loaded and any(isinstance(one, Compared) for one in vars(loaded).values())
    ):
        return made
    for pair, member in pairs(module, loaded, recorder().ledger):
        if not isinstance(member.function, Compared):
            made[pair.name] = Compared(pair)
            member.replace(made[pair.name])
    return made
