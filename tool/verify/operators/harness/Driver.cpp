// Compares one operator's native functions with its THC functions, and writes a line of verdict.
// The legacy side is THC's function behind a plain reading of the cwrap declaration.
#include "Cases.h"

#include <ATen/ExpandUtils.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <gtest/gtest.h>

#ifdef THC_REFERENCE_ON_HOST
namespace tensoriter {
void host_launch_hook(cudaStream_t stream) {
  TORCH_CHECK(stream == at::currentStream(), "the work is not on the current stream");
}
} // namespace tensoriter
#endif

namespace harness {
namespace {

struct Tally {
  int calls = 0, returned = 0;
  std::string difference;
  /// A native function that no call got through.
  std::string unreached;
} tally;

void checkOperands(const Wrapper &wrapper, const Dtype &dtype, const Values &values) {
  AT_ASSERT(std::count(wrapper.dtypes.begin(), wrapper.dtypes.end(), dtype.type) == 1);
  for (size_t i = 0; i < values.size(); ++i)
    if (const Formal &formal = wrapper.formals[i]; formal.isTensor) {
      AT_ASSERT(values[i].tensor.scalar_type() ==
                (formal.fixedType.empty() ? dtype.type : formal.fixedType[0]));
      AT_ASSERT(!wrapper.rejectsNames || !values[i].tensor.has_names());
    }
}

Values callLegacy(int index, const Dtype &dtype, Values values) {
  const Wrapper &wrapper = wrappers()[index];
  const Values given = values;
  const auto tensor = [&](const std::string &name) -> at::Tensor & {
    return values.at(wrapper.indexOf(name)).tensor;
  };
  checkOperands(wrapper, dtype, values);
  std::vector<at::Tensor> broadcast;
  broadcast.reserve(wrapper.broadcast.size());
  for (const std::string &name : wrapper.broadcast)
    broadcast.push_back(tensor(name));
  for (const std::string &name : wrapper.broadcast)
    tensor(name) = at::expandedTo(wrapper.broadcastsInPlace ? broadcast[0].sizes()
                                                            : at::commonSizes(broadcast),
                                  tensor(name));

  Values actuals;
  for (const std::string &name : wrapper.actuals)
    if (const size_t formal = wrapper.indexOf(name); formal < values.size())
      actuals.push_back(values[formal]);
    else
      actuals.push_back({{}, name == "false" ? 0.0 : 1.0});
  const int answer = thcFunctions().at({index, dtype.type.name()})(actuals);

  Values all = wrapper.results.empty() ? results(answer != 0) : Values();
  for (const std::string &name : wrapper.results) {
    const std::vector<std::string> &inputs = wrapper.formals[wrapper.indexOf(name)].zeroDimWith;
    if (!inputs.empty() && tensor(name).sizes().equals({1}) &&
        std::all_of(inputs.begin(), inputs.end(), [&](auto &in) { return tensor(in).dim() == 0; }))
      tensor(name).resize_({});
    all.push_back(given[wrapper.indexOf(name)]);
  }
  return all;
}

/// Bit for bit over the whole storage, except that any NaN matches any other.
std::string compare(const at::TensorImpl &legacy, const at::TensorImpl &ported) {
  const auto describe = [](const at::TensorImpl &tensor) {
    std::ostringstream text;
    text << dtypeOf(tensor.type).name << ' ' << tensor.shape << " with strides " << tensor.steps
         << " at " << tensor.offset << " of " << tensor.storage->bytes << " bytes"
         << (tensor.names.empty() ? "" : ", named");
    return text.str();
  };
  if (describe(legacy) != describe(ported))
    return "was " + describe(legacy) + ", and is " + describe(ported);
  const Dtype &dtype = dtypeOf(legacy.type);
  const std::vector<char> was = legacy.storage->read(), is = ported.storage->read();
  for (size_t at = 0; at < was.size(); at += dtype.type.size)
    if (memcmp(&was[at], &is[at], dtype.type.size) != 0 &&
        !(std::isnan(dtype.load(&was[at])) && std::isnan(dtype.load(&is[at])))) {
      std::ostringstream text;
      text.precision(19);
      text << "had " << dtype.load(&was[at]) << " at element " << at / dtype.type.size
           << " of its storage, and has " << dtype.load(&is[at]);
      return text.str();
    }
  return "";
}

struct Outcome {
  /// The arguments, and then the results.
  Values values;
  std::string error;

  template <class Call>
  Outcome(Values arguments, const Call &call) : values(std::move(arguments)) {
    try {
      const Values returned = call(values);
      values.insert(values.end(), returned.begin(), returned.end());
    } catch (const c10::Error &raised) {
      error = raised.what();
    }
    AT_CUDA_CHECK(cudaDeviceSynchronize());
  }

