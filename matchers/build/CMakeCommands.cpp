#include "matchers/build/CMakeCommands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

#include <utility>

namespace thcm::build::cmake {
namespace {

/// The end of the `[[...]]` or `[=[...]=]` at `at`, or `at` if none starts there.
size_t skipBrackets(StringRef text, size_t at) {
  StringRef level = text.substr(at + 1).take_while([](char c) { return c == '='; });
  if (!text.substr(at).starts_with(("[" + level + "[").str()))
    return at;
  size_t close = text.find(("]" + level + "]").str(), at);
  return close == StringRef::npos ? text.size() : close + level.size() + 2;
}

size_t skipArgument(StringRef text, size_t at) {
  if (size_t end = skipBrackets(text, at); end != at)
    return end;
  for (bool quoted = false; at < text.size(); ++at) {
    if (!quoted && StringRef(" \t\r\n()#").contains(text[at]))
      break;
    quoted ^= text[at] == '"';
    at += text[at] == '\\';
  }
  return std::min(at, text.size());
}

} // namespace

std::vector<Command> commandsOf(const SourceFile &file) {
  StringRef text = file.text;
  std::vector<Command> commands;
  Command command;
  for (unsigned at = file.lineAt(0).begin, depth = 0; at < text.size();) {
    unsigned begin = at++;
    if (text[begin] == '#') {
      size_t end = skipBrackets(text, at);
      at = end != at ? end : std::min(text.find('\n', at), text.size());
    } else if (text[begin] == '(') {
      ++depth;
    } else if (text[begin] == ')') {
      command.range.end = at;
      if (depth == 1)
        commands.push_back(std::exchange(command, {}));
      depth -= depth != 0;
    } else if (!llvm::isSpace(text[begin])) {
      at = skipArgument(text, begin);
      if (depth)
        command.args.push_back({begin, at});
      else
        command = {text.slice(begin, at).lower(), {begin, at}};
    }
  }
  return commands;
}

} // namespace thcm::build::cmake
