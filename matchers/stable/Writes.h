// Which tensors a function may write to, through any calls, pointers and kernels.
//
// Each unit records how memory is handed on in its functions, in no order and under no condition.
// The graphs of a module's units are then joined. What cannot be followed counts as written.
#pragma once

#include "matchers/stable/Modules.h"

namespace thcm::stable {

/// At a function's name. Its nodes are its parameters, then its object, its result and all others.
struct Flow {
  static constexpr StringRef Kind = "stable/flow";
  using Nodes = std::vector<unsigned>;

  /// `to` may refer to the memory of `from`.
  struct Edge {
    unsigned from, to;
    void fields(auto &visit) { visit(from, to); }
  };
  struct Call {
    std::string callee;
    /// For each parameter, and then for the object.
    std::vector<Nodes> arguments;
    /// Those of them that a function with no known body could write to.
    Nodes exposed;
    unsigned result;
    /// Whether it takes a tensor, and its body is in another unit.
    bool sendsTensorAway = false;
    void fields(auto &visit) { visit(callee, arguments, exposed, result, sendsTensorAway); }
  };

  std::string function;
  unsigned parameters;
  std::vector<Edge> edges;
  std::vector<Call> calls;
  /// Their elements change, and their sizes or strides do.
  Nodes written, reshaped;

  void fields(auto &visit) { visit(function, parameters, edges, calls, written, reshaped); }
};

void observeFlows(const ParsedUnit &unit, Facts &facts);

/// What a function does with its parameters, by their indices.
struct Conduct {
  std::set<unsigned> written, reshaped, returned;
  /// One of them may come to refer to another's memory.
  std::set<std::pair<unsigned, unsigned>> handedOn;
  /// Whether any tensor at all gets another shape in place.
  bool reshapes = false;
};

class Writes {
public:
  Writes(const Facts &facts, const Module &module);

  /// Null if the module has no body for it, or while that body is being read.
  const Conduct *of(const std::string &function);

  /// The functions that are called with a tensor, and that some other build must compile. Each
  /// has the place of a caller.
  const std::map<std::string, Location> &foreign() const { return elsewhere; }

private:
  void add(Flow flow, Conduct &conduct);

  std::multimap<std::string, Flow> flows;
  std::map<std::string, std::optional<Conduct>> known;
  std::map<std::string, Location> elsewhere;
};

} // namespace thcm::stable
