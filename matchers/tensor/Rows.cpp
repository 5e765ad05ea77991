#include "matchers/tensor/Rows.h"

namespace thcm::tensor {

api::Use withKind(api::Use use, Kind kind) {
  use.device = kind.isCuda ? api::Device::Cuda : api::Device::Cpu;
  use.element = kind.element;
  use.accumulator = kind.accumulator();
  use.isAmbiguous = kind.element.empty();
  for (const Dtype &dtype : allDtypes())
    if (dtype.type == (kind.element == "int" ? "int32_t" : kind.element))
      use.dtypes = {&dtype};
  return use;
}

std::string symbolOf(Kind kind, const llvm::Twine &member) {
  return ((kind.isStorage ? "THStorage" : "THTensor") + member).str();
}

} // namespace thcm::tensor
