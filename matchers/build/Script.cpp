#include "matchers/build/Script.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {

namespace path = llvm::sys::path;

bool mayBuild(const SourceFile &python) {
  static constexpr StringRef Signs[] = {"cpp_extension", "Extension(", "nvcc", "-gencode",
                                        "TORCH_CUDA_ARCH_LIST"};
  return llvm::any_of(Signs, [&](StringRef sign) { return StringRef(python.text).contains(sign); });
}

bool servesBuild(const Tree &tree, const SourceFile &python) {
  static constexpr StringRef Signs[] = {"-std=", "-arch", "_GLIBCXX_USE_CXX11_ABI"};
  if (llvm::none_of(Signs, [&](StringRef sign) { return StringRef(python.text).contains(sign); }))
    return false;
  StringRef name = path::stem(python.path);
  const llvm::Regex import(
      "^[ \t]*(from|import) (.*[ .,])?" +
          llvm::Regex::escape(name == "__init__" ? path::filename(path::parent_path(python.path))
                                                 : name) +
          "([^A-Za-z0-9_]|$)",
      llvm::Regex::Newline);
  return llvm::any_of(tree.files(), [&](const SourceFile &file) {
    return file.language == Language::Python && mayBuild(file) && import.match(file.text);
  });
}

bool isSpelledInScript(const Tree &tree, const SourceFile &source) {
  StringRef name = llvm::sys::path::filename(source.path);
  return llvm::any_of(tree.files(), [&](const SourceFile &file) {
    return !file.isCode() && StringRef(file.text).contains(name);
  });
}

std::vector<Script> scriptsOf(const Tree &tree, const Facts &facts) {
  std::vector<Script> scripts;
  for (const SourceFile &file : tree.files()) {
    if (isOfCi(file))
      continue;
    StringRef text = file.text;
    if (file.language == Language::CMake)
      scripts.push_back(readCMake(tree, file));
    else if (file.language == Language::Python)
      llvm::append_range(scripts, facts.at<Script>({file.path, 0}));
    else if (file.language == Language::Shell &&
             (text.contains_insensitive("nvcc") || text.contains_insensitive("torch") ||
              text.contains("-gencode")))
      scripts.push_back(readShell(tree, file));
  }
  return scripts;
}

std::vector<Script> scriptsOf(const RuleContext &context) {
  std::vector<Script> scripts = scriptsOf(context.tree(), context.facts());
  llvm::StringSet<> peers;
  for (const Rule &rule : allRules())
    if (rule.phase == Phase::Build)
      peers.insert(rule.name);
  for (const Finding &finding : context.findings())
    for (const Move &move : finding.moves)
      if (move.to.empty())
        std::erase_if(scripts, [&](const Script &script) { return script.path == move.from; });
  llvm::StringMap<std::vector<Range>> replaced;
  for (const Finding &finding : context.findings())
    for (const Edit &edit : finding.edits)
      if (!peers.contains(finding.rule))
        replaced[edit.file].push_back(edit.range);
  for (Script &script : scripts) {
    auto isReplaced = [&, &ranges = replaced[script.path]](const Word &word) {
      return llvm::any_of(ranges, [&](Range range) { return range.contains(word.item); });
    };
    std::erase_if(script.lists, [&](auto &list) { return llvm::all_of(list.words, isReplaced); });
    for (WordList &list : script.lists)
      std::erase_if(list.words, isReplaced);
  }
  return scripts;
}

bool isOfCi(const SourceFile &script) {
  return isUnder(script.path, ".github") || isUnder(script.path, ".circleci");
}

bool isUnder(StringRef file, StringRef folder) {
  return folder.empty() || (file.consume_front(folder) && file.starts_with("/"));
}

StringRef folderOf(const Tree &tree, const Script &script) {
  StringRef folder = path::parent_path(script.path);
  bool isCMake = tree.file(script.path).language == Language::CMake;
  auto builds = [&](const SourceFile &file) { return file.isCode() && isUnder(file.path, folder); };
  while (!folder.empty() && !(isCMake ? tree.find((folder + "/CMakeLists.txt").str()) != nullptr
                                      : llvm::any_of(tree.files(), builds)))
    folder = path::parent_path(folder);
  return folder;
}

std::string resolvePath(StringRef folder, StringRef relative) {
  llvm::SmallString<128> joined = path::is_absolute(relative) ? "" : folder;
  path::append(joined, relative);
  path::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
}

bool servesModule(const Script &project, ArrayRef<Script> scripts) {
  return llvm::any_of(scripts, [&](const Script &script) {
    return llvm::any_of(script.targets, [&](const Target &module) {
      return module.kind != Target::Kind::CMake &&
             llvm::any_of(project.targets, [&](const Target &library) {
               return library.kind == Target::Kind::CMake &&
                      llvm::is_contained(module.libraries, library.name);
             });
    });
  });
}

bool lacksAllSources(const Tree &tree, const Script &script) {
  const StringRef folder = path::parent_path(script.path);
  auto isNowhere = [&](StringRef source) {
    if (path::is_absolute(source) || source.starts_with("..") || !isUnder(source, folder) ||
        llvm::sys::fs::exists(tree.root() + "/" + source))
      return false;
    const std::string ending =
        "/" + source.substr(folder.size()).ltrim('/').rsplit('.').first.str();
    return llvm::none_of(tree.files(), [&](const SourceFile &file) {
      return StringRef("/" + file.path).rsplit('.').first.ends_with(ending);
    });
  };
  return !script.targets.empty() && llvm::all_of(script.targets, [&](const Target &target) {
    // The sources of any other plain module may be another generator's to write.
    const bool isCython =
        target.kind == Target::Kind::PlainExtension &&
        llvm::any_of(target.sources, [](StringRef source) { return source.ends_with(".pyx"); });
    return (target.kind == Target::Kind::Extension || isCython) && !target.hasUnknownSources &&
           !target.sources.empty() && llvm::all_of(target.sources, isNowhere);
  });
}

bool isCurrent(const RuleContext &context) {
  return llvm::none_of(context.findings(), [&](const Finding &finding) {
    return finding.isPorted() && context.tree().file(finding.file).isCode();
  });
}

StringRef macroDefinedBy(StringRef flag) {
  return flag.consume_front("-D") ? flag.take_until([](char c) { return c == '=' || c == '('; })
                                  : "";
}

bool includesCccl(const Tree &tree, const Unit &unit) {
  return llvm::any_of(unit.files, [&](const SourceFile *file) {
    return llvm::any_of(file->includes, [&](const Include &include) {
      return !tree.resolve(include) &&
             llvm::is_contained({"thrust", "cub", "cuda"}, include.header.split('/').first);
    });
  });
}

std::vector<const SourceFile *> namedSources(const Tree &tree, const Target &target) {
  std::vector<const SourceFile *> found;
  for (const std::string &source : target.sources) {
    auto link = tree.links().find(source);
    const SourceFile *file = tree.find(link == tree.links().end() ? source : link->second);
    if (file && file->language < Language::Header)
      found.push_back(file);
  }
  return found;
}

std::vector<const SourceFile *> possibleSources(const Tree &tree, const Script &script,
                                                const Target &target) {
  std::vector<const SourceFile *> found = namedSources(tree, target);
  if (!target.hasUnknownSources)
    return found;
  StringRef folder = folderOf(tree, script);
  for (const Unit &unit : tree.units())
    if (isUnder(unit.main->path, folder))
      found.push_back(unit.main);
  return found;
}

} // namespace thcm::build