  /// Which argument a result is, if any.
  size_t firstLike(size_t index) const {
    size_t first = 0;
    while (!values[first].tensor.is_same(values[index].tensor))
      ++first;
    return first;
  }
};

std::string compare(const Wrapper &wrapper, const Native &native, const Outcome &legacy,
                    const Outcome &ported) {
  if (legacy.error.empty() != ported.error.empty())
    return legacy.error.empty() ? "only the port raises: " + ported.error
                                : "only the legacy code raises: " + legacy.error;
  for (size_t i = 0; i < legacy.values.size(); ++i) {
    const bool isFormal = i < wrapper.formals.size();
    const std::string name = isFormal ? wrapper.formals[i].name : "the result";
    const Value &was = legacy.values[i], &is = ported.values.at(i);
    if (isFormal && native.allocates && wrapper.formals[i].isOutput)
      continue;
    if (was.number != is.number)
      return name + (was.number != 0 ? " was true, and is false" : " was false, and is true");
    if (!was.tensor.defined())
      continue;
    if (!native.allocates && legacy.firstLike(i) != ported.firstLike(i))
      return name + " is another tensor than it was";
    const std::string difference =
        compare(*was.tensor.unsafeGetTensorImpl(), *is.tensor.unsafeGetTensorImpl());
    if (!difference.empty())
      return (name + " ").append(difference);
  }
  return "";
}

class Equivalence : public testing::Test {
public:
  Equivalence(int index, const Native &native, const Dtype &dtype)
      : index(index), wrapper(wrappers()[index]), native(native), dtype(dtype) {}

  void TestBody() override {
    unsigned seed = 0;
    for (const Case &call : cases())
      for (int repeat = 0; repeat < (&call == cases().data() ? 8 : 1); ++repeat)
        if (const std::string difference = tryCase(call, ++seed); !difference.empty()) {
          if (tally.difference.empty())
            tally.difference =
                native.name + " on " + dtype.name + ", " + call.name + ": " + difference;
          FAIL() << call.name << ": " << difference;
        }
  }

  /// The calls of each native function that neither side refused.
  static inline std::map<const Native *, int> returns;

private:
  std::string tryCase(const Case &call, unsigned seed) const {
    const auto arguments = [&] {
      Values values = argumentsFor(wrapper, dtype, call, seed);
      for (size_t i = 0; i < values.size(); ++i)
        if (const Formal &formal = wrapper.formals[i]; formal.isOutput && native.allocates)
          values[i].tensor =
              at::empty({0}, {formal.fixedType.empty() ? dtype.type : formal.fixedType[0]});
      return values;
    };
    const Outcome legacy(arguments(),
                         [&](Values &values) { return callLegacy(index, dtype, values); });
    const Outcome ported(arguments(), native.call);
    ++tally.calls;
    tally.returned += legacy.error.empty();
    returns[&native] += legacy.error.empty();
    return compare(wrapper, native, legacy, ported);
  }

  int index;
  const Wrapper &wrapper;
  const Native &native;
  const Dtype &dtype;
};

int writeVerdict(const char *path, bool finished) {
  std::ofstream out(path);
  for (const auto &[native, count] : Equivalence::returns)
    if (count == 0)
      tally.unreached = native->name;
  if (!tally.difference.empty())
    out << "different: " << tally.difference << '\n';
  else if (!finished)
    out << "not exercised: a call ended in a CUDA error\n";
  else if (!tally.unreached.empty() || tally.calls == 0)
    out << "not exercised: every call of " << tally.unreached << " raised\n";
  else
    out << "verified: " << tally.calls << " calls agree, of which " << tally.returned
        << " return and the others raise on both sides\n";
  return tally.difference.empty() && finished ? 0 : 1;
}

} // namespace
} // namespace harness

int main(int argc, char **argv) {
  using namespace harness;
  testing::InitGoogleTest(&argc, argv);
  for (int index = 0; index < static_cast<int>(wrappers().size()); ++index)
    for (const Native &native : wrappers()[index].natives)
      for (const Dtype &dtype : dtypes())
        testing::RegisterTest((native.name + "_" + std::to_string(index)).c_str(), dtype.name,
                              nullptr, nullptr, __FILE__, __LINE__,
                              [index, &native, &dtype]() -> testing::Test * {
                                return new Equivalence(index, native, dtype);
                              });
  const bool finished = RUN_ALL_TESTS() == 0;
  return writeVerdict(argc > 1 ? argv[1] : "/dev/stdout", finished);
}
