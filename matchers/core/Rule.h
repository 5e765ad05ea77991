// A rule finds legacy code and proposes its port. It never touches a file.
//
// It works in two steps. `observe` runs on each parsed unit and records facts. `propose` runs once,
// when every unit has been seen, and turns mentions and facts into findings.
#pragma once

#include "matchers/core/Brackets.h"
#include "matchers/core/Semantics.h"
#include "matchers/core/Syntax.h"
#include "matchers/core/Tree.h"

#include <functional>

namespace thcm {

class DeclarationIndex;
class ParsedUnit;
class RuleContext;
struct Drafts;
struct ParsedDrafts;

using Observer = void (*)(const ParsedUnit &, Facts &);

/// The code that a rule applies to.
enum class Scope {
  /// All code, THC's own included.
  Everywhere,
  /// Code that is built against an installed PyTorch, and the build files of a tree that has some.
  Extension,
};

enum class Selection {
  ByDefault,
  /// Only under --modernize, or when --rules names it or its family.
  OnRequest,
  /// It completes the work of other rules, so it cannot be left out.
  Always,
};

/// When a rule proposes. It sees the findings of the phases before its own. Within a phase, the
/// order of the rules makes no difference.
enum class Phase {
  /// Keeps code that cannot be ported from all later rules.
  Hold,
  /// Takes whole files, functions and branches away.
  Prune,
  /// Reads or replaces declarations, while they still have their old types.
  Declarations,
  /// Replaces a type or a statement, along with the legacy names inside it.
  Statements,
  /// Ports one name or one call.
  Calls,
  /// Ports what the calls have left of a tensor's or a state's uses.
  Uses,
  /// Keeps the meaning of code whose language or element type has changed.
  Language,
  /// Copies or wraps declarations as they are now.
  Templates,
  /// Ports the token pasting that no template has replaced.
  Pasting,
  /// Removes the headers that nothing needs any more.
  Includes,
  /// Ports what stands between the native code and Python.
  Module,
  /// Ports the Python that uses the module.
  Python,
  /// Gives that Python the imports that it now needs.
  PythonImports,
  /// Gives the build what the ported code needs.
  Build,
  /// Looks for risks in the code that stays.
  Hazards,
};

/// The oldest PyTorch and CUDA that a port must build with, each as 100 * major + minor.
struct Baseline {
  /// The oldest PyTorch that a port serves unless --min-torch names another.
  static constexpr unsigned Today = 211;

  unsigned torch = Today, cuda = 1300;
};

struct Rule {
  /// "family/what-it-does".
  StringRef name;
  Phase phase = Phase::Calls;
  /// What other rules may learn of its work.
  Change makes = Change::None;
  /// What `explain` prints.
  StringRef summary, why, before, after, limits;

  Scope scope = Scope::Extension;
  Selection selection = Selection::ByDefault;
  /// Whether its findings are too grave to be hidden by a suppression that names no rule.
  bool isGrave = false;

  /// The names that the rule answers for. Each mention must end in a finding or be dismissed; the
  /// census reports any that does not.
  std::function<bool(StringRef name)> handles;
  /// Whether the rule also gets the mentions of a name that the tree defines for itself.
  bool takesOwnNames = false;

  /// Runs on the units that mention one of the rule's names, or on all in scope if it has none.
  Observer observe = nullptr;
  std::function<void(RuleContext &)> propose;

  StringRef family() const { return name.split('/').first; }
};

/// A file adds its rules to the tool by defining one of these.
struct Registration {
  Registration(std::initializer_list<Rule (*)()> makers);
  explicit Registration(ArrayRef<Rule> (*maker)());
};

/// In the order of their names.
ArrayRef<Rule> allRules();
/// The rule that answers for `name`, or null. It is an error if two do.
const Rule *ruleFor(StringRef name);

/// What a rule's `propose` works with.
class RuleContext {
public:
  virtual ~RuleContext() = default;

  virtual const Tree &tree() const = 0;
  /// Empty under `scan --quick`.
  virtual const Facts &facts() const = 0;
  virtual const DeclarationIndex &declarations() const = 0;
  /// The mentions of this rule's names, in its scope, that no earlier edit removed.
  virtual std::vector<Mention> mentions() const = 0;
  /// The findings so far, with the statuses that they will keep.
  virtual ArrayRef<Finding> findings() const = 0;
  /// The legacy names and the rules' names in `file` that are not yet ported or dismissed.
  virtual std::vector<Mention> unported(const SourceFile &file) const = 0;
  /// Whether a finding so far replaces or removes the byte at `where`.
  virtual bool isEdited(const Location &where) const = 0;
  /// Whether an edit so far takes `code` away along with something beside it.
  virtual bool isRemoved(const SourceFile &file, Range code) const = 0;
  virtual const Brackets &brackets() const = 0;
  /// Whose name the compiler found at `name`. It is the tree's only if the tree defines it.
  virtual std::optional<Origin> originOf(const SourceFile &file, Range name) const = 0;
  /// Whether a selected rule, of any phase, makes `change` and has `file` in its scope.
  virtual bool makes(Change change, const SourceFile &file) const = 0;
  /// Whether this rule has `file` in its scope.
  virtual bool covers(const SourceFile &file) const = 0;
  /// The operators that --op names. If there are any, only the `cwrap` rules run by default.
  virtual ArrayRef<std::string> operators() const = 0;
  /// The year that --era names.
  virtual std::optional<unsigned> era() const = 0;
  virtual Baseline baseline() const = 0;
  /// Whether the code was parsed at all.
  virtual bool parsed() const = 0;

  /// Parses sources that the rule means to create. Under `scan --quick` it gives only doubts.
  virtual ParsedDrafts parse(const Drafts &drafts) = 0;

  /// The finding becomes `manual` if its edits collide with others or failed the re-check.
  virtual void report(Finding finding) = 0;
  /// Reports a `manual` finding whose code stays whole: no later rule edits or reports it.
  virtual void hold(Finding finding) = 0;
  virtual bool isHeld(const Location &where) const = 0;
  /// Stops the run with status 2, because what the user asked for makes no sense in this tree.
  virtual void refuse(const llvm::Twine &why) = 0;
  /// Says that the names in `range` are not uses of the legacy API.
  virtual void dismiss(const SourceFile &file, Range range) = 0;
};

} // namespace thcm
