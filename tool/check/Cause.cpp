#include "tool/check/Cause.h"

#include "matchers/api/Table.h"
#include "tool/explain/Errors.h"
#include "tool/frontend/CompilerOutput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::check {
namespace {

/// The first group of the first match, or nothing.
StringRef firstMatch(StringRef pattern, StringRef text) {
  llvm::SmallVector<StringRef> parts;
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, &parts) ? parts[1] : "";
}

/// The innermost place of Python's traceback that is in the tree.
std::optional<Location> placeInTraceback(const Tree &tree, StringRef copy, StringRef folder,
                                         StringRef log) {
  static const llvm::Regex Frame(R"re(^ *File "(.*)", line ([0-9]+))re");
  std::optional<Location> place;
  llvm::SmallVector<StringRef> parts;
  for (StringRef line : llvm::split(log, '\n'))
    if (Frame.match(line, &parts))
      if (std::optional<Location> here = placeInCopy(tree, copy, folder, parts[1], parts[2]))
        place = here;
  return place;
}

void addRemedy(Cause &cause) {
  const std::string message = cause.message;
  const StringRef header = firstMatch("^([^ :]+): No such file or directory", message);
  const StringRef name = firstMatch(R"(["']([A-Za-z_][A-Za-z0-9_:]*)["'])", message);
  const StringRef module = firstMatch("No module named '([^']*)'", message);
  if (const StringRef symbol = firstMatch("undefined symbol: ([^ ,]+)", message); !symbol.empty()) {
    cause.message = "undefined symbol " + llvm::demangle(symbol);
    cause.remedy = "add the source or the library that defines it to the build, and check that "
                   "its declaration has the same parameters and linkage";
  } else if (StringRef(message).contains(" unstable symbols")) {
    cause.remedy = "see what 'thc-migrate diff --target stable' says of this module";
  } else if (llvm::is_contained({"ATen/ATen.h", "torch/extension.h", "torch/torch.h"}, header)) {
    cause.remedy = "give the build the include folders of the installed PyTorch";
  } else if (auto advice = api::table().adviceAbout(header.empty() ? name.str()
                                                                   : ("<" + header + ">").str())) {
    cause.remedy = "write " + advice->str();
  } else if (const std::vector<Diagnosis> known = diagnose(message); !known.empty()) {
    cause.remedy =
        known[0].rule.empty() ? known[0].fix : "see 'thc-migrate explain " + known[0].rule + "'";
  } else if (!header.empty()) {
    cause.remedy = "install the library that has this header, or give the build its folder";
  } else if (!module.empty() && !module.starts_with("torch")) {
    cause.remedy = "install that module, or mend the import";
    cause.isOfThisMachine = true;
  } else {
    cause.remedy = "mend it by hand";
  }
}

} // namespace

StringRef lastLine(StringRef log) {
  log = log.rtrim();
  return log.substr(log.rfind('\n') + 1).trim();
}

Cause causeOf(const Tree &tree, StringRef copy, const Step &step, StringRef log) {
  const StringRef folder = llvm::sys::path::parent_path(step.origin.file);
  Cause cause{step.origin};
  // From the most telling to the least: a compiler, its driver or the linker, CMake, and Python.
  const StringRef other =
      firstMatch("^(nvcc fatal *:.*|.*undefined reference to.*|.*cannot find -l.*|"
                 "[^ ]*(cc|\\+\\+)(1|1plus)?: (fatal )?error: .*|.*: command not found)$",
                 log);
  if (std::optional<CompilerError> error = firstCompilerError(tree, copy, folder, log)) {
    cause = {error->place.value_or(step.origin), error->message};
  } else if (!other.empty()) {
    cause.message = other;
  } else if (const size_t at = log.find("CMake Error"); at != StringRef::npos) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(log.substr(at).split("\n\n").first, words);
    cause.message = llvm::join(words, " ");
  } else {
    cause = {placeInTraceback(tree, copy, folder, log).value_or(step.origin), lastLine(log).str()};
  }
  for (size_t at; (at = cause.message.find(copy.str() + "/")) != std::string::npos;)
    cause.message.erase(at, copy.size() + 1);
  addRemedy(cause);
  return cause;
}

} // namespace thcm::check
