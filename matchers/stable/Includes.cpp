// Takes ATen's headers out of a module that moves to the stable ABI.
#include "matchers/include/Lack.h"
#include "matchers/stable/Modules.h"
#include "matchers/stable/Rows.h"

#include "llvm/Support/Path.h"

namespace thcm::stable {
namespace {

/// Whether the unit calls a function that <math.h> overloads for float, and <cmath> alone does not.
bool callsOverloadedMath(const Unit &unit) {
  static constexpr StringRef Names[] = {"abs",   "acos",  "asin",  "atan",  "atan2", "ceil",
                                        "cos",   "exp",   "fabs",  "floor", "fmax",  "fmin",
                                        "fmod",  "isinf", "isnan", "log",   "log2",  "pow",
                                        "round", "sin",   "sqrt",  "tan",   "tanh"};
  return llvm::any_of(unit.files, [](const SourceFile *file) {
    for (size_t i = 0; i < file->tokens.size(); ++i)
      if (file->is(i + 1, tok::l_paren) && llvm::is_contained(Names, file->spelling(i)) &&
          !file->is(i - 1, tok::coloncolon) && !isAccessed(*file, i))
        return true;
    return false;
  });
}

bool losesMath(const Tree &tree, const SourceFile &file, StringRef header) {
  const bool brought = provides(header, "math.h") || header == "torch/torch.h" ||
                       provides(header, "ATen/cuda/CUDAContext.h");
  return brought && llvm::any_of(tree.units(), [&](const Unit &unit) {
           return unit.language() != Language::Cuda && unit.files.contains(&file) &&
                  callsOverloadedMath(unit);
         });
}

std::optional<Finding> port(const Tree &tree, const SourceFile &file, const Include &include) {
  const Range line = file.span(file.directives[include.directive]);
  // A comment beside it says what it was for.
  const StringRef rest = file.slice({line.end, file.lineAt(line.end - 1).end}).trim();
  Finding finding{.file = file.path, .range = file.rangeOf(include.header)};
  auto replaceBy = [&](StringRef header) {
    finding.remove(withOwnLines(
        file, {line.begin, rest.starts_with("//") ? file.rangeOf(rest).end : line.end}));
    finding.needs.push_back({{file.path, line.end}, header.str()});
    return finding.exact(include.header + " gives way to " + header);
  };
  const SourceFile *target = tree.resolve(include);
  if (target && !twinOf(*target).empty())
    return replaceBy(twinOf(*target));
  if (target && isHelper(*target) && !isHelper(file)) {
    const StringRef name = llvm::sys::path::filename(include.header);
    finding.insert(file.rangeOf(name).begin, llvm::sys::path::filename(Folder.drop_back()) + "/");
    return finding.exact("now includes the stable copy of " + name);
  }
  if (target || !isUnstableHeader(include.header))
    return std::nullopt;
  if (losesMath(tree, file, include.header))
    finding.needs.push_back({{file.path, line.end}, "math.h"});
  const bool isForGpu = include.header.contains("/cuda/") || include.header.starts_with("THC/");
  return replaceBy(isForGpu ? (Folder + "gpu.h").str() : MainHeader.str());
}

void propose(RuleContext &context) {
  const std::vector<const SourceFile *> files = movingFiles(context);
  for (const SourceFile *file : files)
    for (const Include &include : file->includes)
      if (std::optional<Finding> finding = port(context.tree(), *file, include))
        context.report(*finding);
  for (const Location &place : context.facts().places<include::Lack>())
    for (const include::Lack &lack : context.facts().at<include::Lack>(place)) {
      Finding finding{.file = place.file, .range = {place.offset, place.offset}};
      finding.need(lack.header);
      if (llvm::is_contained(files, context.tree().find(place.file)))
        context.report(finding.exact("now includes <" + lack.header + ">, for " + lack.name));
    }
}

} // namespace

static Rule includeRule() {
  return {.name = "stable/include",
          .phase = Phase::Includes,
          .summary = "Replaces the headers of ATen and pybind11 with the stable ones.",
          .why = "No other header of PyTorch compiles for a target version, and these take a "
                 "fraction of the time.",
          .before = "#include <torch/extension.h>",
          .after = "#include \"aten_compat/stable/aten.h\"",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{includeRule};

} // namespace thcm::stable
