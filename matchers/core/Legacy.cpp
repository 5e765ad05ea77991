#include "matchers/core/Legacy.h"

#include "matchers/core/Dtypes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

// After "TH". Names such as THRESHOLD, THREADS and TH_SIZE are common in code that has no TH.
constexpr StringRef ThNames[] = {
    "Alloc",     "ArgCheck",      "Assert",   "Atomic",      "Blas",        "DescBuff",
    "DiskFile",  "Error",         "File",     "Free",        "General",     "Generate",
    "Generator", "Half",          "Inf",      "Lapack",      "Log",         "MapAllocator",
    "Math",      "Max",           "Min",      "MemoryFile",  "NN_",         "Random",
    "Realloc",   "Set",           "Size",     "Storage",     "Tensor",      "Vector",
    "_API",      "_CONCAT",       "_EXTERNC", "_GENERIC_",   "_INDEX_BASE", "_REAL_IS_",
    "_TENSOR_",  "_TYPE_REAL_IS", "_sigmoid", "_float2half", "_half2float",
};

constexpr StringRef UnprefixedNames[] = {
    "CUDA_HALF_INSTRUCTIONS", "CUDA_HALF_TENSOR",   "CUTORCH_DIM_WARNING", "MAX_CUTORCH_DIMS",
    "ScalarConvert",          "ScalarInv",          "ScalarNegate",        "TensorUtils",
    "toDeviceTensor",         "toDeviceTensorCast",
};

bool consumeDtype(StringRef &name) {
  return llvm::any_of(allDtypes(),
                      [&](const Dtype &dtype) { return name.consume_front(dtype.name); });
}

} // namespace

bool isLegacyName(StringRef name) {
  StringRef rest = name.ltrim('_');
  if (!rest.consume_front("TH"))
    return llvm::is_contained(UnprefixedNames, name);
  if (rest.size() > 1 && rest[0] == 'C')
    return llvm::isAlpha(rest[1]) || rest[1] == '_';
  return llvm::any_of(ThNames, [&](StringRef known) { return rest.starts_with(known); }) ||
         consumeDtype(rest);
}

bool isLegacyTensorName(StringRef name) {
  if (!name.consume_front("THCuda") && !name.starts_with("THChar") && !name.consume_front("THC") &&
      !name.consume_front("TH"))
    return false;
  name.consume_front("TH");
  consumeDtype(name);
  return name.starts_with("Tensor") || name.starts_with("Storage");
}

bool isLegacyHeader(StringRef header) {
  StringRef folder = llvm::sys::path::filename(llvm::sys::path::parent_path(header));
  StringRef stem = llvm::sys::path::stem(header);
  return folder == "TH" || folder == "THC" || folder == "THCUNN" || stem == "TH" || stem == "THC" ||
         (stem.starts_with("TH") && isLegacyName(stem));
}

} // namespace thcm
