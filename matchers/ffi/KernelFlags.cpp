#include "matchers/ffi/KernelFlags.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::ffi {
namespace {

using llvm::sys::path::filename;
using Words = std::vector<std::string>;

/// One way in which a command compiles a kernel.
struct Way {
  Conditions conditions;
  Words flags;
};

/// The others say where headers are, which GPU it is for, or how to link.
Words codeFlags(ArrayRef<std::string> words, bool isForNvcc, bool runsNvcc) {
  static const llvm::Regex Common("^-([DU].+|O[0-3s]?)$"),
      Device("^(-G|--?(use_fast_math|lineinfo|expt-.*|extended-lambda|restrict))$"),
      Option("^--?(fmad|ftz|prec-div|prec-sqrt|maxrregcount|default-stream)(=|$)"),
      Host("^-(Ofast|f.*|m.*)$");
  Words flags;
  for (; !words.empty(); words = words.drop_front()) {
    std::string flag = words[0], usual = build::withDefaults(flag);
    bool isOption = isForNvcc && runsNvcc && Option.match(usual);
    if (words.size() > 1 && (flag == "-D" || flag == "-U"))
      flag += words[1];
    else if (words.size() > 1 && isOption && !StringRef(usual).contains('='))
      flag += "=" + words[1];
    else if (!Common.match(usual) && !isOption &&
             !(runsNvcc ? isForNvcc && Device.match(usual) : Host.match(usual) && !isForNvcc))
      continue;
    if (StringRef(flag).lower() != "-fpic" && !llvm::is_contained(flags, flag))
      flags.push_back(flag);
  }
  return flags;
}

/// How surely a command line means `kernel`, and not a file of the same name. 0 is not at all.
unsigned fitOf(const Step &step, const SourceFile &kernel) {
  if (step.sources().empty())
    return 1;
  unsigned best = 0;
  for (const std::string &word : step.command.words) {
    std::string folder = build::resolvePath(step.folder, step.command.folder);
    if (build::resolvePath(folder, word) == kernel.path)
      return 4;
    if (filename(word) == filename(kernel.path))
      best = std::max(best, StringRef("/" + kernel.path).ends_with("/" + word) ? 3U : 2U);
  }
  return best;
}

/// By the object that they make. Of scripts that compile a kernel alike, the first counts.
std::map<std::string, std::vector<Way>> waysOf(ArrayRef<Step> steps, const Module &module,
                                               const SourceFile &kernel) {
  std::map<std::string, std::vector<Way>> ways;
  const SourceFile *script = nullptr;
  std::pair<bool, unsigned> best = {false, 1};
  auto objects = llvm::make_second_range(llvm::make_range(module.objectsOf.equal_range(&kernel)));
  for (const Step &step : steps) {
    const bool compiles = step.compiles(module, kernel);
    for (const build::Variant &variant : step.command.variants) {
      Step run{step.script,
               step.folder,
               {.words = build::wordsOf(build::withDefaults(variant.text)),
                .folder = step.command.folder}};
      if (run.command.words.empty() || !(compiles || run.compiles(module, kernel)) ||
          !fitOf(run, kernel))
        continue;
      bool isLinked = llvm::is_contained(
          llvm::map_range(objects, [](StringRef path) { return filename(path); }), run.output());
      if (std::pair fit(isLinked, fitOf(run, kernel)); fit > best || (fit == best && !script)) {
        ways.clear();
        best = fit;
        script = step.script;
      } else if (fit < best || script != step.script) {
        continue;
      }
      Way way{variant.conditions, codeFlags(build::wordsOf(variant.text),
                                            kernel.language == Language::Cuda, run.runsNvcc())};
      std::erase_if(way.conditions, [](const auto &condition) {
        return StringRef(condition.first).starts_with(build::ShellValues::LoopMark);
      });
      ways[isLinked ? run.output().str() : ""].push_back(std::move(way));
    }
  }
  return ways;
}

std::string pythonOf(const Conditions &conditions) {
  Words terms;
  for (const auto &[test, holds] : conditions) {
    auto [left, right] = StringRef(test).split(" == ");
    terms.push_back(holds ? test : right.empty() ? "not " + test : (left + " != " + right).str());
  }
  return llvm::join(terms, " and ");
}

/// Each way with the flag keeps just the conditions that tell it from all those without.
std::string conditionOf(StringRef flag, ArrayRef<Way> ways) {
  auto isApart = [&](const Conditions &conditions) {
    return llvm::all_of(ways, [&](const Way &way) {
      return llvm::is_contained(way.flags, flag) || llvm::any_of(conditions, [&](const auto &one) {
               auto there = way.conditions.find(one.first);
               return there != way.conditions.end() && there->second != one.second;
             });
    });
  };
  std::set<Conditions> needed;
  for (const Way &way : ways) {
    if (!llvm::is_contained(way.flags, flag))
      continue;
    Conditions fewest = way.conditions;
    for (const auto &condition : way.conditions)
      if (fewest.erase(condition.first); !isApart(fewest))
        fewest.insert(condition);
    if (fewest.empty())
      return "";
    needed.insert(std::move(fewest));
  }
  return llvm::join(llvm::map_range(needed, pythonOf), " or ");
}

std::vector<KernelFlag> flagsOf(ArrayRef<Way> ways, Words &lost) {
  // A later flag overrides an earlier one, so each stays behind those that it followed.
  Words all;
  for (const Way &way : ways)
    for (size_t at = 0; const std::string &flag : way.flags) {
      size_t known = llvm::find(all, flag) - all.begin();
      if (known == all.size())
        all.insert(all.begin() + static_cast<long>(known = at), flag);
      at = std::max(at, known + 1);
    }
  std::vector<KernelFlag> flags;
  for (const std::string &flag : all)
    if (std::optional<std::string> python = build::pythonFor(flag))
      flags.push_back({build::withDefaults(flag), *python, conditionOf(flag, ways)});
    else if (!llvm::is_contained(lost, flag))
      lost.push_back(flag);
  return flags;
}

/// The macros of the CMake target that built a kernel.
std::optional<Way> wayInCMake(const Tree &tree, const SourceFile &kernel) {
  for (const SourceFile &file : tree.files())
    if (file.language == Language::CMake)
      for (const build::Target &target : build::readCMake(tree, file).targets)
        if (llvm::is_contained(build::namedSources(tree, target), &kernel))
          return Way{.flags = codeFlags(target.deviceFlags, true, true)};
  return std::nullopt;
}

/// Whether a macro that only the C files had would now reach code of the kernel's that uses it.
bool meetsOthersMacros(const Tree &tree, const Module &module, const Compilation &compilation) {
  Words names = module.call.macroNames;
  for (const Macro &macro : module.call.macros)
    if (llvm::any_of(compilation.flags, [&](const KernelFlag &flag) {
          return flag.condition.empty() && flag.text == "-D" + macro.name + macro.value;
        }))
      std::erase(names, macro.name);
  return llvm::any_of(tree.unitFor(*compilation.source).files, [&](const SourceFile *file) {
    return llvm::any_of(file->tokens, [&](const Token &token) {
      return llvm::is_contained(names, file->slice(token));
    });
  });
}

} // namespace

