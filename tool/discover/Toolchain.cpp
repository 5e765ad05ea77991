#include "tool/discover/Toolchain.h"

#include "tool/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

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

namespace {

/// Each is empty if the active Python does not have it.
struct PythonFolders {
  std::string headers, torch, numpy;
};

PythonFolders askPython() {
  // Neither the current folder nor PYTHONPATH, which may name the tree, has its code run.
  constexpr StringRef Ask = "import sys; del sys.path[0]\n"
                            "import importlib.util, os, sysconfig\n"
                            "print(sysconfig.get_path('include'))\n"
                            "sys.path[:0] = filter(None, os.getenv('PYTHONPATH', '').split(':'))\n"
                            "for spec in map(importlib.util.find_spec, ['torch', 'numpy']):\n"
                            "    print(os.path.dirname(spec and spec.origin or ''))";
  std::string answer;
  if (auto python = llvm::expectedToOptional(findPython()))
    answer = llvm::expectedToOptional(outputOf({*python, "-E", "-c", Ask})).value_or("");
  auto [headers, packages] = StringRef(answer).split('\n');
  auto [torch, numpy] = packages.split('\n');
  return {headers.str(), torch.str(), numpy.rtrim('\n').str()};
}

} // namespace

std::vector<std::string> findPythonHeaders() {
  const PythonFolders python = askPython();
  std::vector<std::string> folders = {python.headers};
  if (!python.numpy.empty())
    for (StringRef folder : {"_core/include", "core/include"})
      folders.push_back(joinPath(python.numpy, folder));
  std::erase_if(folders, [](StringRef folder) { return !sys::fs::is_directory(folder); });
  return folders;
}

Expected<Torch> findTorch(StringRef folder) {
  const PythonFolders python = askPython();
  const StringRef installed = python.torch;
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
  if (!python.headers.empty())
    torch.includeDirs.push_back(python.headers);
  // The examples in its docstrings name other standards.
  static const llvm::Regex Default(R"(cflags.*-std=(c\+\+[0-9]+))", llvm::Regex::Newline);
  if (auto builder = llvm::expectedToOptional(readFile(joinPath(root, "utils/cpp_extension.py"))))
    if (llvm::SmallVector<StringRef> parts; Default.match(*builder, &parts))
      torch.standard = parts[1];
  return torch;
}

} // namespace thcm
