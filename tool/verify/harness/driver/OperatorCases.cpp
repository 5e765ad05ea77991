#include "Inputs.h"

namespace harness {
namespace {

/// With no sizes it is 0-dim.
struct Shape {
  Sizes sizes;
  Layout layout = Layout::Contiguous;
};

enum class Twist { None, OutputIsFirst, OutputIsLast, OneInputTwice, NamedInput, WrongDtype };

struct Recipe {
  const char *name;
  /// Of the first input, of the other inputs, and of the outputs.
  Shape first, others, outputs = {{0}};
  Values values = Values::Ordinary;
  Twist twist = Twist::None;
};

std::vector<Recipe> recipes() {
  const Shape plain{{6, 35}}, turned{{6, 35}, Layout::Transposed}, empty{{0}},
      sliced{{6, 35}, Layout::Sliced}, shifted{{211}, Layout::Misaligned},
      repeated{{6, 35}, Layout::Expanded}, wide{{36, 70}}, large{{130, 257}}, point{{}};
  // The first is repeated for the sake of the scalars.
  std::vector<Recipe> all(8, {"contiguous", plain, plain});
  all.insert(all.end(),
             {{"extreme values", wide, wide, empty, Values::Extreme},
              {"equal inputs", plain, plain, empty, Values::Equal},
              {"equal extreme inputs", plain, plain, empty, Values::EqualExtreme},
              {"inputs that differ at the end", large, large, empty, Values::AlmostEqual},
              {"large and transposed", {large.sizes, Layout::Transposed}, large},
              {"transposed", turned, turned, turned},
              {"a transposed output", plain, plain, turned},
              {"sliced", sliced, turned, sliced},
              {"misaligned", shifted, shifted, shifted},
              {"an expanded input", plain, repeated},
              {"all expanded", repeated, repeated, repeated},
              {"an output of another size", plain, plain, {{3, 4}}},
              {"0-dim", point, point},
              {"one element and 0-dim", {{1}}, point},
              {"empty", {{3, 0}}, {{3, 0}}},
              {"a broadcast row", plain, {{35}}},
              {"a column with a row", {{6, 1}}, {{1, 35}}},
              {"one count in two shapes", {{2, 3}}, {{3, 2}}},
              {"unequal counts", plain, {{4}}},
              {"the output is the first input", turned, plain, empty, {}, Twist::OutputIsFirst},
              {"the output is the last input", plain, plain, empty, {}, Twist::OutputIsLast},
              {"one input twice", plain, plain, empty, {}, Twist::OneInputTwice},
              {"a named input", plain, plain, empty, Values::Equal, Twist::NamedInput},
              {"a wrong dtype", plain, plain, empty, {}, Twist::WrongDtype}});
  return all;
}

Case caseOf(int entry, const DType &dtype, const Recipe &recipe, Random &random) {
  const std::vector<Type> &types = entries()[entry].signature.parameters;
  Case call{entry, recipe.name, recipe.values, random.next(), false, &dtype};
  std::vector<int> inputs, outputs;
  for (int i = 0; i < static_cast<int>(types.size()); ++i) {
    const Type &type = types[i];
    Argument &argument = call.arguments[i];
    if (type.kind != Kind::Tensor) {
      argument.number = dtype.floating ? random.among(RoundNumbers)
                                       : static_cast<double>(asDivisor(random.below(19) - 9));
      continue;
    }
    const bool isFirst = !type.isOutput && inputs.empty();
    const Shape &shape = isFirst ? recipe.first : type.isOutput ? recipe.outputs : recipe.others;
    argument.isZeroDim = shape.sizes.empty();
    argument.setSizes(argument.isZeroDim ? Sizes{1} : shape.sizes);
    argument.layout = shape.layout;
    argument.isNamed = isFirst && recipe.twist == Twist::NamedInput;
    argument.dtype = type.dtype ? type.dtype : &dtype;
    if (recipe.twist == Twist::WrongDtype && !type.dtype && !isFirst)
      argument.dtype = dtypeNamed(dtype.floating ? "byte" : "float");
    if (!type.dtype || !type.isOutput)
      (type.isOutput ? outputs : inputs).push_back(i);
  }

  // Outputs come before inputs.
  const auto join = [&](int earlier, int later, int model) {
    if (earlier < later && call.arguments[earlier].dtype == call.arguments[later].dtype) {
      call.arguments[earlier] = call.arguments[model];
      call.arguments[later].shares = earlier;
    }
  };
  if (recipe.twist == Twist::OutputIsFirst && !outputs.empty())
    join(outputs.front(), inputs.front(), inputs.front());
  if (recipe.twist == Twist::OutputIsLast && !outputs.empty())
    join(outputs.front(), inputs.back(), inputs.back());
  if (recipe.twist == Twist::OneInputTwice)
    join(inputs.front(), inputs.back(), inputs.front());
  return call;
}

} // namespace

std::vector<Case> operatorCases(int entry) {
  Random random(0);
  std::vector<Case> cases;
  // Also the dtypes that the operator lacks, on which both sides must raise.
  for (const DType &dtype : dtypes())
    for (const Recipe &recipe : recipes())
      cases.push_back(caseOf(entry, dtype, recipe, random));
  return cases;
}

} // namespace harness
