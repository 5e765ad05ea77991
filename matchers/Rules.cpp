#include "matchers/core/Rule.h"

#include "matchers/aten/Rules.h"
#include "matchers/blas/Rules.h"
#include "matchers/build/Rules.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/cwrap/Rules.h"
#include "matchers/cxx/Rules.h"
#include "matchers/device/Rules.h"
#include "matchers/error/Rules.h"
#include "matchers/ffi/Rules.h"
#include "matchers/generic/Rules.h"
#include "matchers/hazard/Rules.h"
#include "matchers/include/Rules.h"
#include "matchers/memory/Rules.h"
#include "matchers/modernize/Rules.h"
#include "matchers/pointwise/Rules.h"
#include "matchers/python/Rules.h"
#include "matchers/state/Rules.h"
#include "matchers/tensor/Rules.h"

namespace thcm {

// A rule sees the findings of those before it, so one that cleans up after others comes later.
ArrayRef<Rule> allRules() {
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> all;
    for (auto family :
         {cwrap::rules,  tensor::holdingRules, generic::earlyRules, device::earlyRules,
          tensor::rules, pointwise::rules,     memory::rules,       error::rules,
          blas::rules,   device::rules,        aten::rules,         modernize::rules,
          state::rules,  cxx::rules,           generic::rules,      include::rules,
          ffi::rules,    python::rules,        build::rules,        hazard::rules})
      llvm::append_range(all, family());
    llvm::append_values(all, unportedRule(), parseErrorRule());
    return all;
  }();
  return Rules;
}

} // namespace thcm
