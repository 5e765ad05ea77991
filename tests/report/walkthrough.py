"""Runs the commands of docs/walkthrough.md, and expects the lines that it shows."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from port import ENVIRONMENT, PROGRAM

ROOT = Path(__file__).resolve().parents[2]
GIT = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
}


def steps():
    page = (ROOT / "docs/walkthrough.md").read_text()
    for block in re.findall(r"(?s)```console\n(.*?)```", page):
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


class Walkthrough(unittest.TestCase):
    def test_its_commands_print_what_it_shows(self):
        env = {**os.environ, **ENVIRONMENT, **GIT}
        env["PATH"] = f"{PROGRAM.parent}:{env['PATH']}"
        with tempfile.TemporaryDirectory() as folder:
            tree = shutil.copytree(ROOT / "fixtures/walkthrough", Path(folder, "energy"))
            self.assertGreater(len(list(steps())), 5)
            for command, shown in steps():
                done = subprocess.run(
                    ["bash", "-c", command], cwd=tree, env=env, capture_output=True, text=True
                )
                printed = done.stdout + done.stderr
                self.assertEqual(done.returncode, 0, f"{command}\n{printed}")
                for line in shown:
                    self.assertRegex(printed, ".*".join(map(re.escape, line.split("..."))))


if __name__ == "__main__":
    unittest.main()
