#include "matchers/device/Copies.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"

#include "llvm/Support/Path.h"

namespace thcm::device {
namespace {

bool isCopy(const SourceFile &file) {
  // Each header, and a name that shows it to be THC's.
  static constexpr std::pair<StringRef, StringRef> Headers[] = {
      {"THCApply", "THC_pointwiseApply1"},        {"THCDeviceTensor", "upcastOuter"},
      {"THCDeviceTensorUtils", "toDeviceTensor"}, {"THCDeviceUtils", "THCCeilDiv"},
      {"THCReduceApplyUtils", "reduceBlock"},     {"THCTensorInfo", "IndexToOffset"},
      {"THCTensorTypeUtils", "TensorUtils"}};
  StringRef stem = llvm::sys::path::stem(file.path);
  stem.consume_back("-inl");
  return file.isCode() && llvm::any_of(Headers, [&](const auto &header) {
           return stem == header.first && StringRef(file.text).contains(header.second);
         });
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  llvm::DenseSet<const SourceFile *> copies = copiesOfThc(tree);
  for (const SourceFile *copy : copies)
    for (const Inclusion &inclusion : tree.inclusionsOf(*copy))
      if (!copies.contains(inclusion.by) && !context.makes(Change::Tensors, *inclusion.by))
        return;
  for (const SourceFile &file : tree.files()) {
    if (!copies.contains(&file))
      continue;
    Finding finding{.file = file.path, .moves = {{file.path, ""}}, .group = TreeWide};
    for (auto [by, include] : tree.inclusionsOf(file))
      if (!copies.contains(by))
        finding.edits.push_back(
            {by->path, withOwnLines(*by, by->span(by->directives[include->directive])), ""});
    context.report(
        finding.review("deleted, as it is a copy of THC's header, whose uses are ported; "
                       "a change that was made to the copy is lost"));
  }
}

} // namespace

llvm::DenseSet<const SourceFile *> copiesOfThc(const Tree &tree) {
  llvm::DenseSet<const SourceFile *> copies;
  bool needThc = false;
  for (const SourceFile &file : llvm::make_filter_range(tree.files(), isCopy)) {
    copies.insert(&file);
    needThc |= llvm::any_of(file.includes, [&](const Include &include) {
      return !tree.resolve(include) && isLegacyHeader(include.header);
    });
  }
  if (!needThc || tree.holdsThc())
    copies.clear();
  return copies;
}

static Rule copiesRule() {
  return {.name = "device/copied-header",
          .phase = Phase::Prune,
          .summary = "Deletes a tree's copies of THC's kernel headers.",
          .why = "PyTorch did not install headers such as THCDeviceTensorUtils.cuh, so trees "
                 "copied them. The copies are written on THC's tensor structs. Their uses are "
                 "ported as THC's own would be.",
          .before = "#include \"include/THCDeviceTensorUtils.cuh\"",
          .after = "",
          .limits = "A copy is known by its name, and is not compared with the original. Copies "
                    "that include nothing of THC stay.",
          .propose = propose};
}

static const Registration Rules{copiesRule};

} // namespace thcm::device
