"""What the Python rules write, and what they leave alone."""

import json
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import port

HEAD = "import torch\nimport numpy as np\nfrom torch.autograd import Function\n"
SCALE = """
class Scale(Function):
    def __init__(self, factor=2):
        self.factor = factor

    def forward(self, x):
        return x * self.factor

    def backward(self, grad):
        return grad * self.factor
"""


class Result:
    def __init__(self, files, *options):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            for name, text in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
            command = [port.PROGRAM, "apply", root, "--format=json", *options]
            self.findings = json.loads(subprocess.run(command, capture_output=True).stdout)[
                "findings"
            ]
            self.bytes = {name: (root / name).read_bytes() for name in files}
        self.verdicts = sorted(f"{one['status']} {one['rule']}" for one in self.findings)
        self.messages = "\n".join(one["message"] for one in self.findings)

    def __getitem__(self, name):
        return self.bytes[name].decode()


def one_file(code, head=HEAD):
    result = Result({"a.py": head + textwrap.dedent(code)})
    return result["a.py"].removeprefix(head), result


class PythonRules(unittest.TestCase):
    def stays(self, code):
        text, result = one_file(code)
        self.assertEqual((text, result.verdicts), (textwrap.dedent(code), []))

    def becomes(self, code, wanted, head=HEAD):
        self.assertEqual(one_file(code, head)[0], textwrap.dedent(wanted))

    def test_old_callers_of_kept_instances_work(self):
        tree = port.Tree(self, "../rules/python_functions/legacy")
        subprocess.run([port.PROGRAM, "apply", tree.root, "--rules=python"], capture_output=True)
        tree.run(sys.executable, Path(__file__).with_name("call_functions.py"), PYTHONPATH=".")

    def test_calls_in_other_files_are_rewritten(self):
        user = "from scale import Scale\ny = Scale()(Scale(factor=k)(x))\n"
        result = Result({"scale.py": HEAD + SCALE, "user.py": user})
        self.assertIn("y = Scale.apply(Scale.apply(x, k), 2)", result["user.py"])
        self.assertIn("return grad * ctx.factor, None", result["scale.py"])

    def test_a_class_that_others_may_call_keeps_its_instances(self):
        files = {"scale.py": HEAD + SCALE, "user.py": "import scale\nscale.Scale(3)(x)\n"}
        for name, text in {
            "__init__.py": "",
            "pack/__init__.py": "from scale import *\n",
            "setup.py": "setup(packages=find_packages())\n",
            "by_name.py": "getattr(module, 'Scale')\n",
            "unreadable.py": "Scale(3)(x) ?\n",
        }.items():
            result = Result({**files, name: text})
            self.assertEqual(result["user.py"], files["user.py"], name)
            self.assertIn("class Scale(InstanceFunction):", result["scale.py"], name)

    def test_a_suppressed_call_keeps_the_class_whole(self):
        user = "import scale\nscale.Scale(3)(x)  # thc-migrate: ignore\n"
        result = Result({"scale.py": HEAD + SCALE, "user.py": user})
        self.assertEqual(result["scale.py"], HEAD + SCALE)
        self.assertIn("manual python/static-function", result.verdicts)

    def test_a_function_that_works_through_apply_stays(self):
        self.stays("class F(Function):\n  def forward(self, x):\n    return x\nF.apply(1)\n")

    def test_a_kept_output_does_not_hold_its_graph(self):
        code = (
            "class F(Function):\n  def forward(self, x):\n    self.y = x + 1\n    return self.y\n"
        )
        self.assertIn("return ctx.y.detach()", one_file(code + "F()(1)\n")[0])

    def test_names_follow_scopes(self):
        self.stays("def f(np):\n    return np.float\n")
        self.stays("np = Other()\nx = np.float\n")
        self.becomes("alias = np\nx = alias.NaN\n", "alias = np\nx = np.nan\n")
        self.assertIn("builtins.float", one_file("def f(float):\n    return np.float\n")[1]["a.py"])

    def test_names_follow_the_trees_modules(self):
        result = Result({"common.py": HEAD, "a.py": "from common import *\nx = np.int\n"})
        self.assertEqual(result["a.py"], "from common import *\nx = int\n")

    def test_code_that_allows_for_both_versions_stays(self):
        self.stays("try:\n    from torch._six import inf\nexcept ImportError:\n    inf = 1e9\n")
        self.stays("if torch.__version__ < '1.8':\n    y = torch.rfft(x, 1)\n")
        self.stays("np.float = float\nx = np.float\n")

    def test_current_code_stays(self):
        self.stays("import torch.fft\nfrom torch import fft\ny = torch.fft.rfft(x), fft.fft(x)\n")
        self.stays(
            "first = weight.data[0]\nrow = torch.ones(2, 2).sum(0).data[0]\nnp.bool, np.long\n"
        )
        self.stays("y = torch.arange(4) / 2 + torch.nn.functional.grid_sample(x, grid)\n")
        self.stays("i = [1].index(1) + name.solve(x)\nx.data = x.data.resize_(1)\n")

    def test_a_tree_without_pytorch_stays(self):
        self.assertEqual(Result({"a.py": "import numpy as np\nnp.float\n"}).findings, [])

    def test_edits_nest(self):
        self.becomes(
            "y = torch.potrf(np.float(1) + a)\n",
            "y = torch.linalg.cholesky(float(1) + a, upper=True)\n",
        )

    def test_an_argument_is_evaluated_once(self):
        self.becomes(
            "y = torch.gesv(b, make())\n",
            "y = (torch.linalg.solve((_a := make()), b), torch.linalg.lu_factor(_a).LU)\n",
        )
        code = "y = [z for z in torch.gesv(b, make())]\n"
        text, result = one_file(code)
        self.assertEqual((text, result.verdicts), (code, ["manual python/renamed"]))

    def test_python_2_syntax(self):
        for old, new in {
            "print": "print()",
            "print 'a', b,": "print('a', b, end=' ')",
            "print >>sys.stderr, 'a' % (b,\n c)": "print('a' % (b,\n c), file=sys.stderr)",
            "if a: print (b), c; print {1: 2}": "if a: print((b), c); print({1: 2})",
            "print np.float": "print(float)",
            "try: a\nexcept (A, B), e: raise C, 'd'": "try: a\nexcept (A, B) as e: raise C('d')",
            "exec code in scope": "exec(code, scope)",
            "a = 0755 <> 10L, `b`, ur'c', 0.5, 00": "a = 0o755 != 10, repr(b), r'c', 0.5, 00",
            "a = lambda b: xrange(len(b) / 2)": "a = lambda b: range(len(b) // 2)",
            "a = map(unicode, b)[0]": "a = list(map(str, b))[0]",
            "n = a / b\nc = d[: n + 1], a / 2.0": "n = a // b\nc = d[: n + 1], a / 2.0",
            "if not a.has_key(b): c": "if b not in a: c",
            'if a:\n        b\n\tprint """\n\t""", np.int': (
                'if a:\n        b\n        print("""\n\t""", int)'
            ),
            "import cPickle as pickle, os": "import os, pickle",
        }.items():
            head = "import _ext\n" + HEAD
            self.becomes(f"{old}\nprint 1\n", f"{new}\nprint(1)\n", head)

    def test_python_2_elsewhere_is_reported_once(self):
        files = {"a.py": HEAD, "b.py": "print 1\n", "c.py": "print 2\n"}
        result = Result(files)
        self.assertEqual(
            (result["b.py"], result.verdicts), ("print 1\n", ["hazard python/python2"])
        )
        self.assertIn("b.py, c.py", result.messages)

    def test_a_sibling_is_imported_only_where_nothing_else_has_its_name(self):
        layer = "import _ext, torch\nimport logging\nimport ops\nimport boxes\nprint 1\n"
        files = {f"ops/{name}.py": "" for name in ("__init__", "boxes", "logging", "ops")}
        result = Result({**files, "ops/layer.py": layer, "main.py": "import ops.layer\n"})
        self.assertIn("import logging\nimport ops\nfrom . import boxes\n", result["ops/layer.py"])

    def test_other_encodings_keep_their_bytes(self):
        for encoding in ("latin-1", "gbk"):
            head = f"# coding: {encoding}\nimport _ext\n{HEAD}"
            result = Result({"a.py": (head + "print 'é', torch.potri('é')  # é").encode(encoding)})
            wanted = head + "print('é', torch.cholesky_inverse('é', upper=True))  # é"
            self.assertEqual(result.bytes["a.py"], wanted.encode(encoding))

    def test_an_import_is_added_once(self):
        code = "import collections\na = collections.Sized, collections.Mapping\n"
        self.assertEqual(one_file(code)[1]["a.py"].count("import collections.abc\n"), 1)

    def test_a_function_that_trains_keeps_its_graph(self):
        code = "def f(x):\n    g(torch.autograd.Variable(x, volatile=True)).backward()\n"
        text, result = one_file(code)
        self.assertEqual((text, result.verdicts), (code, ["hazard python/volatile"]))

    def test_a_name_with_no_port_needs_a_person_where_it_stops_a_layer(self):
        use = "torch.utils.serialization.load_lua(path)\n"
        for helper, status in {use: "manual", "def convert(path):\n    " + use: "hazard"}.items():
            result = Result({"layer.py": "import _ext, helper\n", "helper.py": HEAD + helper})
            self.assertEqual(result.verdicts, [f"{status} python/renamed"])

    def test_an_import_in_place_of_a_load_stays(self):
        self.stays(
            "if new:\n    torch.utils.cpp_extension.load('ops', [])\nelse:\n    import ops\n"
        )

    def test_pytorch_is_found_in_a_list_of_imports(self):
        self.becomes("numpy.int\n", "int\n", head="import numpy, torch\n")

    def test_missing_libraries_are_one_line(self):
        result = Result(
            {"a.py": "import _ext, os\nimport no_such_b, b\n" + HEAD, "b.py": "import no_such_a\n"}
        )
        self.assertEqual(result.messages, "the active Python lacks no_such_a, no_such_b")

    def test_only_pybind11s_folders_leave_a_list(self):
        script = (
            "from torch.utils.cpp_extension import CppExtension\n{}"
            "CppExtension('a', [], include_dirs=[{}])\n"
        )
        for before, after in (("@, 'a', @, @, 'b', @", "'a', 'b'"), ("@, @,", "")):
            old = script.format("import pybind11\n", before.replace("@", "pybind11.get_include()"))
            result = Result({"setup.py": old}, "--rules=python/second-pybind11")
            self.assertEqual(result["setup.py"], script.format("", after))
        shared = old + "Extension('plain', [])\n"
        self.assertEqual(Result({"setup.py": shared}, "--rules=python")["setup.py"], shared)


if __name__ == "__main__":
    unittest.main()
