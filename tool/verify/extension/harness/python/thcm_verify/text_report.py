"""The verdict as text and as JUnit XML."""

from __future__ import annotations

import thcm_verdict as verdict
from thcm_verdict import DIFFERENT, EQUIVALENT, NOT_EXERCISED, Json, counted

from .harness import PORTED, ROOT, settings
from .report import NOT_CALLED
from .scripts import FAILED, NOT_RUN, PASSED

TOLERANCE = "  tolerance: {relative:.1e} of the largest value of {subject}, as {reason}"
#: How soon a function's line is left out of a long report, by its verdict.
ROUTINE = {EQUIVALENT: verdict.FIRST, NOT_CALLED: verdict.SOON}


def stage_text(stage: Json) -> str:
    side = "" if stage["side"] == PORTED else f"{stage['side']} "
    parts = [
        side + stage["file"],
        stage["module"],
        stage["stage"],
        stage["verdict"],
        stage["message"],
    ]
    return ": ".join(filter(None, parts)) + (f"; see {stage['log']}" if stage["log"] else "")


def difference_text(difference: Json) -> list[str]:
    index = f" at {difference['index']}" if difference["index"] else ""
    trial = f"{difference['trial']}, " if difference["trial"] else ""
    values = "legacy {legacy}, ported {ported}".format(**difference)
    lines = [f"  {difference['kind']}: {trial}{difference['subject']}{index}: {values}"]
    if difference["edits"]:
        places = (f"{edit['file']}:{edit['line']} [{edit['rule']}]" for edit in difference["edits"])
        lines.append(f"    nearest edits: {', '.join(places)}")
    return lines + [f"    {key}: {difference[key]}" for key in ("log", "replay") if difference[key]]


def function_text(one: Json) -> list[str]:
    line = f"{one['function']}: {one['verdict']}"
    if one["calls"]:
        parts = [f"{one['agreed']} of {counted(one['calls'], 'call')} agreed"]
        parts += [f"{one['raised']} raised on both sides"] if one["raised"] else []
        parts += [counted(one["repeats"], "repeat")] if one["repeats"] else []
        line += f": {', '.join(parts)}"
    return [
        line,
        *(text for difference in one["differences"] for text in difference_text(difference)),
        *(TOLERANCE.format(**used) for used in one["tolerances"]),
        *(f"  left out ({count}): {reason}" for reason, count in one["left_out"].items()),
        *(f"  already there: {text}" for text in one["already_there"]),
        *(f"  note: {text}" for text in one["notes"]),
    ]


def entries_of(report: Json) -> list[verdict.Entry]:
    entries = [
        ([stage_text(one)], verdict.FIRST if one["verdict"] == PASSED else verdict.NEVER)
        for one in report["stages"]
    ]
    entries += [([f"legacy side: {change}"], verdict.SOON) for change in report["legacy_changes"]]
    for one in report["functions"]:
        lines = function_text(one)
        rank = ROUTINE.get(one["verdict"], verdict.NEVER)
        entries.append((lines, rank if len(lines) == 1 else min(rank, verdict.LAST)))
    for edit in report["findings"] if report["functions"] else []:
        if edit["verdict"] == NOT_EXERCISED and report["coverage"]["is_measured"]:
            text = "{file}:{line}:{column}: {verdict}: {message} [{rule}]".format(**edit)
            entries.append(([text], verdict.SOON))
    if report["recording"]["limit_reached"]:
        limit = report["recording"]["limit_mib"]
        text = f"recording reached its limit of {limit} MiB, so some calls were not repeated"
        entries.append(([text], verdict.NEVER))
    return entries


def tests_of(report: Json) -> list[verdict.Test]:
    tests = []
    for stage in report["stages"]:
        name = ": ".join(filter(None, [stage["file"], stage["module"], stage["stage"]]))
        outcome = {FAILED: "error", NOT_RUN: "skipped"}.get(stage["verdict"])
        tests.append((stage["side"], name, outcome, [stage_text(stage)]))
    for one in report["functions"]:
        outcome = {EQUIVALENT: None, DIFFERENT: "failure"}.get(one["verdict"], "skipped")
        tests.append(("functions", one["function"], outcome, function_text(one)))
    return tests


def publish(report: Json) -> int:
    lines = verdict.screenful(entries_of(report), settings()["verbose"])
    return verdict.publish(ROOT, report, lines, tests_of(report))
