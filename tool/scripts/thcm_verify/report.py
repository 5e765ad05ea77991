"""The verdict, as JSON, as text and as JUnit XML."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from dataclasses import asdict
from typing import Any
from xml.etree import ElementTree

from .build import Built
from .compiler import Toolchain
from .harness import PORTED, ROOT, settings
from .ledger import Difference, Record
from .scripts import FAILED, NOT_RUN, PASSED
from .supervise import Findings

EQUIVALENT, DIFFERENT, INCOMPLETE = "equivalent", "different", "incomplete"
VERIFIED, NOT_EXERCISED, NOT_EXECUTABLE = "verified", "not exercised", "not executable"
NEAREST_EDITS = 5
TOLERANCE = "  tolerance: {relative:.1e} of the largest value of {subject}, as {reason}"
Json = dict[str, Any]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def edit_verdict(edit: Json, built: Built, records: dict[str, Record]) -> tuple[str, str]:
    probes = set(edit["probes"])
    if not probes:
        if edit["file"].endswith(".py") and all(one.file != edit["file"] for one in built.stages):
            return NOT_EXECUTABLE, "only the port's Python runs, so it is not compared"
        return NOT_EXECUTABLE, "it is in no function, so only the build checks it"
    if names := [name for name, one in records.items() if probes & one.different_probes]:
        return DIFFERENT, f"a call of {', '.join(names)} that reached it differed"
    if names := [name for name, one in records.items() if probes & one.agreed_probes]:
        return VERIFIED, f"reached by {', '.join(names)}"
    return NOT_EXERCISED, "no call reached it" if edit[
        "file"
    ] in built.compiled else "its file was not compiled"


def nearest_edits(difference: Difference, records: dict[str, Record]) -> list[Json]:
    """Those that the call reached. One that a call which agreed has passed too is less suspect."""
    cleared = {
        probe for one in records.values() if not one.differences for probe in one.agreed_probes
    }
    reached = [edit for edit in settings()["edits"] if set(edit["probes"]) & set(difference.probes)]
    reached.sort(key=lambda edit: bool(cleared.intersection(edit["probes"])))
    places = {(edit["file"], edit["line"]): edit["rule"] for edit in reached}
    return [{"file": file, "line": line, "rule": rule} for (file, line), rule in places.items()][
        :NEAREST_EDITS
    ]


def function_report(name: str, records: dict[str, Record]) -> Json:
    record = records[name]
    differences = []
    for difference in record.differences.values():
        fields = {key: value for key, value in asdict(difference).items() if key != "probes"}
        replay = difference.call and shlex.join(
            ["sh", str(ROOT / "run.sh"), "--replay", difference.call]
        )
        differences.append(
            {**fields, "edits": nearest_edits(difference, records), "replay": replay}
        )
    if differences:
        verdict = DIFFERENT
    elif record.counts["agreed"] or record.counts["raised"]:
        verdict = EQUIVALENT
    else:
        verdict = "not compared" if record.left_out else "not called"
    return {
        "function": name,
        "verdict": verdict,
        **{
            key: record.counts[key] for key in ("calls", "agreed", "raised", "different", "repeats")
        },
        "left_out": dict(record.left_out),
        "tolerances": [
            {"subject": subject, "relative": value, "reason": reason}
            for subject, (value, reason) in record.tolerances.items()
        ],
        "differences": differences,
        "already_there": sorted(record.already_there),
        "notes": sorted(record.notes),
    }


def as_json(tools: Toolchain, built: Built, findings: Findings) -> Json:
    records = dict(sorted(findings.records.items()))
    functions = [function_report(name, records) for name in records]
    edits = []
    for edit in settings()["edits"]:
        verdict, message = edit_verdict(edit, built, records)
        place = {key: edit[key] for key in ("rule", "file", "line", "column", "status")}
        edits.append({**place, "verdict": verdict, "message": message})

    problems, command = list(findings.problems), findings.command
    if command and command.status != 0:
        problems.append(f"the command ended with status {command.status}; see {command.log}")
    if left := sum(file in built.compiled for file in settings()["manual"]):
        problems.append(
            f"the port leaves {counted(left, 'manual finding')} in code that was compiled"
        )
    if unbuilt := sum(stage.verdict != PASSED for stage in built.stages):
        problems.append(f"{counted(unbuilt, 'stage')} did not pass")
    if skipped := sum(one["verdict"] == "not compared" for one in functions):
        problems.append(f"{counted(skipped, 'function')} could not be compared")
    if not any(one["agreed"] or one["different"] for one in functions):
        problems.append("no calls were compared")
    elif {edit["verdict"] for edit in edits} - {NOT_EXECUTABLE} == {NOT_EXERCISED}:
        problems.append("no call reached an edit")
    differs = any(one["differences"] for one in functions)
    return {
        "schema": 1,
        "verdict": DIFFERENT if differs else INCOMPLETE if problems else EQUIVALENT,
        "device": settings()["device"],
        "device_name": tools.gpu,
        "torch_version": tools.torch_version,
        "stages": [asdict(stage) for stage in built.stages],
        "legacy_changes": built.changes,
        "command": command and {"status": command.status, "log": str(command.log)},
        "recording": {
            "limit_mib": settings()["record_limit"],
            "limit_reached": any(one.counts["unrecorded"] for one in records.values()),
        },
        "seconds": round(findings.seconds, 2),
        "problems": problems,
        "functions": functions,
        "findings": edits,
    }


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


def summary(report: Json) -> str:
    functions = report["functions"]
    if report["device"] == "cpu":
        where = "on the CPU, so no GPU code was checked"
    else:
        where = (
            f"on {report['device_name']}"
            if report["device_name"]
            else "with no GPU (the build was told that there is one)"
        )
    if any(one["calls"] or one["differences"] for one in functions):
        edits = Counter(edit["verdict"] for edit in report["findings"])
        reached = edits[VERIFIED] + edits[DIFFERENT]
        calls = sum(one["agreed"] + one["raised"] + one["different"] for one in functions)
        compared = sum(one["verdict"] in (EQUIVALENT, DIFFERENT) for one in functions)
        differing = sum(one["verdict"] == DIFFERENT for one in functions)
        counts = (
            f"{counted(calls, 'call')} of {counted(compared, 'function')} compared, "
            f"{differing} different; "
            f"{reached} of {reached + edits[NOT_EXERCISED]} executable edits exercised,"
        )
    else:
        stages = Counter(stage["verdict"] for stage in report["stages"])
        counts = ", ".join(f"{stages[kind]} {kind}" for kind in (PASSED, FAILED, NOT_RUN))
    return "; ".join(
        [
            f"{report['verdict']}: {counts} with PyTorch {report['torch_version']} {where}",
            *report["problems"],
        ]
    )


def as_text(report: Json) -> str:
    lines = [stage_text(stage) for stage in report["stages"]]
    lines += [f"legacy side: {change}" for change in report["legacy_changes"]]
    lines += [line for function in report["functions"] for line in function_text(function)]
    for edit in report["findings"] if report["functions"] else []:
        if edit["verdict"] == NOT_EXERCISED:
            lines.append("{file}:{line}:{column}: {verdict}: {message} [{rule}]".format(**edit))
    if report["recording"]["limit_reached"]:
        limit = report["recording"]["limit_mib"]
        lines.append(f"recording reached its limit of {limit} MiB, so some calls were not repeated")
    return "\n".join([*lines, summary(report)]) + "\n"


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
        "verdict", "the run is complete", "error" if report["problems"] else None, [summary(report)]
    )
    suite.set("tests", str(len(suite)))
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
