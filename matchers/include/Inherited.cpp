#include "matchers/include/Inherited.h"

#include "matchers/core/Legacy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::include {
namespace {

struct Inheritance {
  /// The start of the names of the legacy headers that brought it.
  StringRef through;
  /// Separated by spaces. A name that ends in `*` is a prefix.
  StringRef names;
  StringRef header;
  /// Whether nvcc includes it by itself.
  bool isImplicitInCuda = false;
};

// The first row that has a name wins.
constexpr Inheritance Inheritances[] = {
    {"THCAtomics", "atomicAdd gpuAtomic*", "ATen/cuda/Atomic.cuh"},
    {"THC", "ACTIVE_MASK WARP_BALLOT WARP_SHFL* doLdg", "ATen/cuda/DeviceUtils.cuh"},
    {"THC",
     "getCurrentCUDAStream getCurrentCUDABlasHandle getCurrentCUDASparseHandle "
     "getCurrentDeviceProperties getDefaultCUDAStream getDeviceProperties CUDAStream",
     "ATen/cuda/CUDAContext.h"},
    {"THCTensorSort", "sort_by_key stable_sort_by_key", "thrust/sort.h"},
    {"THCTensorSort", "device_ptr", "thrust/device_ptr.h"},
    {"THC", "CUDACachingAllocator", "c10/cuda/CUDACachingAllocator.h"},
    {"THC", "AT_CUDA_CHECK", "ATen/cuda/Exceptions.h"},
    {"THC", "C10_CUDA_CHECK", "c10/cuda/CUDAException.h"},
    // Without this, `#if CUDA_VERSION >= 9000` would quietly turn false.
    {"THC", "CUDA_VERSION CUdevice* CUresult CUstream", "cuda.h"},
    {"THC", "cublas* CUBLAS_*", "cublas_v2.h"},
    {"THC", "cusparse* CUSPARSE_*", "cusparse.h"},
    {"THC", "__half* __float2half*", "cuda_fp16.h"},
    {"THC", "cudaError_t cudaEvent_t cudaStream_t", "cuda_runtime_api.h", true},
    {"THC",
     "cudaDevice* cudaEvent* cudaFree* cudaGet* cudaMalloc* cudaMem* cudaSet* cudaStream* "
     "cudaSuccess dim3",
     "cuda_runtime.h", true},
    {"TH", "AT_DISPATCH_* Tensor", "ATen/ATen.h"},
    {"TH", "AT_ASSERT* AT_ERROR TORCH_CHECK", "c10/util/Exception.h"},
    {"TH", "DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN", "cfloat"},
    {"TH", "INT_MAX INT_MIN LONG_MAX LONG_MIN UINT_MAX", "climits", true},
    {"TH", "assert", "cassert"},
    {"TH", "fprintf printf snprintf sprintf", "cstdio"},
    {"TH", "calloc exit malloc", "cstdlib", true},
    {"TH", "memcpy memset strcmp strlen", "cstring", true},
    // Only these two put C++'s overloads outside `std`. With <cmath>, exp of a float is a double.
    {"TH", "div", "stdlib.h", true},
    {"TH",
     "HUGE_VAL INFINITY M_E M_LN2 M_PI M_PI_2 M_SQRT2 NAN abs acos acosh asin asinh atan atan2 "
     "atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma fmax fmin fmod "
     "fpclassify frexp hypot ilogb isfinite isgreater isgreaterequal isinf isless islessequal "
     "islessgreater isnan isnormal isunordered ldexp lgamma llrint llround log log10 log1p log2 "
     "logb lrint lround modf nearbyint nextafter nexttoward pow remainder remquo rint round "
     "scalbln scalbn signbit sin sinh sqrt tan tanh tgamma trunc",
     "math.h", true},
};

const Inheritance *search(StringRef word) {
  for (const Inheritance &row : Inheritances)
    for (StringRef name : llvm::split(row.names, ' '))
      if (name.consume_back("*") ? word.starts_with(name) : word == name)
        return &row;
  return nullptr;
}

const Inheritance *inheritanceOf(StringRef word) {
  static llvm::StringMap<const Inheritance *> known;
  auto [entry, isNew] = known.try_emplace(word);
  if (isNew)
    entry->second = search(word);
  return entry->second;
}

bool isInStd(const SourceFile &file, size_t token) {
  return file.is(token - 1, tok::coloncolon) && file.spelling(token - 2) == "std";
}

/// Whether the word is the library's, and not a member or a variable that is spelled like it.
bool isLibraryUse(const SourceFile &file, size_t token, const Inheritance &row) {
  StringRef word = file.spelling(token), before = file.spelling(token - 1);
  if (word == "Tensor")
    return before == "::" && file.spelling(token - 2) == "at";
  // Such a function may also be given to a macro, which calls it.
  if (llvm::is_contained({"math.h", "stdlib.h"}, row.header) && llvm::isLower(word[0]))
    return before != "." && before != "->" && (before != "::" || file.spelling(token - 2) != ">") &&
           (file.is(token + 1, tok::l_paren) || before == "(" || before == ",");
  bool isCFunction = !row.header.contains('.') && llvm::isLower(word[0]);
  return before != "." && before != "->" && (!isCFunction || file.is(token + 1, tok::l_paren));
}

/// Only nvcc reads a .cuh, while the host compiler may also have read the .h that has gone.
bool fitsInPlaceOf(StringRef legacyHeader, const Inheritance &row) {
  return legacyHeader.ends_with(".cuh") || !row.header.ends_with(".cuh");
}

} // namespace

std::vector<Need> inheritedHeaders(const RuleContext &context, const Location &include,
                                   StringRef legacyHeader) {
  const Tree &tree = context.tree();
  StringRef name = llvm::sys::path::filename(legacyHeader);
  const SourceFile &file = tree.file(include.file);
  std::vector<Need> needs;
  for (const SourceFile *user : tree.companions(file)) {
    if (!context.covers(*user))
      continue;
    bool isCudaOnly = llvm::all_of(tree.units(), [&](const Unit &unit) {
      return unit.language() == Language::Cuda || !unit.files.contains(user);
    });
    // A file that loses a legacy header of its own gets what it needs there.
    bool leans =
        llvm::none_of(user->includes, [](auto &own) { return isLegacyHeader(own.header); });
    for (size_t i = 0; i < user->tokens.size(); ++i) {
      int directive = user->tokens[i].directive;
      if (!user->is(i, tok::raw_identifier) ||
          (directive != None && user->directives[directive].name == "include"))
        continue;
      const Inheritance *row = inheritanceOf(user->spelling(i));
      if (row && name.starts_with(row->through) && !(row->isImplicitInCuda && isCudaOnly) &&
          isLibraryUse(*user, i, *row) && !context.isEdited(user->at(i)))
        needs.push_back(
            {user->at(i),
             isInStd(*user, i) && row->header == "math.h" ? "cmath" : row->header.str(),
             leans && fitsInPlaceOf(name, *row) ? std::optional(include) : std::nullopt});
    }
  }
  return needs;
}

} // namespace thcm::include
