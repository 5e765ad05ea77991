// Reads one CMake file: its flags, and its targets as far as its own variables and globs tell.
#include "matchers/build/CMakeCommands.h"
#include "matchers/build/Variables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

namespace thcm::build {
namespace {

using Strings = std::vector<std::string>;
using cmake::Command;

bool isKeyword(StringRef word) {
  return llvm::is_contained({"PUBLIC", "PRIVATE", "INTERFACE", "SYSTEM", "BEFORE", "AFTER"}, word);
}

class CMakeReader {
public:
  CMakeReader(const Tree &tree, const SourceFile &file)
      : tree(tree), file(file), script{.path = file.path}, folder(folderOf(tree, script)) {
    for (StringRef name : {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"})
      values[name] = {"."};
  }

  Script read() {
    for (const Command &command : cmake::commandsOf(file)) {
      readStructure(command);
      readWords(command);
      if (!inDefinition())
        run(command);
    }
    for (Target &target : script.targets) {
      llvm::append_range(target.hostFlags, folderFlags);
      target.deviceFlags = target.hostFlags;
    }
    script.lists = std::move(variables).lists();
    return std::move(script);
  }

private:
  enum class Block { Taken, Doubtful, Definition };

  bool inDefinition() const { return llvm::is_contained(blocks, Block::Definition); }
  StringRef arg(const Command &command, size_t index) const {
    return index < command.args.size() ? file.slice(command.args[index]).trim('"') : "";
  }

  /// Only `if(WITH_CUDA)` and its like are taken to hold.
  void readStructure(const Command &command) {
    StringRef name = command.name;
    if (name == "function" || name == "macro")
      blocks.push_back(Block::Definition);
    else if (name == "if")
      blocks.push_back(command.args.size() == 1 && arg(command, 0).contains("CUDA")
                           ? Block::Taken
                           : Block::Doubtful);
    else if (!blocks.empty() && name.starts_with("else"))
      blocks.back() = Block::Doubtful;
    else if (!blocks.empty() && llvm::is_contained({"endif", "endfunction", "endmacro"}, name))
      blocks.pop_back();
  }

  std::vector<Word> wordsOf(ArrayRef<Range> args) const {
    std::vector<Word> words;
    for (Range whole : args) {
      if (file.slice(whole) == "CACHE")
        break;
      StringRef text = file.slice(whole);
      bool isQuoted = text.size() > 1 && text.starts_with("\"") && text.ends_with("\"");
      std::vector<Word> split =
          splitWords(file, {whole.begin + isQuoted, whole.end - isQuoted}, " \t\r\n;");
      if (split.size() == 1 && args.size() > 1)
        split[0].item = whole;
      llvm::append_range(words, split);
    }
    return words;
  }

  void readWords(const Command &command) {
    StringRef name = command.name;
    ArrayRef<Range> args = command.args;
    if (args.empty() || llvm::is_contained({"message", "if", "elseif", "option"}, name) ||
        name.contains("check_") || name.starts_with("end") || name == "else")
      return;
    if (name == "set_source_files_properties" && !file.slice(command.range).contains(".cu"))
      return;
    // The numbers in a function are a table to choose from, not the choice.
    auto define = [&](StringRef variable, bool appends, ArrayRef<Range> value) {
      variable.consume_front("ENV{");
      variables.add(inDefinition() ? "" : variable.rtrim('}'), appends, wordsOf(value));
    };
    if (name == "set" || name == "foreach")
      return define(arg(command, 0), false, args.drop_front());
    if (name == "list" || name == "string") {
      if (args.size() > 2 && arg(command, 0).ends_with("PEND"))
        define(arg(command, 1), true, args.drop_front(2));
      return;
    }
    for (size_t i = 0; i + 1 < args.size(); ++i)
      if (llvm::is_contained({"CXX_STANDARD", "CUDA_STANDARD", "CUDA_ARCHITECTURES"},
                             arg(command, i)))
        define(("CMAKE_" + arg(command, i)).str(), false,
               name == "set_property" ? args.drop_front(i + 1) : args.slice(i + 1, 1));
    define("", false, args);
  }

  /// A variable that is not known stays as it is spelled.
  Strings expand(const Command &command) const {
    Strings words;
    for (size_t i = 0; i < command.args.size(); ++i) {
      std::string text;
      for (StringRef rest = arg(command, i); !rest.empty();) {
        auto [before, use] = rest.split("${");
        auto [name, after] = use.split('}');
        auto value = values.find(name);
        text += before;
        if (!use.empty())
          text +=
              value == values.end() ? ("${" + name + "}").str() : llvm::join(value->second, ";");
        rest = after;
      }
      constexpr size_t MaxLength = 1 << 20;
      for (StringRef word : llvm::split(StringRef(text).take_front(MaxLength), ';'))
        if (!word.empty())
          words.push_back(word.str());
    }
    return words;
  }

  Strings glob(ArrayRef<std::string> patterns, bool recursive) const {
    namespace path = llvm::sys::path;
    Strings found;
    for (const std::string &spelled : patterns) {
      std::string pattern = resolvePath(folder, spelled);
      auto names = llvm::expectedToOptional(llvm::GlobPattern::create(path::filename(pattern)));
      StringRef parent = path::parent_path(pattern);
      if (!names || parent.find_first_of("$*") != StringRef::npos) {
        found.push_back("${unknown}");
        continue;
      }
      auto files = tree.files();
      for (auto source = llvm::partition_point(
               files, [&](auto &one) { return StringRef(one.path) < parent; });
           source != files.end() && StringRef(source->path).starts_with(parent); ++source)
        if (source->isCode() &&
            (recursive ? isUnder(source->path, parent)
                       : path::parent_path(source->path) == parent) &&
            names->match(path::filename(source->path)))
          found.push_back(toRoot() + source->path);
    }
    return found;
  }

  std::string toRoot() const {
    std::string up;
    for (size_t i = folder.empty() ? 0 : folder.count('/') + 1; i > 0; --i)
      up += "../";
    return up;
  }

  void addSources(Target &target, ArrayRef<std::string> words) const {
    for (StringRef word : words) {
      target.hasUnknownSources |= word.contains('$');
      target.usesCuda |= word.ends_with(".cu");
      target.sources.push_back(resolvePath(folder, word));
    }
  }

  void addFlags(Strings &flags, StringRef command, ArrayRef<std::string> words) const {
    if (llvm::is_contained(blocks, Block::Doubtful))
      return;
    for (StringRef word : words) {
      if (isKeyword(word) || word.contains('$'))
        continue;
      if (command.ends_with("include_directories"))
        flags.push_back("-I" + resolvePath(folder, word));
      else if (word.consume_front("-D") || command.ends_with("compile_definitions"))
        flags.push_back("-D" + word.str());
    }
  }

  /// CMake refuses a mix of target_link_libraries calls with and without PRIVATE and its like.
  void readLibraries(Target &target, const Command &command, ArrayRef<std::string> words) const {
    llvm::append_range(target.libraries, words);
    if (blocks.empty())
      target.librarySlot = {{command.args.back().end, " @"}};
    else if (!words.empty() && isKeyword(words[0]) && !target.librarySlot.empty())
      target.librarySlot[0].text.insert(target.librarySlot[0].text.find('@'), "PRIVATE ");
  }

  void run(const Command &command) {
    StringRef name = command.name;
    Strings words = expand(command);
    if (words.empty())
      return;
    ArrayRef<std::string> rest = ArrayRef(words).drop_front();
    auto target = llvm::find_if(script.targets, [&](auto &one) { return one.name == words[0]; });
    if (name == "set") {
      values[words[0]] = rest;
    } else if (name == "project") {
      values["PROJECT_NAME"] = {words[0]};
      values["PROJECT_SOURCE_DIR"] = values["CMAKE_SOURCE_DIR"] = {"."};
    } else if (name == "list" && words[0] == "APPEND" && !rest.empty()) {
      llvm::append_range(values[rest[0]], rest.drop_front());
    } else if (name == "file" && words[0].starts_with("GLOB") && !rest.empty()) {
      values[rest[0]] = glob(rest.drop_front(), words[0] != "GLOB");
    } else if (name.ends_with("add_library") || name.ends_with("add_executable") ||
               name == "pybind11_add_module") {
      StringRef scope = name.starts_with("p") ? " PRIVATE" : "";
      unsigned lineEnd = file.lineAt(command.range.end - 1).end;
      std::string link = ("\n" + file.indentAt(command.range.begin) + "target_link_libraries(" +
                          arg(command, 0) + scope + " @)")
                             .str();
      // FindCUDA reads its flags when the target is made.
      const std::string deviceFlag =
          (name.starts_with("cuda_") ? "list(APPEND CUDA_NVCC_FLAGS @)\n"
                                     : "add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:@>)\n") +
          file.indentAt(command.range.begin).str();
      addSources(
          script.targets.emplace_back(Target{
              .kind = Target::Kind::CMake,
              .name = words[0],
              .range = command.range,
              .librarySlot = {{static_cast<unsigned>(file.slice({0, lineEnd}).rtrim("\r\n").size()),
                               link}},
              .deviceFlagSlot = {{command.range.begin, deviceFlag}}}),
          rest);
    } else if (!name.starts_with("target_")) {
      if (name.ends_with("include_directories") || name.ends_with("_definitions"))
        addFlags(folderFlags, name, words);
    } else if (target != script.targets.end()) {
      if (name == "target_sources")
        addSources(*target, rest);
      else if (name == "target_link_libraries")
        readLibraries(*target, command, rest);
      else
        addFlags(target->hostFlags, name, rest);
    }
  }

  const Tree &tree;
  const SourceFile &file;
  Script script;
  StringRef folder;
  std::vector<Block> blocks;
  Variables variables;
  /// Paths in these are relative to `folder`.
  llvm::StringMap<Strings> values;
  Strings folderFlags;
};

} // namespace

Script readCMake(const Tree &tree, const SourceFile &file) {
  return CMakeReader(tree, file).read();
}

} // namespace thcm::build
