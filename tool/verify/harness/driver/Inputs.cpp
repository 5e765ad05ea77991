#include "Inputs.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace harness {
namespace {

std::vector<int> parametersOf(int entry, Kind kind) {
  const std::vector<Type> &types = entries()[entry].signature.parameters;
  std::vector<int> found;
  for (size_t i = 0; i < types.size(); ++i)
    if (types[i].kind == kind)
      found.push_back(static_cast<int>(i));
  return found;
}

/// Mostly in ascending order, since a pair of scalars is often a range.
void drawScalars(Case &call, Random &random) {
  const std::vector<int> reals = parametersOf(call.entry, Kind::Real);
  std::vector<double> numbers(reals.size());
  for (double &number : numbers)
    number = random.among(RoundNumbers);
  if (random.below(4) > 0)
    std::sort(numbers.begin(), numbers.end());
  for (size_t i = 0; i < reals.size(); ++i)
    call.arguments[reals[i]].number = numbers[i];
}

void mutateSizes(Case &call, Argument &tensor, Random &random) {
  const Argument other = call.arguments[random.among(parametersOf(call.entry, Kind::Tensor))];
  int &size = tensor.size[random.below(tensor.dims)];
  switch (random.below(6)) {
  case 0:
    tensor.setSizes(other.sizes());
    break;
  case 1:
    size = size % 2 == 0 ? size / 2 : size * 2;
    break;
  case 2:
    size = other.size[random.below(other.dims)];
    break;
  default:
    tensor.setSizes(Sizes(1 + random.below(5), size));
  }
}

class Variations {
public:
  explicit Variations(const Case &base)
      : base(base), tensors(parametersOf(base.entry, Kind::Tensor)), random(base.seed) {}

  std::vector<Case> all() {
    addValues();
    addLayouts();
    addShapes();
    addAliases();
    add("default stream").onDefaultStream = true;
    addOddScalars();
    return cases;
  }

private:
  using Change = std::function<void(Argument &)>;

  Case &add(const char *layout) {
    Case &call = cases.emplace_back(base);
    call.layout = layout;
    call.seed = random.next();
    call.values = cases.size() % 3 == 0 ? Values::Extreme : Values::Ordinary;
    drawScalars(call, random);
    return call;
  }

  void addForAll(const char *layout, const Change &change) {
    Case &call = add(layout);
    for (const int tensor : tensors)
      change(call.arguments[tensor]);
  }

  void addForEach(const char *layout, const Change &change) {
    for (const int tensor : tensors)
      change(add(layout).arguments[tensor]);
  }

  static Change resizeTo(const Sizes &sizes) {
    return [sizes](Argument &tensor) { tensor.setSizes(sizes); };
  }

  void addValues() {
    for (const Values values :
         {Values::Ordinary, Values::Positive, Values::Extreme, Values::Equal, Values::AlmostEqual})
      for (int repeat = 0; repeat < (values == Values::Extreme ? 6 : 2); ++repeat)
        add("contiguous").values = values;
  }

  void addLayouts() {
    for (const auto &[name, layout] :
         {std::pair("transposed", Layout::Transposed), std::pair("sliced", Layout::Sliced),
          std::pair("misaligned", Layout::Misaligned), std::pair("expanded", Layout::Expanded)}) {
      const Change change = [layout = layout](Argument &tensor) { tensor.layout = layout; };
      addForAll(name, change);
      addForEach(name, change);
    }
  }

