#include "Case.h"

#include <algorithm>
#include <sstream>

namespace harness {
namespace {

constexpr std::array LayoutNames = {"", " transposed", " sliced", " misaligned", " expanded"};
constexpr std::array ValueNames = {"ordinary", "positive",     "extreme",
                                   "equal",    "almost equal", "equal extreme"};

/// A long tensor among tensors of another type most likely holds indices.
bool holdsIndices(const Entry &entry, const DType &dtype) {
  return !entry.isOperator() && dtype.element == typeid(long) &&
         std::any_of(
             entry.signature.parameters.begin(), entry.signature.parameters.end(),
             [&](const Type &type) { return type.kind == Kind::Tensor && type.dtype != &dtype; });
}

long double draw(Random &random, const DType &dtype, Values values, bool indices) {
  if ((values == Values::Extreme || values == Values::EqualExtreme) && random.below(3) == 0)
    return random.among(dtype.extremes);
  if (indices)
    return 1 + random.below(2);
  if (!dtype.floating && values == Values::Positive)
    return 1 + random.below(9);
  // Many zeros and ones, since the tensor may be a mask.
  if (!dtype.floating)
    return random.below(3) == 0 ? random.below(2) : random.below(19) - 9;
  const double unit = static_cast<double>(random.next() >> 11) * 0x1p-53;
  if (values == Values::Positive)
    return 0.01 + 2 * unit;
  return random.below(8) == 0 ? random.among(RoundNumbers) : 8 * unit - 4;
}

} // namespace

uint64_t Random::next() {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

long double asDivisor(long double integer) {
  return integer == 0 || integer == -1 ? 10 - integer : integer;
}

long countOf(const Sizes &sizes) {
  return THReference_count(static_cast<int>(sizes.size()), sizes.data());
}

long offsetOf(const Geometry &geometry, long index) {
  return geometry.offset + THReference_offset(static_cast<int>(geometry.size.size()),
                                              geometry.size.data(), geometry.stride.data(), index);
}

std::string print(const Sizes &sizes) {
  std::string text;
  for (const long size : sizes)
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "[" + text + "]";
}

void Argument::setSizes(const Sizes &sizes) {
  dims = static_cast<int>(sizes.size());
  std::copy(sizes.begin(), sizes.end(), size.begin());
}

Geometry Argument::geometry() const {
  Geometry geometry{sizes(), Sizes(dims)};
  if (dims == 0)
    return geometry;
  const bool sliced = layout == Layout::Sliced;
  long step = sliced ? 2 : 1;
  for (int i = 0; i < dims; ++i) {
    const int d = layout == Layout::Transposed ? i : dims - 1 - i;
    geometry.stride[d] = layout == Layout::Expanded && d == 0 ? 0 : step;
    step = step * size[d] + (sliced && size[d] > 1 ? 3 : 0);
  }
  geometry.offset = sliced ? 4 : layout == Layout::Misaligned ? 1 : 0;
  if (countOf(geometry.size) == 0)
    return geometry;
  // Elements after the last one show a write that runs over.
  geometry.storageSize = offsetOf(geometry, countOf(geometry.size) - 1) + 1 + 4;
  return geometry;
}

std::vector<char> Case::contents(int argument) const {
  const Entry &function = entries()[entry];
  const DType *declared = function.signature.parameters[argument].dtype;
  const DType &dtype = declared ? *declared : *arguments[argument].dtype;
  // A tensor with a dtype of its own may be a mask, which needs its zeros.
  const bool mayDivide = !declared && !dtype.floating && dtype.element != typeid(bool);
  const Geometry geometry = arguments[argument].geometry();
  const bool indices = holdsIndices(function, dtype);
  const bool alike =
      values == Values::Equal || values == Values::AlmostEqual || values == Values::EqualExtreme;
  const long count = countOf(geometry.size);

  std::vector<char> bytes(geometry.storageSize * dtype.size, static_cast<char>(0x31 + argument));
  Random random(Random(seed * MaxParameters + (alike ? 0 : argument)).next());
  for (long i = 0; i < count; ++i) {
    const int nudge = values == Values::AlmostEqual && i == count - 1 && !indices ? argument : 0;
    const long double value = draw(random, dtype, values, indices) + nudge;
    dtype.store(&bytes[offsetOf(geometry, i) * dtype.size], mayDivide ? asDivisor(value) : value);
  }
  return bytes;
}

std::string Case::describe() const {
  const Entry &function = entries()[entry];
  std::ostringstream text;
  text << function.name << '(';
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Argument &argument = arguments[i];
    text << (i > 0 ? ", " : "") << function.parameters[i];
    switch (function.signature.parameters[i].kind) {
    case Kind::Tensor:
      if (argument.shares != Unshared)
        text << (argument.asView ? " = a view of " : " = ") << function.parameters[argument.shares];
      else
        text << " = " << print(argument.isZeroDim ? Sizes() : argument.sizes())
             << LayoutNames[static_cast<int>(argument.layout)];
      break;
    case Kind::Flag:
      text << (argument.number != 0 ? " = true" : " = false");
      break;
    case Kind::Integer:
    case Kind::Real:
      text << " = " << argument.number;
      break;
    default:
      break;
    }
  }
  text << ") on " << ValueNames[static_cast<int>(values)] << " values";
  return text.str();
}

} // namespace harness
