// The generic files of a tree as one whole: what they declare, and who refers to it.
#pragma once

#include "matchers/generic/Declarations.h"

namespace thcm::generic {

/// A generic function's name as it is for one dtype, written out.
struct Spelling {
  const SourceFile *file;
  size_t token;
  const Dtype *dtype;
  enum Role { Use, Prototype, Definition } role;
  /// The first token of that prototype or definition.
  size_t start;
};

/// One function, type or variable, which becomes one template.
struct Entity {
  /// Its definition, or else its first declaration.
  const Declaration *declaration;
  /// The template's name.
  std::string name;
  std::vector<Spelling> spellings;
  /// Those of its declarations, in every dtype that was parsed.
  std::set<Symbol> symbols;
  /// Whether a generic file has a prototype of it.
  bool hasPrototype = false;
  /// Whether generic code calls it that cannot see the template.
  bool isCalledFromAfar = false;

  /// Whether a header of the tree writes its prototype out for some dtype.
  const Spelling *spelledPrototype(const Dtype *dtype = nullptr) const;
  /// Whether code at `token` of `user` comes after the template's definition in its unit.
  bool isVisibleFrom(const GenericFile &user, size_t token) const;
};

/// A name in generic code that means an entity, other than the one that a declaration introduces.
struct Use {
  Name name;
  const Entity *entity;
};

struct Part {
  GenericFile *generic;
  /// Those that become templates, in order.
  std::vector<std::pair<Declaration, Entity *>> declarations;
  std::vector<Use> uses;
};

/// Files that share an entity are ported together or not at all.
class Program {
public:
  explicit Program(const RuleContext &context);

  const PastingMacros macros;
  std::vector<Part> parts;
  std::deque<Entity> entities;

  /// Whether tokens [first, last] use `word`, themselves or through a macro of the tree.
  bool uses(const SourceFile &file, size_t first, size_t last, StringRef word) const;

private:
  void readDeclarations(const RuleContext &context, Part &part);
  void addEntities();
  void readUses(const Facts &facts, Part &part);
  void readOtherCode(const RuleContext &context);
  void spreadObstacles();
  Entity *find(const Name &name, const GenericFile &user) const;
  /// The same for a plain name where it stands. A local, a member or an overload may share it.
  Entity *meantAt(const Facts &facts, const Name &name, const GenericFile &user) const;

  std::deque<GenericFile> files;
  llvm::StringMap<std::vector<Entity *>> byKey;
  /// For each element type's name, the macros that expand to it.
  std::map<StringRef, std::set<StringRef>> macrosUsing;
  std::set<std::pair<GenericFile *, GenericFile *>> links;
};

} // namespace thcm::generic
