"""The verdict as text and as JUnit XML."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from .harness import PORTED, settings
from .report import DIFFERENT, EQUIVALENT, NOT_CALLED, NOT_EXERCISED, Json, counted
from .scripts import FAILED, NOT_RUN, PASSED

TOLERANCE = "  tolerance: {relative:.1e} of the largest value of {subject}, as {reason}"
SCREEN = 36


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


def as_text(report: Json) -> str:
    #: Each entry's lines, and how soon it is left out of a report that is too long. 0 is never.
    entries = [([stage_text(one)], 3 * (one["verdict"] == PASSED)) for one in report["stages"]]
    entries += [([f"legacy side: {change}"], 2) for change in report["legacy_changes"]]
    for one in report["functions"]:
        lines = function_text(one)
        is_routine = one["verdict"] in (EQUIVALENT, NOT_CALLED)
        entries.append((lines, is_routine * (3 if len(lines) == 1 else 1)))
    for edit in report["findings"] if report["functions"] else []:
        if edit["verdict"] == NOT_EXERCISED and report["coverage"]["is_measured"]:
            entries.append(
                (["{file}:{line}:{column}: {verdict}: {message} [{rule}]".format(**edit)], 2)
            )
    if report["recording"]["limit_reached"]:
        limit = report["recording"]["limit_mib"]
        text = f"recording reached its limit of {limit} MiB, so some calls were not repeated"
        entries.append(([text], 0))

    length = total = sum(len(lines) for lines, _ in entries)
    for at in sorted(range(len(entries)), key=lambda at: (entries[at][1], at), reverse=True):
        if length > SCREEN and entries[at][1] and not settings()["verbose"]:
            length -= len(entries[at][0])
            entries[at] = [], 0
    shown = [line for lines, _ in entries for line in lines]
    shown += [f"--verbose shows {counted(total - length, 'more line')}"] * (length < total)
    return "\n".join([*shown, report["summary"]]) + "\n"


def as_junit(report: Json) -> bytes:
    suite = ElementTree.Element("testsuite", name="thc-migrate verify")

    def case(group: str, name: str, outcome: str | None, lines: list[str]) -> None:
        def clean(text: str) -> str:
            return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff]", "?", text)

        element = ElementTree.SubElement(suite, "testcase", classname=group, name=clean(name))
        message = {"message": clean(lines[0])} if outcome else {}
        ElementTree.SubElement(element, outcome or "system-out", message).text = clean(
            "\n".join(lines)
        )

    for stage in report["stages"]:
        name = ": ".join(filter(None, [stage["file"], stage["module"], stage["stage"]]))
        case(
            stage["side"],
            name,
            {FAILED: "error", NOT_RUN: "skipped"}.get(stage["verdict"]),
            [stage_text(stage)],
        )
    for one in report["functions"]:
        outcome = {EQUIVALENT: None, DIFFERENT: "failure"}.get(one["verdict"], "skipped")
        case("functions", one["function"], outcome, function_text(one))
    case(
        "verdict",
        "the run is complete",
        "error" if report["problems"] else None,
        [report["summary"]],
    )
    suite.set("tests", str(len(suite)))
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
