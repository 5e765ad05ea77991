#include "tool/frontend/Frontend.h"

#include "matchers/build/Standard.h"
#include "matchers/core/Legacy.h"
#include "matchers/stable/Modules.h"
#include "tool/frontend/Overlay.h"
#include "tool/frontend/Preamble.h"
#include "tool/frontend/Python.h"
#include "tool/support/Files.h"
#include "tool/support/Workers.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FileSystem.h"

namespace thcm {
namespace {

using Words = std::vector<std::string>;

/// Whether the tree has the TH that its THC is built on.
bool holdsTh(const Unit &unit) {
  return llvm::any_of(unit.files, [](const SourceFile *file) {
    return llvm::sys::path::filename(includedPath(*file)) == "THGeneral.h";
  });
}

/// A configured fork has its own ATen. On a bare one the installed PyTorch's stands in for it.
bool namesGeneratedAten(const Words &flags) {
  return llvm::any_of(flags, [](StringRef flag) {
    return flag.consume_front("-I") && llvm::sys::fs::exists(flag + "/ATen/Functions.h");
  });
}

void addReference(Words &command, const Tree &tree, const Unit &unit) {
  for (StringRef flavour : {"aten", "torch7", "common"}) {
    if (flavour == "aten" && !unit.usesTorch)
      continue;
    std::string include = joinPath(ReferenceRoot, flavour) + "/include";
    if (!holdsTh(unit))
      command.push_back("-I" + include + "/TH");
    if (!tree.holdsThc())
      llvm::append_values(command, "-I" + include, "-I" + include + "/THC");
  }
}

void addForkReference(Words &command, StringRef root) {
  for (StringRef folder : {"fork/include", "fork/include/THC", "runtime"})
    command.push_back("-I" + joinPath(ReferenceRoot, folder));
  for (StringRef folder : {".", "THC", "THCUNN"})
    command.push_back("-I" + joinPath(root, folder));
  command.emplace_back("-D__CUDA_NO_BFLOAT16_OPERATORS__");
}

/// Code under `#ifdef X` may use X. Reserved and legacy names are not ours to define.
void addForcedMacros(Words &command, const Conditions &forced) {
  for (const auto &[test, holds] : forced) {
    StringRef name = test;
    name.consume_front("defined ");
    if (holds && clang::isValidAsciiIdentifier(name) && name[0] != '_' && !isLegacyName(name))
      command.push_back("-D" + name.str());
  }
}

bool includesPython(const Unit &unit) {
  return llvm::any_of(unit.files, [](const SourceFile *file) {
    return llvm::any_of(file->includes, [](const Include &include) {
      return include.header == "Python.h" || include.header.starts_with("pybind11/") ||
             include.header.starts_with("numpy/");
    });
  });
}

/// PyTorch's stable headers are light, and do not go together with the precompiled ones.
bool needsPreamble(const Unit &unit) {
  bool isStable = false;
  for (const SourceFile *file : unit.files)
    for (const Include &include : file->includes) {
      if (stable::isUnstableHeader(include.header))
        return unit.usesTorch;
      isStable |= isTorchHeader(include.header);
    }
  return unit.usesTorch && !isStable;
}

bool assumesNvcc(const Conditions &forced) {
  return llvm::any_of(forced, [](const auto &condition) {
    StringRef name = condition.first;
    name.consume_front("defined ");
    return condition.second && (name == "__CUDACC__" || name == "__NVCC__");
  });
}

bool isOnlyInHostSources(const Tree &tree, const SourceFile &header) {
  auto readers = llvm::make_filter_range(
      tree.units(), [&](const Unit &unit) { return unit.files.contains(&header); });
  return !readers.empty() &&
         llvm::all_of(readers, [](const Unit &unit) { return unit.language() == Language::Cxx; });
}

} // namespace

Words Frontend::baseCommand(const Unit &unit) const {
  Language language = unit.language();
  // nvcc and GCC accept much that Clang warns about, or rejects by default under a warning's name.
  Words words = {"clang",           "-fsyntax-only",          "-Wno-everything",
                 "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking",
                 "-nobuiltininc"};
  // With -resource-dir, Debian's driver would look for the folder on the real disk.
  if (language == Language::Cuda)
    words.push_back("-isystem" + joinPath(ClangRoot, "include/cuda_wrappers"));
  words.push_back("-isystem" + joinPath(ClangRoot, "include"));
  if (language == Language::C)
    llvm::append_values(words, "-xc", "-std=gnu11");
  else
    llvm::append_values(words, language == Language::Cuda ? "-xcuda" : "-xc++",
                        unit.usesTorch ? "-std=gnu++20" : "-std=gnu++17");
  if (language == Language::Cuda)
    llvm::append_values(words, "--cuda-host-only", "-nocudalib", "--cuda-path=" + cuda,
                        "-D__CUDACC_EXTENDED_LAMBDA__");
  llvm::append_range(words, libraryFlags(unit));
  return words;
}

Words Frontend::libraryFlags(const Unit &unit) const {
  const Language language = unit.language();
  Words words;
  if (language == Language::Cuda)
    words.emplace_back("-D__CUDA_NO_HALF_OPERATORS__");
  llvm::append_values(words, "-isystem" + cuda + "/include/cccl", "-isystem" + cuda + "/include");
  if (!unit.usesTorch)
    return words;
  for (const std::string &folder : torch->includeDirs)
    words.push_back("-isystem" + folder);
  // What torch.utils.cpp_extension passes. A CPU build of PyTorch lacks the configured header.
  llvm::append_values(words, "-DTORCH_EXTENSION_NAME=extension", "-DTORCH_API_INCLUDE_EXTENSION_H",
                      "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  if (language == Language::Cuda)
    llvm::append_values(words, "-D__CUDA_NO_HALF_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
                        "-D__CUDA_NO_BFLOAT16_CONVERSIONS__");
  // A build that takes those back changes CUDA's own headers, so it needs a preamble of its own.
  for (const std::string &flag : unitFlags.of(*unit.main))
    if (language == Language::Cuda && flag.starts_with("-U__CUDA_NO_"))
      words.push_back(flag);
  return words;
}

Words Frontend::pythonFlags(const Unit &unit) const {
  Words words;
  if (pythonFolders && includesPython(unit))
    for (const std::string &folder : *pythonFolders)
      words.push_back("-isystem" + folder);
  return words;
}

Words Frontend::command(const Tree &tree, const Unit &unit, const Job &job) const {
  Words words = baseCommand(unit);
  if (needsPreamble(unit))
    llvm::append_values(words, "-include-pch", preambles.at(words), "-Xclang", "-fno-validate-pch");
  if (unit.language() == Language::Cuda)
    llvm::append_values(words, "-include", joinPath(ReferenceRoot, "nvcc.h"));
  if (job.forkRoot)
    addForkReference(words, joinPath(tree.root(), *job.forkRoot));
  else
    llvm::append_range(words, unitFlags.of(*unit.main));
  llvm::append_range(words, pythonFlags(unit));
  addForcedMacros(words, job.forced);
  for (const std::string &folder : unit.quoteDirs)
    words.push_back("-iquote" + joinPath(tree.root(), folder));
  // Last, so that a math.h of the tree's does not hide the library's.
  for (const std::string &folder : unit.angleDirs)
    words.push_back("-idirafter" + joinPath(tree.root(), folder));
  for (StringRef folder : {"gcc", "moved"})
    words.push_back("-idirafter" + joinPath(ReferenceRoot, folder));
  if (!job.forkRoot)
    addReference(words, tree, unit);
  words.push_back(joinPath(tree.root(), includedPath(*unit.main)));
  return words;
}

bool Frontend::isConfigured(const SourceFile &main) const {
  return namesGeneratedAten(unitFlags.of(main));
}

Error Frontend::prepare(ArrayRef<Unit> units) {
  if (cuda.empty() && !units.empty())
    if (Error error = findCuda().moveInto(cuda))
      return error;
  if (!pythonFolders && llvm::any_of(units, includesPython))
    pythonFolders = findPythonHeaders();
  std::set<Words> missing;
  for (const Unit &unit : units) {
    if (!unit.usesTorch)
      continue;
    if (!torch)
      if (Error error = findTorch(options.torchDir).moveInto(torch))
        return error;
    if (Words base = baseCommand(unit); needsPreamble(unit) && !preambles.contains(base))
      missing.insert(std::move(base));
  }
  if (missing.empty())
    return Error::success();
  auto built = cachedPreambles(missing, *torch, options.jobs);
  if (!built)
    return built.takeError();
  for (const std::string &preamble : llvm::make_second_range(*built))
    includesInPreambles[preamble] = includesIn(preamble);
  preambles.merge(*built);
  return Error::success();
}

Expected<const HeaderNames *> Frontend::headerNames(const Unit &unit) {
  if (Error error = prepare(unit))
    return error;
  const std::string preamble = needsPreamble(unit) ? preambles.at(baseCommand(unit)) : "";
  auto [names, isNew] = namesInPreambles.try_emplace(preamble);
  if (isNew && !preamble.empty())
    names->second = namesIn(preamble);
  return &names->second;
}

Unit Frontend::unitOf(const Tree &tree, const Job &job) const {
  Unit unit = tree.unitFor(tree.file(job.main));
  // PyTorch's build gives a source Python's headers, and its own copy of pybind11.
  unit.usesTorch |= unitFlags.builtOf(*unit.main).isByTorch && unit.language() != Language::C &&
                    includesPython(unit);
  unit.usesTorch &= !job.forkRoot && (!tree.holdsThc() || !isConfigured(*unit.main));
  // That spares a tree with no kernel on ATen the preamble for CUDA.
  unit.isForHost = unit.main->language == Language::Header && unit.usesTorch &&
                   isOnlyInHostSources(tree, *unit.main);
  unit.isUnderNvcc = unit.language() == Language::Cxx && assumesNvcc(job.forced);
  return unit;
}

Expected<std::vector<Compilation>> Frontend::compile(const Tree &tree,
                                                     ArrayRef<std::string> mains) {
  std::vector<Unit> units;
  for (const std::string &main : mains)
    units.push_back(unitOf(tree, {.main = main}));
  if (Error error = prepare(units))
    return error;
  // The port may have raised or removed a pin, so the scripts are read as they are now.
  auto python = readPython(tree);
  if (!python)
    return python.takeError();
  const std::vector<build::Script> scripts = build::scriptsOf(tree, *python);
  auto results =
      runIsolated("Compiling", units.size(), options.jobs, options.seconds, [&](size_t i) {
        Words flags = libraryFlags(units[i]);
        const Built built = unitFlags.builtOf(*units[i].main);
        if (!built.isByTorch)
          std::erase_if(flags, [](StringRef flag) { return flag.starts_with("-D__CUDA_NO_"); });
        // Clang does not get this one, since the code in an assert must be ported too.
        if (built.isBySetuptools && units[i].language() != Language::Cuda)
          flags.emplace_back("-DNDEBUG");
        llvm::append_range(flags, unitFlags.of(*units[i].main));
        llvm::append_range(flags, pythonFlags(units[i]));
        const unsigned pinned = build::pinnedStandard(tree, scripts, *units[i].main);
        if (units[i].language() != Language::C)
          flags.push_back("-std=" + (pinned >= build::TorchStandard ? "c++20"
                                     : units[i].usesTorch           ? torch->standard
                                                                    : "c++17"));
        return encode(thcm::compile({tree, units[i], std::move(flags), cuda, options.seconds}));
      });
  if (!results)
    return results.takeError();
  std::vector<Compilation> all;
  for (const TaskResult &result : *results)
    all.push_back(result.failure.empty() ? decode<Compilation>(result.bytes) : Compilation());
  return all;
}

Expected<std::vector<Parsed>> Frontend::parse(StringRef activity, const Tree &tree,
                                              ArrayRef<Job> jobs, ArrayRef<Observer> observers) {
  std::vector<Unit> units;
  for (const Job &job : jobs)
    units.push_back(unitOf(tree, job));
  if (Error error = prepare(units))
    return error;
  auto results = runIsolated(activity, jobs.size(), options.jobs, options.seconds, [&](size_t i) {
    const IncludeGraph *preamble =
        needsPreamble(units[i]) ? &includesInPreambles.at(preambles.at(baseCommand(units[i])))
                                : nullptr;
    return encode(thcm::parse({.tree = tree,
                               .main = *units[i].main,
                               .command = command(tree, units[i], jobs[i]),
                               .files = treeOverlay(tree, units[i], jobs[i].forced),
                               .observers = observers,
                               .isRealConfiguration = jobs[i].isReal,
                               .preamble = preamble}));
  });
  if (!results)
    return results.takeError();

  std::vector<Parsed> parsed;
  for (auto [job, result] : llvm::zip(jobs, *results))
    if (result.failure.empty())
      parsed.push_back(decode<Parsed>(result.bytes));
    else
      parsed.push_back({Facts().pack(),
                        {{.message = "Clang " + result.failure,
                          .trail = {{job.main, 0}},
                          .isSyntax = true,
                          .isCrash = true,
                          .isTimeout = result.isTimeout}}});
  return parsed;
}

} // namespace thcm
