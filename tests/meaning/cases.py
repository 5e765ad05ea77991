"""Each tree of fixtures/meaning is easy to port wrongly. Its port must do what the tree did."""

import math
import struct
import sys
import unittest

from port import Port, Tree, need_gpu

PROBE, M = "src/probe.cpp", "src/m.cpp"


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class Meaning(unittest.TestCase):
    maxDiff = None

    def expect(self, lines, *expected):
        self.assertEqual(lines, list(expected))

    # Names

    def test_same_name_method(self):
        port = Port(self, "same-name-method")
        port.run(sys.executable, "setup.py", "build_ext", "--inplace")
        self.assertEqual(port.run(sys.executable, "test.py"), "tensor([22., 22.])\n")

    def test_same_name_vector(self):
        main = "float x = 0; run(&x); show(x, at::ArrayRef<int>(ones(3)));"
        self.expect(Port(self, "same-name-vector").prints("b.cpp", main), "1 [1, 1, 1]")

    def test_same_name_variable(self):
        # Only an entry point checks its tensors' device, and these functions are static.
        main = """auto out = at::ones({1, 1}), a = out * 2, b = out * 3;
            linear(out, a, b, 10); show(out);
            norm(out, a); show(out);"""
        self.expect(Port(self, "same-name-variable").prints("a.cpp", main), "[16]", "[18]")

    def test_variable_called_half(self):
        main = "show(+ops::Limit<at::Half>::value, ops::split(5));"
        self.expect(Port(self, "variable-called-half").prints("a.cu", main), "2 3")

    def test_nested_namespace(self):
        main = """auto t = at::ones({1}, at::kInt);
            show(thrownBy([&] { one::f(t); })); show(thrownBy([&] { a::b::g(t); }));"""
        lines = Port(self, "nested-namespace").prints("a.cpp", main)
        self.assertEqual(["must be a cpu tensor of Float" in line for line in lines], [True, True])

    # Expressions

    def test_nested_arithmetic(self):
        main = "float y[12]; k(y, 3, 5); for (float one : y) show(one);"
        a, b = 3, 5
        right = [-(a + b), 1 / (1 + math.exp(-a)), (a + 1) * b, 2.001 * b, (a + b) / 2, a]
        right += [a - (b - a), a / (b * a), 1 / (a * b), a, (a + b) / (b + 1), a * -b]
        lines = Port(self, "nested-arithmetic").prints("k.cu", main)
        self.expect(lines, *(f"{value:g}" for value in right))

    def test_evaluated_twice(self):
        source = "int calls;\ntemplate <int N> at::Tensor next() { ++calls; return at::zeros(2); }"
        main = "auto out = at::empty(0); f(out); show(calls, out);"
        self.expect(Port(self, "evaluated-twice").prints("a.cpp", main, before=source), "1 [1, 1]")

    def test_round_and_pow(self):
        main = "float x = 2.5; long n[] = {3, 2}; k(&x, n); show(x, n[0]);"
        for era, right in [("2017", "3 8"), ("2020", "2 8")]:
            self.expect(Port(self, "round-and-pow", "--era", era).prints("k.cu", main), right)

    # C

    def test_c_and_th(self):
        x = single(0.7)
        sigmoids = sum(1 / (1 + math.exp(-one)) for one in (x, 0.3))
        # C's abs takes an int.
        macro_math = sigmoids + 0 + x**2 + x * x + math.sqrt(x) + 1 / 3
        calls = [
            ("t_same_storage(a, a)", "1"),
            ("t_same_storage_fn(a, b = a.slice(0, 1))", "1"),
            ("t_null_storage(a)", "1"),
            ("t_stale_storage(a)", "10"),
            *(("t_retain_global(a)", total) for total in "123"),
            ("t_reassign(a = a * 5, b)", "4"),
            ("t_argcheck(a)", "11"),
            ("(t_int_threshold(bytes, ints, 1.5), bytes)", "[0, 1, 1]"),
            ("(t_int_scale(ints, 2), ints)", "[0, 2, 4]"),
            ("(t_byte_fill(bytes, 256), bytes)", "[0, 0, 0]"),
            ("(t_float_fill(a), a)", "[-inf, -inf, -inf]"),
            ("t_isinf(a, -INFINITY)", "-1"),
            ("t_nextafter(a, 1, 2)", f"{2**-52:.12g}"),
            ("t_fdim(a, 1, 1e-9)", "0.999999999"),
            ("t_macro_math(a, 0.7, 0.3)", f"{macro_math:.12g}"),
            ("t_sizeof(a)", "44"),
            ("t_dims(a = at::ones({2, 2}), b = at::empty(0))", "1"),
            ("t_null_src(a)", "1"),
            ("thrownBy([&] { t_fmt(a, 0); })", "3 rows, 100% of 0.500"),
            ("thrownBy([&] { t_fmt(a, 1); })", "name (null), n 3"),
            ("thrownBy([&] { t_fmt(a, 2); })", "4294967295 7 x"),
            ("thrownBy([&] { t_fmt(a, 3); })", "4294967295 left"),
            ("t_fmt(a, 4)", "5"),
            ("t_pick(a, b, 0), a, b", "5 [3, 3, 3] [1, 2, 3]"),
            ("t_pick(a, b, 1), a, b", "4 [1, 2, 3] [0, 0, 0]"),
            ("t_pick(a, b, 2), a, b", "4 [0, 0, 0] [1, 2, 3]"),
            ("t_out(a, 0)", "-1"),
            ("t_out(a, 3), a", "4 [1, 2, 3]"),
            ("(t_switch(a, 0), a)", "[1, 1, 1]"),
        ]
        main = "at::Tensor a, b, ints, bytes; std::cout.precision(12);\n" + "\n".join(
            f"fresh(a, b, ints, bytes); show({call});" for call, _ in calls
        )
        fresh = """void fresh(at::Tensor &a, at::Tensor &b, at::Tensor &ints, at::Tensor &bytes) {
            a = floats({1, 2, 3}), b = a.clone();
            ints = at::arange(3, at::kInt), bytes = at::full({3}, 9, at::kByte);
        }"""
        lines = Port(self, "c-and-th").prints(M, main, before=fresh)
        self.assertEqual([*zip((call for call, _ in calls), lines)], calls)

    def test_designators_out_of_order(self):
        main = "auto a = at::zeros(1); show(t_f(a), a);"
        self.expect(Port(self, "designators-out-of-order").prints(M, main), "1 [2]")

    def test_nested_designators(self):
        main = "auto a = at::zeros(1); show(t_f(a));"
        self.expect(Port(self, "nested-designators").prints(M, main), "3")

    def test_compound_literal(self):
        main = "auto a = at::zeros(5); show(t_f(a));"
        self.expect(Port(self, "compound-literal").prints(M, main), "7")

    def test_typeof(self):
        main = "auto a = at::zeros(1), b = at::ones(2); show(t_f(a, b), a, b);"
        self.expect(Port(self, "typeof").prints(M, main), "2 [0] [1, 1]")

    def test_keyword_in_pragma(self):
        main = "auto a = floats({1, 2, 3, 4}); show(t_f(a), a);"
        self.expect(Port(self, "keyword-in-pragma").prints(M, main), "0 [2, 4, 6, 8]")

    # Ownership

    def test_pointer_from_field(self):
        main = "auto a = floats({7, 8}); show(t_f(a));"
        self.expect(Port(self, "pointer-from-field").prints(M, main), "7")

    def test_pointer_from_function(self):
        main = "auto a = floats({7, 8, 9}).slice(0, 0, 3, 2); show(t_f(a));"
        self.expect(Port(self, "pointer-from-function").prints(M, main), "7")

    def test_retain_then_free(self):
        self.expect(
            Port(self, "retain-then-free").prints(PROBE, "case03();"), "03 two calls: 11 11"
        )

    def test_storage_identity(self):
        self.expect(
            Port(self, "storage-identity").prints(PROBE, "case01();"),
            "01 shared, field: 1",
            "01 shared, call: 1",
            "01 new tensor has no storage: 1",
            "01 storage size after growth: 8, last element after fill 0: 0",
        )

    def test_null_storage(self):
        clear = "void clear(THFloatTensor *t) { THFloatTensor_setStorage(t, NULL, 0, NULL, NULL); }"
        port = Port(self, "null-storage", extra={"src/probe.c": clear})
        main = "case19(); auto t = at::ones(4); clear(t); show(t.numel());"
        self.expect(port.prints(PROBE, main), "0")

    # TH's functions

    def test_infinity(self):
        self.expect(
            Port(self, "infinity").prints(PROBE, "case02();"),
            "02 min of {5,5}: float 5 byte 5 int 5",
            "02 masked logit * 0 (float): -0",
            "02 fill(-THInf): -3.40282e+38",
        )

    def test_scalar_type(self):
        self.expect(
            Port(self, "scalar-type").prints(PROBE, "case04();"),
            "04 int 2 >= 2.5f: 1",
            "04 int 2 == 2.5f: 1",
            "04 int 2 * 2.5f: 4",
        )

    def test_scal_by_zero(self):
        port = Port(self, "scal-by-zero")
        self.expect(port.prints(PROBE, "case09();"), "09 cat: 2 x 6", "09 scal by 0 of NaN: 0")
        self.assertIn("review", port.statuses("src/probe.c", "THFloatBlas_scal"))

    def test_cpu_sqrt(self):
        port = Port(self, "cpu-sqrt")
        main = """auto in = at::full({64}, 0x1.0c5e4ap+2), out = at::empty(0);
            root(out, in); std::cout << std::hexfloat; show(out[0].item<float>());"""
        lines = port.prints(PROBE, main)
        self.assertAlmostEqual(float.fromhex(lines[0]), float.fromhex("0x1.061c78p+1"), places=6)
        if "review" not in port.statuses("src/probe.c", "THFloatTensor_sqrt"):
            self.expect(lines, "0x1.061c78p+1")

    def test_cat_last(self):
        main = "auto a = at::ones({2, 3}), out = at::empty(0); join(out, a, a); show(out.sizes());"
        self.expect(Port(self, "cat-last").prints("join.cpp", main), "[2, 6]")

    # Eras

    def test_pairing_2018(self):
        self.expect(
            Port(self, "pairing-2018", "--era", "2018").prints("ops.cpp", "case05();"),
            "05 dims 2, elements of cmul 3, of ltTensor 3",
        )

    def test_dimensions_2018(self):
        main = """auto scalar = at::ones({}), none = at::ones({0}), rows = at::ones({0, 4});
            show06("scalar", scalar); show06("0", none); show06("0 x 4", rows); case06();"""
        self.expect(
            Port(self, "dimensions-2018").prints("ops.cpp", main),
            "06 scalar: nDimension 0, LegacyNoScalars 1, LegacyAll 1",
            "06 0: nDimension 1, LegacyNoScalars 1, LegacyAll 0",
            "06 0 x 4: nDimension 2, LegacyNoScalars 2, LegacyAll 0",
            "06 resizeNd to 3 x 0: 0 elements",
        )

    def test_empty_matrix(self):
        main = """auto none = at::ones({0, 4}), two = at::ones({2, 4});
            show(has_boxes(none), has_boxes(two));"""
        self.expect(Port(self, "empty-matrix").prints(PROBE, main), "0 1")

    def test_index_base(self):
        for era, right in [("2017", 2), ("2019", 3)]:
            port = Port(self, "index-base", "--era", era)
            self.expect(port.prints(PROBE, "case07();"), f"07 class of label 3: {right}")
        self.assertIn("review", Port(self, "index-base").statuses("src/probe.c", "TH_INDEX_BASE"))

    def test_index_base_under_verify(self):
        function = "long class_of(long label)"
        extra = {
            "src/probe.c": function + " { return label - TH_INDEX_BASE; }\n",
            "src/probe.h": function + ";\n",
        }
        code = "import torch; from _ext import probe; assert probe.class_of(3) == 2"
        report = Tree(self, "index-base", extra).verify(code, "--device=cpu", "--era=2017")
        self.assertIn("class_of: equivalent", report)

    # THC's functions

    def test_blas_without_state(self):
        main = """auto a = at::arange(4.0).view({2, 2}).cuda(), b = a + 1, c = a * 0;
            product(a, b, c, 2); show(c);"""
        port = Port(self, "blas-without-state")
        # Column-major a * b is row-major b * a.
        self.expect(port.prints("mm.cu", main, on_gpu=True), "[4, 7, 8, 15]")

    def test_half_dot(self):
        # No half is 3001.
        main = "auto x = at::ones(3001, at::kHalf).cuda(); show(energy(3001, x));"
        self.expect(Port(self, "half-dot").prints("dot.cu", main, on_gpu=True), "3001")

    def test_get_device_helper(self):
        main = "auto t = at::ones(1).cuda(); show(::where(t));"
        self.expect(Port(self, "get-device-helper").prints("where.cu", main, on_gpu=True), "0")

    def test_device_of_empty(self):
        main = """auto input = at::ones(3).cuda(), output = at::empty(0, input.options());
            show(prepare(input, output)); show(output.sizes());"""
        self.expect(Port(self, "device-of-empty").prints(PROBE, main, on_gpu=True), "1", "[3]")

    # Builds

    def test_flags_per_file(self):
        own = "own_flags: src/near.cu=-DRADIUS=1 --use_fast_math src/far.cu=-DRADIUS=4\n"
        self.assertIn(own, Port(self, "flags-per-file").shown("build.py"))

    def test_flags_per_file_on_both_sides_of_verify(self):
        port = Port(self, "flags-per-file")
        port.run("sh", "make.sh")
        need_gpu()
        # Fast math's sine of 100 is wrong from the sixth digit on.
        code = """import torch; from _ext import pair
x = torch.tensor([100.0]).cuda(); right = x.sin().sin() / 4
pair.both(x)
assert 0 < (x - right).abs().item() < 1e-4, (x, right)"""
        port.run(sys.executable, "-c", code)
        self.assertIn("both: equivalent", Tree(self, "flags-per-file").verify(code))

    def test_optional_macro(self):
        port = Port(self, "optional-macro")
        self.assertNotIn("define_macros", port.shown("build.py", DEBUG=""))
        self.assertIn("define_macros: K=9\n", port.shown("build.py", DEBUG="1"))
        main = "auto a = at::zeros(1); f(a); show(a);"
        self.expect(port.prints(M, main, macros={"K": 9}), "[9]")

    def test_macro_meets_aten(self):
        port = Port(self, "macro-meets-aten")
        port.run(sys.executable, "build.py")
        port.run(sys.executable, "use.py")

    def test_flag_by_index(self):
        port = Port(self, "flag-by-index")
        for debug, level in [("", "-O3"), ("1", "-O0")]:
            self.assertIn(
                f"cxx(-std=c++20 {level}) nvcc(-std=c++20 {level})",
                port.shown("setup.py", DEBUG=debug),
            )

    def test_flag_removed_later(self):
        shown = Port(self, "flag-removed-later").shown("setup.py")
        self.assertIn("cxx(-std=c++20 -O3) nvcc(-O3)", shown)


if __name__ == "__main__":
    unittest.main()
