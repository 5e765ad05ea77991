"""Builds a tree on ATen and on the stable ABI, and runs both."""

import subprocess
import sys
import unittest
from pathlib import Path

from port import PROGRAM, Port, Tree

HERE = Path(__file__).resolve().parent
BUILD = (sys.executable, "setup.py", "build_ext", "--inplace")


class Original(Tree):
    FIXTURES = "fixtures/stable"


class Moved(Port):
    FIXTURES = Original.FIXTURES


def printed(tree, script):
    return tree.run(sys.executable, "-B", HERE / script, PYTHONPATH=str(tree.root)).splitlines()


def check(tree, *options):
    return subprocess.run([PROGRAM, "check", tree.root, *options], capture_output=True, text=True)


class Stable(unittest.TestCase):
    maxDiff = None

    def test_gives_what_aten_gave_and_compiles(self):
        original, moved = Original(self, "tour"), Moved(self, "tour", "--target=stable")
        for tree in (original, moved):
            tree.run(*BUILD)
        expected = printed(original, "tour_calls.py")
        self.assertEqual(sum("raises" in line for line in expected), 5)
        self.assertEqual(printed(moved, "tour_calls.py"), expected)
        self.assertTrue((moved.root / "tour.abi3.so").exists())
        self.assertEqual(
            printed(moved, "tour_compiles.py"),
            [
                "tour::row_into(Tensor x, int row, Tensor(a!) out) -> ()",
                "tour::grow(Tensor x, Tensor(a!) out) -> ()",
                "tour::scaled(Tensor x, float factor) -> Tensor",
                "tour::in_place(Tensor a, Tensor b) -> Tensor[]",
            ],
        )

    def test_check_finds_an_unstable_symbol(self):
        moved = Moved(self, "small", "--target=stable")
        self.assertEqual(check(moved, "--target=stable").returncode, 0)
        with (moved.root / "small.cpp").open("a") as source:
            source.write("namespace at { int get_num_threads(); }\n")
            source.write("int threads() { return at::get_num_threads(); }\n")
        done = check(moved)
        self.assertEqual(done.returncode, 1)
        self.assertIn("1 unstable symbols, such as at::get_num_threads()", done.stdout)


if __name__ == "__main__":
    unittest.main()
