"""The tree around each rule's example. "@" stands for it, and "@1" for its second part."""

from pathlib import Path

FRAMEWORK = Path(__file__).resolve().parents[2] / "fixtures/framework/legacy"
REFERENCE = Path(__file__).resolve().parents[2] / "tool/verify/reference"

TH, THC = "#include <TH/TH.h>\n", "#include <THC/THC.h>\n"
ATEN = "#include <ATen/ATen.h>\n"
FFI = "from torch.utils.ffi import create_extension\n"
SETUP = """import os
import torch
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension, include_paths
sources = ['ops.cpp']
"""
#: The start of a file that is evidently old, and uses an extension.
PYTHON = """import importlib
import _ext
import numpy as np
import torch
import torch.nn.functional as F
from dataclasses import dataclass
from torch.autograd import Function, Variable
from torch.utils.ffi import _wrap_function
"""
PYTHON_RULES = """align-corners async-keyword channels-last
data-index data-resize dataclass-default import
index-device integer-division jit-import mark-dirty mask packed-lengths python2 reduced-number
renamed static-function tensor-class thnn variable-test volatile"""
#: It makes a tree one that is ported, and needs no header of PyTorch's but the tensor's.
USES_TH = "long size_of(THFloatTensor *t) { return THFloatTensor_nElement(t); }\n"


def body(parameters, code="@"):
    return f"void example({parameters}) {{\n{code}\n}}\n"


def aten(parameters, code="@", top="", name="ops.cpp"):
    return {name: ATEN + top + body(parameters, code)}


def th(parameters, code="@", top=""):
    return {"ops.cpp": TH + top + body(parameters, code)}


def thc(parameters, code="@", top="", name="ops.cpp"):
    return {name: THC + top + body(f"THCState *state, {parameters}".rstrip(", "), code)}


def c_file(code):
    return {"ops.c": TH + "#include <math.h>\n#include <stdlib.h>\n" + USES_TH + code + "\n"}


def c_body(parameters, code="@", top=""):
    return c_file(top + body(parameters, code))


def stable(code, top="#include <torch/extension.h>\n", build="CppExtension('ops', sources)"):
    script = f"from torch.utils.cpp_extension import CppExtension\n{build}"
    return setup(script, top + code), ["--target=stable"]


def setup(code, source=ATEN):
    return {"setup.py": SETUP + code + "\n", "ops.cpp": source}


def pool(script="", **others):
    creation = "ffi = create_extension('_ext.pool', ['src/pool.h'], ['src/pool.c'])"
    return {
        "build.py": FFI + "headers = ['src/pool.h']\n" + (script or creation) + "\n",
        "src/pool.h": "int pool_forward(THFloatTensor *x);\n",
        "src/pool.c": TH + "int pool_forward(THFloatTensor *x) { return 1; }\n",
        **others,
    }


def generic(code, top=""):
    return {
        "layers.cu": THC
        + top
        + "#define THNN_(NAME) TH_CONCAT_3(THNN_, CReal, NAME)\n"
        + '#include "generic/layer.cu"\n#include <THC/THCGenerateFloatTypes.h>\n',
        "generic/layer.cu": "#ifndef THC_GENERIC_FILE\n"
        + '#define THC_GENERIC_FILE "generic/layer.cu"\n'
        + f"#else\n{code}\n#endif\n",
    }


def layer(parameters, code="@", top=""):
    return generic(f"void THNN_(Layer)(THCState *state, {parameters}) {{\n{code}\n}}", top)


def framework():
    files = {
        str(path.relative_to(FRAMEWORK)): path.read_text()
        for path in FRAMEWORK.rglob("*")
        if path.is_file()
    }
    name = "src/ATen/native/native_functions.yaml"
    return {**files, name: "@\n" + files[name].split("\n", 4)[4]}


CUDA_TENSORS = "THCudaTensor *input, THCudaTensor *output"
GEMM = "long m, long n, long k, float *a, float *b, float *c"
KERNEL = "__global__ void scale(float *data, int n) {}\n"
HALVES = "#include <THC/THCHalf.h>\n#include <THC/THCNumerics.cuh>\n"
SIGMOID = HALVES + "template <typename T> struct Sigmoid {};\n@\n"
RELU = """#include <THC/THCApply.cuh>
template <typename T> struct Relu {
  __device__ void operator()(T *out, T *in) { *out = *in; }
};
"""
WITH_KERNEL = (
    "ffi = create_extension('_ext.pool', headers, ['src/pool.c'], extra_objects=['pool.cu.o'])"
)
VARIADIC = """#include <stdarg.h>
@
bool allSmall(int count, ...) {
  va_list list;
  va_start(list, count);
  THCTensor *first = va_arg(list, THCTensor *);
  va_end(list);
  return count < 8;
}
"""
POINTWISE = ["--rules=pointwise"]

