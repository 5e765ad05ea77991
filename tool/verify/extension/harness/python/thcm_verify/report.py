"""The verdict, as the fields of the JSON report."""

from __future__ import annotations

import shlex
from collections import Counter
from dataclasses import asdict

from thcm_verdict import (
    DIFFERENT,
    EQUIVALENT,
    NOT_EXERCISED,
    VERIFIED,
    Evidence,
    Json,
    calls_text,
    counted,
    judge,
)

from .build import Built
from .compiler import Toolchain
from .harness import ROOT, is_untouched, settings
from .ledger import Difference, Record
from .scripts import FAILED, NOT_RUN, PASSED
from .supervise import Findings

NOT_EXECUTABLE = "not executable"
NEAREST_EDITS = 5
PARTLY, NOT_COMPARED, NOT_CALLED = "partly compared", "not compared", "not called"
NOT_BUILT = "its file was not compiled"
OTHER_PYTHON = "it is in no autograd Function, so only the port's version of it runs"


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
    if unbuilt := [stage for stage in built.stages if stage.verdict != PASSED]:
        first = min(unbuilt, key=lambda stage: stage.verdict != FAILED)
        cause = f"{first.side} {first.file}: {first.message}"
        problems.append(f"{counted(len(unbuilt), 'stage')} did not pass ({cause})")
    if skipped := sum(one["verdict"] == NOT_COMPARED for one in functions):
        problems.append(f"{counted(skipped, 'function')} could not be compared")
    if partial := sum(one["verdict"] == PARTLY for one in functions):
        problems.append(f"{counted(partial, 'function')} had calls left out")
    executable = [
        one for one in edits if one["verdict"] != NOT_EXECUTABLE and one["message"] != NOT_BUILT
    ]
    evidence = Evidence(
        counts=counts_text(built, functions),
        has_compared=any(one["agreed"] or one["different"] for one in functions),
        differs=any(one["differences"] for one in functions),
        unit="executable edit",
        reached=sum(one["verdict"] != NOT_EXERCISED for one in executable),
        executable=len(executable),
        min_coverage=settings()["min_coverage"] or 0,
        problems=problems,
        device=settings()["device"],
        device_name=tools.gpu,
        is_measured=not is_untouched(),
        remark=remark(tools, edits, legacy_torch),
    )
    return {
        **judge(evidence),
        "torch_version": tools.torch_version,
        "legacy_torch_version": legacy_torch or tools.torch_version,
        "stages": [asdict(stage) for stage in built.stages],
        "legacy_changes": built.changes,
        "command": command and {"status": command.status, "log": str(command.log)},
        "recording": {
            "limit_mib": settings()["record_limit"],
            "limit_reached": any(one.counts["unrecorded"] for one in records.values()),
        },
        "seconds": round(findings.seconds, 2),
        "functions": functions,
        "findings": edits,
    }


def counts_text(built: Built, functions: list[Json]) -> str:
    if not any(one["calls"] or one["differences"] for one in functions):
        stages = Counter(stage.verdict for stage in built.stages)
        return ", ".join(f"{stages[kind]} {kind}" for kind in (PASSED, FAILED, NOT_RUN))
    return calls_text(
        sum(one["agreed"] + one["raised"] + one["different"] for one in functions),
        sum(one["verdict"] in (EQUIVALENT, DIFFERENT, PARTLY) for one in functions),
        sum(one["verdict"] == DIFFERENT for one in functions),
    )


def remark(tools: Toolchain, edits: list[Json], legacy_torch: str | None) -> str:
    text = f", with PyTorch {tools.torch_version}"
    if others := sum(edit["message"] == OTHER_PYTHON for edit in edits):
        text = f", and {counted(others, 'edit')} of other Python not compared{text}"
    if is_untouched():
        text += f" against {legacy_torch}"
    if settings()["device"] != "cpu" and not tools.gpu:
        text += " with no GPU (the build was told that there is one)"
    return text
