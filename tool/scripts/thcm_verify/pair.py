"""Judges the two sides of one function against each other, and tells noise from a difference."""

from __future__ import annotations

import hashlib
import math
import re
import time
from dataclasses import dataclass
from pathlib import Path

import torch

from . import compare
from .calls import Call
from .harness import LEGACY, settings
from .ledger import Difference, Ledger, Record
from .sides import Outcome, Side

#: Tolerances are relative to the tensor's largest value. Noise gets this many times what was seen,
#: or as many units in the last place.
NOISE_FACTOR = 4
#: In units in the last place: what another order of summation may cost.
ROUNDING = 64
#: A side that differs from itself by more than this is not noisy but undefined.
MOST_NOISE = 0.1
#: How often the legacy side is run again: for any gap, and at most for one that may be rounding.
RERUNS, PATIENT_RERUNS, PATIENT_SECONDS = 8, 256, 2.0
NOISY = "the legacy side differs from itself"


class Undefined(Exception):
    """The legacy side has no one answer to this call."""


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


def epsilon(tensor: torch.Tensor) -> float:
    """A Python float is mostly a C float."""
    dtype = torch.float32 if tensor.dim() == 0 and tensor.dtype == torch.float64 else tensor.dtype
    return torch.finfo(dtype).eps if dtype.is_floating_point else 0.0


class Pair:
    def __init__(self, name: str, legacy: Side, ported: Side, ledger: Ledger) -> None:
        self.name, self.legacy, self.ported, self.ledger = name, legacy, ported, ledger
        self.noise: dict[tuple[str, torch.dtype], float] = {}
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

    def spread(
        self, call: Call, trial: Trial, label: str, first: torch.Tensor, gap: float
    ) -> float:
        """How far the legacy side moves between runs. Atomics often keep one order for long."""
        is_close = gap <= ROUNDING * epsilon(first)
        deadline, spread = time.monotonic() + PATIENT_SECONDS, 0.0
        for run in range(PATIENT_RERUNS):
            again = compare.tensors(self.run(self.legacy, call, trial)).get(label)
            spread = max(spread, math.inf if again is None else compare.gap(first, again))
            if spread > MOST_NOISE:
                raise Undefined(f"{label} changes from one run of the legacy side to the next")
            is_patient = (is_close or spread) and time.monotonic() < deadline
            if run >= RERUNS and (gap <= NOISE_FACTOR * spread or not is_patient):
                break
        return spread

    def tolerance(
        self, call: Call, trial: Trial, legacy: Outcome, label: str, a: torch.Tensor, gap: float
    ) -> tuple[float, str]:
        rounding = 0.0, ""
        if legacy.probes & self.rounding_probes:
            rounding = ROUNDING * epsilon(a), "a review finding says that rounding may differ"
        elif legacy.rounded:
            rounding = ROUNDING * epsilon(a), "the reference THC does not round as THC did"
        key = label, a.dtype
        is_settled = "value" in self.record.differences and gap > ROUNDING * epsilon(a)
        if gap > max(rounding[0], self.noise.get(key, 0.0)) and not is_settled:
            spread = self.spread(call, trial, label, a, gap)
            if spread:
                self.noise[key] = max(
                    NOISE_FACTOR * max(spread, epsilon(a)), self.noise.get(key, 0.0)
                )
        return max(rounding, (self.noise.get(key, 0.0), NOISY))

    def in_values(
        self, call: Call, trial: Trial, legacy: Outcome, ported: Outcome
    ) -> Difference | None:
        new = compare.tensors(ported)
        for label, a in compare.tensors(legacy).items():
            if gap := compare.gap(a, new[label]):
                allowed = self.tolerance(call, trial, legacy, label, a, gap)
                if gap > allowed[0]:
                    return compare.first_beyond(label, a, new[label], allowed[0])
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
