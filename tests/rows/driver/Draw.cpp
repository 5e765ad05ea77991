#include "Draw.h"

#include "Elements.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <sstream>

namespace rows {
namespace {

using Limits = std::numeric_limits<Number>;

int64_t countOf(const Sizes &sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t(1), std::multiplies<>());
}

class Drawer {
public:
  Drawer(const Case &subject, int trial)
      : subject(subject), own{subject.dtype, subject.isCuda},
        random(hashOf(subject.id) + static_cast<uint64_t>(trial)) {}

  Operands run() {
    std::istringstream list(subject.params);
    for (std::string text; std::getline(list, text, ',');)
      operands.params.emplace_back(text, subject);
    for (const Param &param : operands.params)
      operands.values.push_back(valueOf(param));
    if (subject.draws == Draws::NoNan)
      sortReals();
    return std::move(operands);
  }

private:
  // The standard distributions differ between libraries, and the engine does not.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random() % static_cast<uint64_t>(high - low + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int64_t>(choices.size()) - 1)];
  }

  Sizes anyShape() {
    // Until 2018 there were no scalars, and a vector of one element stood for them.
    const Sizes scalar = ROWS_YEAR < 2018 ? Sizes{1} : Sizes{};
    return oneOf<Sizes>({scalar,
                         {0},
                         {0, 4},
                         {1},
                         {3},
                         {3},
                         {4},
                         {37},
                         {1, 3},
                         {3, 1},
                         {2, 3},
                         {2, 3},
                         {3, 2},
                         {3, 3},
                         {2, 3, 2},
                         {3, 3, 3},
                         {2, 1, 3, 2}});
  }

  Sizes shapeOf(const Param &param) {
    if (param.rank) {
      Sizes sizes(*param.rank);
      for (int64_t &size : sizes)
        size = param.isAlike || chance(85) ? side : between(1, 4);
      return sizes;
    }
    if (param.isAlike || hasAliases || chance(param.isOut ? 40 : 70))
      return base;
    if (chance(50))
      return chance(50) ? Sizes(base.rbegin(), base.rend()) : Sizes{countOf(base)};
    return anyShape();
  }

  long count(const std::string &noun) const {
    return std::count_if(operands.params.begin(), operands.params.end(),
                         [&](const Param &param) { return param.noun == noun; });
  }

  /// A BLAS library may skip a factor of 0, and with it a NaN.
  bool takesNan() const {
    // PyTorch 1.0 gave 0 for the biased variance of a lone NaN.
    if (ROWS_YEAR >= 2018 && count("bool") > 1)
      return false;
    return count("real") + count("reals") + (count("tensor") > 2) < 2 &&
           std::none_of(
               operands.params.begin(), operands.params.end(),
               [](const Param &param) { return param.isFinite; });
  }

  Number element(const Kind &kind) {
    if (subject.draws == Draws::Small)
      return between(0, 2);
    if (subject.draws == Draws::Distinct)
      return ++drawn * 37 % 127;
    // C gives no meaning to a conversion that is out of range.
    if (isFloating(kind) && !isFloating(own))
      return static_cast<Number>(between(0, 400)) / 4;
    if (isWild && subject.draws == Draws::Rounded && takesNan() && chance(10))
      return NAN;
    // No floating type of their size holds these, and a sum of a few does not overflow.
    const Number most = kind.dtype == "Long"  ? 0x1p53L + 1
                        : kind.dtype == "Int" ? 0x1p24L + 1
                                              : largestOf(kind);
    if (isWild && subject.draws == Draws::Any && chance(40))
      return isFloating(kind)
                 ? oneOf<Number>({Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 0.0,
                                  -0.0, most, -most, 1 / most, 0.5, -2.5})
                 : oneOf<Number>({most, most - 1, kind.dtype == "Byte" ? 128 : -most - 1, 0});
    // A remainder jumps where its quotient is rounded to a whole number, so those values are exact.
    if (isFloating(kind))
      return chance(40) ? between(-3, 4)
                        : static_cast<Number>(between(-300, 400)) /
                              (subject.draws == Draws::Rounded ? 64 : 96);
    return between(kind.dtype == "Byte" ? 0 : -6, 9);
  }

  Handle storage(const Kind &kind, const std::vector<Number> &numbers) {
    operands.storages.push_back({kind, storageWith(kind, numbers), numbers.size()});
    return operands.storages.back().handle;
  }

