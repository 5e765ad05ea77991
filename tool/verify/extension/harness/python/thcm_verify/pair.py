"""Judges the two sides of one function against each other, and keeps its record."""

from __future__ import annotations

import hashlib
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from . import compare, guesses, hook, noise
from .calls import Call
from .harness import Layer, settings
from .ledger import Difference, Ledger, Record
from .noise import Tolerance, Undefined
from .sides import Outcome, Side


@dataclass(frozen=True)
class Trial:
    """The conditions of a run."""

    name: str = ""
    fill: int = 0
    margin: int = 0
    failing_launch: int = 0


def file_stem(function: str) -> str:
    return (
        re.sub(r"[^\w.]", "_", function)[-100:]
        + "-"
        + hashlib.sha1(function.encode()).hexdigest()[:4]
    )


class Pair:
    def __init__(
        self, name: str, legacy: Side, ported: Side, ledger: Ledger, layer: Layer | None = None
    ) -> None:
        self.name, self.legacy, self.ported, self.ledger = name, legacy, ported, ledger
        self.layer = layer
        #: Whether the legacy side's twin has given the same bits in every run so far.
        self.twin_agrees = True
        self.noise: dict[tuple[str, torch.dtype], Tolerance] = {}
        edits = settings()["edits"]
        self.rounding_probes = {
            probe for edit in edits if edit["rounds"] for probe in edit["probes"]
        }
        ledger.record(name)

    @property
    def record(self) -> Record:
        return self.ledger.record(self.name)

    def run(self, side: Side, call: Call, trial: Trial) -> Outcome:
        """On a copy, so that `call` stays as it was."""
        with self.ledger.journal.running(side.name):
            outcome = side.run_on_copy(call, trial.margin, trial.fill, trial.failing_launch)
        if outcome.twin:
            self.twin_agrees &= compare.has_same_values(outcome, outcome.twin)
        return outcome

    def noise_of(
        self, call: Call, trial: Trial, legacy: Outcome, label: str, gap: float
    ) -> Tolerance:
        """What moves from run to run, but alike in two processes, is state and not noise."""
        first = compare.tensors(legacy)[label]
        other = compare.tensors(legacy.twin).get(label, first) if legacy.twin else first
        if compare.gap(first, other) > noise.MOST_NOISE:
            raise Undefined(f"{label} is another in a second process of the legacy side")
        try:
            found = noise.of_legacy(first, label, gap, lambda: self.run(self.legacy, call, trial))
        except Undefined:
            if not (legacy.twin and self.twin_agrees):
                self.record.counts["unsteady"] += not trial.name
                raise
            found = Tolerance(math.inf)
        if found.gap and legacy.twin and self.twin_agrees:
            self.record.notes.add("it keeps state from one call to the next")
            return Tolerance()
        # On a GPU, a little noise is the rule.
        self.record.counts["unsteady"] += (
            bool(found.gap) and not trial.name and not call.is_on_gpu()
        )
        return found

    def tolerance(
        self, call: Call, trial: Trial, legacy: Outcome, label: str, gap: float
    ) -> Tolerance:
        first = compare.tensors(legacy)[label]
        allowed = self.noise.get((label, first.dtype), Tolerance())
        if not self.legacy.is_watched:
            allowed = max(allowed, noise.rounding(first, "another release of PyTorch computed it"))
        elif legacy.probes & self.rounding_probes:
            allowed = max(
                allowed, noise.rounding(first, "a review finding says that rounding may differ")
            )
        elif legacy.rounded:
            allowed = max(
                allowed, noise.rounding(first, "the reference THC does not round as THC did")
            )
        # Once the function is known to differ, more runs would only cost time.
        if gap <= allowed.gap or {"value", "result"} & self.record.differences.keys():
            return allowed
        measured = self.noise_of(call, trial, legacy, label, gap)
        if gap <= measured.gap:
            self.noise[label, first.dtype] = measured
            return measured
        if legacy.twin and self.twin_agrees:
            return allowed
        rare = noise.of_rare_order(first, label, gap, lambda: self.run(self.ported, call, trial))
        return max(allowed, measured, rare)

    def in_values(
        self, call: Call, trial: Trial, legacy: Outcome, ported: Outcome
    ) -> Difference | None:
        new = compare.tensors(ported)
        for label, a in compare.tensors(legacy).items():
            if gap := compare.gap(a, new[label]):
                allowed = self.tolerance(call, trial, legacy, label, gap)
                if gap > allowed.gap:
                    found = compare.first_beyond(label, a, new[label], allowed.gap)
                    is_integer = type(dict(legacy.values())[label]) is int
                    return replace(found, kind="result") if is_integer else found
                self.record.tolerances[label] = max(
                    allowed, self.record.tolerances.get(label, allowed)
                )
        return None

    def difference(
        self, call: Call, trial: Trial, legacy: Outcome, ported: Outcome
    ) -> Difference | None:
        found = compare.in_ending(legacy, ported)
        if found or legacy.error:
            return found
        is_random = not all(map(torch.equal, call.random, ported.random))
        if is_random and not self.legacy.is_watched:
            raise Undefined("it draws random numbers, which differ between releases of PyTorch")
        found = (
            compare.in_form(legacy, ported, with_layout=not self.layer)
            or self.in_values(call, trial, legacy, ported)
            or compare.in_surroundings(legacy, ported)
        )
        if found or self.layer or not self.legacy.is_watched:
            return found
        found = compare.in_effects(legacy, ported)
        if found and found.kind not in self.record.differences:
            # A first call may have set something up, such as a library's handle.
            return compare.in_effects(
                self.run(self.legacy, call, trial), self.run(self.ported, call, trial)
            )
        return found

    def judge(self, call: Call, trial: Trial, legacy: Outcome, ported: Outcome) -> str | None:
        """Returns "agreed", "raised" or "different", or None if the call cannot be compared."""
        record = self.record
        try:
            if legacy.is_unsupported:
                raise Undefined("it calls a function that the reference THC has no body for")
            found = self.difference(call, trial, legacy, ported)
            if found and (flaw := self.flaw_of_guess(call, trial, legacy, ported)):
                raise Undefined(flaw)
            if found and self.is_misread(legacy):
                raise Undefined("the old Python needs an old PyTorch here; give --legacy-python")
        except Undefined as reason:
            if trial.name or self.layer:
                record.notes.add(f"not compared {trial.name}".rstrip() + f": {reason}")
            else:
                record.left_out[str(reason)] += 1
            return None
        if found:
            self.report(found, call, trial, legacy.probes)
            return "different"
        record.agreed_probes |= legacy.probes
        if legacy.pending and not trial.failing_launch:
            record.already_there.add(f"it leaves the CUDA error {legacy.pending!r} unchecked")
        if legacy.strays and ported.strays:
            record.already_there.add("it does not use the current stream")
        return "raised" if legacy.error else "agreed"

    def flaw_of_guess(
        self, call: Call, trial: Trial, legacy: Outcome, ported: Outcome
    ) -> str | None:
        if not hook.session().is_generated or trial.margin or self.record.differences:
            return None

        def agrees(other: Call, margin: int) -> bool:
            padded = replace(trial, margin=margin)
            old, new = (self.run(side, other, padded) for side in (self.legacy, self.ported))
            ends_alike = bool(old.error) == bool(legacy.error)
            return ends_alike and not self.difference(other, padded, old, new)

        return guesses.flaw_of(call, legacy, ported, agrees)

    def is_misread(self, legacy: Outcome) -> bool:
        """Whether today's PyTorch rejects the old Python that ran, or gives it another meaning."""
        if not self.layer or not self.legacy.is_watched:
            return False
        fails_backward = isinstance(legacy.result, dict) and "backward" in legacy.result
        return bool(legacy.error or fails_backward or legacy.probes & set(self.layer.unsound))

    def leave_out(self, reason: str) -> None:
        self.count(None)
        self.record.left_out[reason] += 1

    def count(self, verdict: str | None) -> None:
        self.record.counts["calls"] += 1
        if verdict:
            self.record.counts[verdict] += 1

    def report(self, found: Difference, call: Call, trial: Trial, probes: frozenset[int]) -> None:
        self.record.different_probes |= probes
        if found.kind not in self.record.differences:
            found.trial, found.probes = trial.name, sorted(probes)
            found.call = self.ledger.journal.subject.get("call")
            if not found.call and call.is_plain() and not self.layer:
                found.call = call.save(self.path(found.kind))
            self.record.differences[found.kind] = found
            self.ledger.save()

    def path(self, tag: str) -> Path:
        return self.ledger.folder / f"{file_stem(self.name)}-{tag}-{self.ledger.path.stem}.call"
