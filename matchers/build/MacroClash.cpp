#include "matchers/build/MacroClash.h"

#include "matchers/core/Rule.h"

namespace thcm::build {

static Rule macroClashRule() {
  return {.name = MacroClashRule,
          .phase = Phase::Build,
          .summary = "Hides a macro from PyTorch's headers, if they use its name.",
          .why = "A macro such as K or real, from the build or from an earlier line, would change "
                 "those headers' own code. It keeps its value everywhere else.",
          .before = "#define K 7\n#include <TH/TH.h>",
          .after = "#define K 7\n#pragma push_macro(\"K\")\n#undef K\n#include "
                   "\"aten_compat/tensor.h\"\n#pragma pop_macro(\"K\")",
          .limits = "The names are those in torch/extension.h, ATen/cuda/CUDAContext.h and the "
                    "bundled headers, with all that these include.",
          .scope = Scope::Everywhere,
          .selection = Selection::Always};
}

static const Registration Rules{macroClashRule};

} // namespace thcm::build
