#include "matchers/core/Rule.h"
#include "matchers/generic/Entry.h"
#include "matchers/generic/FilePort.h"
#include "matchers/generic/Inclusions.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace thcm::generic {
namespace {

/// A name for one dtype that no header declares, such as `info_Long`, is the template's now.
void portSpellings(RuleContext &context, const Entity &entity) {
  for (const Spelling &spelling : entity.spellings) {
    const SourceFile &file = *spelling.file;
    if (spelling.role != Spelling::Use || entity.spelledPrototype(spelling.dtype) ||
        !entity.declaration->dtypes().contains(spelling.dtype))
      continue;
    Finding finding{.file = file.path, .range = file.tokens[spelling.token], .group = TreeWide};
    finding.replace(finding.range, entity.name);
    if (Entry(entity).exportsTemplate() || file.path == entity.declaration->in->home.file) {
      addArgument(finding, file, spelling.token, spelling.dtype->type);
      context.report(finding.exact("now " + entity.name + "<" + spelling.dtype->type + ">"));
    } else {
      context.report(finding.exact("now " + entity.name + ", which dispatches on the dtype"));
    }
  }
}

/// Each generic file is included once, and the Generate headers not at all.
void portIncludes(RuleContext &context, ArrayRef<const GenericFile *> ported) {
  std::map<std::string, std::set<int>> directives;
  for (const GenericFile *generic : ported) {
    llvm::SmallPtrSet<const SourceFile *, 2> seen;
    for (const Instantiation &one : generic->instantiations) {
      directives[one.by->path].insert(one.generator->directive);
      if (!seen.insert(one.by).second)
        directives[one.by->path].insert(one.generic->directive);
    }
  }
  for (const auto &[path, indices] : directives) {
    const SourceFile &file = context.tree().file(path);
    Finding finding{
        .file = path, .range = file.span(file.directives[*indices.begin()]), .group = TreeWide};
    std::vector<Range> lines;
    for (int index : indices)
      if (!context.isEdited(file.at(file.directives[index].first)))
        lines.push_back(linesOf(file, file.span(file.directives[index])));
    removeLines(context, finding, lines);
    context.report(finding.exact("removed; each generic file is included once"));
  }
}

void removeMacros(RuleContext &context, const Program &program) {
  std::set<StringRef> needed;
  for (const Part &part : program.parts)
    if (const SourceFile &file = *part.generic->file; !part.generic->obstacle.empty())
      for (const Token &token : file.tokens)
        needed.insert(file.slice(token));
  std::map<std::string, std::map<unsigned, Range>> lines;
  for (const auto &sameName : program.macros.all())
    for (const PastingMacro &macro : sameName)
      if (Range text = macro.file->span(*macro.directive);
          !needed.contains(macro.file->spelling(macro.directive->first + 2)) &&
          !context.isEdited({macro.file->path, text.begin}))
        lines[macro.file->path][text.begin] = linesOf(*macro.file, text);
  for (const auto &[path, ranges] : lines) {
    Finding finding{.file = path, .range = ranges.begin()->second, .group = TreeWide};
    removeLines(context, finding, llvm::to_vector(llvm::make_second_range(ranges)));
    context.report(finding.exact("removed; no name has a dtype in it any more"));
  }
}

/// One finding says why. The file's other generic names are a part of it.
void refuse(RuleContext &context, const GenericFile &generic) {
  const SourceFile &file = *generic.file;
  Finding finding{.file = file.path, .range = file.span(0, file.tokens.size() - 1)};
  context.report(finding.manual("this file stays generic, as " + generic.obstacle +
                                "; change that and run again, or make templates of it by hand"));
  for (const Instantiation &one : generic.instantiations)
    context.dismiss(*one.by, one.by->span(one.by->directives[one.generator->directive]));
}

void propose(RuleContext &context) {
  Program program(context);
  if (program.parts.empty())
    return;
  llvm::StringMap<std::vector<Edit>> earlier;
  for (const Finding &finding : context.findings())
    for (const Edit &edit : finding.edits)
      earlier[edit.file].push_back(edit);

  removeMacros(context, program);
  std::vector<const GenericFile *> ported;
  for (const Part &part : program.parts) {
    if (!part.generic->obstacle.empty()) {
      if (!includeForEachDtype(context, program, *part.generic))
        refuse(context, *part.generic);
      continue;
    }
    portFile(context, program, part, earlier[part.generic->file->path]);
    ported.push_back(part.generic);
  }
  for (const Entity &entity : program.entities)
    if (entity.declaration->in->obstacle.empty())
      portSpellings(context, entity);
  portIncludes(context, ported);
}

} // namespace

static Rule templateRule() {
  return {
      .name = "generic/template",
      .phase = Phase::Templates,
      .makes = Change::Templates,
      .summary =
          "Turns generic/ files into templates on real, with a dispatch for each entry point.",
      .why = "TH included a generic file once for each dtype, and pasted the dtype into its names. "
             "A template does the same in C++. Each function that takes a tensor gets one "
             "AT_DISPATCH over the dtypes that the file was included for, and #if THC_REAL_IS_* "
             "becomes if constexpr. A name for one dtype that a header writes out, such as "
             "scale_Float, stays a function, so its callers in C and Python keep working.",
      .before = "void THNN_(Scale)(THCState *state, THCTensor *x, accreal factor) {}",
      .after = "template <typename real>\n"
               "void nn_Scale(at::Tensor x, at::acc_type<real, true> factor) {\n"
               "...\n"
               "void nn_Scale(at::Tensor x, double factor) {\n"
               "  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), \"nn_Scale\", [&] {\n"
               "    nn_Scale<scalar_t>(x, factor);\n"
               "  });\n"
               "}",
      .limits =
          "Files that share declarations are ported together or not at all. A file stays "
          "generic while one of its tensors does, if a macro writes its declarations, or if "
          "a dtype test defines a macro, declares a variable for later code or cuts a "
          "statement other than at its callee. It is then included for each dtype, with plain "
          "macros, unless it still needs TH.",
      .handles = isGenericMachinery,
      .propose = propose};
}

static const Registration Rules{templateRule};

} // namespace thcm::generic
