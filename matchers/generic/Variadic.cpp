#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Declarations.h"

namespace thcm::generic {
namespace {

/// Ports the body's use of its `va_list`. False unless it reads tensors, and nothing else.
bool portBody(Finding &finding, const SourceFile &file, size_t open) {
  bool readsTensors = false;
  for (size_t i = open, end = closingBrace(file, open); i < end; ++i) {
    StringRef word = file.spelling(i);
    if (word == "va_list")
      finding.replace({file.tokens[i].begin, file.tokens[i + 1].begin}, "const at::Tensor *");
    std::optional<Call> call = word.starts_with("va_") ? callOf({&file, i, i}) : std::nullopt;
    if (!call)
      continue;
    if (word == "va_start" && !call->args.empty()) {
      finding.replace(call->range(), call->arg(0) + " = tensors.begin()");
    } else if (word == "va_end" && call->isBlockStatement()) {
      finding.remove(withOwnLines(file, file.span(i, call->close + 1)));
    } else if (word == "va_arg" && call->args.size() == 2 && isLegacyTensorName(call->arg(1))) {
      finding.replace(call->range(), "*" + call->arg(0) + "++");
      readsTensors = true;
    } else {
      return false;
    }
  }
  return readsTensors;
}

void portMentions(const Tree &tree, Finding &finding, const Mention &function, size_t fixed) {
  for (const SourceFile *file : tree.companions(*function.file))
    for (size_t i = 0; i < file->tokens.size(); ++i) {
      if (file->spelling(i) != function.file->spelling(function.first))
        continue;
      Mention name = mentionAt(*file, i);
      std::optional<Call> call = name.name == function.name ? callOf(name) : std::nullopt;
      if (!call || call->args.size() <= fixed)
        continue;
      Range rest{call->args[fixed].begin, call->args.back().end};
      if (file->slice(rest) == "...") {
        finding.edits.push_back({file->path, rest, "std::initializer_list<at::Tensor> tensors"});
        continue;
      }
      finding.edits.push_back({file->path, {rest.begin, rest.begin}, "{", rest});
      finding.edits.push_back({file->path, {rest.end, rest.end}, "}", rest});
    }
}

void propose(RuleContext &context) {
  for (const SourceFile &file : context.tree().files()) {
    if (!StringRef(file.text).contains("va_arg") || !context.makes(Change::Tensors, file))
      continue;
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      if (!file.is(i, tok::raw_identifier) || file.tokens[i].directive != None)
        continue;
      Mention name = mentionAt(file, i);
      std::optional<Call> head = callOf(name);
      if (!head || !file.is(head->close - 1, tok::ellipsis) ||
          !file.is(head->close + 1, tok::l_brace))
        continue;
      Finding finding{.file = file.path, .range = head->args.back(), .group = TreeWide};
      if (!portBody(finding, file, head->close + 1))
        continue;
      portMentions(context.tree(), finding, name, head->args.size() - 1);
      context.report(finding.exact("now a list of tensors, in every call too"));
    }
  }
}

} // namespace

static Rule variadicRule() {
  return {.name = "generic/variadic",
          .phase = Phase::Declarations,
          .summary = "Passes a variable number of tensors as an initializer list.",
          .why = "An at::Tensor counts its references, so it cannot go through C's variable "
                 "arguments.",
          .before = "bool allSmall(int count, ...);\n"
                    "...\n"
                    "allSmall(2, a, b);",
          .after = "bool allSmall(int count, std::initializer_list<at::Tensor> tensors);\n"
                   "...\n"
                   "allSmall(2, {a, b});",
          .limits = "The function must read tensors from its list, and nothing else.",
          .propose = propose};
}

static const Registration Rules{variadicRule};

} // namespace thcm::generic
