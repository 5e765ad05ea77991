// What the parser saw, keyed by where it is spelled.
//
// One token can be compiled many times: in several translation units, for several dtypes, in
// several instantiations or macro expansions. Each leaves its own fact at the token's location, so
// a rule sees them all before it proposes its one edit.
#pragma once

#include "matchers/core/Codec.h"
#include "matchers/core/Source.h"

#include <map>
#include <set>

namespace thcm {

/// A fact is a struct with a unique `static constexpr StringRef Kind` and `fields` (see Codec.h).
class Facts {
public:
  template <typename Fact>
  void add(const Location &where, Fact fact) {
    byKind[Fact::Kind.str()][where].insert(encode(std::move(fact)));
  }

  /// The distinct facts of one kind at `where`.
  template <typename Fact>
  std::vector<Fact> at(const Location &where) const {
    std::vector<Fact> found;
    const ByLocation &places = ofKind(Fact::Kind);
    if (auto place = places.find(where); place != places.end())
      for (const std::string &bytes : place->second)
        found.push_back(decode<Fact>(bytes));
    return found;
  }

  template <typename Fact>
  bool has(const Location &where) const {
    return ofKind(Fact::Kind).contains(where);
  }

  /// Every location that has a fact of one kind, in order.
  template <typename Fact>
  std::vector<Location> places() const {
    std::vector<Location> found;
    for (const auto &place : ofKind(Fact::Kind))
      found.push_back(place.first);
    return found;
  }

  /// The last of those that is not after `where`, in its file.
  template <typename Fact>
  std::optional<Location> placeUpTo(const Location &where) const {
    const ByLocation &places = ofKind(Fact::Kind);
    auto next = places.upper_bound(where);
    if (next == places.begin() || std::prev(next)->first.file != where.file)
      return std::nullopt;
    return std::prev(next)->first;
  }

  /// These two carry the facts between processes.
  std::string pack() const;
  void merge(StringRef packed);

private:
  using ByLocation = std::map<Location, std::set<std::string>>;
  const ByLocation &ofKind(StringRef kind) const;

  std::map<std::string, ByLocation, std::less<>> byKind;
};

/// At the start of each file and of each branch's body that some configuration compiled.
struct Compiled {
  static constexpr StringRef Kind = "compiled";
  /// Whether the tree's own build has that configuration.
  bool isReal;
  void fields(auto &visit) { visit(isReal); }
};

/// At the start of an inactive branch that an observer wants parsed in a configuration of its own.
struct Wanted {
  static constexpr StringRef Kind = "wanted";
  void fields(auto &) {}
};

/// At the start of a top-level declaration in which Clang found an error.
struct Broken {
  static constexpr StringRef Kind = "broken";
  unsigned end;
  std::string error;
  void fields(auto &visit) { visit(end, error); }
};

/// At the last word of a name that Clang found no declaration of.
struct Undeclared {
  static constexpr StringRef Kind = "undeclared";
  /// With the namespace or the class that was searched: "cudaDeviceProp::clockRate".
  std::string name;
  /// For a member, what stands before its `.` or `->`.
  std::optional<Range> object;
  void fields(auto &visit) { visit(name, object); }
};

/// Whether the tree's own build compiles the byte at `offset`.
bool isBuilt(const Facts &facts, const SourceFile &file, unsigned offset);

/// Clang's first error in the declaration around `where`.
std::optional<std::string> errorAround(const Facts &facts, const Location &where);

} // namespace thcm
