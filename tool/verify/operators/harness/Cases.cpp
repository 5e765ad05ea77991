#include "Cases.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

namespace harness {
namespace {

template <class T>
Dtype describe(const char *name, long double largest = std::numeric_limits<T>::max()) {
  Dtype dtype{name, at::ScalarType::Make<T>(), !std::is_integral_v<T>};
  // No integer is 0 or -1, as a host would trap on the division.
  dtype.ordinary = {1, 2, 3, 5, 6, 7, -2, -3, -7};
  dtype.extreme = {largest, 1, std::is_unsigned_v<T> ? largest - 1 : -largest};
  if (std::is_same_v<T, bool>)
    dtype.extreme = dtype.ordinary = {0, 1};
  if (dtype.isFloating) {
    dtype.ordinary.insert(dtype.ordinary.end(), {0, 0.5, -0.25, 0.1, -1.5, 0.731, 24.5});
    dtype.extreme.insert(dtype.extreme.end(),
                         {std::nanl(""), HUGE_VALL, -HUGE_VALL, 0.0, -0.0, 6e-8, 1e-40});
  }
  dtype.store = [](char *element, long double value) {
    T typed;
    if constexpr (std::is_integral_v<T>)
      typed = static_cast<T>(static_cast<int64_t>(value));
    else
      typed = static_cast<T>(static_cast<double>(value));
    memcpy(element, &typed, sizeof typed);
  };
  dtype.load = [](const char *element) -> long double {
    if constexpr (std::is_same_v<T, bool>)
      return *element;
    else
      return *reinterpret_cast<const T *>(element);
  };
  return dtype;
}

/// `skewsLast` changes the last element in memory.
at::Tensor makeTensor(const Dtype &dtype, const Shape &shape, bool isExtreme, unsigned seed,
                      bool skewsLast) {
  auto impl = std::make_shared<at::TensorImpl>();
  impl->type = dtype.type;
  impl->shape = impl->steps = shape.sizes;
  impl->offset = shape.layout == Layout::Misaligned ? 1 : 0;
  int64_t extent = shape.layout == Layout::Sliced ? 2 : 1;
  for (int64_t i = 0; i < impl->dim(); ++i) {
    const int64_t d = shape.layout == Layout::Transposed ? i : impl->dim() - 1 - i;
    const bool repeats = shape.layout == Layout::Expanded && d == 0;
    impl->steps[d] = repeats ? 0 : extent;
    extent *= repeats ? 1 : shape.sizes[d];
  }

  // Two more elements show a write past the end.
  const int64_t last = impl->offset + extent - 1;
  std::vector<char> bytes(extent == 0 ? 0 : (last + 3) * dtype.type.size);
  std::minstd_rand random(seed + 1);
  const std::vector<long double> &pool = isExtreme ? dtype.extreme : dtype.ordinary;
  for (size_t at = 0; at < bytes.size(); at += dtype.type.size)
    dtype.store(&bytes[at], pool[random() / 7 % pool.size()]);
  if (char *element = bytes.data() + last * dtype.type.size; skewsLast)
    dtype.store(element, dtype.load(element) == 1 ? pool[0] + pool[0] : 1);
  impl->storage->grow(bytes.size());
  if (!bytes.empty())
    AT_CUDA_CHECK(
        cudaMemcpy(impl->storage->data, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  return at::Tensor(impl);
}

} // namespace

const std::vector<Dtype> &dtypes() {
  static const std::vector<Dtype> All = {describe<bool>("bool"),
                                         describe<uint8_t>("uint8"),
                                         describe<int8_t>("int8"),
                                         describe<int16_t>("int16"),
                                         describe<int32_t>("int32"),
                                         describe<int64_t>("int64"),
                                         describe<at::Half>("half", 65504),
                                         describe<float>("float"),
                                         describe<double>("double"),
                                         describe<at::BFloat16>("bfloat16", 3.38e38)};
  return All;
}

const Dtype &dtypeOf(at::ScalarType type) {
  return *std::find_if(dtypes().begin(), dtypes().end(),
                       [&](const Dtype &dtype) { return dtype.type == type; });
}

const std::vector<Case> &cases() {
  static const Shape Plain{{6, 35}}, Turned{{6, 35}, Layout::Transposed}, Empty{{0}},
      Sliced{{6, 35}, Layout::Sliced}, Shifted{{211}, Layout::Misaligned},
      Repeated{{6, 35}, Layout::Expanded}, Large{{130, 257}}, Point{{}};
  static const std::vector<Case> All = {
      {"contiguous", Plain, Plain},
      {"extreme values", Plain, Plain, Empty, Twist::Extremes},
      {"equal inputs", Plain, Plain, Empty, Twist::EqualInputs},
      {"equal extreme inputs", Plain, Plain, Empty, Twist::EqualExtremes},
      {"inputs that differ at the end", Large, Large, Empty, Twist::LastElementDiffers},
      {"large and transposed", {Large.sizes, Layout::Transposed}, Large},
      {"transposed", Turned, Turned, Turned},
      {"a transposed output", Plain, Plain, Turned},
      {"sliced", Sliced, Turned, Sliced},
      {"misaligned", Shifted, Shifted, Shifted},
      {"an expanded input", Plain, Repeated},
      {"all expanded", Repeated, Repeated, Repeated},
      {"an output of another size", Plain, Plain, {{3, 4}}},
      {"0-dim", Point, Point},
      {"one element and 0-dim", {{1}}, Point},
      {"empty", {{3, 0}}, {{3, 0}}},
      {"a broadcast row", Plain, {{35}}},
      {"a column with a row", {{6, 1}}, {{1, 35}}},
      {"one count in two shapes", {{2, 3}}, {{3, 2}}},
      {"unequal counts", Plain, {{4}}},
      {"the output is the first input", Turned, Plain, Empty, Twist::OutputIsFirstInput},
      {"the output is the last input", Plain, Plain, Empty, Twist::OutputIsLastInput},
      {"one input twice", Plain, Plain, Empty, Twist::OneInputTwice},
      {"a named input", Plain, Plain, Empty, Twist::NamedInput},
      {"a wrong dtype", Plain, Plain, Empty, Twist::WrongDtype}};
  return All;
}

Values argumentsFor(const Wrapper &wrapper, const Dtype &dtype, const Case &call, unsigned seed) {
  const Twist twist = call.twist;
  const bool isExtreme = twist == Twist::Extremes || twist == Twist::EqualExtremes;
  const bool isShared = twist == Twist::EqualInputs || twist == Twist::EqualExtremes ||
                        twist == Twist::LastElementDiffers || twist == Twist::NamedInput;
  Values values(wrapper.formals.size());
  std::vector<at::Tensor *> inputs, outputs;
  for (unsigned i = 0; i < values.size(); ++i) {
    const Formal &formal = wrapper.formals[i];
    if (!formal.isTensor) {
      values[i].number =
          static_cast<double>(dtype.ordinary[(seed + 5 * i) % dtype.ordinary.size()]);
      continue;
    }
    const bool isOther = !formal.isOutput && !inputs.empty();
    const Dtype *own = formal.fixedType.empty() ? &dtype : &dtypeOf(formal.fixedType[0]);
    if (twist == Twist::WrongDtype && formal.fixedType.empty() && (isOther || formal.isOutput))
      own = &dtypeOf(dtype.isFloating ? at::kByte : at::ScalarType::Make<float>());
    // A mask of bytes needs zeros.
    Dtype source = *own;
    if (!formal.fixedType.empty() && own->type == at::kByte)
      source.ordinary.insert(source.ordinary.end(), 4, 0);
    values[i].tensor = makeTensor(source,
                                  formal.isOutput ? call.outputs
                                  : isOther       ? call.others
                                                  : call.first,
                                  isExtreme, isShared ? seed : seed + 100 * i,
                                  isOther && twist == Twist::LastElementDiffers);
    if (formal.fixedType.empty() || !formal.isOutput)
      (formal.isOutput ? outputs : inputs).push_back(&values[i].tensor);
  }

  const auto alias = [](at::Tensor *tensor, const at::Tensor *as) {
    if (tensor->scalar_type() == as->scalar_type())
      *tensor = *as;
  };
  if (twist == Twist::OutputIsFirstInput && !outputs.empty())
    alias(outputs.front(), inputs.front());
  if (twist == Twist::OutputIsLastInput && !outputs.empty())
    alias(outputs.front(), inputs.back());
  if (twist == Twist::OneInputTwice)
    alias(inputs.back(), inputs.front());
  if (twist == Twist::NamedInput)
    inputs.front()->unsafeGetTensorImpl()->names = "N, C";
  return values;
}

} // namespace harness
