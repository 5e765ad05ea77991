"""Builds a tree on ATen and on the stable ABI, and runs both."""

import subprocess
import sys
import unittest
from pathlib import Path

from port import HAS_GPU, PROGRAM, Port, Tree, need_gpu

HERE = Path(__file__).resolve().parent
BUILD = (sys.executable, "setup.py", "build_ext", "--inplace")


class Original(Tree):
    FIXTURES = "fixtures/stable"


class Moved(Port):
    FIXTURES = Original.FIXTURES


class MovedLegacy(Port):
    FIXTURES = "fixtures/rules"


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
        # A GPU adds a call with a tensor on each device.
        self.assertEqual(sum("raises" in line for line in expected), 22 + HAS_GPU)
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

    def test_an_ffi_module_takes_none_and_resizes(self):
        moved = MovedLegacy(self, "stable_mixed/legacy/pool", "--target=stable")
        moved.run(sys.executable, "build.py")
        code = (
            "import torch; from _ext import pool; out = torch.empty(0)\n"
            "for bias in (None, torch.ones(1)):\n"
            "    print(pool.pool_forward(torch.arange(4.0), bias, out), out.tolist())"
        )
        self.assertEqual(moved.run(sys.executable, "-c", code), "1 [1.0, 5.0]\n1 [2.0, 6.0]\n")

    def test_kernels_run_on_the_current_stream(self):
        moved = MovedLegacy(self, "stable_cuda/legacy", "--target=stable")
        moved.run(*BUILD)
        need_gpu()
        self.assertEqual(printed(moved, "bins_calls.py"), ["agrees"])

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
