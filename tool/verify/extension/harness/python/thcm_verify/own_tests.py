"""The command of a run that was given none: the tree's own tests of its extensions."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from . import hook, ledger
from .harness import PORTED, ROOT, Module, end_alike

#: A gradcheck may make millions of calls, and the first few reach all that it will.
ALL_SECONDS, LEAST_SECONDS = 60, 30
NAME = re.compile(r"(^|_)(tests?|gradcheck)(_|$)|^test")
CHECKS = re.compile(rb"\bunittest\b|^def test_|gradcheck|allclose", re.MULTILINE)
#: A research tree's test.py mostly evaluates a trained model.
PROGRAM = re.compile(rb"argparse|torch\.load\(|DataLoader")
IMPORT = re.compile(rb"^[ \t]*(?:from|import) [^\n#]*", re.MULTILINE)


def find(modules: list[Module]) -> list[str]:
    """Those that import a module, or a file or a package that does, in any number of steps."""
    texts = {one: one.read_bytes() for one in (ROOT / PORTED).rglob("*.py") if one.is_file()}
    imported = {
        path: set(re.findall(r"\w+", b" ".join(IMPORT.findall(text)).decode("latin-1")))
        for path, text in texts.items()
    }
    names = {module.name.rpartition(".")[2] for module in modules}
    users = {path for path, text in texts.items() if b"cpp_extension" in text and b"load" in text}
    while True:
        names |= {path.parent.name if path.stem == "__init__" else path.stem for path in users}
        more = {path for path in texts if imported[path] & names} - users
        if not more:
            break
        users |= more
    return sorted(
        str(path.relative_to(ROOT / PORTED))
        for path in users
        if NAME.search(path.stem) and CHECKS.search(texts[path]) and not PROGRAM.search(texts[path])
    )


def command_for(path: Path) -> list[str]:
    text = path.read_bytes()
    if b"__main__" in text or not re.search(rb"def test_", text):
        return [f"./{path.name}"]
    has_pytest = importlib.util.find_spec("pytest")
    return ["-m", "pytest", "-q", f"./{path.name}"] if has_pytest else ["-m", "unittest", path.stem]


def end_between_calls(test: subprocess.Popen[bytes], folder: Path) -> None:
    """To end it in a call would look like a crash. A call that hangs is the supervisor's to end."""
    while test.poll() is None:
        test.send_signal(signal.SIGSTOP)
        with contextlib.suppress(ChildProcessError):
            os.waitid(os.P_PID, test.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        is_in_call = str(test.pid) in ledger.running(folder)
        test.send_signal(signal.SIGCONT if is_in_call else signal.SIGKILL)
        time.sleep(random.uniform(0.001, 0.02))


def main() -> None:
    """Whether a test passes is not the question: its calls are compared either way."""
    folder, paths = Path(hook.session().folder), list(map(Path, sys.argv[1:]))
    for path in paths:
        test = subprocess.Popen([sys.executable, *command_for(path)], cwd=path.parent)
        with contextlib.suppress(subprocess.TimeoutExpired):
            test.wait(max(ALL_SECONDS / len(paths), LEAST_SECONDS))
        end_between_calls(test, folder)
        if str(test.pid) in ledger.running(folder):
            end_alike(test.returncode)


if __name__ == "__main__":
    main()
