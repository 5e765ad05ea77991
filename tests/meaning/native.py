"""Each tree of fixtures/native was broken by something other than THC. Its port must work."""

import sys
import unittest

import port


class Port(port.Port):
    FIXTURES = "fixtures/native"


class Native(unittest.TestCase):
    def passes(self, name, *rules, on_gpu=True):
        tree = Port(self, name)
        self.assertLessEqual(set(rules), {one["rule"] for one in tree.findings})
        self.assertEqual(tree.run(port.PROGRAM, "diff", "."), "")
        tree.run(sys.executable, "setup.py", "build_ext", "--inplace")
        library = next(tree.root.glob("*.so"))
        tree.run(sys.executable, "-c", f"import ctypes, torch; ctypes.CDLL({str(library)!r}, 2)")
        if on_gpu:
            port.need_gpu()
        if (tree.root / "check.py").exists():
            self.assertEqual(tree.run(sys.executable, "check.py"), "ok\n")

    def test_cudnn_backward(self):
        self.passes("cudnn-backward", "aten/moved")

    def test_cusparse_csrmm(self):
        self.passes("cusparse-csrmm", "cuda/renamed")

    def test_flags_imported(self):
        self.passes("flags-imported", "build/cxx-standard", "build/gpu-architectures", on_gpu=False)

    def test_other_ending(self):
        main = "show(thrownBy(g), thrownBy(h));"
        self.assertEqual(Port(self, "other-ending").prints("m.cpp", main), ["x y"])

    def test_own_atomic_add(self):
        self.passes("own-atomic-add", "cuda/atomic-add")

    def test_register_operators(self):
        self.passes("register-operators", "aten/moved", on_gpu=False)

    def test_removed_names(self):
        self.passes("removed-names", "aten/moved", "build/cxx-abi", "cuda/renamed", "cuda/texture")

    def test_stream_header(self):
        self.passes("stream-header", "include/missing")

    def test_template_kernel_link(self):
        self.passes("template-kernel-link", "build/kernel-stubs")

    def test_texture_reference(self):
        self.passes("texture-reference", "cuda/texture")

    def test_thread_synchronize(self):
        self.passes("thread-synchronize", "cuda/renamed")

    def test_thrust_includes(self):
        self.passes("thrust-includes", "include/missing")


if __name__ == "__main__":
    unittest.main()
