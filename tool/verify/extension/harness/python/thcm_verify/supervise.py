"""Runs the command and then the repeats, and outlives whichever side crashes or hangs in them."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import deferred, ledger, own_tests
from .harness import (
    AHEAD_VARIABLE,
    LEGACY,
    PORTED,
    RECORDING,
    ROOT,
    SESSION_VARIABLE,
    Layer,
    Module,
    Session,
    UserError,
    last_words,
    progress,
    settings,
)
from .ledger import Difference, Record
from .pair import file_stem
from .sides import DEVICE_FAULT

POLL_SECONDS = 0.05
MOST_RESTARTS = 8
VERDICTS = ("agreed", "raised", "different")


@dataclass
class Ending:
    status: int
    log: Path
    #: The journal's entry for a call that never returned, and what became of it.
    call: dict[str, Any] | None = None
    fate: str = ""

    def cause(self) -> str:
        return last_words(self.log)


@dataclass
class Findings:
    records: dict[str, Record] = field(default_factory=dict)
    command: Ending | None = None
    #: For the command and the repeats.
    seconds: float = 0
    #: Why the run is incomplete, beyond what the records say.
    problems: list[str] = field(default_factory=list)

    def record(self, function: str) -> Record:
        return self.records.setdefault(function, Record())

    def add(self, folder: Path) -> None:
        for function, record in ledger.merged([folder]).items():
            self.record(function).add(record)

    def add_crash(self, ending: Ending, call: str | None) -> None:
        """For a call that the legacy side came through, before the port or after a restart."""
        assert ending.call
        kind = "hang" if ending.fate.startswith("hangs") else "crash"
        found = Difference(
            kind, "the call", "ends", ending.fate, None, ending.call.get("trial", ""), call
        )
        found.log = str(ending.log)
        self.record(ending.call["function"]).differences.setdefault(kind, found)


def environment(session: Session) -> dict[str, str]:
    scripts = [
        (ROOT / PORTED / one["file"]).parent
        for one in settings()[PORTED]["builds"]
        if one["kind"] == "setup"
    ]
    folders = [ROOT / "python", ROOT / PORTED, *scripts, os.environ.get("PYTHONPATH")]
    # What glibc keeps in its thread cache is neither filled nor counted as free.
    tunables = [os.environ.get("GLIBC_TUNABLES"), "glibc.malloc.tcache_count=0"]
    return {
        **os.environ,
        SESSION_VARIABLE: str(session.save()),
        AHEAD_VARIABLE: "" if settings()["recording"] else "1",
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(str(one) for one in folders if one)),
        "GLIBC_TUNABLES": ":".join(filter(None, tunables)),
    }


def fate(status: int) -> str:
    if status < 0:
        return f"crashes with {signal.Signals(-status).name}"
    return "causes a fault on the device" if status == DEVICE_FAULT else "crashes"


def watch(command: list[str], session: Session, echoes: bool) -> Ending:
    folder, limit = Path(session.folder), settings()["timeout"]
    env, log = environment(session), folder / "output.log"
    with log.open("wb") as output, log.open("rb") as tail:
        try:
            process = subprocess.Popen(
                command,
                cwd=ROOT / PORTED,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise UserError(f"cannot run '{command[0]}': {error.strerror}") from error
        since: dict[str, tuple[dict[str, Any], float]] = {}
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                if echoes:
                    sys.stderr.buffer.write(tail.read())
                    sys.stderr.flush()
                deferred.raise_if_wanted()
                calls, now = ledger.running(folder), time.monotonic()
                if process.returncode is not None:
                    return Ending(
                        process.returncode,
                        log,
                        next(iter(calls.values()), None),
                        fate(process.returncode),
                    )
                since = {
                    pid: since[pid] if pid in since and since[pid][0] == call else (call, now)
                    for pid, call in calls.items()
                }
                for call, start in since.values():
                    if now - start > limit:
                        return Ending(-signal.SIGKILL, log, call, f"hangs for over {limit} s")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def run_command(command: list[str], results: Path, session: Session) -> Findings:
    """After a crash the command starts again, and the side that is left serves that function."""
    crashes: dict[str, Ending] = {}
    findings = Findings()
    for attempt in range(MOST_RESTARTS + 1):
        session.folder = str(results / str(attempt))
        ending = findings.command = watch(command, session, settings()["verbose"])
        if not ending.call:
            break
        function, side = ending.call["function"], ending.call["side"]
        if function in crashes:
            first, number = session.crashes[function]
            if side != first and number == ending.call["number"]:
                session.crashes[function] = LEGACY, number
                crashes[function] = ending if side == LEGACY else crashes[function]
                findings.record(function).already_there.add(f"it {ending.fate}; see {ending.log}")
            break
        crashes[function] = ending
        session.crashes[function] = side, ending.call["number"]
        progress(f"the {side} side of {function} {ending.fate}; starting again without it")
    findings.add(Path(session.folder))
    for function, crash in crashes.items():
        if session.crashes[function][0] == PORTED:
            saved = Path(session.folder).glob(f"{file_stem(function)}-crash-*.call")
            findings.add_crash(crash, next(map(str, saved), None))
        else:
            findings.record(function).left_out[
                f"the legacy side {crash.fate}; see {crash.log}"
            ] += 1
            if not session.is_generated:
                findings.problems.append(f"the legacy side of {function} {crash.fate}")
    return findings


def run_alone(program: str, results: Path, session: Session, findings: Findings) -> None:
    """Runs one of this package's programs, and again without each function that ends it."""
    for attempt in itertools.count():
        folder = results / f"{program}-{attempt}"
        session.folder = str(folder)
        ending = watch([sys.executable, "-m", f"thcm_verify.{program}"], session, False)
        # A recording is read from its start each time.
        if program == "repeats" or not ending.call:
            findings.add(folder)
        if not ending.call:
            if ending.status != 0:
                findings.problems.append(
                    f"the {program} stopped: {ending.cause()}; see {ending.log}"
                )
            return
        function, trial = ending.call["function"], ending.call["trial"]
        what = f"the legacy side {ending.fate}; see {ending.log}"
        if ending.call["side"] == PORTED:
            findings.add_crash(ending, ending.call.get("call"))
        elif not trial:
            findings.record(function).left_out[what] += 1
        else:
            findings.record(function).notes.add(f"not compared {trial}: {what}")
        done = folder / "finished"
        session.finished += [function, *(done.read_text().splitlines() if done.exists() else [])]


