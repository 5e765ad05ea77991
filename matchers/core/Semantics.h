// What the compiler says of names, calls and their arguments. The front end records these facts
// once, for every rule.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Precedence.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm {

class ParsedUnit;

/// A declared thing, the same in every unit: a hash of its USR. An instantiation has its
/// template's.
using Symbol = uint64_t;

/// Who declares a name.
enum class Origin { Tree, Legacy, Library };

/// At the first token of a name, and of each use of a macro that gives just that name.
struct Reference {
  static constexpr StringRef Kind = "reference";

  enum Entity { Function, Type, Field, Parameter, Local, Static, Other } entity;
  enum Role {
    Use,
    /// One of the functions that a call in a template, or a call with an error, may mean.
    Candidate,
    Declaration,
    Definition
  } role;
  Origin origin;
  Symbol symbol;
  /// Where its spelling ends: `THNN_(forward)` is one name.
  unsigned end;

  void fields(auto &visit) { visit(entity, role, origin, symbol, end); }
};

enum class Effects {
  None,
  /// It makes something, or calls a function whose body is not known.
  Possible,
  /// It writes.
  Certain
};

/// At the first token of an argument of a call, and of each macro argument that it is spelled as.
struct Operand {
  static constexpr StringRef Kind = "operand";

  unsigned end = 0;
  /// Canonical and unqualified: as it is written, and as the call takes it. Each is empty if it
  /// depends on a template's parameter.
  std::string type, parameterType;
  /// With its macros expanded.
  Precedence precedence = Precedence::Assignment;
  Effects effects = Effects::Possible;
  /// Whether it has no call, and does nothing with a tensor but name it. No rule edits such code.
  bool isPlain = false;
  /// Whether its value depends on a tensor's shape or elements.
  bool readsTensors = false;
  /// Whether it is a null pointer constant, such as 0 or NULL.
  bool isNull = false;
  bool isConstant = false;
  /// If it is a constant.
  double value = 0;
  /// The variable or field that it is, if any.
  Symbol variable = 0;

  void fields(auto &visit) {
    visit(end, type, parameterType, precedence, effects, isPlain, readsTensors, isNull, isConstant,
          value, variable);
  }
};

/// At `Call::key`, for each call that the compiler resolved.
struct CallFact {
  static constexpr StringRef Kind = "call";

  /// With macros expanded: "THCudaDoubleTensor_copy" for `THCTensor_(copy)`.
  std::string callee;
  Origin origin;
  /// As `Operand::type`, for each argument after macros are expanded.
  std::vector<std::string> argTypes;
  /// Whether the unit is one that nvcc compiles.
  bool isCuda;
  /// Whether the call is all of a statement.
  bool isStatement;

  void fields(auto &visit) { visit(callee, origin, argTypes, isCuda, isStatement); }
};

void observeSemantics(const ParsedUnit &unit, Facts &facts);

/// One for each way in which `argument` was compiled. There is none if no parse reached it.
std::vector<Operand> operandsAt(const Facts &facts, const SourceFile &file, Range argument);
/// What `name` refers to. Candidates are given only if no instantiation has chosen among them.
std::vector<Reference> referencesAt(const Facts &facts, const SourceFile &file, Range name);

/// Where each symbol is used. The index is made when it is first asked.
class References {
public:
  explicit References(const Facts &facts) : facts(facts) {}

  /// In order.
  llvm::ArrayRef<Location> usesOf(Symbol symbol) const;
  /// The uses of what is declared at `name`.
  std::set<Location> usesOf(const SourceFile &file, Range name) const;

private:
  const Facts &facts;
  mutable std::optional<std::map<Symbol, std::vector<Location>>> uses;
};

} // namespace thcm
