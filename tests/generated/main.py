"""Writes legacy programs from seeds, ports them, and compares each port with its original.

The status is 1 if a program whose findings are all exact differs or does not build, or if too few
programs were put to that test.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shrink import shrink
from statements import write_program
from toolchain import Toolchain
from trial import Batch, Outcome, Trial, Verdict

# Of all programs: those with nothing manual, and those with nothing but exact findings.
MIN_PORTED, MIN_EXACT = 0.9, 0.7


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, required=True, help="a thc-migrate binary")
    parser.add_argument("--seeds", type=seed_range, required=True, help="FIRST-LAST, or one seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--batch", type=int, default=500, help="seeds that share two files")
    parser.add_argument("--shrink", type=int, default=3, help="how many failures to shrink")
    parser.add_argument(
        "--out", type=Path, default=Path("build/generated"), help="for the failures"
    )
    return parser.parse_args()


def save(verdict: Verdict, folder: Path, suffix: str = "") -> Path:
    """Writes the program as a tree of one file, and beside it what became of it."""
    program = verdict.program
    tree = folder / f"{program.number}{suffix}"
    tree.mkdir(parents=True, exist_ok=True)
    (tree / f"program.{program.language}").write_text(Batch.of([program]).text())
    parts = [f"{verdict.status}, {verdict.outcome.value}", *verdict.findings, verdict.detail]
    parts += [f"--- legacy\n{program.text}--- port\n{verdict.port}"]
    report = tree.with_suffix(".txt")
    report.write_text("\n".join(parts))
    return report


def summarise(verdicts: list[Verdict]) -> None:
    counts = Counter((verdict.status, verdict.outcome.value) for verdict in verdicts)
    print(f"{len(verdicts)} programs")
    for (status, outcome), count in sorted(counts.items()):
        print(f"{count:7}  {outcome}" + ("" if outcome == "invalid" else f", {status}"))
    causes = Counter(
        cause
        for verdict in verdicts
        for cause in {re.sub(r"\w*\d\w*", "N", finding)[:140] for finding in verdict.findings}
    )
    if causes:
        print("The commonest findings that are not exact:")
    for cause, count in causes.most_common(15):
        print(f"{count:7}  {cause}")


def main() -> int:
    options = parse_arguments()
    trial = Trial(options.tool.resolve(), Toolchain(options.jobs))
    programs = [write_program(seed, seed) for seed in options.seeds]
    batches = [
        [program for program in programs[first:][: options.batch] if program.language == language]
        for first in range(0, len(programs), options.batch)
        for language in ("cpp", "c")
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = [one for some in pool.map(trial.judge, filter(None, batches)) for one in some]
        verdicts.sort(key=lambda verdict: verdict.program.number)
        summarise(verdicts)
        for verdict in verdicts:
            if verdict.outcome != Outcome.SAME or verdict.status != "exact":
                save(verdict, options.out)
        failures = [verdict for verdict in verdicts if verdict.is_failure]
        if failures:
            seeds = " ".join(str(verdict.program.number) for verdict in failures)
            print(f"Failed, and saved in {options.out}: {seeds}", flush=True)
        chosen = failures[: options.shrink]
        for failure, small in zip(chosen, pool.map(lambda one: shrink(one, trial), chosen)):
            if small:
                report = save(small, options.out, "-small")
                print(f"\n{report}: {report.read_text()}", flush=True)
            else:
                print(f"\n{failure.program.number} fails only beside the others of its batch")

    valid = [verdict for verdict in verdicts if verdict.outcome != Outcome.INVALID]
    ported = sum(verdict.status != "manual" for verdict in valid) / len(verdicts)
    exact = sum(verdict.status == "exact" for verdict in valid) / len(verdicts)
    print(
        f"{len(failures)} failed; {ported:.1%} have nothing manual, and {exact:.1%} are all exact"
    )
    # A share of a few programs says nothing.
    is_short = len(verdicts) >= 100 and (ported < MIN_PORTED or exact < MIN_EXACT)
    return int(bool(failures) or is_short)


if __name__ == "__main__":
    sys.exit(main())