SCAFFOLDS = {
    "aten/byte-mask": aten("at::Tensor x, long n"),
    "aten/check": aten("at::Tensor input"),
    "aten/context": aten("", top="#include <ATen/cuda/CUDAContext.h>\n"),
    "aten/contiguous-like": aten("at::Tensor grad, long n", "auto flat = @;"),
    "aten/dispatch": aten("at::Tensor input", top="template <typename T> void run();\n"),
    "aten/factory": aten("at::Tensor x, long channels"),
    "aten/generator": {"ops.cpp": ATEN + "@\n"},
    "aten/index-list": aten("at::Tensor map, at::Tensor order, at::Tensor values"),
    "aten/moved": {
        "ops.cpp": "#include <torch/script.h>\nat::Tensor scale(at::Tensor x);\n@\n",
    },
    "blas/cpu": th("long m, long n, float *a, float *x, float *y"),
    "blas/cuda": thc(GEMM),
    "build/cmake-minimum": {"CMakeLists.txt": "@\n", "ops.cpp": TH + USES_TH},
    "build/cuda-extension": setup(
        "from torch.utils.cpp_extension import CppExtension\n@", ATEN + "#include <cuda.h>\n"
    ),
    "build/cxx-abi": setup("CUDAExtension('ops', sources, @)"),
    "build/cxx-standard": setup("CUDAExtension('ops', sources, @)"),
    "build/gpu-architectures": setup(
        "CUDAExtension('ops', sources, extra_compile_args={'nvcc': [@]})"
    ),
    "build/include-folders": {**setup("@", ATEN + '#include "ops.h"\n'), "include/ops.h": ""},
    "build/device-lambda": {
        **setup("sources.append('ops.cu')\n@"),
        "ops.cu": body("", "auto twice = [] __device__(int n) { return 2 * n; };"),
    },
    "build/kernel-stubs": {
        **setup("sources.append('ops.cu')\n@"),
        "ops.cu": "template <int> __global__ void k();\n" + body("", "k<1><<<1, 1>>>();"),
    },
    "build/link-library": setup(
        "@",
        ATEN + THC + body("THCState *state, float *x", "THCudaBlas_Sdot(state, 1, x, 1, x, 1);"),
    ),
    "build/linked-th": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\n@\n",
        "ops.cpp": TH + USES_TH,
    },
    "build/macro-clash": {"ops.cpp": "@\n" + USES_TH},
    "build/paths-argument": setup("CUDAExtension('ops', sources, include_dirs=@)"),
    "build/cuda-home": {"make.sh": "@\n", "ops.cpp": TH},
    "build/python-version": {"make.sh": "@\n", "layer.py": PYTHON},
    "build/renamed-source": {"CMakeLists.txt": "@\n", "src/pool.c": TH + USES_TH},
    "build/runtime-standard": (
        {
            "CMakeLists.txt": "@\ncuda_add_library(ops ops.cu)\n",
            **thc(CUDA_TENSORS, "THCudaTensor_neg(state, output, input);", name="ops.cu"),
        },
        POINTWISE,
    ),
    "build/version-gate": setup("@\nCUDAExtension('ops', sources)"),
    "cuda/atomic-add": {"ops.cu": ATEN + "__device__ double addByCas(double *, double);\n@\n"},
    "cuda/debug-synchronous": aten(
        "void *storage, size_t bytes, int *in, int *out, int count, cudaStream_t stream",
        top="#include <cub/device/device_reduce.cuh>\n",
        name="ops.cu",
    ),
    "cuda/renamed": aten("", name="ops.cu"),
    "cuda/texture": {"ops.cu": ATEN + "@\n__device__ float read(int i) {\n@1\n}\n"},
    "cwrap/operator": (framework(), ["--op=equal", f"-I{REFERENCE}/fork/include"]),
    "cxx/compound-literal": c_body("long n", top="long sum(const long *values);\n"),
    "cxx/conversion": c_body("int n"),
    "cxx/designator": c_body(
        "", top="struct Point { int x, y; };\nstruct Box { struct Point low, high; };\n"
    ),
    "cxx/enum": c_body("Mode mode", top="typedef enum { First, Second } Mode;\n"),
    "cxx/generic-selection": c_body("float x"),
    "cxx/jump": c_body("int n"),
    "cxx/keyword": c_body("float *old"),
    "cxx/linkage": {
        **c_file('#include "launch.h"\n' + body("float *x", "launch(x);")),
        "launch.h": "@\n",
        "launch.cpp": '#include "launch.h"\nint launch(float *x) { return 1; }\n',
    },
    "cxx/lookup": c_body(
        "THFloatTensor *tensor", top="static float norm(THFloatTensor *t) { return 1; }\n"
    ),
    "cxx/math": c_body("float x, float y"),
    "cxx/prototype": {**c_file("@"), "launch.cu": 'extern "C" int launch(int n) { return n; }\n'},
    "cxx/rename": {"@": TH + USES_TH},
    "cxx": c_file("@"),
    "device/ceil-div": thc("long count", top="#include <THC/THCDeviceUtils.cuh>\n"),
    "device/copied-header": {
        "ops.cu": THC + "@\n" + body("THCudaTensor *t", ""),
        "include/THCDeviceTensorUtils.cuh": THC + "// toDeviceTensor\n",
    },
    "device/helpers": {
        "ops.cu": THC
        + "#include <THC/THCReduceApplyUtils.cuh>\n#include <thrust/functional.h>\n__global__ "
        + body("float *shared, float sum")
    },
    "device/index-base": (th("long *target, int i"), ["--era=2017"]),
    "device/numerics": {
        "ops.cu": "#include <THC/THCNumerics.cuh>\ntemplate <typename T> __device__ "
        + body("T x, T &y, float sum")
        + "template __device__ void example(float, float &, float);\n"
    },
    "device/random": thc("", top="#include <THC/THCTensorRandom.h>\n", name="ops.cu"),
    "device/tensor": layer("THCTensor *input", top="#include <THC/THCDeviceTensorUtils.cuh>\n"),
    "device/tensor-utils": layer("THCTensor *input", top="#include <THC/THCTensorTypeUtils.cuh>\n"),
    "device/warp-sync": {"ops.cu": ATEN + "__device__ " + body("float &sum, int offset")},
    "error/check": th("int n"),
    "error/same-gpu": aten("THCState *state, at::Tensor input, at::Tensor weight", top=THC),
    "error/status": thc(""),
    "ffi/bindings": pool("@"),
    "ffi/build-script": pool("@", **{"src/pool_kernel.cu": ""}),
    "ffi/generated-package": pool(
        **{
            "@": "from torch.utils.ffi import _wrap_function\n"
            "from ._pool import lib as _lib, ffi as _ffi\n"
        }
    ),
    "ffi/nvcc-command": pool(WITH_KERNEL, **{"make.sh": "@\n", "pool.cu": ""}),
    "ffi/cmake-library": pool(
        WITH_KERNEL.replace("pool.cu.o", "libpool.so"),
        **{
            "make.sh": "@\n",
            "CMakeLists.txt": "add_library(pool SHARED pool.cu)\n",
            "pool.cu": THC,
        },
    ),
    "ffi/prototype": pool(**{"src/pool.h": "@\n", "src/pool.c": TH + "@1\n"}),
    "ffi/setup-script": pool(**{"setup.py": "from setuptools import setup\n@\n"}),
    "generic/blas": layer(
        "THCTensor *t, " + GEMM.replace("float", "real"), "#ifndef THC_REAL_IS_HALF\n@\n#endif"
    ),
    "generic/concat": {"ops.cpp": TH + USES_TH + "@\n"},
    "generic/half": layer("THCTensor *t", "Sigmoid<real>();", SIGMOID),
    "generic/half-operators": layer("THCTensor *t", "", HALVES + "@\n"),
    "generic/half-support": layer("THCTensor *t", "Sigmoid<real>();", SIGMOID),
    "generic/template": generic("@"),
    "generic/variadic": layer("THCTensor *a, THCTensor *b", "@1", VARIADIC),
    "hazard/default-stream": aten(
        "float *data, int n, int blocks, int threads",
        top="#include <ATen/cuda/CUDAContext.h>\n" + KERNEL,
        name="ops.cu",
    ),
    "hazard/like-then-view": aten("at::Tensor input, long n", "auto flat = @;"),
    "hazard/raw-pointer": aten("at::Tensor input", top="void launch(float *);\n"),
    "hazard/unexpanded-format": aten("int h, int w"),
    "include/header": {
        "ops.cu": "@\n__global__ void add(double *x) { gpuAtomicAdd(x, 1.0); }\n",
    },
    "include/missing": {"ops.cpp": "@\n" + body("", "@1")},
    "memory/malloc": thc("char *mask, size_t bytes"),
    "memory/thrust": thc("", top="#include <THC/THCThrustAllocator.cuh>\n", name="ops.cu"),
    "modernize/name": (aten(""), ["--modernize"]),
    "modernize/tensor": (aten("at::Tensor x", top="void launch(float *);\n"), ["--modernize"]),
    "numpy/array-pointer": {
        "setup.py": "import setuptools, torch\nsetuptools.Extension('ops', ['ops.cpp'])\n",
        "ops.cpp": "#include <numpy/arrayobject.h>\n" + body("PyObject *points", "@;"),
        "layer.cpp": ATEN,
    },
    "numpy/renamed": aten("", top="enum { NPY_DOUBLE };\n"),
    "pointwise/apply": (layer("THCTensor *input, THCTensor *output", top=RELU), POINTWISE),
    "pointwise/copy": (thc("THCudaTensor *dst, THCudaDoubleTensor *src", name="ops.cu"), POINTWISE),
    "pointwise/equal": (
        thc("THCudaTensor *a, THCudaTensor *b", "@ return;", name="ops.cu"),
        POINTWISE,
    ),
    "pointwise/neg": (thc("THCudaTensor *result, THCudaTensor *input", name="ops.cu"), POINTWISE),
    "python/data-argument": pool(
        **{
            "src/pool.h": "int backward(THFloatTensor *x, THFloatTensor *grad);\n",
            "src/pool.c": TH
            + "int backward(THFloatTensor *x, THFloatTensor *grad) {\n"
            + "  THFloatTensor_resizeAs(grad, x);\n  return 1;\n}\n",
            "layer.py": "from torch.autograd import Variable\nfrom _ext import pool as lib\n@\n",
        }
    ),
    **{f"python/{name}": {"layer.py": PYTHON + "@\n"} for name in PYTHON_RULES.split()},
    "python/cython-bytes": {"layer.py": PYTHON, "names.pyx": "@\n"},
    "python/cython-level": {"layer.py": PYTHON, "nms.pyx": "cimport numpy as np\n@\n"},
    "python/cython-sources": {
        "setup.py": PYTHON + "sources = ['masks.c']\n",
        "masks.c": "",
        "masks.pyx": "@\n",
    },
    "python/second-pybind11": {
        "setup.py": "import pybind11\nfrom torch.utils.cpp_extension import CppExtension\n@\n"
    },
    "python/cython-type": {"layer.py": PYTHON, "nms.pyx": "cimport numpy as np\n@\n"},
    "state/resource": thc(""),
    "state/stream": thc(
        "float *x, int grid, int block", top="__global__ void kernel(float *) {}\n", name="ops.cu"
    ),
    "state/variable": aten(
        "at::Tensor input", top=THC + "static void scale(THCState *state, at::Tensor input) {}\n"
    ),
    "tensor/apply": th("THFloatTensor *out, THFloatTensor *in"),
    "tensor/call": (
        thc("THCudaTensor *row, THCudaTensor *input, THCudaTensor *sum, long i"),
        ["--era=2017"],
    ),
    "stable/api": stable(body("at::Tensor points, int64_t n")),
    "stable/binding": stable(
        "void scale(at::Tensor x, double factor) { x.mul_(factor); }\n"
        "PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {\n@\n}\n"
    ),
    "stable/include": stable("at::Tensor same(at::Tensor x) { return x; }\n", top="@\n"),
    "stable/module": stable("", build="@"),
    "tensor/entry": {"ops.cpp": THC + "@\nreturn THCudaTensor_nElement(NULL, input);\n}\n"},
    "tensor/era": (thc("THCudaTensor *x"), ["--era=2017"]),
    "tensor/field": th("THFloatTensor *input, long rows"),
    "tensor/host": {
        "ops.cpp": THC
        + "struct lua_State;\nTHCudaTensor *luaT_checkudata(lua_State *, int, const char *);\n"
        + body("lua_State *L")
    },
    "tensor/null": th(
        "THFloatTensor *bias, THFloatTensor *output",
        top="static void apply(THFloatTensor *a, THFloatTensor *b, THFloatTensor *c) {}\n",
    ),
    "tensor/ownership": {"ops.cpp": TH + "static void *slot;\n@\n"},
    "tensor/release": thc(
        "Cache *cache",
        "THCudaTensor *column = THCudaTensor_new(state);\n@",
        top="struct Cache { THCudaTensor *ones; };\n",
    ),
    "tensor/type": {"ops.cpp": THC + "@\n"},
    "tensor/utility": c_file("@\n" + body("long n", "@1")),
}


def scaffold_of(rule):
    """Its files, and the options to port them with. A family may have one for all its rules."""
    found = SCAFFOLDS.get(rule) or SCAFFOLDS.get(rule.partition("/")[0])
    assert found, f"give its example a tree in {__file__}"
    return found if isinstance(found, tuple) else (found, [])
