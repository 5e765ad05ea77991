#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

namespace thcm::tensor {
namespace {

/// What parameters guaranteed, with the names of those parameters.
using Guarantees = llvm::MapVector<std::pair<unsigned, StringRef>, std::vector<StringRef>>;

/// Finds the functions that code outside the tree may call.
class Entries {
public:
  explicit Entries(const RuleContext &context) : context(context) {
    for (const SourceFile &file : context.tree().files())
      for (const Declared *function : context.declarations().functions(file))
        if (!function->isDefinition && !function->isMember)
          prototypes.insert(function->qualifiedName());
  }

  /// One that has no prototype and is called further down its file is a helper that lacks its
  /// `static`.
  bool contains(const Declared &function) {
    if (!function.isExternal() || !function.isPublic || function.isKernel)
      return false;
    if (prototypes.contains(function.qualifiedName()) || function.isMember)
      return true;
    if (std::exchange(indexed, function.file) != function.file)
      index(*function.file);
    return lastGuesses.lookup(function.name) <= function.last &&
           llvm::all_of(function.symbols,
                        [&](Symbol symbol) { return lastCalls.lookup(symbol) <= function.last; });
  }

private:
  void index(const SourceFile &file) {
    lastCalls.clear();
    lastGuesses.clear();
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      std::optional<Mention> callee =
          file.is(i, tok::l_paren) ? calleeBefore(file, i) : std::nullopt;
      if (!callee)
        continue;
      std::vector<Reference> references = referencesAt(context.facts(), file, callee->range());
      for (const Reference &reference : references)
        lastCalls[reference.symbol] = i;
      if (references.empty() && !isAccessed(file, callee->first))
        lastGuesses[callee->name] = i;
    }
  }

  const RuleContext &context;
  llvm::StringSet<> prototypes;
  const SourceFile *indexed = nullptr;
  /// The last token of `indexed` at which Clang saw a function called, and else a name.
  llvm::DenseMap<Symbol, size_t> lastCalls;
  llvm::StringMap<size_t> lastGuesses;
};

/// The legacy type that `parameter` is a plain pointer to. `names` are the tree's, in order.
std::optional<Kind> pointeeOf(const SourceFile &file, const Declared::Parameter &parameter,
                              ArrayRef<Name> names) {
  const Name *type = llvm::partition_point(names, [&](const Name &name) {
    return std::tie(name.file->path, name.first) < std::tie(file.path, parameter.first);
  });
  if (type != names.end() && type->file == &file && type->last < parameter.last) {
    StringRef between = file.slice({type->range().end, file.tokens[parameter.last].begin});
    bool isPlain = parameter.name == parameter.last && between.count('*') == 1 &&
                   between.find_first_of("&(>") == StringRef::npos;
    return isPlain && type->operation.empty() ? std::optional(type->kind) : std::nullopt;
  }
  // Clang sees through a typedef.
  StringRef canonical = parameter.types.size() == 1 ? StringRef(parameter.types.front()) : "";
  canonical.consume_front("const ");
  return canonical.consume_back(" *") ? kindOf(canonical) : std::nullopt;
}

Guarantees guaranteesOf(const Declared &function, ArrayRef<Name> names, ArrayRef<Kind> ported) {
  const SourceFile &file = *function.file;
  Guarantees groups;
  for (const Declared::Parameter &parameter : function.takes)
    if (std::optional<Kind> kind = pointeeOf(file, parameter, names);
        kind && parameter.name && llvm::is_contained(ported, *kind) && !kind->isStorage &&
        !kind->element.empty() && (kind->element != "real" || file.isGeneric()))
      groups[{kind->isCuda, kind->element}].push_back(file.spelling(*parameter.name));
  return groups;
}

void addChecks(RuleContext &context, const Declared &function, const Guarantees &groups) {
  const SourceFile &file = *function.file;
  // The checks go after a comment that shares the brace's line, and line up with the body.
  Range brace = file.tokens[*function.body], line = file.lineAt(brace.begin);
  size_t first = *function.body + 1;
  while (first < function.last && file.tokens[first].directive != None)
    ++first;
  bool ownLines = !macroAround(file, *function.body) &&
                  file.tokens[*function.body + 1].begin >= line.end &&
                  !file.slice({brace.end, line.end}).contains("/*");
  StringRef indent = first == function.last ? "  " : file.indentAt(file.tokens[first].begin);
  std::string checks;
  llvm::raw_string_ostream out(checks);
  for (const auto &[kind, parameters] : groups)
    out << (ownLines ? indent : " ") << "ATEN_COMPAT_CHECK_" << (kind.first ? "CUDA(" : "CPU(")
        << kind.second << ", " << llvm::join(parameters, ", ") << ");" << (ownLines ? "\n" : "");
  Finding finding{.file = file.path, .range = brace, .group = TreeWide};
  finding.insert(ownLines ? line.end : brace.end, checks);
  finding.need(Helpers);
  context.report(exactIfParsed(finding, function,
                               "checks the device and the dtype that the old types guaranteed"));
}

void propose(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  if (names.empty())
    return;
  // A tree may define a type of such a name for itself, and that one stays.
  std::vector<Kind> ported;
  for (const Name &name : names)
    if (!llvm::is_contained(ported, name.kind))
      ported.push_back(name.kind);
  Entries entries(context);
  for (const SourceFile &file : context.tree().files())
    for (const Declared *function : context.declarations().functions(file)) {
      // A file may end at the brace.
      if (!function->body || *function->body == function->last || !context.covers(file) ||
          context.isEdited(file.at(*function->body)))
        continue;
      Guarantees groups = guaranteesOf(*function, names, ported);
      if (!groups.empty() && entries.contains(*function))
        addChecks(context, *function, groups);
    }
}

} // namespace

static Rule entryRule() {
  return {.name = "tensor/entry",
          .phase = Phase::Declarations,
          .summary = "Checks the device and the dtype of an entry point's tensors.",
          .why =
              "A THCudaTensor was a float tensor on the GPU, and the bindings refused any other. "
              "An at::Tensor can be anything. An undefined tensor passes, as NULL did.",
          .before = "int scale(THCudaTensor *input, THCudaTensor *output) {",
          .after = "int scale(at::Tensor input, at::Tensor output) {\n"
                   "  ATEN_COMPAT_CHECK_CUDA(float, input, output);",
          .limits = "Static and inline functions, those of an unnamed namespace, templates and "
                    "private methods get no check.",
          .propose = propose};
}

static const Registration Rules{entryRule};

} // namespace thcm::tensor
