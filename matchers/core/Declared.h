// One declaration, in the same shape whether Clang or the token fallback read it.
#pragma once

#include "matchers/core/Semantics.h"
#include "matchers/core/Syntax.h"

namespace thcm {

/// Places are tokens of `file`.
struct Declared {
  enum Kind { Other, Function, Variable, Record, Enum, Alias, Enumerator };

  struct Parameter {
    /// Its tokens, without a default argument.
    size_t first = 0, last = 0;
    std::optional<size_t> name;
    /// Its canonical type, for each dtype or configuration that gives another. Only Clang knows it.
    std::vector<std::string> types;

    void fields(auto &visit) { visit(first, last, name, types); }
  };

  const SourceFile *file = nullptr;
  size_t first = 0, last = 0;
  Kind kind = Other;
  /// As it is spelled: "scatter_(mul)" if a macro pastes it. Empty if there is none.
  std::string name;
  size_t nameFirst = 0, nameLast = 0;
  /// The named namespaces and classes around it: "a::B::".
  std::string scope;

  /// For a function: the parenthesis before its parameters, and the brace before its body. One that
  /// a macro supplies is missing.
  std::optional<size_t> parameters, body;
  std::vector<Parameter> takes;
  /// For a record or an enum, the brace before its members.
  std::optional<size_t> members;

  /// Whether Clang read it. Otherwise all here is a guess from tokens.
  bool isParsed = false;
  /// Whether it is the work of a macro that is used here. The fallback cannot tell its name.
  bool isFromMacro = false;
  bool isDefinition = false, isVariadic = false;
  /// Static, or in an unnamed namespace.
  bool isInternal = false;
  /// Declared so, unlike a method that is only defined in its class.
  bool isInline = false;
  /// A template, a member of one, or a specialisation.
  bool isTemplate = false;
  bool isMember = false, isPublic = true;
  /// `__global__`, and `__device__`.
  bool isKernel = false, isOnDevice = false;

  /// One for each dtype or language that gives another. Only Clang knows it.
  std::vector<Symbol> symbols;
  /// Where the `extern "C"` that it stands in is spelled, which may be a macro's body. Only Clang
  /// knows it.
  std::optional<Location> externC;

  /// At the top level: the other declarators, and the members and local prototypes at any depth.
  std::vector<Declared> inner;
  /// Whether it is one of those members or local prototypes.
  bool isNested = false;

  Range range() const { return file->span(first, last); }
  /// All but a function's body.
  Range head() const { return file->span(first, body ? *body - 1 : last); }
  bool headHas(StringRef word) const;
  std::string qualifiedName() const { return scope + name; }
  /// Itself, and the other declarators.
  std::vector<const Declared *> declarators() const;
  /// Whether another unit can link to it.
  bool isExternal() const { return !isInternal && !isInline && !isTemplate && !isOnDevice; }

  void fields(auto &visit) {
    visit(first, last, kind, name, nameFirst, nameLast, scope, parameters, body, takes, members,
          isFromMacro, isDefinition, isVariadic, isInternal, isInline, isTemplate, isMember,
          isPublic, isKernel, isOnDevice, symbols, externC, isNested);
  }
};

/// The tokens [first, last] with no space between them.
std::string joinedTokens(const SourceFile &file, size_t first, size_t last);

/// Makes one top-level declaration of those that share the tokens [first, last]. The one that it is
/// about leads: a function, or else a typedef, or else the first.
Declared combined(std::vector<Declared> parts, size_t first, size_t last);

} // namespace thcm
