// Removes the commands that compiled what the ported build script now compiles.
#include "matchers/build/Retire.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Kernels.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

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

bool compilesKernel(const Step &step, ArrayRef<Module> modules) {
  return llvm::any_of(modules, [&](const Module &module) {
    return llvm::any_of(module.kernels, [&](auto *one) { return step.compiles(module, *one); });
  });
}

/// The steps of one script that compile a kernel, or take or clear away its object.
std::vector<const Step *> needless(ArrayRef<const Step *> steps, ArrayRef<Module> modules) {
  llvm::StringSet<> objects;
  std::vector<const Step *> found;
  auto isUnmade = [&](StringRef name) { return objects.contains(name); };
  for (const Step *step : steps)
    if (compilesKernel(*step, modules) ||
        (needsItsFiles(*step) && llvm::any_of(step->objects(), isUnmade))) {
      objects.insert_range(step->objects());
      found.push_back(step);
    }
  auto onlyClears = [&](const Step &step) {
    ArrayRef<std::string> words = step.command.words;
    return words[0] == "rm" && !build::isMakefile(*step.script) && !step.objects().empty() &&
           llvm::all_of(words.drop_front(), [&](StringRef word) {
             return word.starts_with("-") || isUnmade(llvm::sys::path::filename(word));
           });
  };
  llvm::copy_if(steps, std::back_inserter(found), [&](auto *step) { return onlyClears(*step); });
  return found;
}

void propose(RuleContext &context) {
  std::vector<Module> modules = portableModules(context);
  if (modules.empty())
    return;
  KernelFinder finder(context.tree(), context.facts());
  llvm::MapVector<const SourceFile *, std::vector<const Step *>> scripts;
  for (const Step &step : finder.steps())
    if (step.script->language == Language::Shell && !build::isOfCi(*step.script))
      scripts[step.script].push_back(&step);
  for (const auto &[script, steps] : scripts) {
    Finding finding{.file = script->path};
    std::vector<Range> commands;
    std::set<Location> exported;
    for (const Step *step : needless(steps, modules)) {
      exportConditions(finding, *step, modules, exported);
      if (!llvm::is_contained(commands, step->command.range))
        commands.push_back(step->command.range);
    }
    if (commands.empty())
      continue;
    finding.range = commands.front();
    const StringRef what = "no longer compiles the kernels, as cpp_extension does";
    if (finding.edits.empty())
      finding.exact(what);
    else
      finding.review(what + "; their flags depend on a test that this script now exports, so run "
                            "the Python build script from here");
    build::retire(finding, *script, commands, RetiredRemark);
    context.report(std::move(finding));
  }
}

} // namespace

static Rule nvccCommandRule() {
  return {
      .name = "ffi/nvcc-command",
      .phase = Phase::Module,
      .summary = "Removes the commands that compiled an ffi module's kernels beforehand.",
      .why = "The ported build script compiles them, for the GPU at hand and with PyTorch's "
             "headers. The shell script or Makefile still works, and still calls it. The comments, "
             "echoes, folder changes and variables that only served those commands go too.",
      .before = "nvcc -c -o pool.cu.o pool.cu -Xcompiler -fPIC -arch=sm_52\npython build.py",
      .after = "python build.py",
      .limits = "The build script takes over each kernel's macros and the flags that change "
                "its results, with their conditions.",
      .scope = Scope::Everywhere,
      .propose = propose};
}

static const Registration Rules{nvccCommandRule};

} // namespace thcm::ffi
