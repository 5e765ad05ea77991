// The legacy side of an operator: THC's function behind a plain reading of its cwrap declaration.
#pragma once

#include "Fork.h"

#include <ATen/ExpandUtils.h>

#include <algorithm>

namespace harness::fork {

using Names = std::vector<std::string>;

struct Formal {
  std::string name;
  bool isTensor;
  /// A tensor's dtype, where it is not the one that the wrapper dispatches on.
  std::string fixedType;
  Names zeroDimWith;
};

template <class T>
T fromValue(const Value &value) {
  if constexpr (std::is_pointer_v<T>)
    return value.tensor.unsafeGetTensorImpl();
  else
    return at::Scalar(value.number).to<T>();
}

/// One option of a block. Its outputs are the first of its formals.
struct Wrapper {
  std::vector<Formal> formals;
  Names actuals, returned, broadcast;
  bool broadcastsInPlace, rejectsNames;
  /// THC's, by dtype. Each gets the actuals.
  std::map<std::string, std::function<int(const Values &)>> functions = {};

  template <class T, class Result, class... Parameters>
  bool add(Result (*function)(THCState *, Parameters...)) {
    functions[at::ScalarType::Make<T>().name()] = [function](const Values &given) {
      auto next = given.begin();
      // Braces evaluate from left to right.
      const std::tuple<THCState *, Parameters...> arguments{at::globalContext().getTHCState(),
                                                            fromValue<Parameters>(*next++)...};
      if constexpr (std::is_void_v<Result>)
        return std::apply(function, arguments), 0;
      else
        return static_cast<int>(std::apply(function, arguments));
    };
    return true;
  }

  /// The number of formals, if none is called `name`.
  size_t indexOf(const std::string &name) const {
    size_t index = 0;
    while (index < formals.size() && formals[index].name != name)
      ++index;
    return index;
  }

  /// Makes the outputs that `values` lacks, checks every tensor, and gives the dtype of the call.
  at::ScalarType complete(Values &values) const {
    values.insert(values.begin(), formals.size() - values.size(), Value());
    at::ScalarType dtype;
    for (size_t i = 0; i < formals.size(); ++i)
      if (values[i].tensor.defined() && formals[i].fixedType.empty())
        dtype = values[i].tensor.scalar_type();
    AT_ASSERT(dtype.name() && functions.count(dtype.name()));
    for (size_t i = 0; i < formals.size(); ++i)
      if (const Formal &formal = formals[i]; formal.isTensor) {
        const auto type = formal.fixedType.empty() ? dtype : scalarTypes().at(formal.fixedType);
        at::Tensor &tensor = values[i].tensor;
        tensor = tensor.defined() ? tensor : at::empty({0}, {type});
        AT_ASSERT(tensor.scalar_type() == type && !(rejectsNames && tensor.has_names()));
      }
    return dtype;
  }

  Values operator()(Values values) const {
    const at::ScalarType dtype = complete(values);
    const Values given = values;
    const auto tensor = [&](const std::string &name) -> at::Tensor & {
      return values.at(indexOf(name)).tensor;
    };
    std::vector<at::Tensor> together;
    together.reserve(broadcast.size());
    for (const std::string &name : broadcast)
      together.push_back(tensor(name));
    for (const std::string &name : broadcast)
      tensor(name) = at::expandedTo(
          broadcastsInPlace ? together[0].sizes() : at::commonSizes(together), tensor(name));

    Values passed;
    for (const std::string &name : actuals)
      if (const size_t formal = indexOf(name); formal < values.size())
        passed.push_back(values[formal]);
      else
        passed.push_back({{}, name == "false" ? 0.0 : 1.0});
    const int answer = functions.at(dtype.name())(passed);

    Values all = returned.empty() ? results(answer != 0) : Values();
    for (const std::string &name : returned) {
      const Names &inputs = formals[indexOf(name)].zeroDimWith;
      if (!inputs.empty() && tensor(name).sizes().equals({1}) &&
          std::all_of(inputs.begin(), inputs.end(),
                      [&](auto &in) { return tensor(in).dim() == 0; }))
        tensor(name).resize_({});
      all.push_back(given[indexOf(name)]);
    }
    return all;
  }
};

} // namespace harness::fork