void readKernelFlags(const Tree &tree, ArrayRef<Step> steps, Module &module) {
  std::vector<Compilation> &all = module.compilations;
  for (const SourceFile *kernel : module.kernels) {
    std::map<std::string, std::vector<Way>> ways = waysOf(steps, module, *kernel);
    if (std::optional<Way> way = ways.empty() ? wayInCMake(tree, *kernel) : std::nullopt)
      ways[""] = {*way};
    for (const auto &[object, some] : ways)
      all.push_back({kernel, flagsOf(some, module.lostFlags), ways.size() > 1});
  }

  // PyTorch has one list of flags for nvcc, and the host compiler's is that of the C files.
  auto isCuda = [](const SourceFile *kernel) { return kernel->language == Language::Cuda; };
  std::vector<std::vector<KernelFlag>> forNvcc;
  for (const Compilation &one : all)
    if (isCuda(one.source))
      forNvcc.push_back(one.flags);
  bool areAlike = llvm::all_equal(forNvcc);
  for (Compilation &one : all)
    one.standsApart |= (!one.flags.empty() && !(areAlike && isCuda(one.source))) ||
                       meetsOthersMacros(tree, module, one);
}

std::vector<std::string> pythonItems(ArrayRef<KernelFlag> flags) {
  Words items;
  while (!flags.empty()) {
    const std::string &condition = flags[0].condition;
    Words some;
    do
      some.push_back(flags.consume_front().python);
    while (!flags.empty() && !condition.empty() && flags[0].condition == condition);
    items.push_back(condition.empty()
                        ? some[0]
                        : "*([" + llvm::join(some, ", ") + "] if " + condition + " else [])");
  }
  return items;
}

} // namespace thcm::ffi