  void addShapes() {
    const char *reshaped = "equal counts in different shapes";
    addForEach(reshaped, [](Argument &tensor) { tensor.setSizes({countOf(tensor.sizes())}); });
    addForEach(reshaped, [](Argument &tensor) {
      std::reverse(tensor.size.begin(), tensor.size.begin() + tensor.dims);
    });
    // A column and a row pair one to one, where broadcasting would make a square of them.
    for (const int column : tensors) {
      addForAll(reshaped, resizeTo({1, 6}));
      cases.back().arguments[column].setSizes({6, 1});
    }
    addForEach("unequal counts", [](Argument &tensor) { tensor.size[0] += 2; });
    addForEach("unequal counts", [](Argument &tensor) { tensor.size[0] = 1; });
    addForAll("empty", resizeTo({}));
    addForEach("empty", resizeTo({}));
    addForAll("one element", resizeTo({1}));
    addForAll("too many dimensions", resizeTo(Sizes(MaxDims, 1)));
    // Several blocks of whole vectors, and then a tail.
    addForAll("large", resizeTo({4099}));
    cases.back().values = Values::Extreme;
    addForAll("large", [](Argument &tensor) { tensor.size[0] *= 67; });
  }

  void addAliases() {
    const std::vector<Type> &types = entries()[base.entry].signature.parameters;
    for (const int later : tensors)
      for (const int earlier : tensors)
        if (earlier < later && types[earlier].dtype == types[later].dtype)
          for (const bool asView : {false, true}) {
            Case &call = add("in place");
            call.arguments[earlier].layout = asView ? Layout::Transposed : Layout::Contiguous;
            call.arguments[later].shares = earlier;
            call.arguments[later].asView = asView;
          }
  }

  // These come last: they are the likeliest to crash the legacy code.
  void addOddScalars() {
    for (const int real : parametersOf(base.entry, Kind::Real))
      for (const double number : {double{NAN}, double{INFINITY}, -0.0})
        add("contiguous").arguments[real].number = number;
    for (const int integer : parametersOf(base.entry, Kind::Integer))
      for (const int step : {1, 5, -1, -4})
        add("contiguous").arguments[integer].number += step;
  }

  const Case &base;
  const std::vector<int> tensors;
  Random random;
  std::vector<Case> cases;
};

} // namespace

std::vector<Case> firstGuesses(int entry) {
  const std::vector<int> flags = parametersOf(entry, Kind::Flag);
  const std::vector<int> integers = parametersOf(entry, Kind::Integer);
  const size_t settings = size_t{1} << std::min<size_t>(flags.size(), 5);
  Random random(0);
  std::vector<Case> cases;
  for (const Sizes &sizes : {Sizes{4, 6}, Sizes{4}, Sizes{4, 4, 4}, Sizes{2, 2, 2, 2}})
    for (const int number : integers.empty() ? std::vector{0} : std::vector{1, 0, 2, 4})
      for (size_t setting = 0; setting < settings; ++setting) {
        Case &call = cases.emplace_back();
        call.entry = entry;
        call.seed = random.next();
        call.values = Values::Positive;
        drawScalars(call, random);
        for (const int tensor : parametersOf(entry, Kind::Tensor))
          call.arguments[tensor].setSizes(sizes);
        for (const int integer : integers)
          call.arguments[integer].number = number;
        for (size_t i = 0; i < flags.size(); ++i)
          call.arguments[flags[i]].number = static_cast<double>(setting >> i & 1);
      }
  return cases;
}

Case mutate(Case near, Random &random) {
  const std::vector<Type> &types = entries()[near.entry].signature.parameters;
  near.seed = random.next();
  if (random.below(8) == 0)
    near.values = random.among(std::array{Values::Ordinary, Values::Positive, Values::Equal});
  for (int changes = 1 + random.below(3); changes > 0; --changes) {
    const int index = random.below(types.size());
    Argument &argument = near.arguments[index];
    if (types[index].kind == Kind::Tensor)
      mutateSizes(near, argument, random);
    else if (types[index].kind == Kind::Flag)
      argument.number = random.below(2);
    else if (types[index].kind == Kind::Integer)
      argument.number = random.among(std::array{0, 1, 1, 2, 2, 3, 4, 4, 6});
    else if (types[index].kind == Kind::Real)
      argument.number = random.among(RoundNumbers);
  }
  return near;
}

std::vector<Case> variations(const Case &base) { return Variations(base).all(); }

} // namespace harness
