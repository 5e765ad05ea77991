#include "matchers/stable/Writes.h"

namespace thcm::stable {
namespace {

/// Makes the graph say what the callee does with the arguments of one call.
void join(Flow &flow, const Flow::Call &call, const Conduct *callee) {
  auto mark = [&](const auto &indices, Flow::Nodes &marked) {
    for (unsigned index : indices)
      llvm::append_range(marked, call.arguments[index]);
  };
  if (callee) {
    mark(callee->written, flow.written);
    mark(callee->reshaped, flow.reshaped);
    for (auto [from, to] : callee->handedOn)
      for (unsigned source : call.arguments[from])
        for (unsigned target : call.arguments[to])
          flow.edges.push_back({source, target});
  } else {
    mark(call.exposed, flow.written);
  }
  for (auto [index, nodes] : llvm::enumerate(call.arguments))
    if (!callee || callee->returned.contains(index))
      for (unsigned node : nodes)
        flow.edges.push_back({node, call.result});
}

} // namespace

Writes::Writes(const Facts &facts, const Module &module) {
  for (const Location &place : facts.places<Flow>())
    if (module.has(place.file))
      for (const Flow &flow : facts.at<Flow>(place)) {
        flows.emplace(flow.function, flow);
        for (const Flow::Call &call : flow.calls)
          if (call.sendsTensorAway)
            elsewhere.try_emplace(call.callee, place);
      }
  std::erase_if(elsewhere, [&](const auto &one) { return flows.contains(one.first); });
}

const Conduct *Writes::of(const std::string &function) {
  auto [entry, isNew] = known.try_emplace(function);
  if (isNew && flows.contains(function)) {
    Conduct conduct;
    // Overloads and instantiations count as one function.
    for (const auto &one : llvm::make_range(flows.equal_range(function)))
      add(one.second, conduct);
    entry->second = std::move(conduct);
  }
  return entry->second ? &*entry->second : nullptr;
}

void Writes::add(Flow flow, Conduct &conduct) {
  for (const Flow::Call &call : flow.calls) {
    const Conduct *callee = of(call.callee);
    join(flow, call, callee);
    conduct.reshapes |= callee && callee->reshapes;
  }
  conduct.reshapes |= !flow.reshaped.empty();
  std::multimap<unsigned, unsigned> next;
  for (auto [from, to] : flow.edges)
    next.emplace(from, to);
  for (unsigned start = 0; start <= flow.parameters; ++start) {
    llvm::SetVector<unsigned> reached;
    reached.insert(start);
    for (size_t i = 0; i < reached.size(); ++i)
      reached.insert_range(llvm::make_second_range(llvm::make_range(next.equal_range(reached[i]))));
    auto isReached = [&](unsigned node) { return reached.contains(node); };
    if (llvm::any_of(flow.written, isReached))
      conduct.written.insert(start);
    if (llvm::any_of(flow.reshaped, isReached))
      conduct.reshaped.insert(start);
    if (isReached(flow.parameters + 1))
      conduct.returned.insert(start);
    for (unsigned other = 0; other <= flow.parameters; ++other)
      if (other != start && isReached(other))
        conduct.handedOn.emplace(start, other);
  }
}

} // namespace thcm::stable
