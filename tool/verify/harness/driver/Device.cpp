#include "Device.h"

#include <algorithm>

namespace harness {
namespace {

struct Stray {};

} // namespace

Device *Device::current = nullptr;

Device::Device() : state(THCState_alloc()) {
  state->cudaDeviceAllocator = arena.allocator();
  THCudaInit(state);
  // A blocking stream: work that goes to the default one by mistake is counted, and does not race.
  THCudaCheck(cudaStreamCreate(&sideStream));
  current = this;
  thc_reference::observer = this;
}

void Device::entering(int site) {
  open.push_back(site);
  outcome.entered.insert(site);
}

void Device::launching(cudaStream_t stream) {
  outcome.offStream += (stream == cudaStreamLegacy ? nullptr : stream) != state->currentStream;
}

void Device::visited(const std::type_info &type, long elements) {
  if (open.empty())
    return;
  if (elements > 0)
    outcome.worked.emplace(open.back(), dtypeOf(type));
  open.pop_back();
}

void Device::accessing(const void *first, size_t bytes) {
  if (arena.strays(first, bytes))
    throw Stray();
}

std::vector<Value> Device::materialize(const Case &call) {
  const std::vector<Type> &types = entries()[call.entry].signature.parameters;
  std::vector<Value> values(types.size());
  for (int i = 0; i < static_cast<int>(types.size()); ++i) {
    const Argument &argument = call.arguments[i];
    const DType *dtype = types[i].dtype;
    void *&pointer = values[i].pointer;
    values[i].number = argument.number;
    if (types[i].kind == Kind::State) {
      pointer = state;
    } else if (types[i].kind == Kind::Stream) {
      pointer = state->currentStream;
    } else if (types[i].kind == Kind::Tensor && argument.shares != Unshared) {
      void *shared = values[argument.shares].pointer;
      pointer = argument.asView
                    ? dtype->newTensor(state, call.arguments[argument.shares].geometry(), shared)
                    : shared;
    } else if (types[i].kind == Kind::Tensor) {
      pointer = dtype->newTensor(state, argument.geometry(), nullptr);
      const std::vector<char> bytes = call.contents(i);
      if (!bytes.empty())
        THCudaCheck(cudaMemcpy(dtype->stateOf(pointer).storage, bytes.data(), bytes.size(),
                               cudaMemcpyHostToDevice));
    }
  }
  return values;
}

bridge::Call Device::describe(const Entry &entry, const std::vector<Value> &arguments,
                              Value result) {
  const auto described = [](const Type &type, const Value &value) {
    const DType *dtype = type.kind == Kind::Tensor ? type.dtype : nullptr;
    return bridge::Value{dtype,
                         dtype && value.pointer ? dtype->stateOf(value.pointer) : TensorState(),
                         value.pointer, value.number};
  };
  bridge::Call call{
      {}, described(entry.signature.result, result), state->currentStream, [this](size_t bytes) {
        void *block = nullptr;
        THCudaCheck(THCudaMalloc(state, &block, bytes));
        return block;
      }};
  for (size_t i = 0; i < arguments.size(); ++i)
    call.arguments.push_back(described(entry.signature.parameters[i], arguments[i]));
  return call;
}

bridge::Call Device::layOut(const Case &call) {
  const Entry &entry = entries()[call.entry];
  bridge::Call laid = describe(entry, {}, {});
  // An operator is one site, so it needs no probe.
  outcome.entered.insert(entry.sites.front());
  for (int i = 0; i < static_cast<int>(entry.parameters.size()); ++i) {
    const Argument &argument = call.arguments[i];
    bridge::Value value{argument.dtype,
                        {argument.geometry(), nullptr, 0, argument.isZeroDim, argument.isNamed},
                        const_cast<Argument *>(&argument),
                        argument.number};
    if (argument.shares != Unshared) {
      value = laid.arguments[argument.shares];
    } else if (value.tensor.storageSize > 0) {
      const std::vector<char> bytes = call.contents(i);
      value.tensor.storage = static_cast<char *>(laid.allocate(bytes.size()));
      THCudaCheck(
          cudaMemcpy(value.tensor.storage, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
      outcome.worked.emplace(entry.sites.front(), call.dtype);
    }
    laid.arguments.push_back(std::move(value));
  }
  return laid;
}

/// Returns the arguments and the result as the call leaves them.
bridge::Call Device::invoke(const Case &call, Function function,
                            const std::vector<Value> &arguments) {
  const Entry &entry = entries()[call.entry];
  bridge::Call bridged = entry.isOperator() ? layOut(call) : describe(entry, arguments, {});
  Value result;
  try {
    if (function.isBridged)
      reinterpret_cast<bridge::Function *>(function.address)(bridged);
    else
      result = entry.signature.call(function.address, arguments.data());
  } catch (const thc_reference::Unsupported &lack) {
    outcome.ending = Outcome::Unsupported;
    outcome.message = lack.what();
  } catch (const thc_reference::Error &error) {
    outcome.ending = Outcome::Raised;
    outcome.message = error.what();
    outcome.raisedAt = std::hash<std::string>()(error.file) + error.line;
  } catch (const std::exception &error) {
    outcome.ending = Outcome::Raised;
    outcome.message = error.what();
  } catch (const Stray &) {
    outcome.ending = Outcome::Strayed;
  }
  return function.isBridged ? bridged : describe(entry, arguments, result);
}

void Device::snapshot(const Entry &entry, const char *name, const bridge::Value &value) {
  const DType &dtype = *value.dtype;
  Snapshot taken{value.tensor, name, &dtype, {}, name, name, value.pointer};
  for (const Snapshot &other : outcome.tensors)
    if (entry.isOperator() && other.handle == taken.handle)
      taken.identity = other.identity;
  if (taken.storage) {
    const char *bytes = arena.fetched(taken.storage);
    taken.bytes.assign(bytes, bytes + taken.storageSize * dtype.size);
    const auto first =
        std::find_if(outcome.tensors.begin(), outcome.tensors.end(),
                     [&](const Snapshot &other) { return other.storage == taken.storage; });
    taken.owner = first == outcome.tensors.end() ? name : first->name;
  }
  outcome.tensors.push_back(std::move(taken));
}

Outcome Device::run(const Case &call, Function function, thc_reference::Order applyOrder) {
  const Entry &entry = entries()[call.entry];
  order = applyOrder;
  outcome = {};
  open.clear();
  arena.reset();
  state->currentStream = call.onDefaultStream ? nullptr : sideStream;

  const std::vector<Value> arguments =
      entry.isOperator() ? std::vector<Value>() : materialize(call);
  const bridge::Call after = invoke(call, function, arguments);
  outcome.isOnAten = function.isBridged;
  outcome.result = after.result.number;
  outcome.pendingError = cudaGetLastError();
  THCudaCheck(arena.fetch());
  if (outcome.ending == Outcome::Strayed || arena.overrun()) {
    outcome.ending = Outcome::Strayed;
    outcome.message = "an access outside the tensors";
  }

  for (size_t i = 0; i < after.arguments.size(); ++i)
    if (after.arguments[i].dtype)
      snapshot(entry, entry.parameters[i], after.arguments[i]);
  if (after.result.pointer)
    snapshot(entry, "the result", after.result);
  for (const bridge::Value &result : after.laterResults)
    snapshot(entry, "a later result", result);

  std::map<void *, const DType *> made;
  for (size_t i = 0; i < arguments.size(); ++i)
    if (const Type &type = entry.signature.parameters[i]; type.kind == Kind::Tensor)
      made[arguments[i].pointer] = type.dtype;
  for (const auto &[tensor, dtype] : made)
    dtype->destroy(state, tensor);
  return std::move(outcome);
}

} // namespace harness
