#include "matchers/core/Pattern.h"

#include "matchers/core/Syntax.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

/// The calls that change a tensor, which ATen names with an underscore, with their receivers.
std::vector<Range> changesIn(const SourceFile &code) {
  std::vector<Range> changes;
  for (size_t i = 0; i < code.tokens.size(); ++i)
    if (StringRef word = code.spelling(i);
        (word.ends_with("_") && !word.ends_with("__")) || word.starts_with("resize"))
      if (std::optional<Call> call = callOf({&code, i, i}))
        changes.push_back({operandEndingAt(code, i).begin, call->range().end});
  return changes;
}

} // namespace

Pattern::Pattern(StringRef text, size_t count) {
  auto code = lexed(text.str());
  precedence = precedenceOfTokens(*code, {0, static_cast<unsigned>(text.size())});
  std::vector<Range> changes = changesIn(*code);
  unsigned reached = 0;
  for (size_t i = 0; i < code->tokens.size(); ++i) {
    Range slot = code->tokens[i];
    size_t index = 0;
    if (StringRef word = code->slice(slot);
        !word.consume_front("$") || word.getAsInteger(10, index))
      continue;
    bool takesRest = text.substr(slot.end).starts_with("*");
    slot.end += takesRest;
    bool isLate = llvm::any_of(changes, [&](Range change) { return !change.contains(slot); });
    std::string before = text.slice(std::exchange(reached, slot.end), slot.begin).str();
    if (index >= count && StringRef(before).ends_with(", "))
      before.resize(before.size() - 2);
    tail += before;
    for (size_t next = index; next < (takesRest ? count : std::min(index + 1, count)); ++next)
      slots.push_back({next == index ? std::exchange(tail, {}) : ", ", next,
                       demandOfTokens(*code, slot), isLate});
  }
  tail += text.substr(reached);
}

} // namespace thcm
