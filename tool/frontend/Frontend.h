// Parses units in parallel, over the reference THC and the user's own CUDA and PyTorch headers.
#pragma once

#include "tool/discover/Toolchain.h"
#include "tool/frontend/Flags.h"
#include "tool/frontend/HeaderNames.h"
#include "tool/frontend/Parse.h"
#include "tool/frontend/RealCompiler.h"
#include "tool/support/Limits.h"

namespace thcm {

struct FrontendOptions {
  unsigned jobs = 1;
  FlagOptions flags;
  /// --torch.
  std::string torchDir;
  /// --timeout.
  unsigned seconds = limits::ParseSeconds;
};

/// One unit in one preprocessor configuration.
struct Job {
  std::string main;
  Conditions forced;
  /// Whether the tree's own build compiles just this. Errors in other jobs may be of our making.
  bool isReal = false;
  /// For a source that is read over the reference's ATen of a fork: the folder that holds ATen/.
  std::optional<std::string> forkRoot;

  auto operator<=>(const Job &) const = default;
};

class Frontend {
public:
  Frontend(FrontendOptions options, Flags flags)
      : options(std::move(options)), unitFlags(std::move(flags)) {}

  /// One result for each job. CUDA and PyTorch are looked for only when a job needs them.
  Expected<std::vector<Parsed>> parse(StringRef activity, const Tree &tree, ArrayRef<Job> jobs,
                                      ArrayRef<Observer> observers = {});
  /// What GCC or nvcc says of each of these sources.
  Expected<std::vector<Compilation>> compile(const Tree &tree, ArrayRef<std::string> mains);
  /// Those of the headers that are precompiled for `unit`, which uses PyTorch.
  Expected<const HeaderNames *> headerNames(const Unit &unit);
  const Flags &flags() const { return unitFlags; }

  /// Whether a build's generated headers are known for `main`, a source of a fork.
  bool isConfigured(const SourceFile &main) const;

private:
  Unit unitOf(const Tree &tree, const Job &job) const;
  Error prepare(ArrayRef<Unit> units);
  /// The folders and macros that CUDA and PyTorch need, with any compiler.
  std::vector<std::string> libraryFlags(const Unit &unit) const;
  /// Python's and NumPy's folders, if the unit includes a header of theirs.
  std::vector<std::string> pythonFlags(const Unit &unit) const;
  std::vector<std::string> baseCommand(const Unit &unit) const;
  std::vector<std::string> command(const Tree &tree, const Unit &unit, const Job &job) const;

  FrontendOptions options;
  Flags unitFlags;
  std::string cuda;
  std::optional<Torch> torch;
  std::optional<std::vector<std::string>> pythonFolders;
  /// PyTorch's headers, precompiled for each base command.
  std::map<std::vector<std::string>, std::string> preambles;
  llvm::StringMap<HeaderNames> namesInPreambles;
  llvm::StringMap<IncludeGraph> includesInPreambles;
};

} // namespace thcm