def run_and_repeat(command: list[str], results: Path, session: Session) -> Findings:
    findings = run_command(command, results / "command", replace(session, crashes={}))
    if any(record.counts["unsteady"] for record in findings.records.values()):
        progress("a function differs from itself; starting again, to tell state from noise")
        findings = run_command(command, results / "twin", replace(session, has_twin=True))
    recorded = {name: sorted(one.recorded) for name, one in findings.records.items()}
    if any(recorded.values()):
        run_alone("repeats", results, replace(session, layers=[], recorded=recorded), findings)
    return findings


def add_generated(results: Path, session: Session, findings: Findings) -> None:
    """For what the tree's tests have not reached."""
    records = findings.records.items()
    reached: set[int | str] = {name for name, one in records if one.counts["calls"]}
    reached.update(*(one.agreed_probes | one.different_probes for _, one in records))
    edits = [edit["probes"] for edit in settings()["edits"] if edit["probes"]]
    if reached and edits and not any(map(reached.isdisjoint, edits)):
        return
    results.mkdir(parents=True)
    calls = results / "calls"
    calls.write_bytes(pickle.dumps(reached))
    command = [sys.executable, "-m", "thcm_verify.generated", str(calls)]
    found = run_and_repeat(command, results, session)
    for function, record in found.records.items():
        # A call that has no one answer on the legacy side was a wrong guess.
        record.notes |= {f"a generated call was dropped: {why}" for why in record.left_out}
        record.counts["calls"] = sum(record.counts[one] for one in VERDICTS)
        record.left_out.clear()
        findings.record(function).add(record)
    findings.problems += found.problems
    if not findings.command or findings.command.status == 0:
        findings.command = found.command


def compare(
    results: Path, modules: list[Module], layers: list[Layer], replayed: dict[str, list[str]]
) -> Findings:
    findings = Findings()
    for module in modules:
        if module.place:
            place = Path(module.place)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.unlink(missing_ok=True)
            place.symlink_to(module.ported)
    if settings()["recording"]:
        run_alone("recording", results, Session("", modules), findings)
        faults = findings.records.pop(RECORDING, Record())
        findings.problems += sorted(faults.notes)
        return findings
    if replayed:
        run_alone(
            "repeats", results, Session("", modules, recorded=replayed, is_replay=True), findings
        )
        return findings

    if settings()["command"]:
        return run_and_repeat(settings()["command"], results, Session("", modules, layers))
    tests = own_tests.find(modules)
    what = f"the tree's {', '.join(tests)} and" if tests else "the tree has no tests, so only"
    progress(f"no command was given: {what} generated inputs supply the calls")
    if tests:
        command = [sys.executable, "-m", "thcm_verify.own_tests", *tests]
        findings = run_and_repeat(command, results, Session("", modules, layers))
    add_generated(results / "generated", Session("", modules, layers, is_generated=True), findings)
    return findings
