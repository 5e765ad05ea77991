"""Each tree of fixtures/python must give the values that it gave on its own PyTorch."""

import sys
import unittest

import port


class Port(port.Port):
    FIXTURES = "fixtures/python"


class Python(unittest.TestCase):
    def prints_what_it_wants(self, name):
        tree = Port(self, name, "--rules=python")
        got, _, wanted = tree.run(sys.executable, "use.py").partition("want")
        self.assertEqual(list(map(float, got.split())), list(map(float, wanted.split())))

    def gives(self, name, expression, value):
        script = f"import layer, torch; x = torch.ones(1, requires_grad=True); print({expression})"
        tree = Port(self, name, "--rules=python")
        self.assertEqual(tree.run(sys.executable, "-c", script).strip(), value)

    def passes(self, name, on_gpu=False):
        tree = Port(self, name)
        self.assertEqual(tree.run(port.PROGRAM, "diff", "."), "")
        tree.run(sys.executable, "setup.py", "build_ext", "--inplace")
        if on_gpu:
            tree.run(sys.executable, "-c", "import layer")
            port.need_gpu()
        # A JIT build is kept by its name, so it gets a folder of this test's.
        folder = str(tree.root / "extensions")
        self.assertEqual(tree.run(sys.executable, "check.py", TORCH_EXTENSIONS_DIR=folder), "ok\n")

    def test_class_default(self):
        values = "layer.scale(x).item(), torch.autograd.grad(layer.reverse(x), x)[0].item()"
        self.gives("class-default", values, "3.0 -0.25")

    def test_state_across_calls(self):
        self.gives("state-across-calls", "*(y.item() for y in layer.twice(x))", "2.0 3.0")

    def test_single_gradient(self):
        gradient = "torch.autograd.grad(layer.gain(x.expand(2, 3)).sum(), x)[0].item()"
        self.gives("single-gradient", gradient, "12.0")

    def test_attributes_by_setattr(self):
        self.prints_what_it_wants("attributes-by-setattr")

    def test_nested_class(self):
        self.prints_what_it_wants("nested-class")

    def test_one_tuple(self):
        self.prints_what_it_wants("one-tuple")

    def test_optional_input(self):
        self.prints_what_it_wants("optional-input")

    def test_rebound_self(self):
        self.prints_what_it_wants("rebound-self")

    def test_same_class_name(self):
        self.prints_what_it_wants("same-class-name")

    def test_subclass_elsewhere(self):
        self.prints_what_it_wants("subclass-elsewhere")

    def test_type_of_self(self):
        self.prints_what_it_wants("type-of-self")

    def test_marked_statistics(self):
        self.gives("marked-statistics", "layer.run(x)", "(1.0, 2.0, torch.float64)")

    def test_data_index(self):
        self.passes("data-index")

    def test_load_then_import(self):
        self.passes("load-then-import")

    def test_torch_six(self):
        self.passes("torch-six")

    def test_torch_thnn(self):
        self.passes("torch-thnn")

    def test_async_keyword(self):
        self.passes("async-keyword", on_gpu=True)


if __name__ == "__main__":
    unittest.main()
