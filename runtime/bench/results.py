"""The benchmark's results: a Markdown table, the promises they are held to, and a chart."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from html import escape
from itertools import groupby
from statistics import geometric_mean

MEAN_FLOOR = 1.8
SHARE_OF_COPY = 0.90
SHARE_OF_CUB = 0.97


@dataclass(frozen=True)
class Case:
    """Times are in microseconds. `cub` and `floor` are 0 where there is none."""

    group: str
    name: str
    floor: float
    contiguous: bool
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


def shortfalls(results: Results) -> list[str]:
    promises = [("the geometric mean", "PyTorch", results.mean, MEAN_FLOOR)]
    for case in results.cases:
        promises.append((case.name, "PyTorch", case.speedup, case.floor))
        if case.contiguous:
            promises.append((case.name, "the copy", case.copy / case.ours, SHARE_OF_COPY))
        if case.contiguous and case.cub:
            promises.append((case.name, "CUB", case.cub / case.ours, SHARE_OF_CUB))
    return [
        f"{name}: {ratio:.3f} times the speed of {peer}, under the floor of {floor}"
        for name, peer, ratio, floor in promises
        if ratio < floor
    ]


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
    lines += ["", f"Geometric mean of the cases with a floor: {results.mean:.2f}"]
    return "\n".join(lines)


def chart(results: Results) -> str:
    """An SVG bar for each case with a floor. The scale is logarithmic and starts at PyTorch."""
    left, top, step, per_doubling = 330, 64, 20, 95
    cases = sorted(results.floored, key=lambda case: -case.speedup)
    doublings = math.ceil(math.log2(cases[0].speedup))
    width, bottom = left + doublings * per_doubling + 60, top + step * len(cases)
    title = f"Speed-up over PyTorch {results.pytorch} on one {results.card}"

    def x_of(ratio: float) -> float:
        return round(left + math.log2(ratio) * per_doubling, 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 30}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="12" y="24" font-size="15" font-weight="bold">{escape(title)}</text>',
        text(12, 44, f"Geometric mean {results.mean:.2f}. A black tick marks each case's floor."),
    ]
    for ratio in (2**power for power in range(doublings + 1)):
        parts.append(f'<path d="M{x_of(ratio)} {top}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x_of(ratio), bottom + 16, f"{ratio}x", "middle"))
    for row, case in enumerate(cases):
        y, end = top + row * step, x_of(case.speedup)
        parts += [
            text(left - 12, y + 14, case.name, "end"),
            f'<path d="M{left} {y + 10}H{end}" stroke="#3b82c4" stroke-width="13"/>',
            f'<path d="M{x_of(case.floor)} {y + 2}v16" stroke="#222" stroke-width="1.5"/>',
            text(max(end, left) + 6, y + 14, f"{case.speedup:.2f}"),
        ]
    return "\n".join([*parts, "</svg>\n"])
