#include "tests/support/Saved.h"

#include "matchers/core/Source.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::test {

std::string savedOnWindows(const std::string &path, const std::string &text) {
  bool allowsMark = languageOf(path).value_or(Language::Shell) != Language::Shell;
  return (allowsMark ? "\xEF\xBB\xBF" : "") +
         llvm::join(llvm::split(StringRef(text).rtrim('\n'), '\n'), "\r\n");
}

std::string withForeignComments(const std::string &path, const std::string &text) {
  const std::string words = "caf\xE9 \xD6\xD0\x95\\ \xCE\xC4\n";
  if (!languageOf(path))
    return text;
  if (languageOf(path) <= Language::Header)
    return "// " + words + text + "// " + words;
  size_t top = text.starts_with("#!") ? text.find('\n') + 1 : 0;
  return std::string(text).insert(top, "# coding: latin-1\n# " + words);
}

Files saved(Saver save, Files files) {
  for (auto &[path, text] : files)
    text = save(path, text);
  return files;
}

Files withoutFinalNewlines(Files files) {
  for (auto &[path, text] : files)
    text.resize(StringRef(text).rtrim("\r\n").size());
  return files;
}

} // namespace thcm::test
