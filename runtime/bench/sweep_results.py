"""The sweep's results: Markdown tables, the promises they are held to, and a chart."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from statistics import geometric_mean

import layouts
from results import broken

PEERS = {"PyTorch": "#3b82c4", "torch.compile": "#d9822b", "the copy": "#3f9b5f"}  # and colours
MEAN_FLOORS = {"PyTorch": 1.9, "torch.compile": 1.05, "the copy": 0.85}
MIXED_SHARE_OF_COPY = 0.80
CASE_FLOOR = 0.95
SMALL_ELEMENTS = 1_000_000
WORST_SHOWN = 5


@dataclass(frozen=True)
class Timing:
    """Times are in microseconds."""

    case: layouts.Case
    compiled_agrees: bool  # with PyTorch's result
    ours: float
    torch: float
    compiled: float
    copy: float

    def speed_over(self, peer: str) -> float:
        return dict(zip(PEERS, (self.torch, self.compiled, self.copy)))[peer] / self.ours


Subsets = dict[str, Callable[[layouts.Case], bool]]

LARGE: Subsets = {
    "All": lambda case: True,
    "`copy`": lambda case: case.op == "copy",
    "`add`": lambda case: case.op == "add",
    "One dtype": lambda case: not case.is_mixed,
    "Mixed dtypes": lambda case: case.is_mixed,
    "A permuted input": lambda case: case.operands[-1].layout == "permuted",
    "Padded rows": lambda case: case.operands[-1].layout == "padded",
    "A broadcast input": lambda case: case.operands[-1].layout == "broadcast",
}
VARIED: Subsets = {
    "Under a million elements": lambda case: case.elements < SMALL_ELEMENTS,
    "Up to ten million": lambda case: SMALL_ELEMENTS <= case.elements < 10 * SMALL_ELEMENTS,
    "More": lambda case: case.elements >= 10 * SMALL_ELEMENTS,
    "`neg`": lambda case: case.op == "neg",
    "`equal`": lambda case: case.op == "equal",
    "A ported functor": lambda case: case.op == "ported",
    "A permuted output": lambda case: case.operands[0].layout == "permuted",
    "A stepped output": lambda case: case.operands[0].layout == "stepped",
}


def select(
    timings: list[Timing], group: str, wanted: Callable[[layouts.Case], bool]
) -> list[Timing]:
    return [timing for timing in timings if timing.case.group == group and wanted(timing.case)]


def mean(timings: list[Timing], peer: str) -> float:
    return geometric_mean(timing.speed_over(peer) for timing in timings)


def shortfalls(timings: list[Timing]) -> list[str]:
    large = select(timings, "large", LARGE["All"])
    mixed = select(timings, "large", LARGE["Mixed dtypes"])
    small = select(timings, "varied", VARIED["Under a million elements"])
    return broken(
        [
            *(("the sweep", peer, mean(large, peer), floor) for peer, floor in MEAN_FLOORS.items()),
            ("mixed dtypes", "the copy", mean(mixed, "the copy"), MIXED_SHARE_OF_COPY),
            ("small tensors", "PyTorch", mean(small, "PyTorch"), 1),
            *((str(t.case), "PyTorch", t.speed_over("PyTorch"), CASE_FLOOR) for t in large),
        ]
    )


def table(timings: list[Timing]) -> str:
    lines = []
    for group, subsets in {"large": LARGE, "varied": VARIED}.items():
        lines += [
            "",
            f"| {group.capitalize()} cases | Count | Over PyTorch | Least over PyTorch "
            "| Over `torch.compile` | Share of the copy |",
            "|---|--:|--:|--:|--:|--:|",
        ]
        for label, wanted in subsets.items():
            if chosen := select(timings, group, wanted):
                least = min(timing.speed_over("PyTorch") for timing in chosen)
                lines.append(
                    f"| {label} | {len(chosen)} | {mean(chosen, 'PyTorch'):.2f} | {least:.2f} "
                    f"| {mean(chosen, 'torch.compile'):.2f} | {mean(chosen, 'the copy'):.0%} |"
                )
    lines += [
        "",
        "| Furthest from the copy | tensoriter | PyTorch | `torch.compile` | Copy |",
        "|---|--:|--:|--:|--:|",
    ]
    large = select(timings, "large", LARGE["All"])
    for t in sorted(large, key=lambda timing: timing.speed_over("the copy"))[:WORST_SHOWN]:
        lines.append(
            f"| {t.case} | {t.ours:.0f} | {t.torch:.0f} | {t.compiled:.0f} | {t.copy:.0f} |"
        )
    if wrong := [f"- {timing.case}" for timing in timings if not timing.compiled_agrees]:
        lines += [
            "",
            "`torch.compile` differs from PyTorch, and is timed all the same:",
            "",
            *wrong,
        ]
    return "\n".join(lines)


def chart(timings: list[Timing], title: str) -> str:
    """An SVG curve for each peer, through the large cases in order. The scale is logarithmic."""
    left, right, top, per_doubling = 50, 730, 70, 60
    large = select(timings, "large", LARGE["All"])
    curves = {peer: sorted(math.log2(t.speed_over(peer)) for t in large) for peer in PEERS}
    lowest = math.floor(min(curve[0] for curve in curves.values()))
    highest = math.ceil(max(curve[-1] for curve in curves.values()))

    def y_of(doublings: float) -> float:
        return top + (highest - doublings) * per_doubling

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'

    bottom = y_of(lowest)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right + 20} {bottom + 34}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, title, 'font-size="15" font-weight="bold"'),
        text(left, bottom + 22, f"{len(large)} cases, sorted for each peer. Above 1x is faster."),
    ]
    for power in range(lowest, highest + 1):
        colour = "#ddd" if power else "#222"
        parts.append(f'<path d="M{left} {y_of(power)}H{right}" stroke="{colour}"/>')
        parts.append(text(left - 6, y_of(power) + 4, f"{2.0**power:g}x", 'text-anchor="end"'))
    for column, (peer, colour) in enumerate(PEERS.items()):
        step = (right - left) / (len(large) - 1)
        points = " ".join(
            f"{left + i * step:.1f},{y_of(y):.1f}" for i, y in enumerate(curves[peer])
        )
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        legend = f"Over {peer}: mean {mean(large, peer):.2f}"
        parts.append(text(left + 230 * column, 52, legend, f'fill="{colour}" font-weight="bold"'))
    return "\n".join([*parts, "</svg>\n"])
