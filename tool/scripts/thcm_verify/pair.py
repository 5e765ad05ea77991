"""Judges the two sides of one function against each other, and keeps its record."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import torch

from . import compare, noise
from .calls import Call
from .harness import LEGACY, settings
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
    def __init__(self, name: str, legacy: Side, ported: Side, ledger: Ledger) -> None:
        self.name, self.legacy, self.ported, self.ledger = name, legacy, ported, ledger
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
        return side.run(
            call.copy(trial.margin), self.ledger.journal, trial.fill, trial.failing_launch
        )

    def tolerance(
        self, call: Call, trial: Trial, legacy: Outcome, label: str, gap: float
    ) -> Tolerance:
        first = compare.tensors(legacy)[label]
        allowed = self.noise.get((label, first.dtype), Tolerance())
        if legacy.probes & self.rounding_probes:
            allowed = max(
                allowed, noise.rounding(first, "a review finding says that rounding may differ")
            )
        elif legacy.rounded:
            allowed = max(
                allowed, noise.rounding(first, "the reference THC does not round as THC did")
            )
        # Once the function is known to differ, more runs would only cost time.
        if gap <= allowed.gap or "value" in self.record.differences:
            return allowed
        measured = noise.of_legacy(first, label, gap, lambda: self.run(self.legacy, call, trial))
        if gap <= measured.gap:
            self.noise[label, first.dtype] = measured
            return measured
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
                    return compare.first_beyond(label, a, new[label], allowed.gap)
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
        found = (
            compare.in_form(legacy, ported)
            or self.in_values(call, trial, legacy, ported)
            or compare.in_surroundings(legacy, ported)
        )
        if found:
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
        except Undefined as reason:
            if trial.name:
                record.notes.add(f"not compared {trial.name}: {reason}")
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

    def count(self, verdict: str | None) -> None:
        self.record.counts["calls"] += 1
        if verdict:
            self.record.counts[verdict] += 1

    def report(self, found: Difference, call: Call, trial: Trial, probes: frozenset[int]) -> None:
        self.record.different_probes |= probes
        if found.kind not in self.record.differences:
            found.trial, found.probes = trial.name, sorted(probes)
            found.call = self.ledger.journal.subject.get("call") or call.save(self.path(found.kind))
            self.record.differences[found.kind] = found
            self.ledger.save()

    def path(self, tag: str) -> Path:
        return self.ledger.folder / f"{file_stem(self.name)}-{tag}-{self.ledger.path.stem}.call"

    def side(self, name: str) -> Side:
        return self.legacy if name == LEGACY else self.ported
