# Errors whose text does not name a row of the other tables, and the commonest that do. The first
# whose `match` finds a line answers for it. `error` is an example, and `fix` is for one with no rule.
- error: "fatal error: THC/THC.h: No such file or directory"
  match: "THC?(/[A-Za-z]+)?\\.(h|cuh)(: No such file|' file not found|': No such file)"
  cause: PyTorch 1.11 removed TH and THC, its old tensor libraries.
  rule: include/header
- error: "ModuleNotFoundError: No module named 'torch.utils.ffi'"
  match: "torch\\.utils\\.ffi"
  cause: PyTorch 1.0 dropped this way to build an extension.
  rule: ffi/build-script
- error: "error: cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'"
  match: "DeprecatedTypeProperties.*ScalarType"
  cause: The dispatch macros now take `tensor.scalar_type()`, and no longer `tensor.type()`.
  rule: aten/dispatch
- error: "error: #error C++17 or later compatible compiler is required to use PyTorch."
  match: "C\\+\\+[0-9]+ or later compatible compiler|You need C\\+\\+[0-9]+ to compile|requires at least C\\+\\+[0-9]+"
  cause: The build names a C++ standard that is too old for today's headers.
  rule: build/cxx-standard
- error: "nvcc fatal   : Unsupported gpu architecture 'compute_35'"
  match: "Unsupported gpu architecture|is not defined for option 'gpu-(architecture|code)'"
  cause: The build names a GPU that this CUDA does not compile for.
  rule: build/gpu-architectures
- error: "CUDA error: no kernel image is available for execution on the device"
  match: "no kernel image is available|invalid device function"
  cause: The module was built for other GPUs than this one.
  rule: build/gpu-architectures
- error: "error: identifier \"__shfl_down\" is undefined"
  match: "__(shfl(_up|_down|_xor)?|ballot|any|all)[\"']|Instruction '(shfl|vote)' without '\\.sync'"
  cause: Since Volta, a warp intrinsic must name the lanes that take part.
  rule: device/warp-sync
- error: "error: function \"atomicAdd(double *, double)\" has already been defined"
  match: "atomicAdd.*(already been defined|redefinition)|redefinition.*atomicAdd"
  cause: The tree defines an atomicAdd for doubles, which CUDA now has itself.
  rule: cuda/atomic-add
- error: "error: texture is not a template"
  match: "texture is not a template|cuda(Bind|Unbind)Texture"
  cause: CUDA 12 removed texture references.
  rule: cuda/texture
- error: "fatal error: thrust/device_vector.h: No such file or directory"
  match: "(thrust|cub)/[a-z_/]+\\.(h|cuh): No such file"
  cause: CUDA 13 keeps Thrust and CUB in a folder that only nvcc searches.
  rule: build/include-folders
- error: "ImportError: _C.so: undefined symbol: cublasSgemm_v2"
  match: "undefined (symbol: |reference to .)(cublas|cufft|cusparse|curand)"
  cause: The module calls a CUDA library that its build does not link.
  rule: build/link-library
- error: "/usr/bin/ld: cannot find -lTHC"
  match: "cannot find -l(TH|ATen)"
  cause: The build links a library that PyTorch no longer has.
  rule: build/linked-th
- error: "Compatibility with CMake < 3.5 has been removed from CMake."
  match: "Compatibility with CMake < 3\\.5 has been removed"
  cause: CMake 4 refuses a project that asks for an older CMake than 3.5.
  rule: build/cmake-minimum
- error: "fatal error: longintrepr.h: No such file or directory"
  match: "longintrepr\\.h|(PyThreadState|_ts)'.* has no member named '(exc_|curexc_|use_tracing)"
  cause: An old Cython wrote this source, for an old Python.
  rule: python/cython-output
- error: "TypeError: include_paths() got an unexpected keyword argument 'cuda'"
  match: "(include|library)_paths\\(\\) got an unexpected keyword argument 'cuda'"
  cause: These two functions now take a device type.
  rule: build/paths-argument
- error: "RuntimeError: Legacy autograd function with non-static forward method is deprecated."
  match: "Legacy autograd function"
  cause: An autograd Function must now have static methods, and be called through `apply`.
  rule: python/static-function
- error: "RuntimeError: masked_fill_ only supports boolean masks, but got mask with dtype unsigned char"
  match: "only supports boolean masks|expected BoolTensor for mask|expected mask dtype to be Bool"
  cause: A mask must now be a tensor of bool, and not of bytes.
  rule: python/mask
- error: "RuntimeError: indices should be either on cpu or on the same device as the indexed tensor (cpu)"
  match: "indices should be either on cpu or on the same device"
  cause: A tensor on the CPU no longer takes indices that are on a GPU.
  rule: python/index-device
- error: "IndexError: invalid index of a 0-dim tensor."
  match: "invalid index of a 0-dim tensor"
  cause: A loss or a sum no longer has a dimension, so `.data[0]` fails.
  rule: python/data-index
- error: "x = x.cuda(async=True)  SyntaxError: invalid syntax"
  match: "[(, ]async ?= ?(True|False)"
  cause: Python 3.7 made `async` a keyword.
  rule: python/async-keyword
- error: "SyntaxError: Missing parentheses in call to 'print'."
  match: "Missing parentheses in call to"
  cause: This file is Python 2.
  rule: python/python2
- error: "ValueError: mutable default <class 'Config'> for field config is not allowed: use default_factory"
  match: "mutable default .* is not allowed"
  cause: Since Python 3.11, a dataclass refuses any default that cannot be hashed.
  rule: python/dataclass-default
- error: "RuntimeError: view size is not compatible with input tensor's size and stride"
  match: "view size is not compatible with input tensor"
  cause: >-
    The tensor is not contiguous. One common reason is that `zeros_like` and its kin now keep their
    argument's strides.
  rule: aten/contiguous-like
- error: "ImportError: _C.so: undefined symbol: _ZN3c105ErrorC1ENS_14SourceLocationESs"
  match: "undefined symbol: _Z[A-Z]*(2at|3c10|5torch|6caffe2)"
  cause: The module was built for another PyTorch than the one that loads it, or with the old C++ ABI.
  fix: >-
    Delete the module and its `build` folder, and build it again with this PyTorch. If the build sets
    `_GLIBCXX_USE_CXX11_ABI`, `thc-migrate apply` mends that.
- error: "ImportError: libc10.so: cannot open shared object file: No such file or directory"
  match: "lib(c10|torch)[a-z_]*\\.so: cannot open shared object"
  cause: The module was imported before PyTorch, whose libraries it needs.
  fix: Write `import torch` first.
- error: "RuntimeError: The detected CUDA version (13.0) mismatches the version that was used to compile PyTorch (12.1)."
  match: "detected CUDA version.*mismatches"
  cause: The CUDA Toolkit and PyTorch are for different major versions of CUDA.
  fix: Install the PyTorch for your toolkit, or point `CUDA_HOME` at the toolkit for your PyTorch.
- error: "OSError: CUDA_HOME environment variable is not set."
  match: "CUDA_HOME environment variable is not set"
  cause: PyTorch finds no CUDA Toolkit, or is itself built for the CPU alone.
  fix: Install the toolkit and a PyTorch for CUDA, and set `CUDA_HOME` to the toolkit's folder.
- error: "ModuleNotFoundError: No module named 'torch'"
  match: "No module named 'torch'"
  cause: This Python has no PyTorch. pip builds in an environment of its own, which has none either.
  fix: Activate the environment that has PyTorch, and give pip `--no-build-isolation`.
