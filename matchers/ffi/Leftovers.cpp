// What else belonged to an ffi build: its nvcc commands, its generated package and its setup.py.
#include "matchers/build/Edits.h"
#include "matchers/ffi/Kernels.h"
#include "matchers/ffi/Rules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::ffi {
namespace {

namespace path = llvm::sys::path;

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

void retireCommands(RuleContext &context) {
  std::vector<Module> modules = portableModules(context);
  if (modules.empty())
    return;
  KernelFinder finder(context.tree(), context.facts());
  std::map<const SourceFile *, llvm::StringSet<>> unmade;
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
    retire(finding, *step.script, step.command.range);
    context.report(compiles
                       ? finding.exact("removed, as cpp_extension now compiles this")
                       : finding.exact("removed, as the object that it takes is no longer made"));
  }
}

void removePackages(RuleContext &context) {
  std::vector<Module> modules = modulesOf(context.tree(), context.facts());
  for (const Location &where : context.facts().places<Script>()) {
    Script script = context.facts().at<Script>(where).front();
    if (!script.isWrapper)
      continue;
    auto maker = llvm::find_if(modules, [&](const Module &module) {
      return module.obstacle.empty() && where.file == module.package() + "/__init__.py";
    });
    Finding finding{.file = where.file, .range = script.use, .moves = {{where.file, ""}}};
    if (maker != modules.end())
      context.report(finding.exact("removed, as it would hide the module " + maker->call.name));
    else
      context.report(finding.hazard("torch.utils.ffi generated this package, so importing it "
                                    "raises, and no ported script builds a module in its place"));
  }
}

/// `_ext/pool/*.so` and `_ext/pool/_pool.so` become `_ext/pool*.so`.
void repointPackageData(Finding &finding, const SourceFile &file, const python::TextEdit &item,
                        ArrayRef<Module> modules) {
  StringRef name = path::filename(item.text), folder = path::parent_path(item.text);
  size_t at = file.slice(item.range).rfind(("/" + name).str());
  if (at == StringRef::npos || !name.contains(".so") ||
      llvm::none_of(modules, [&](auto &module) { return module.leaf() == path::filename(folder); }))
    return;
  unsigned begin = item.range.begin + at;
  finding.replace({begin, static_cast<unsigned>(begin + 1 + name.size())}, "*.so");
}

void portSetup(RuleContext &context) {
  const Tree &tree = context.tree();
  std::vector<Module> modules = portableModules(context);
  if (modules.empty())
    return;
  bool needsCffi = llvm::any_of(tree.files(), [](const SourceFile &file) {
    return StringRef(file.text).contains("import cffi") ||
           StringRef(file.text).contains("from cffi");
  });
  for (const Location &where : context.facts().places<Setup>()) {
    const SourceFile &file = tree.file(where.file);
    Setup setup = context.facts().at<Setup>(where).front();
    if (llvm::none_of(modules, [&](const Module &module) {
          return build::isUnder(module.script->path, path::parent_path(file.path));
        }))
      continue;
    Finding finding{.file = file.path, .range = setup.range};
    if (!setup.obstacle.empty()) {
      context.report(finding.manual(setup.obstacle + "; put the build script's extension in " +
                                    "ext_modules, and build it with BuildExtension"));
      continue;
    }
    for (const auto &[range, text] : setup.edits)
      finding.replace(range, text);
    for (const auto &[range, text] : setup.requirements)
      if (!needsCffi && StringRef(text).take_while(llvm::isAlnum) == "cffi")
        build::removeItems(finding, file, range);
    for (const python::TextEdit &item : setup.packageData)
      repointPackageData(finding, file, item, modules);
    if (!finding.edits.empty())
      context.report(finding.exact("this now installs the cpp_extension module"));
  }
}

} // namespace

Rule nvccCommandRule() {
  return {.name = "ffi/nvcc-command",
          .summary = "Removes the commands that compiled an ffi module's kernels beforehand.",
          .why = "The ported build script compiles them, for the GPU at hand and with PyTorch's "
                 "headers. The shell script or Makefile still works, and still calls it.",
          .before = "nvcc -c -o pool.cu.o pool.cu -Xcompiler -fPIC -arch=sm_52\npython build.py",
          .after = "# The Python build script now compiles the kernels.\npython build.py",
          .limits = "The build script takes over the macros and the flags that change results, "
                    "unless they are set under a condition. A CMake file is left, unused.",
          .scope = Scope::Everywhere,
          .propose = retireCommands};
}

Rule generatedPackageRule() {
  return {.name = "ffi/generated-package",
          .summary = "Deletes the __init__.py that create_extension generated for a module.",
          .why = "Python prefers a package to a module of the same name, so the build would pass "
                 "and the import would fail.",
          .before = "_ext/pool/__init__.py",
          .after = "_ext/pool.cpython-311-x86_64-linux-gnu.so",
          .limits = "The old binary beside it stays, and is never loaded.",
          .scope = Scope::Everywhere,
          .propose = removePackages};
}

Rule setupScriptRule() {
  return {.name = "ffi/setup-script",
          .summary = "Makes a setup.py install the ported module.",
          .why = "cffi_modules takes only what cffi builds, and package_data names the old binary.",
          .before = "setup(cffi_modules=['build.py:ffi'])",
          .after = "setup(ext_modules=[run_path('build.py')['ffi']],\n"
                   "      cmdclass={'build_ext': BuildExtension})",
          .limits = "It must be in the build script's folder. One with ext_modules or a build_ext "
                    "of its own is reported.",
          .scope = Scope::Everywhere,
          .propose = portSetup};
}

} // namespace thcm::ffi
