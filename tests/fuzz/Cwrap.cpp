// Any bytes, as each kind of declarations file. Every place that is read must be in its file.
#include "matchers/cwrap/Declarations.h"
#include "matchers/cwrap/Library.h"

namespace thcm::cwrap {
namespace {

constexpr const char *Prototypes =
    "THC_API void THNN_(Ramp_updateOutput)(THCState *state,\n"
    "  THCTensor *input, THCTensor *output, accreal slope);\n"
    "THC_API void THNN_(Ramp_updateGradInput)(THCState *state,\n"
    "  THCTensor *gradOutput, THCTensor *gradInput, bool inplace);\n";

void checkInside(const SourceFile &file, Range range) {
  assert(range.begin <= range.end && range.end <= file.text.size());
}

void checkInside(const SourceFile &file, const Yaml &yaml) {
  checkInside(file, yaml.range);
  for (const Yaml &child : yaml.children)
    checkInside(file, child);
}

void read(const std::string &bytes) {
  static const auto Header =
      std::make_shared<SourceFile>("THCUNN/generic/THCUNN.h", Prototypes, Language::Header);
  Tree::Files files = {Header};
  for (const char *path : {"ATen/Declarations.cwrap", "ATen/nn.yaml", "ATen/native_functions.yaml"})
    files.push_back(std::make_shared<SourceFile>(path, bytes, *languageOf(path)));
  Tree tree("/fuzz", std::move(files));
  Declarations all = readDeclarations(tree, Library(tree, DeclarationIndex()));
  for (const Block &block : all.blocks) {
    checkInside(*block.file, block.extent);
    checkInside(*block.file, block.nameRange());
    checkInside(*block.file, block.yaml);
  }
  for (const NativeFunction &native : all.natives)
    checkInside(*native.file, native.yaml);
  for (const Fault &fault : all.faults)
    checkInside(*fault.file, {fault.offset, fault.extent.end});
}

} // namespace
} // namespace thcm::cwrap

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  thcm::cwrap::read({data, size});
  return 0;
}
