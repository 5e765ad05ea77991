"""The fixed cases' results: a Markdown table, and the promises they are held to."""

from __future__ import annotations

import json
from dataclasses import dataclass
from itertools import groupby
from statistics import geometric_mean

MEAN_FLOOR = 1.8
SHARE_OF_CUB = 0.97


@dataclass(frozen=True)
class Case:
    """Times are in microseconds. `cub` and the floors are 0 where there is none."""

    group: str
    name: str
    floor: float
    copy_floor: float
    exits_early: bool
    torch: float
    ours: float
    cub: float
    copy: float

    @property
    def speedup(self) -> float:
        return self.torch / self.ours


@dataclass(frozen=True)
class Results:
    card: str
    pytorch: str
    cases: list[Case]

    @property
    def floored(self) -> list[Case]:
        return [case for case in self.cases if case.floor]

    @property
    def mean(self) -> float:
        return geometric_mean(case.speedup for case in self.floored)


def parse(output: str) -> Results:
    header, *cases = map(json.loads, output.splitlines())
    return Results(header["card"], header["pytorch"], [Case(**case) for case in cases])


def broken(promises: list[tuple[str, str, float, float]]) -> list[str]:
    """A promise is a subject, a peer, the speed over that peer, and its floor."""
    return [
        f"{name}: {ratio:.3f} times the speed of {peer}, under the floor of {floor}"
        for name, peer, ratio, floor in promises
        if ratio < floor
    ]


def shortfalls(results: Results) -> list[str]:
    promises = [("the geometric mean", "PyTorch", results.mean, MEAN_FLOOR)]
    for case in results.cases:
        promises.append((case.name, "PyTorch", case.speedup, case.floor))
        promises.append((case.name, "the copy", case.copy / case.ours, case.copy_floor))
        if case.copy_floor and case.cub:
            promises.append((case.name, "CUB", case.cub / case.ours, SHARE_OF_CUB))
    return broken(promises)


def table(results: Results) -> str:
    lines = [f"{results.card}, PyTorch {results.pytorch}; times in microseconds."]
    for group, cases in groupby(results.cases, lambda case: case.group):
        lines += [
            "",
            f"| {group.capitalize()} | tensoriter | PyTorch | CUB | Copy | Speed-up | Floor |",
            "|---|--:|--:|--:|--:|--:|--:|",
        ]
        for case in cases:
            cub = f"{case.cub:.1f}" if case.cub else ""
            lines.append(
                f"| {case.name} | {case.ours:.1f} | {case.torch:.1f} | {cub} | {case.copy:.1f} "
                f"| {case.speedup:.2f} | {case.floor or ''} |"
            )
    reading_all = geometric_mean(case.speedup for case in results.floored if not case.exits_early)
    lines += [
        "",
        f"Geometric mean of the cases with a floor: {results.mean:.2f}, "
        f"or {reading_all:.2f} without the early exit",
    ]
    return "\n".join(lines)
