"""Ported Python must give the values that the original gave on a real old PyTorch.

oracle.py --record PYTHON...     runs the originals again, into recorded/values.json
oracle.py --seeds A B PYTHON     compares other generated Functions with that interpreter's
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import functions
import port
import rows

HERE = Path(__file__).resolve().parent
RECORDED = HERE / "recorded/values.json"
SEEDS = range(500)
#: It makes the tree evidently old.
OLD = """import torch
class F(torch.autograd.Function):
  def forward(self, x):
    pass
F()(1)
"""


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def generated(seeds):
    return {name: text for seed in seeds for name, text in functions.Writer(seed).files().items()}


def row_programs():
    return {"old.py": OLD, **{f"use_{digest(text)}.py": text for text in rows.programs()}}


def evaluated(files, python=sys.executable, is_ported=False):
    """Each module's values, and with them the findings and the files as they were run."""
    with tempfile.TemporaryDirectory() as scratch:
        root, output, findings = Path(scratch, "tree"), Path(scratch, "values.json"), []
        root.mkdir()
        for name, text in files.items():
            (root / name).write_text(text)
        if is_ported:
            command = [port.PROGRAM, "apply", root, "--format=json"]
            findings = json.loads(subprocess.run(command, capture_output=True).stdout)["findings"]
        subprocess.run([python, "-B", HERE / "evaluate.py", root, output], check=True)
        texts = {path.name: path.read_text() for path in root.iterdir()}
        return json.loads(output.read_text()), findings, texts


def originals(files, pythons):
    """A digest of what each module gave on the first interpreter that ran it."""
    found = {}
    for python in pythons:
        for name, value in evaluated(files, python)[0].items():
            if not isinstance(value, dict):
                found.setdefault(name, digest(json.dumps(value)))
    return found


def differences(files, wanted):
    values, findings, texts = evaluated(files, is_ported=True)
    found = [
        str(one) for one in findings if one["status"] == "manual" or "could not" in one["message"]
    ]
    for name, value in values.items():
        if digest(json.dumps(value)) != wanted.get(name):
            shown = texts.get(name.removeprefix("use_") + ".py", "") + texts[name + ".py"]
            found.append(
                f"{name} gave {value}{'' if name in wanted else ', and had no value'}:\n{shown}"
            )
    return found, findings


class PythonOracle(unittest.TestCase):
    def compare(self, files):
        found, findings = differences(files, json.loads(RECORDED.read_text()))
        self.assertFalse(found, f"{len(found)} differ:\n" + "\n".join(found[:8]))
        return findings

    def test_generated_functions(self):
        messages = [one["message"] for one in self.compare(generated(SEEDS))]
        for form in ("is now static", "keeps its instances"):
            self.assertGreater(sum(form in message for message in messages), len(SEEDS) / 10)

    def test_rows(self):
        self.compare(row_programs())

    def test_every_removal_has_a_row(self):
        names = (HERE / "recorded/removals.txt").read_text().split()
        uses = [re.sub(r"^Tensor\.(\w+)", r"torch.ones(1).\1(0)", name) for name in names]
        text = "import numpy, torch\n" + "".join(f"{use}\n" for use in uses)
        found = {one["line"] for one in evaluated({"names.py": text}, is_ported=True)[1]}
        # torch.fft is now a module, so only a call of it is gone.
        lacking = [name for line, name in enumerate(names, 2) if line not in found]
        self.assertEqual(lacking, ["torch.fft"])


def main(arguments):
    if arguments[:1] == ["--record"]:
        values = originals(generated(SEEDS), arguments[1:2]) | originals(
            row_programs(), arguments[1:]
        )
        RECORDED.write_text(json.dumps(values, indent=0, sort_keys=True) + "\n")
    elif arguments[:1] == ["--seeds"]:
        files = generated(range(int(arguments[1]), int(arguments[2])))
        found, findings = differences(files, originals(files, arguments[3:]))
        static = sum("is now static" in one["message"] for one in findings)
        print(*found[:8], f"{len(found)} differ; {static} became static", sep="\n")
        sys.exit(bool(found))
    else:
        unittest.main()


if __name__ == "__main__":
    main(sys.argv[1:])