  std::vector<Number> elements(const Param &param, int64_t count) {
    std::vector<Number> numbers(count);
    for (Number &number : numbers)
      number = param.noun == "mask" ? between(0, 1) : element(param.kind);
    return numbers;
  }

  /// Dense, transposed, with gaps, or, if it is only read, with one row for all.
  Layout layoutFor(const Sizes &sizes, bool isRead, bool isDense) {
    Layout layout{chance(30) ? between(1, 3) : 0, sizes, Sizes(sizes.size())};
    const bool isTransposed = chance(25) && !isDense;
    int64_t step = chance(20) && !isDense ? 2 : 1;
    for (size_t i = 0; i < sizes.size(); ++i) {
      const size_t d = isTransposed ? i : sizes.size() - 1 - i;
      layout.strides[d] = std::exchange(step, step * std::max<int64_t>(sizes[d], 1));
    }
    if (isRead && !isDense && !sizes.empty() && subject.draws != Draws::Distinct && chance(8))
      layout.strides[0] = 0;
    return layout;
  }

  Handle tensor(const Param &param) {
    const Sizes sizes = shapeOf(param);
    if (ROWS_YEAR < 2018 && sizes == Sizes{0} && chance(60))
      return newTensor(param.kind, nullptr, {});
    const bool isIndices = param.noun == "indices" && !param.isOut;
    const Layout layout = layoutFor(sizes,
                                    !operands.values.empty() && !param.isOut && !param.isWritten &&
                                        !isIndices && !hasAliases,
                                    param.isDense);
    int64_t extent = layout.offset + 2;
    for (size_t d = 0; d < sizes.size(); ++d)
      extent += std::max<int64_t>(sizes[d] - 1, 0) * layout.strides[d];
    std::vector<Number> numbers = elements(param, extent);
    // No two indices of a line are equal, as the last writer to one place is left to chance.
    const int64_t turn = between(0, 3);
    for (int64_t i = 0; isIndices && i < countOf(sizes); ++i) {
      int64_t at = layout.offset, sum = turn;
      for (int64_t rest = i, d = 0; d < static_cast<int64_t>(sizes.size()); rest /= sizes[d++]) {
        at += rest % sizes[d] * layout.strides[d];
        sum += rest % sizes[d];
      }
      numbers[at] = sizes.empty() ? 0 : sum % *std::max_element(sizes.begin(), sizes.end());
    }
    return newTensor(param.kind, storage(param.kind, numbers), layout);
  }

  /// An earlier operand that `param` may be too: the same one, or another view of its elements.
  Handle aliasFor(const Param &param) {
    for (size_t i = 0; i < operands.values.size(); ++i) {
      const Param &other = operands.params[i];
      Handle handle = operands.values[i].pointer;
      if (!handle || other.noun != param.noun || other.kind.dtype != param.kind.dtype ||
          other.kind.isCuda != param.kind.isCuda || other.isOut || other.isAlike || other.rank ||
          chance(30))
        continue;
      if (param.isStorage() || countOf(base) == 0 || chance(70))
        return handle;
      return newTensor(param.kind, storageOf(param.kind, handle), layoutOf(param.kind, handle));
    }
    return nullptr;
  }

  int64_t size() {
    // PyTorch 1.0 grew a storage even for an empty view of it.
    if (ROWS_YEAR >= 2018 && count("storage") > 0)
      return between(1, 3);
    return chance(12) ? between(ROWS_YEAR < 2018 ? -1 : 0, 0) : between(1, 3);
  }

  /// The first list of a call has sizes, and the second their strides.
  std::vector<Number> list(size_t length, bool isDense) {
    const bool isStrides = listLength.has_value();
    if (!isStrides && length == 0 && countOf(base) > 0 && chance(60)) {
      std::vector<Number> sizes(base.begin(), base.end());
      if (chance(50))
        std::reverse(sizes.begin(), sizes.end());
      if (chance(25))
        sizes.insert(sizes.begin(), between(1, 2));
      listLength = sizes.size();
      return sizes;
    }
    listLength = listLength.value_or(length ? length : between(1, 3));
    std::vector<Number> numbers(*listLength);
    for (Number &number : numbers)
      number = isStrides ? oneOf({-1, 1, 3, 9}) : isDense ? between(1, 3) : size();
    return numbers;
  }

