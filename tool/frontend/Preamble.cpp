#include "tool/frontend/Preamble.h"

#include "tool/frontend/Overlay.h"
#include "tool/support/Files.h"
#include "tool/support/FolderLock.h"
#include "tool/support/Resources.h"
#include "tool/support/Workers.h"

#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

constexpr unsigned BuildSeconds = 1800;
/// Of the files beside a preamble that list the names in it, and its includes.
constexpr const char *NamesEnding = ".names", *IncludesEnding = ".includes";

/// Changes whenever the same headers are to be saved in another way.
constexpr const char *Layout = "3";

struct Notes {
  HeaderNames names;
  IncludeGraph includes;
};

/// Clang lists declarations to look at when a unit ends: CUDA's calls between host and device,
/// unused functions, and vtables. With those lists in the preamble, each unit would load much of
/// PyTorch.
class ForgetDeferredChecks final : public clang::SemaConsumer {
public:
  void InitializeSema(clang::Sema &instance) override { sema = &instance; }
  void HandleTranslationUnit(clang::ASTContext &) override {
    sema->DeclsToCheckForDeferredDiags.clear();
    sema->VTableUses.clear();
    auto &unused = sema->UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
  }

private:
  clang::Sema *sema = nullptr;
};

class PrecompileAction final : public clang::GeneratePCHAction {
public:
  PrecompileAction(StringRef output, const Torch &torch, Notes &notes)
      : output(output), torch(torch), notes(notes) {}

  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.getFrontendOpts().OutputFile = output;
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getFrontendOpts().DisableFree = true;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef file) override {
    recordNames(compiler.getPreprocessor(), torch.root, notes.names);
    notes.includes.record(compiler.getPreprocessor());
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<ForgetDeferredChecks>());
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    if (!consumers.back())
      return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

private:
  std::string output;
  const Torch &torch;
  Notes &notes;
};

/// Returns the first error.
std::string precompile(std::vector<std::string> command, const std::string &output,
                       const Torch &torch) {
  command.push_back(joinPath(ReferenceRoot, "aten/preamble/preamble.h"));
  clang::TextDiagnosticBuffer diagnostics;
  Notes notes;
  runClang(command, referenceOverlay(), std::make_unique<PrecompileAction>(output, torch, notes),
           diagnostics);
  if (Error error = llvm::joinErrors(writeFile(output + NamesEnding, encodeNames(notes.names)),
                                     writeFile(output + IncludesEnding, notes.includes.encode())))
    return toString(std::move(error));
  return diagnostics.err_begin() == diagnostics.err_end() ? "" : diagnostics.err_begin()->second;
}

/// Clang is told not to validate a preamble, which would cost more than using it. The key holds
/// what it depends on instead: a reinstalled PyTorch or CUDA rewrites the header folders on the
/// command.
std::string cacheKey(ArrayRef<std::string> command, const Torch &torch) {
  std::string key = clang::getClangFullVersion() + Layout + llvm::join(command, "\n");
  for (const Resource &resource : resourcesUnder("tool/verify/reference/aten/preamble"))
    key += resource.text;
  key += llvm::expectedToOptional(readFile(torch.root + "/version.py")).value_or("");
  for (StringRef word : command)
    if (fs::file_status status; word.consume_front("-isystem") && !fs::status(word, status))
      key += std::to_string(status.getLastModificationTime().time_since_epoch().count());
  return llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true, /*Width=*/16);
}

/// Clang trusts a preamble, so a damaged one would crash every parse or, worse, not crash it.
std::string checksum(const std::string &path) {
  std::string sum;
  for (const std::string &file : {path, path + NamesEnding, path + IncludesEnding}) {
    auto bytes = llvm::MemoryBuffer::getFile(file, false, /*RequiresNullTerminator=*/false);
    if (!bytes)
      return "";
    sum += llvm::utohexstr(llvm::xxh3_64bits((*bytes)->getBuffer()));
  }
  return sum;
}

bool isIntact(const std::string &path) {
  auto recorded = llvm::expectedToOptional(readFile(path + ".sum"));
  return recorded && !recorded->empty() && recorded == checksum(path);
}

/// Removes a preamble, its checksum, and what a killed run had written of it.
void discard(StringRef path) {
  std::error_code error;
  StringRef stem = path.rsplit('.').first;
  for (fs::directory_iterator entry(llvm::sys::path::parent_path(path), error), end;
       !error && entry != end; entry.increment(error))
    if (StringRef(entry->path()).starts_with(stem) && fs::remove(entry->path()))
      std::ignore = fs::remove_directories(entry->path());
}

} // namespace

Expected<std::map<std::vector<std::string>, std::string>>
cachedPreambles(const std::set<std::vector<std::string>> &commands, const Torch &torch,
                unsigned jobs) {
  llvm::SmallString<128> home;
  bool hasHome = llvm::sys::path::cache_directory(home);
  std::string cache = joinPath(home, "thc-migrate");
  if (!hasHome || fs::create_directories(cache) || !fs::is_directory(cache))
    return fail("cannot make the cache folder '" + cache + "'; set XDG_CACHE_HOME");

  std::map<std::vector<std::string>, std::string> paths;
  for (const std::vector<std::string> &command : commands)
    paths[command] = joinPath(cache, cacheKey(command, torch) + ".pch");
  if (llvm::all_of(llvm::make_second_range(paths), isIntact))
    return paths;

  // What another run builds while this one waits is not built again.
  FolderLock lock(cache, FolderLock::Write);
  std::vector<std::vector<std::string>> missing;
  for (const auto &[command, path] : paths)
    if (!isIntact(path)) {
      discard(path);
      missing.push_back(command);
    }
  auto results =
      runIsolated("Precompiling PyTorch's headers", missing.size(), jobs, BuildSeconds,
                  [&](size_t i) { return precompile(missing[i], paths[missing[i]], torch); });
  if (!results)
    return results.takeError();
  for (auto [command, result] : llvm::zip(missing, *results)) {
    if (!result.bytes.empty() || !result.failure.empty()) {
      discard(paths[command]);
      return fail("cannot precompile the headers of the PyTorch in '" + torch.root +
                  "': " + result.bytes + result.failure +
                  "; it needs PyTorch 2.11 or later, g++, and " + "300 MB free in '" + cache + "'");
    }
    if (Error error = writeFile(paths[command] + ".sum", checksum(paths[command])))
      return error;
  }
  return paths;
}

HeaderNames namesIn(const std::string &preamble) {
  return decodeNames(llvm::expectedToOptional(readFile(preamble + NamesEnding)).value_or(""));
}

IncludeGraph includesIn(const std::string &preamble) {
  return IncludeGraph::decode(
      llvm::expectedToOptional(readFile(preamble + IncludesEnding)).value_or(""));
}

} // namespace thcm
