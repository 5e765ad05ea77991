"""Runs fixtures/rules/c_forms before and after its port. It has what takes more than one file."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from toolchain import HERE, Toolchain


class CForms(unittest.TestCase):
    def test_port_prints_what_the_c_printed(self):
        toolchain = Toolchain(1)
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "tree")
            shutil.copytree(HERE.parents[1] / "fixtures/rules/c_forms/legacy", tree)
            expected = toolchain.run_legacy(sorted(tree.glob("*.c")), [0])[0]
            self.assertRegex(expected, r"(\w+ \S+\n){10,}calls: 0\n$")
            subprocess.run([os.environ["THCM_PROGRAM"], "apply", tree], check=True)
            self.assertEqual(toolchain.run_ported(sorted(tree.glob("*.cpp")), [0])[0], expected)


if __name__ == "__main__":
    unittest.main()
