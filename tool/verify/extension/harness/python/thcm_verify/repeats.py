"""Goes past the command's inputs: repeats calls under conditions that bring out hidden faults.

It runs after the command, in a process of its own.
"""

from __future__ import annotations

import gc
import math
import time
from pathlib import Path

import torch

from . import compare, hook, live, sides
from .calls import MARGIN, POISON, Call
from .ledger import Difference, Ledger
from .pair import Pair, Trial
from .sides import Outcome, Side

MOST_FAILING_LAUNCHES = 8
#: A leak grows in each of several rounds. A cache, or the interpreter, grows now and then.
LEAK_ROUNDS, FEW_CALLS, MANY_CALLS = 3, 4, 48
#: A call that takes longer starts with rounds of one.
SLOW_SECONDS = 0.02
#: What may leak, and the least that one allocation takes of it.
MEMORIES = {"bytes of device memory": 512, "blocks from cudaMalloc": 1, "bytes of host memory": 32}


def is_worse(legacy: int, ported: int) -> bool:
    """A leaked at::Tensor is larger than a leaked TH tensor."""
    return ported > (2 * legacy + 512 if legacy else 0)


class Repeats:
    """Of one call."""

    def __init__(self, pair: Pair, call: Call, path: str) -> None:
        self.pair, self.call, self.path = pair, call, path

    def announce(self, trial: Trial) -> Trial:
        subject = {"function": self.pair.name, "trial": trial.name, "call": self.path}
        self.pair.ledger.journal.subject = subject
        return trial

    def both(self, trial: Trial, call: Call | None = None) -> tuple[Outcome, str | None]:
        pair, call = self.pair, call or self.call
        self.announce(trial)
        legacy = pair.run(pair.legacy, call, trial)
        verdict = pair.judge(call, trial, legacy, pair.run(pair.ported, call, trial))
        pair.record.counts["repeats"] += bool(trial.name and verdict)
        return legacy, verdict

    def run(self, counts: bool) -> None:
        """`counts` says that the call itself has not been compared yet."""
        plain, verdict = self.both(Trial("" if counts else "again"))
        if counts:
            self.pair.count(verdict)
        if verdict != "agreed" or not self.pair.legacy.is_watched:
            return
        self.poisoned_memory(plain)
        self.poisoned_outputs(plain)
        if torch.cuda.is_initialized():
            with torch.cuda.stream(sides.side_stream()):
                self.both(Trial("on a non-default stream"))
        self.leaks(plain)
        for launch in range(1, min(plain.launches, MOST_FAILING_LAUNCHES) + 1):
            self.failing_launch(launch)

    def poisoned_memory(self, plain: Outcome) -> None:
        trial = Trial("with fresh memory poisoned", POISON, MARGIN)
        legacy, verdict = self.both(trial)
        if verdict != "agreed":
            return
        shared = self.pair.record.already_there
        again = compare.tensors(self.pair.run(self.pair.legacy, self.call, Trial()))
        # Both sides get every call, as they may keep state.
        self.pair.run(self.pair.ported, self.call, Trial())
        poisoned = compare.tensors(legacy)
        for label, value in compare.tensors(plain).items():
            gaps = [compare.gap(value, other.get(label, value)) for other in (poisoned, again)]
            if gaps[0] == math.inf > gaps[1]:
                shared.add(f"{label} depends on memory that nothing wrote")
        before = self.call.copy(trial.margin)
        if [one.shape for one in before.tensors()] == [one.shape for one in legacy.call.tensors()]:
            untouched = compare.surroundings(Outcome(before, None, None))
            for label, around in compare.surroundings(legacy).items():
                if not torch.equal(around, untouched.get(label, around)):
                    shared.add(f"it writes outside {label}")

    def poisoned_outputs(self, plain: Outcome) -> None:
        """An output that the command happened to pass as zeros hides a lost `beta = 0`."""
        call = self.call.copy()
        written = [
            before
            for before, after in zip(call.tensors(), plain.call.tensors())
            if before.is_floating_point()
            and before.shape == after.shape
            and compare.gap(before, after)
        ]
        for tensor in written:
            tensor.fill_(math.nan)
        if written:
            self.both(Trial("with its outputs poisoned"), call)

    def growth(self, side: Side, trial: Trial, calls: int) -> list[int]:
        """What each call adds to each of the MEMORIES."""
        levels = []
        for _ in range(LEAK_ROUNDS + 1):
            for _ in range(calls):
                self.pair.run(side, self.call, trial)
            levels.append(side.memory_in_use())
        steps = [min(b - a for a, b in zip(one, one[1:])) // calls for one in zip(*levels)]
        return [step if step >= least else 0 for step, least in zip(steps, MEMORIES.values())]

    def seconds(self, trial: Trial) -> float:
        start = time.monotonic()
        for side in (self.pair.legacy, self.pair.ported):
            self.pair.run(side, self.call, trial)
        return time.monotonic() - start

    def leaks(self, plain: Outcome) -> None:
        pair, trial = self.pair, self.announce(Trial("many times over"))
        # One run may only have had to wait for a core.
        is_slow = all(self.seconds(trial) > SLOW_SECONDS for _ in range(2))
        for calls in [1] * is_slow + [FEW_CALLS, MANY_CALLS]:
            old, new = (self.growth(side, trial, calls) for side in (pair.legacy, pair.ported))
            # To measure a leak that both sides have is not worth a long wait.
            if not any(map(is_worse, old, new) if is_slow else new):
                return
        for memory, a, b in zip(MEMORIES, old, new):
            if is_worse(a, b):
                found = Difference("leak", f"the {memory} that each call keeps", str(a), str(b))
                pair.report(found, self.call, trial, plain.probes)
            elif b:
                pair.record.already_there.add(f"each call leaks {a} {memory}")

    def failing_launch(self, launch: int) -> None:
        """ATen checks for errors as it goes, so the port may stop where the legacy did not."""
        pair = self.pair
        trial = self.announce(Trial(f"with launch {launch} failing", failing_launch=launch))
        legacy, ported = (pair.run(side, self.call, trial) for side in (pair.legacy, pair.ported))
        if ported.launches < launch:
            return
        pair.record.counts["repeats"] += 1
        if legacy.error and not ported.error:
            found = Difference("error", "the call", legacy.ending(), ported.ending())
        elif not ported.error and isinstance(legacy.result, int) and legacy.result != ported.result:
            found = Difference("error", "the result", str(legacy.result), str(ported.result))
        else:
            pair.record.agreed_probes |= legacy.probes
            return
        pair.report(found, self.call, trial, legacy.probes)


def main() -> None:
    session = hook.session()
    ledger = Ledger(session.folder)
    # The search for leaks collects garbage often, and PyTorch's own objects are never garbage.
    gc.freeze()
    for module in session.modules:
        if not module.legacy or module.label in session.finished:
            continue
        for pair, _ in list(live.pairs(module, live.load_ported(module), ledger)):
            if pair.name not in session.finished:
                for path in session.recorded.get(pair.name, []):
                    Repeats(pair, Call.load(path), path).run(counts=session.is_replay)
                ledger.save()
                with Path(session.folder, "finished").open("a") as finished:
                    print(pair.name, file=finished)


if __name__ == "__main__":
    main()