  void *pointer(const Param &param) {
    const bool isList = param.noun == "sizes" || param.noun == "longs";
    // TH would read the sizes of a call that has only strides.
    if (param.isNullable && (chance(30) || (isList && listLength == 0))) {
      listLength = isList ? 0 : listLength;
      return nullptr;
    }
    if (param.noun == "sizes")
      return storage(param.kind, list(0, param.isDense));
    if (param.noun == "longs")
      return dataOf(param.kind, storage(param.kind, list(4, false)));
    if (param.noun == "reals")
      return dataOf(param.kind, storage(param.kind, elements(param, 40)));
    if (param.noun == "tensors")
      return newArray({tensor(param), tensor(param), tensor(param)});
    if (Handle same = hasAliases && !param.isOut && !param.isAlike ? aliasFor(param) : nullptr)
      return same;
    if (param.noun == "storage")
      return storage(param.kind, elements(param, param.isAlike ? 6 : oneOf({0, 2, 6, 6, 6, 6})));
    return tensor(param);
  }

  /// A scalar may have a wider type than the tensor's elements, and is then converted.
  Number real() {
    if (own.dtype == "Int" && subject.draws != Draws::Small)
      return static_cast<Number>(between(-24, 36)) / 4;
    if (own.dtype == "Byte" && subject.draws == Draws::Any && chance(30))
      return between(-300, 600);
    // ATen's sub negates its factor, and so refuses the lowest integer.
    if (!isFloating(own))
      return std::max(element(own), -largestOf(own));
    return element(isWild && own.dtype == "Float" ? Kind{"Double", false} : own);
  }

  Value valueOf(const Param &param) {
    const std::string &noun = param.noun;
    if (noun == "real" || noun == "accreal" || noun == "double")
      return {noun == "real" ? real() : static_cast<Number>(between(0, 24)) / 4, nullptr};
    if (noun == "power")
      return {oneOf<Number>({0.5, 1, 1.5, 2, 2, 3}), nullptr};
    const std::optional<int64_t> integer = noun == "dim"     ? oneOf({0, 0, 0, 1, 1, 2})
                                           : noun == "size"  ? size()
                                           : noun == "step"  ? between(1, 3)
                                           : noun == "lead"  ? between(3, 4)
                                           : noun == "bool"  ? between(0, 1)
                                           : noun == "trans" ? oneOf({'n', 't', 'N', 'T'})
                                           : noun == "int"   ? between(-1, 2)
                                           : noun == "long" || noun == "any"
                                               ? between(-1, 3)
                                               : std::optional<int64_t>();
    return integer ? Value{static_cast<Number>(*integer), nullptr} : Value{0, pointer(param)};
  }

  /// A lower bound comes before an upper one.
  void sortReals() {
    for (size_t i = 1; i < operands.values.size(); ++i)
      if (operands.params[i - 1].noun == "real" && operands.params[i].noun == "real" &&
          operands.values[i].number < operands.values[i - 1].number)
        std::swap(operands.values[i - 1], operands.values[i]);
  }

  const Case &subject;
  const Kind own;
  std::mt19937_64 random;
  const bool isWild = chance(30), hasAliases = chance(20);
  const Sizes base = anyShape();
  const int64_t side = between(2, 3);
  int drawn = static_cast<int>(between(0, 126));
  std::optional<size_t> listLength;
  Operands operands;
};

} // namespace

Param::Param(const std::string &text, const Case &of) : kind{of.dtype, of.isCuda} {
  isNullable = !text.empty() && text.back() == '?';
  std::istringstream words(text.substr(0, text.size() - isNullable));
  while (words >> noun) {
    isOut |= noun == "out";
    isResized |= noun == "resized";
    isAlike |= noun == "alike";
    isDense |= noun == "dense";
    isFinite |= noun == "finite";
    isWritten |= noun == "written";
    kind.isCuda = noun == "device" || (kind.isCuda && noun != "host");
    if (std::isdigit(noun[0]))
      rank = noun[0] - '0';
    if (std::isupper(noun[0]))
      kind.dtype = noun;
  }
  if (noun == "mask" || noun == "indices")
    kind.dtype = noun == "mask" ? "Byte" : "Long";
  if (noun == "sizes" || noun == "longs")
    kind = {"Long", false};
}

Operands draw(const Case &subject, int trial) { return Drawer(subject, trial).run(); }

} // namespace rows
