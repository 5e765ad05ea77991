#include "tool/frontend/Preamble.h"

#include "tool/frontend/Overlay.h"
#include "tool/support/Files.h"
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

/// In CUDA, Clang lists every function for a last check of host and device calls. With that list in
/// the preamble, each unit would load all of PyTorch.
class ForgetDeferredChecks final : public clang::SemaConsumer {
public:
  void InitializeSema(clang::Sema &instance) override { sema = &instance; }
  void HandleTranslationUnit(clang::ASTContext &) override {
    sema->DeclsToCheckForDeferredDiags.clear();
  }

private:
  clang::Sema *sema = nullptr;
};

class PrecompileAction final : public clang::GeneratePCHAction {
public:
  explicit PrecompileAction(StringRef output) : output(output) {}

  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.getFrontendOpts().OutputFile = output;
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getFrontendOpts().DisableFree = true;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<ForgetDeferredChecks>());
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    if (!consumers.back())
      return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

private:
  std::string output;
};

/// Returns the first error.
std::string precompile(std::vector<std::string> command, StringRef output) {
  command.push_back(joinPath(ReferenceRoot, "aten/preamble/preamble.h"));
  clang::TextDiagnosticBuffer diagnostics;
  runClang(command, referenceOverlay(), std::make_unique<PrecompileAction>(output), diagnostics);
  return diagnostics.err_begin() == diagnostics.err_end() ? "" : diagnostics.err_begin()->second;
}

/// Clang is told not to validate a preamble, which would cost more than using it. The key holds
/// what it depends on instead: a reinstalled PyTorch or CUDA rewrites the header folders on the
/// command.
std::string cacheKey(ArrayRef<std::string> command, const Torch &torch) {
  std::string key = clang::getClangFullVersion() + llvm::join(command, "\n");
  for (const Resource &resource : resourcesUnder("tool/reference/aten/preamble"))
    key += resource.text;
  key += llvm::expectedToOptional(readFile(torch.root + "/version.py")).value_or("");
  for (StringRef word : command)
    if (fs::file_status status; word.consume_front("-isystem") && !fs::status(word, status))
      key += std::to_string(status.getLastModificationTime().time_since_epoch().count());
  return llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true);
}

} // namespace

Expected<std::map<std::vector<std::string>, std::string>>
cachedPreambles(const std::set<std::vector<std::string>> &commands, const Torch &torch,
                unsigned jobs) {
  llvm::SmallString<128> cache;
  if (!llvm::sys::path::cache_directory(cache) || fs::create_directories(cache + "/thc-migrate"))
    return fail("cannot make the cache folder '" + cache + "/thc-migrate'; set XDG_CACHE_HOME");

  std::map<std::vector<std::string>, std::string> paths;
  std::vector<std::vector<std::string>> missing;
  for (const std::vector<std::string> &command : commands) {
    paths[command] = (cache + "/thc-migrate/" + cacheKey(command, torch) + ".pch").str();
    if (!fs::exists(paths[command]))
      missing.push_back(command);
  }
  auto results = runIsolated("Precompiling PyTorch's headers", missing.size(), jobs,
                             [&](size_t i) { return precompile(missing[i], paths[missing[i]]); });
  if (!results)
    return results.takeError();
  for (const TaskResult &result : *results)
    if (!result.bytes.empty() || !result.failure.empty())
      return fail("cannot precompile the headers of the PyTorch in '" + torch.root +
                  "': " + result.bytes + result.failure + "; it needs PyTorch 2.11 or later");
  return paths;
}

} // namespace thcm
