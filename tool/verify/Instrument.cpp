#include "tool/verify/Instrument.h"

namespace thcm::verification {
namespace {

/// Replaces the tokens from `first` to `last` with `text` and the line breaks that were among them.
Edit blank(const SourceFile &file, size_t first, size_t last, std::string text) {
  const Range range = file.span(first, last);
  for (size_t lines = file.slice(range).count('\n'); lines > 0; --lines)
    text += file.tokens[first].directive == None ? "\n" : "\\\n";
  return {file.path, range, std::move(text)};
}

/// The first token from `from` on that is of one of these kinds.
size_t next(const SourceFile &file, size_t from, tok::TokenKind kind, tok::TokenKind other) {
  while (from < file.tokens.size() && !file.is(from, kind) && !file.is(from, other))
    ++from;
  return from;
}

} // namespace

std::vector<Edit> probesFor(const SourceFile &file, ArrayRef<Site> sites) {
  std::vector<Edit> edits;
  for (auto [index, site] : llvm::enumerate(sites)) {
    if (!site.obstacle.empty() || site.call->file != &file)
      continue;
    const auto [begin, end] = site.call->range();
    edits.push_back({file.path, {begin, begin}, "(thcm_probe(" + std::to_string(index) + "), "});
    edits.push_back({file.path, {end, end}, ")"});
  }
  return edits;
}

std::vector<Edit> kernelStubsFor(const SourceFile &file) {
  std::vector<Edit> edits;
  for (size_t token = 0; token < file.tokens.size(); ++token) {
    if (file.is(token, tok::lesslessless) && file.spelling(token - 1) != "operator") {
      size_t end = next(file, token, tok::greatergreatergreater, tok::semi);
      if (file.is(end, tok::greatergreatergreater))
        edits.push_back(blank(file, std::exchange(token, end), end, ""));
    } else if (file.spelling(token) == "__global__") {
      size_t body = next(file, token, tok::l_brace, tok::semi);
      if (!file.is(body, tok::l_brace) ||
          file.tokens[body].directive != file.tokens[token].directive)
        continue;
      if (std::optional<size_t> end = closing(file, body)) {
        edits.push_back(
            blank(file, body, *end,
                  "{ thcm_unsupported(\"launches a kernel of its own, which needs a GPU\"); }"));
        token = *end;
      }
    }
  }
  return edits;
}

} // namespace thcm::verification
