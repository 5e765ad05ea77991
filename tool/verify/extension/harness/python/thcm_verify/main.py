"""Builds legacy/ and ported/, compares them, and leaves verdict.txt, verdict.json and verdict.xml.

It needs the Python that has PyTorch, ninja, g++ and the CUDA Toolkit.
"""

from __future__ import annotations

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from . import deferred, isolate, native_code
from .compiler import Toolchain
from .harness import BUILD, LEGACY, RESULTS, ROOT, UserError, is_untouched, progress, settings
from .portable import frames

ERROR = 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("run.sh", description=__doc__)
    parser.add_argument(
        "-j",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="compile N files at a time",
    )
    parser.add_argument(
        "--replay",
        metavar="FILE",
        default=settings()["replay"],
        help="compare just this saved call",
    )
    parser.add_argument(
        "--build-only", action="store_true", help="build and load both sides, even with no GPU"
    )
    return parser.parse_args()


def keep_for_replay(path: str) -> dict[str, list[str]]:
    from .calls import Call

    try:
        function = Call.load(path, "cpu").function
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise UserError(f"'{path}' is not a call that this version saved ({reason})") from error
    return {function: [os.path.abspath(path)]}


def version_recorded(path: str) -> str:
    try:
        sound = next(filter(None, frames.read(path)), None)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the recording '{path}': {error}") from error
    if not sound:
        raise UserError(f"'{path}' is no recording; a harness's record.sh makes one")
    return str(sound[0].get("torch", "of an unknown version"))


def has_nothing_to_call() -> bool:
    is_ffi = any(build["kind"] == "ffi" for build in settings()[LEGACY]["builds"])
    return not (settings()["command"] or is_ffi or native_code.binds_functions())


def verify(arguments: argparse.Namespace) -> int:
    if settings()["device"] == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    try:
        import torch  # noqa: F401
    except ImportError as error:
        raise UserError(
            f"cannot import PyTorch ({error}); activate the environment that has it"
        ) from error
    from . import build, layers, old_python, report, supervise, text_report

    legacy_torch = old_python.torch_version() if settings()["legacy_python"] else None
    if settings()["recording"]:
        legacy_torch = version_recorded(settings()["recording"])
    edited = [] if settings()["recording"] else layers.edited_layers()
    replayed = keep_for_replay(arguments.replay) if arguments.replay else {}
    shutil.rmtree(BUILD, ignore_errors=True)
    RESULTS.mkdir(exist_ok=True)
    found = isolate.Step(Toolchain.find, BUILD / "toolchain.log")
    isolate.run_all([found], 1)
    if found.error:
        raise UserError(f"cannot use PyTorch ({found.error}); see {found.log}")
    tools: Toolchain = found.value

    can_run = bool(tools.gpu) or settings()["device"] == "cpu"
    if not can_run and not arguments.build_only:
        progress("there is no GPU, so the port is only built; --device cpu compares the host code")
    elif has_nothing_to_call():
        progress("the tree binds no function, so there is nothing to compare but its builds")
    compares = can_run and not arguments.build_only

    def build_and_compare(defers: bool) -> tuple[build.Built, supervise.Findings]:
        built = build.build(tools, max(arguments.j, 1), can_run or arguments.build_only, defers)
        if not compares or not any(one.legacy or settings()["recording"] for one in built.modules):
            return built, supervise.Findings()
        # Each run has its own folder, so that the calls which an earlier one saved stay.
        results, start = Path(tempfile.mkdtemp(dir=RESULTS, prefix="")), time.monotonic()
        findings = supervise.compare(results, built.modules, edited, replayed)
        findings.seconds = time.monotonic() - start
        return built, findings

    try:
        built, findings = build_and_compare(compares and not (replayed or is_untouched()))
    except deferred.WantedError:
        progress("the calls need a JIT module; building that too, and starting again")
        built, findings = build_and_compare(False)
    if not can_run:
        findings.problems.append("use --device cpu, or --emit DIR and run that on a GPU host")
    return text_report.publish(report.as_json(tools, built, findings, legacy_torch))


def main() -> int:
    # So that the command's processes are ended on the way out.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(ERROR))
    arguments = parse_arguments()
    for stale in [*ROOT.glob("verdict.*"), ROOT / "error.txt"]:
        stale.unlink(missing_ok=True)
    try:
        return verify(arguments)
    except UserError as error:
        (ROOT / "error.txt").write_text(str(error), errors="replace")
        if not os.environ.get("THCM_VERIFY_QUIET"):
            print("error:", error, file=sys.stderr)
    except Exception:
        # Python's own status for this, 1, would read as a difference.
        traceback.print_exc()
    return ERROR
