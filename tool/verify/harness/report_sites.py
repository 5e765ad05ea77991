"""Joins the driver's results.json to the sites in harness.json, and gives the verdict."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import thcm_verdict as verdict
from thcm_verdict import DIFFERENT, NOT_EXERCISED, VERIFIED, Json, counted

ROOT = Path(__file__).resolve().parent
RANKS = {DIFFERENT: verdict.NEVER, NOT_EXERCISED: verdict.SOON, VERIFIED: verdict.FIRST}


def read(name: str) -> Json:
    # The tree's own error messages may be in any encoding.
    return dict(json.loads((ROOT / name).read_text(encoding="utf-8", errors="replace")))


def place_of(finding: Json) -> str:
    return "{file}:{line}:{column}".format(**finding)


def lines_of(finding: Json) -> list[str]:
    parts = [place_of(finding), finding["verdict"], finding.get("operator"), finding["message"]]
    calls = [f"    in {one['call']}" for one in finding["differences"][:1]]
    return [f"{': '.join(filter(None, parts))} [{finding['rule']}]", *calls]


def main() -> int:
    settings, results = read("harness.json"), read("results.json")
    # If nothing ran, the results hold only the reason.
    halt = results.get("obstacle")
    unrun: Json = {"verdict": NOT_EXERCISED, "message": halt, "calls": {}, "differences": []}
    findings, blocked, entries = [], [], []
    for at, site in enumerate(settings["sites"]):
        finding = {**site, **(unrun if halt else results["sites"][at])}
        obstacle = finding.pop("obstacle")
        if obstacle and finding["verdict"] != DIFFERENT:
            finding.update(verdict=NOT_EXERCISED, message=obstacle)
        findings.append(finding)
        is_blocked = finding.pop("is_blocked", False) or site["status"] == "manual"
        if obstacle or not halt:
            entries.append((lines_of(finding), RANKS[finding["verdict"]]))
            blocked += [finding] * (is_blocked and finding["verdict"] == NOT_EXERCISED)

    problems = [halt] if halt else []
    if blocked:
        count, first = counted(len(blocked), settings["unit"]), blocked[0]
        problems.append(f"{count} could not be compared ({place_of(first)}: {first['message']})")
    calls, functions, differing = (
        results.get(key, 0) for key in ("calls", "functions", "differing")
    )
    report = verdict.judge(
        verdict.Evidence(
            counts=verdict.calls_text(calls, functions, differing),
            has_compared=calls > 0,
            differs=differing > 0,
            unit=settings["unit"],
            reached=sum(one["verdict"] != NOT_EXERCISED for one in findings),
            executable=len(findings),
            # This harness makes its own calls, so it answers for every site unless told otherwise.
            min_coverage=100 if settings["min_coverage"] is None else settings["min_coverage"],
            problems=problems,
            device=settings["device"],
            device_name=results.get("device_name"),
        )
    )
    outcomes = {DIFFERENT: "failure", NOT_EXERCISED: "skipped"}
    return verdict.publish(
        ROOT,
        {**report, "findings": findings},
        verdict.screenful(entries, settings["verbose"]),
        [("sites", place_of(one), outcomes.get(one["verdict"]), lines_of(one)) for one in findings],
    )


if __name__ == "__main__":
    sys.exit(main())
