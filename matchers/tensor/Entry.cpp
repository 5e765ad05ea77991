#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

namespace thcm::tensor {
namespace {

/// Whether code outside the tree may call `function`. One that has no prototype and is called in
/// its own file is a helper that lacks its `static`.
bool isEntry(const Declared &function, const llvm::StringSet<> &prototypes) {
  if (function.headHas("static") || function.headHas("inline") || function.headHas("template"))
    return false;
  if (prototypes.contains(function.names.front()))
    return true;
  const SourceFile &file = *function.file;
  for (size_t i = function.last; i < file.tokens.size(); ++i)
    if (file.is(i, tok::l_paren))
      if (auto callee = calleeBefore(file, i); callee && callee->name == function.names.front())
        return false;
  return true;
}

void addChecks(RuleContext &context, const Declared &function, ArrayRef<Name> names) {
  const SourceFile &file = *function.file;
  llvm::MapVector<std::pair<unsigned, StringRef>, std::vector<StringRef>> groups;
  for (const Name &type : names) {
    size_t name = type.last + 2 + (file.spelling(type.last + 2) == "const");
    if (type.first > *function.parameters && file.is(type.last + 1, tok::star) &&
        file.is(name, tok::raw_identifier) && !file.is(name + 1, tok::l_square) &&
        !type.kind.isStorage && !type.kind.element.empty() &&
        (type.kind.element != "real" || file.isGeneric()))
      groups[{type.kind.isCuda, type.kind.element}].push_back(file.spelling(name));
  }
  if (groups.empty())
    return;

  // The checks go after a comment that shares the brace's line, and line up with the body.
  Range brace = file.tokens[*function.body], line = file.lineAt(brace.begin);
  size_t first = *function.body + 1;
  while (first < function.last && file.tokens[first].directive != None)
    ++first;
  bool ownLines = file.tokens[*function.body + 1].begin >= line.end &&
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
  context.report(finding.exact("checks the device and the dtype that the old types guaranteed"));
}

void propose(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  if (names.empty())
    return;
  std::vector<Declared> all;
  llvm::StringSet<> prototypes;
  for (const SourceFile &file : context.tree().files())
    llvm::append_range(all, outlineOf(file));
  for (const Declared &declared : all)
    if (declared.parameters && !declared.body)
      prototypes.insert(declared.names.front());
  for (const Declared &function : all) {
    // A file may end at the brace.
    if (!function.body || *function.body == function.last)
      continue;
    auto from = [&](size_t token) {
      return llvm::partition_point(names, [&](const Name &name) {
        return std::tie(name.file->path, name.first) < std::tie(function.file->path, token);
      });
    };
    ArrayRef<Name> inHead(std::to_address(from(function.first)),
                          std::to_address(from(*function.body)));
    if (!inHead.empty() && isEntry(function, prototypes))
      addChecks(context, function, inHead);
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
          .limits = "Static and inline functions, templates, and functions that a macro defines "
                    "get no check.",
          .propose = propose};
}

static const Registration Rules{entryRule};

} // namespace thcm::tensor
