// Finds the user's CUDA Toolkit and PyTorch.
#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// The toolkit's root: CUDA_HOME or CUDA_PATH if one is set, else nvcc's, else /usr/local/cuda.
Expected<std::string> findCuda();

/// That toolkit's version, as `Baseline` counts.
Expected<unsigned> findCudaVersion();

/// The `python` on the PATH, which is an active environment's.
Expected<std::string> findPython();

/// The active Python's folder of headers, and that of its NumPy, as far as it has them.
std::vector<std::string> findPythonHeaders();

struct Torch {
  /// The folder that holds include/ and lib/.
  std::string root;
  /// PyTorch's headers, and Python's if there is a Python.
  std::vector<std::string> includeDirs;
  /// What its cpp_extension gives -std.
  std::string standard = "c++17";
};

/// The PyTorch at `folder`, or the active Python's if that is empty. It is not imported.
Expected<Torch> findTorch(llvm::StringRef folder);

} // namespace thcm
