#include "tool/discover/Toolchain.h"

#include "tool/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace thcm {

using llvm::StringRef;
namespace sys = llvm::sys;

Expected<std::string> findCuda() {
  llvm::SmallString<128> root("/usr/local/cuda"), nvcc;
  if (auto found = sys::findProgramByName("nvcc"); found && !sys::fs::real_path(*found, nvcc))
    root = sys::path::parent_path(sys::path::parent_path(nvcc));
  for (StringRef variable : {"CUDA_PATH", "CUDA_HOME"})
    if (auto value = sys::Process::GetEnv(variable); value && !value->empty())
      root = *value;
  if (!sys::fs::exists(root + "/include/cuda_runtime.h"))
    return fail("no CUDA headers in '" + root +
                "/include'; install the CUDA Toolkit, or set CUDA_HOME to its folder");
  return root.str().str();
}

Expected<unsigned> findCudaVersion() {
  auto root = findCuda();
  auto header = root ? readFile(joinPath(*root, "include/cuda_runtime_api.h")) : root.takeError();
  if (!header)
    return header.takeError();
  unsigned version = 0;
  if (StringRef(*header).split("#define CUDART_VERSION").second.ltrim().consumeInteger(10, version))
    return fail("the CUDA headers in '" + *root + "' give no version; set CUDA_HOME to a toolkit");
  return version / 1000 * 100 + version % 1000 / 10;
}

Expected<std::string> findPython() {
  for (StringRef name : {"python", "python3"})
    if (auto found = sys::findProgramByName(name))
      return *found;
  return fail("no python on the PATH; activate the environment that has PyTorch");
}

std::vector<std::string> findPythonHeaders() {
  constexpr StringRef Ask =
      "import sysconfig; print(sysconfig.get_path('include'))\n"
      "import importlib.util as util; spec = util.find_spec('numpy')\n"
      "for core in ('_core', 'core') if spec else ():\n"
      "    print(spec.submodule_search_locations[0], core, 'include', sep='/')";
  std::vector<std::string> folders;
  if (auto python = llvm::expectedToOptional(findPython()))
    if (auto answer = llvm::expectedToOptional(outputOf({*python, "-I", "-c", Ask})))
      for (StringRef folder : llvm::split(*answer, '\n'))
        if (sys::fs::is_directory(folder))
          folders.push_back(folder.str());
  return folders;
}

Expected<Torch> findTorch(StringRef folder) {
  // Neither the current folder nor PYTHONPATH, which may name the tree, has its code run.
  constexpr StringRef Ask = "import sys; del sys.path[0]\n"
                            "import importlib.util, os, sysconfig\n"
                            "print(sysconfig.get_path('include'))\n"
                            "sys.path[:0] = filter(None, os.getenv('PYTHONPATH', '').split(':'))\n"
                            "spec = importlib.util.find_spec('torch')\n"
                            "print(os.path.dirname(spec and spec.origin or ''))";
  std::string answer;
  if (auto python = llvm::expectedToOptional(findPython()))
    answer = llvm::expectedToOptional(outputOf({*python, "-E", "-c", Ask})).value_or("");
  auto [pythonHeaders, installed] = StringRef(answer).rtrim('\n').split('\n');
  if (folder.empty() && installed.empty())
    return fail("this tree needs PyTorch's headers, and the active Python has no PyTorch; "
                "run 'pip install torch', or name its folder with --torch DIR");

  llvm::SmallString<128> root = folder.empty() ? installed : folder;
  std::ignore = sys::fs::make_absolute(root);
  if (!sys::fs::exists(root + "/include/ATen/ATen.h"))
    return fail("no PyTorch headers in '" + root +
                "/include'; give --torch the package's folder, such as site-packages/torch");
  Torch torch{root.str().str(),
              {joinPath(root, "include"), joinPath(root, "include/torch/csrc/api/include")}};
  if (!pythonHeaders.empty())
    torch.includeDirs.push_back(pythonHeaders.str());
  if (auto builder = llvm::expectedToOptional(readFile(joinPath(root, "utils/cpp_extension.py"))))
    if (StringRef(*builder).contains("-std=c++20"))
      torch.standard = "c++20";
  return torch;
}

} // namespace thcm
