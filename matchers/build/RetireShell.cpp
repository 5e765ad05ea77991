// What a shell script needs once commands are gone from it.
#include "matchers/build/ScriptLines.h"

#include "llvm/Support/Regex.h"

#include <filesystem>

namespace thcm::build {

void fillBranches(ScriptLines &script) {
  static const llvm::Regex Opener(R"((then|do|else|[{(]|&&|\|\|)$)"),
      Closer(R"(^(fi|done|else|elif|[})])($|[^a-z]))");
  const ScriptLine *previous = nullptr;
  ScriptLine *gone = nullptr;
  for (ScriptLine &line : script.lines) {
    if (line.isGone && !line.code.empty())
      gone = &line;
    if (line.isGone || line.code.empty())
      continue;
    if (gone && previous && Opener.match(previous->code) &&
        (Closer.match(line.code) || previous->code.ends_with("&&") ||
         previous->code.ends_with("||"))) {
      script.keepAsNothing(*gone);
    }
    previous = &line;
    gone = nullptr;
  }
}

void joinFolders(ScriptLines &script) {
  static const llvm::Regex Cd("^cd +([A-Za-z0-9_./-]+)$");
  std::vector<ScriptLine *> run;
  std::filesystem::path folder;
  bool hasGone = false;
  auto finish = [&] {
    const std::string joined = StringRef(folder.lexically_normal().string()).rtrim('/').str();
    if (hasGone && run.size() > 1) {
      for (ScriptLine *line : run)
        line->isGone = line != run.front() || joined == ".";
      script.replaced.emplace_back(script.file.rangeOf(run.front()->code), "cd " + joined);
    }
    run.clear();
    folder.clear();
    hasGone = false;
  };
  for (ScriptLine &line : script.lines) {
    llvm::SmallVector<StringRef> parts;
    if (line.isGone) {
      hasGone |= !run.empty();
    } else if (Cd.match(line.code, &parts) && parts[1] != "-" && !line.isPinned) {
      run.push_back(&line);
      folder /= parts[1].str();
    } else if (!line.isBlank()) {
      finish();
    }
  }
  // Nothing is left to run in the last folder.
  for (ScriptLine *line : run)
    line->isGone = hasGone;
}

} // namespace thcm::build
