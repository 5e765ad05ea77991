"""The verdict, as the fields of the JSON report."""

from __future__ import annotations

import shlex
from collections import Counter
from dataclasses import asdict
from typing import Any

from .build import Built
from .compiler import Toolchain
from .harness import ROOT, is_untouched, settings
from .ledger import Difference, Record
from .scripts import FAILED, NOT_RUN, PASSED
from .supervise import Findings

EQUIVALENT, DIFFERENT, INCOMPLETE = "equivalent", "different", "incomplete"
VERIFIED, NOT_EXERCISED, NOT_EXECUTABLE = "verified", "not exercised", "not executable"
NEAREST_EDITS = 5
PARTLY, NOT_COMPARED, NOT_CALLED = "partly compared", "not compared", "not called"
NOT_BUILT = "its file was not compiled"
OTHER_PYTHON = "it is in no autograd Function, so only the port's version of it runs"
Json = dict[str, Any]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def edit_verdict(edit: Json, built: Built, records: dict[str, Record]) -> tuple[str, str]:
    probes = set(edit["probes"])
    if not probes:
        if edit["file"].endswith(".py") and all(one.file != edit["file"] for one in built.stages):
            return NOT_EXECUTABLE, OTHER_PYTHON
        return NOT_EXECUTABLE, "it is in no function, so only the build checks it"
    if names := [name for name, one in records.items() if probes & one.different_probes]:
        return DIFFERENT, f"a call of {', '.join(names)} that reached it differed"
    if names := [name for name, one in records.items() if probes & one.agreed_probes]:
        return VERIFIED, f"reached by {', '.join(names)}"
    if edit["file"].endswith(".py"):
        return NOT_EXERCISED, "no compared call of its Function reached it"
    if is_untouched():
        return NOT_EXERCISED, "an untouched legacy side has no probes"
    return NOT_EXERCISED, "no call reached it" if edit["file"] in built.compiled else NOT_BUILT


def coverage_of(edits: list[Json]) -> Json:
    built = [
        one for one in edits if one["verdict"] != NOT_EXECUTABLE and one["message"] != NOT_BUILT
    ]
    reached = sum(one["verdict"] != NOT_EXERCISED for one in built)
    return {
        "reached": reached,
        "executable": len(built),
        "percent": 100 * reached // len(built) if built else 100,
        "is_measured": not is_untouched(),
    }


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
        verdict = PARTLY if record.left_out else EQUIVALENT
    else:
        verdict = NOT_COMPARED if record.left_out else NOT_CALLED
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


def as_json(tools: Toolchain, built: Built, findings: Findings, legacy_torch: str | None) -> Json:
    records = dict(sorted(findings.records.items()))
    functions = [function_report(name, records) for name in records]
    edits = []
    for edit in settings()["edits"]:
        verdict, message = edit_verdict(edit, built, records)
        place = {key: edit[key] for key in ("rule", "file", "line", "column", "status")}
        edits.append({**place, "verdict": verdict, "message": message})

    problems, command = list(findings.problems), findings.command
    if command and command.status != 0:
        ending = f"the command ended with status {command.status} ({command.cause()})"
        problems.append(f"{ending}; see {command.log}")
    if left := sum(file in built.compiled for file in settings()["manual"]):
        problems.append(
            f"the port leaves {counted(left, 'manual finding')} in code that was compiled"
        )
    if unbuilt := sum(stage.verdict != PASSED for stage in built.stages):
        problems.append(f"{counted(unbuilt, 'stage')} did not pass")
    if skipped := sum(one["verdict"] == NOT_COMPARED for one in functions):
        problems.append(f"{counted(skipped, 'function')} could not be compared")
    if partial := sum(one["verdict"] == PARTLY for one in functions):
        problems.append(f"{counted(partial, 'function')} had calls left out")
    coverage, least = coverage_of(edits), settings()["min_coverage"]
    if not any(one["agreed"] or one["different"] for one in functions):
        problems.append("no calls were compared")
    elif not coverage["is_measured"]:
        problems += ["--min-coverage needs a legacy side with probes"] * bool(least)
    elif coverage["executable"] and not coverage["reached"]:
        problems.append("no call reached an edit")
    elif coverage["percent"] < least:
        problems.append(f"the calls reached less than the {least}% of --min-coverage")
    differs = any(one["differences"] for one in functions)
    report = {
        "schema": 1,
        "verdict": DIFFERENT if differs else INCOMPLETE if problems else EQUIVALENT,
        "device": settings()["device"],
        "device_name": tools.gpu,
        "torch_version": tools.torch_version,
        "legacy_torch_version": legacy_torch or tools.torch_version,
        "coverage": coverage,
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
    return {**report, "summary": summary(report)}


def counts_text(report: Json) -> str:
    functions, coverage = report["functions"], report["coverage"]
    if not any(one["calls"] or one["differences"] for one in functions):
        stages = Counter(stage["verdict"] for stage in report["stages"])
        return ", ".join(f"{stages[kind]} {kind}" for kind in (PASSED, FAILED, NOT_RUN))
    calls = sum(one["agreed"] + one["raised"] + one["different"] for one in functions)
    compared = sum(one["verdict"] in (EQUIVALENT, DIFFERENT, PARTLY) for one in functions)
    differing = sum(one["verdict"] == DIFFERENT for one in functions)
    share = "{reached} of {executable} executable edits exercised ({percent}%)".format(**coverage)
    if not coverage["is_measured"]:
        share = "an untouched legacy side does not show which native edits they reached"
    elif not coverage["executable"]:
        share = "no edit is executable"
    if others := sum(edit["message"] == OTHER_PYTHON for edit in report["findings"]):
        share += f", and {counted(others, 'edit')} of other Python not compared"
    return (
        f"{counted(calls, 'call')} of {counted(compared, 'function')} compared, "
        f"{differing} different; {share},"
    )


def summary(report: Json) -> str:
    if report["device"] == "cpu":
        where = "on the CPU, so no GPU code was checked"
    elif report["device_name"]:
        where = f"on {report['device_name']}"
    else:
        where = "with no GPU (the build was told that there is one)"
    against = f" against {report['legacy_torch_version']}" if is_untouched() else ""
    release = f"with PyTorch {report['torch_version']}{against}"
    first = f"{report['verdict']}: {counts_text(report)} {release} {where}"
    return "; ".join([first, *report["problems"]])
