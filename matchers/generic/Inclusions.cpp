#include "matchers/generic/Inclusions.h"

#include "matchers/core/Legacy.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::generic {
namespace {

/// Whether a word is in the file, in what that includes, or in a macro of the tree.
bool mayUse(const Tree &tree, const SourceFile &generic, StringRef word) {
  return tree.isNamedInMacro(word) ||
         llvm::any_of(tree.unitFor(generic).files, [&](const SourceFile *file) {
           return !Tree::isBundled(*file) && llvm::any_of(file->tokens, [&](const Token &token) {
             return file->slice(token) == word;
           });
         });
}

/// The macros that a Generate header defined, with their values.
std::vector<std::pair<std::string, std::string>> macrosFor(const Dtype &dtype, bool isCuda) {
  const bool sumsInFloat = isCuda && dtype.name != "Double";
  const StringRef sum = !dtype.isFloating ? "int64_t" : sumsInFloat ? "float" : "double";
  return {{"real", dtype.type.str()},
          {"scalar_t", dtype.type.str()},
          {"accreal", sum.str()},
          {"Real", dtype.name.str()},
          {"CReal", "Cuda" + (dtype.name == "Float" ? "" : dtype.name.str())},
          {(isCuda ? "THC_REAL_IS_" : "TH_REAL_IS_") + dtype.name.upper(), ""}};
}

std::string writtenOut(const Tree &tree, const GenericFile &generic, const Instantiation &one) {
  const StringRef include = one.by->slice(one.by->span(one.by->directives[one.generic->directive]));
  std::vector<std::string> lines;
  for (const Dtype *dtype : generatedBy(one.generator->header)) {
    std::vector<std::string> undone;
    for (const auto &[name, value] : macrosFor(*dtype, generic.isCuda))
      // The port of a tensor's function names `real`, where the old code did not.
      if (name == "real" || mayUse(tree, *generic.file, name)) {
        lines.push_back("#define " + name + (value.empty() ? "" : " " + value));
        undone.push_back("#undef " + name);
      }
    lines.push_back(include.str());
    llvm::append_range(lines, undone);
  }
  lines.push_back(("#undef " + generic.file->spelling(generic.preamble->opening().last)).str());
  return llvm::join(lines, "\n");
}

void dismissMachinery(RuleContext &context, const SourceFile &file) {
  for (const Mention &name : context.unported(file))
    if (isGenericMachinery(name.name) && !name.name.starts_with("<"))
      context.dismiss(file, name.range());
}

} // namespace

bool isGenericMachinery(StringRef name) {
  return name == "TH_GENERIC_FILE" || name == "THC_GENERIC_FILE" ||
         name.starts_with("THC_REAL_IS_") || name.starts_with("TH_REAL_IS_") ||
         (name.consume_front("<") && !generatedBy(name.drop_back()).empty());
}

bool includeForEachDtype(RuleContext &context, const Program &program, const GenericFile &generic) {
  auto needsTh = [&](const Part &part) {
    const SourceFile &file = *part.generic->file;
    return !part.generic->obstacle.empty() &&
           (part.generic->isHeld || llvm::any_of(context.unported(file), [](const Mention &name) {
              return isLegacyName(name.name) && !isGenericMachinery(name.name) &&
                     !name.name.starts_with("TH_CONCAT_");
            }));
  };
  if ((!generic.preamble && !generic.parent) || llvm::any_of(program.parts, needsTh))
    return false;
  dismissMachinery(context, *generic.file);
  for (const Inclusion &inclusion : context.tree().inclusionsOf(*generic.file))
    for (const SourceFile *file : context.tree().unitFor(*inclusion.by).files)
      if (file == inclusion.by || StringRef(file->text).contains("#undef real"))
        dismissMachinery(context, *file);
  for (const Instantiation &one : generic.instantiations) {
    Finding finding{.file = one.by->path,
                    .range = one.by->span(one.by->directives[one.generator->directive]),
                    .group = TreeWide};
    finding.replace(finding.range, writtenOut(context.tree(), generic, one));
    if (StringRef(finding.edits.back().text).contains("at::Half"))
      finding.need("ATen/ATen.h");
    context.report(finding.exact(generic.file->path + " stays generic, as " + generic.obstacle +
                                 ", and is included for each dtype"));
  }
  return true;
}

} // namespace thcm::generic
