// Removes the commands that compiled what the ported build script now compiles.
#include "matchers/core/Rule.h"
#include "matchers/ffi/Kernels.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace thcm::ffi {
namespace {

/// Whether a shell's block would be left with no command if `line` were a comment.
bool opensBlock(const SourceFile &script, Range line) {
  static const llvm::Regex Opener(R"((then|do|else|[{(]|&&|\|\||\\)$)");
  for (unsigned at = line.begin; at > script.lineAt(0).begin; at = script.lineAt(at - 1).begin)
    if (StringRef text = script.slice(script.lineAt(at - 1)).trim();
        !text.empty() && text[0] != '#')
      return Opener.match(text);
  return false;
}

/// A recipe stays a recipe, and a block keeps a command.
void retire(Finding &finding, const SourceFile &script, Range command) {
  Range first = script.lineAt(command.begin);
  StringRef before = script.slice({first.begin, command.begin}).ltrim(" \t");
  StringRef after = StringRef(script.text).substr(command.end);
  // A last line may end in a backslash, with an empty line after it.
  StringRef rest = after.ltrim(" \t");
  if ((rest.consume_front("\\\n") || rest.consume_front("\\\r\n")) &&
      rest.take_until([](char c) { return c == '\n'; }).trim().empty())
    command.end += after.find('\\') + 1;
  bool endsLine = script.slice({command.end, script.lineAt(command.end).end}).trim().empty();
  bool isAlone = endsLine && before.ltrim('@').empty() && !opensBlock(script, first);
  StringRef comment = "# The Python build script now compiles the kernels.";
  if (!isAlone)
    finding.replace(command, "true");
  else
    finding.replace(command, (build::isMakefile(script) && before.empty() ? "@" : "") + comment);
}

/// Whether the command links, copies or removes files, and fails if one is missing.
bool needsItsFiles(const Step &step) {
  ArrayRef<std::string> words = step.command.words;
  if (words[0] == "rm")
    return llvm::none_of(words,
                         [](StringRef word) { return word[0] == '-' && word.contains('f'); });
  return !step.output().empty() || llvm::is_contained({"cp", "mv", "ranlib"}, words[0]);
}

/// Has the script tell Python of each condition of a kernel's flags that Python cannot test.
void exportConditions(Finding &finding, const Step &step, ArrayRef<Module> modules,
                      std::set<Location> &done) {
  for (const auto &[test, edit] : step.command.exports)
    for (const Module &module : modules)
      for (const Compilation &compilation : module.compilations)
        for (const KernelFlag &flag : compilation.flags)
          if (step.compiles(module, *compilation.source) &&
              StringRef(flag.condition).contains(test) &&
              done.insert({finding.file, edit.offset}).second)
            finding.insert(edit.offset, edit.text);
}

void propose(RuleContext &context) {
  std::vector<Module> modules = portableModules(context);
  if (modules.empty())
    return;
  KernelFinder finder(context.tree(), context.facts());
  std::map<const SourceFile *, llvm::StringSet<>> unmade;
  std::set<Location> exported;
  for (const Step &step : finder.steps()) {
    llvm::StringSet<> &objects = unmade[step.script];
    bool compiles = llvm::any_of(modules, [&](const Module &module) {
      return llvm::any_of(module.kernels, [&](auto *one) { return step.compiles(module, *one); });
    });
    bool usesObject = needsItsFiles(step) && llvm::any_of(step.objects(), [&](StringRef name) {
                        return objects.contains(name);
                      });
    if (step.script->language != Language::Shell || (!compiles && !usesObject))
      continue;
    objects.insert_range(step.objects());
    Finding finding{.file = step.script->path, .range = step.command.range};
    exportConditions(finding, step, modules, exported);
    if (!finding.edits.empty())
      finding.review("removed, as cpp_extension now compiles this; its flags depend on a test that "
                     "this script now exports, so run the Python build script from here");
    else if (compiles)
      finding.exact("removed, as cpp_extension now compiles this");
    else
      finding.exact("removed, as the object that it takes is no longer made");
    retire(finding, *step.script, step.command.range);
    context.report(std::move(finding));
  }
}

} // namespace

static Rule nvccCommandRule() {
  return {.name = "ffi/nvcc-command",
          .phase = Phase::Module,
          .summary = "Removes the commands that compiled an ffi module's kernels beforehand.",
          .why = "The ported build script compiles them, for the GPU at hand and with PyTorch's "
                 "headers. The shell script or Makefile still works, and still calls it.",
          .before = "nvcc -c -o pool.cu.o pool.cu -Xcompiler -fPIC -arch=sm_52\npython build.py",
          .after = "# The Python build script now compiles the kernels.\npython build.py",
          .limits = "The build script takes over each kernel's macros and the flags that change "
                    "its results, with their conditions. A CMake file is left, unused.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{nvccCommandRule};

} // namespace thcm::ffi
