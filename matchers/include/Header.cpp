#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Files.h"
#include "matchers/include/Inherited.h"

namespace thcm::include {
namespace {

StringRef headerOf(StringRef name) { return name.drop_front().drop_back(); }

/// A legacy name that is compiled with `file` and has not been ported.
std::optional<Mention> stillLegacy(const RuleContext &context, const SourceFile &file) {
  for (const SourceFile *companion : context.tree().companions(file))
    for (Mention &name : context.unported(*companion))
      if (context.covers(*companion) && isLegacyName(name.name) &&
          isBuilt(context.facts(), *companion, name.range().begin))
        return name;
  return std::nullopt;
}

Finding port(const RuleContext &context, const Mention &header) {
  Finding finding = header.finding();
  const SourceFile &file = *header.file;
  if (std::optional<Mention> user = stillLegacy(context, file))
    return finding.manual("this header stays for " + user->spelling() + " in " + user->file->path +
                          "; port what is left, and run again");
  Range directive = file.span(file.directives[file.tokens[header.first].directive]);
  finding.remove(withOwnLines(file, directive));
  finding.needs = inheritedHeaders(context, {file.path, directive.end}, headerOf(header.name));
  return finding.exact("removed");
}

} // namespace

static Rule headerRule() {
  return {.name = "include/header",
          .phase = Phase::Includes,
          .makes = Change::Headers,
          .summary = "Removes TH's and THC's headers, and includes what the code got through them.",
          .why = "PyTorch 1.11 removed them, but for two shims that are marked for removal. THC.h "
                 "also brought CUDA's, cuBLAS's and C's headers, which the code may still need. "
                 "Each is added once, where the file does not already have it.",
          .before = "#include <THC/THC.h>\n#include <THC/THCAtomics.cuh>",
          .after = "#include <ATen/cuda/Atomic.cuh>",
          .limits =
              "A header stays while code that is compiled with it still has a manual finding.",
          .handles =
              [](StringRef name) {
                return name.starts_with("<") && isLegacyHeader(headerOf(name)) &&
                       generic::generatedBy(headerOf(name)).empty();
              },
          .propose =
              [](RuleContext &context) {
                for (const Mention &header : context.mentions())
                  context.report(port(context, header));
              }};
}

static const Registration Rules{headerRule};

} // namespace thcm::include
