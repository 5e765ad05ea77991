#include "tool/frontend/HeaderNames.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

using namespace clang;

constexpr bool NameUse::*Fields[] = {&NameUse::isCode, &NameUse::isCalled, &NameUse::isMacro,
                                     &NameUse::isOverwritten};

class MacroWatcher final : public PPCallbacks {
public:
  MacroWatcher(const SourceManager &sources, StringRef torchRoot, HeaderNames &names)
      : sources(sources), torchRoot(torchRoot), names(names) {}

  void MacroDefined(const Token &name, const MacroDirective *) override {
    NameUse &use = names[name.getIdentifierInfo()->getName()];
    use.isOverwritten |= !use.isMacro && !tested.contains(name.getIdentifierInfo()) &&
                         sources.getFilename(name.getLocation()).starts_with(torchRoot);
    use.isMacro = true;
  }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override { test(name); }
  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }

private:
  void test(const Token &name) { tested.insert(name.getIdentifierInfo()); }

  const SourceManager &sources;
  const std::string torchRoot;
  HeaderNames &names;
  llvm::DenseSet<const IdentifierInfo *> tested;
};

} // namespace

void recordNames(Preprocessor &preprocessor, StringRef torchRoot, HeaderNames &names) {
  preprocessor.addPPCallbacks(
      std::make_unique<MacroWatcher>(preprocessor.getSourceManager(), torchRoot, names));
  preprocessor.setTokenWatcher(
      [&names, last = static_cast<NameUse *>(nullptr)](const Token &token) mutable {
        if (last && token.is(tok::l_paren))
          last->isCalled = true;
        const IdentifierInfo *word = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
        last = word ? &names[word->getName()] : nullptr;
        if (last)
          last->isCode = true;
      });
}

// A line for each name, after a digit for each field.
std::string encodeNames(const HeaderNames &names) {
  std::string text;
  for (const auto &[name, use] : names) {
    for (bool NameUse::*field : Fields)
      text += use.*field ? '1' : '0';
    text += (name + "\n").str();
  }
  return text;
}

HeaderNames decodeNames(StringRef text) {
  HeaderNames names;
  for (StringRef line : llvm::split(text, '\n'))
    for (auto [field, digit] : llvm::zip(Fields, line))
      names[line.substr(std::size(Fields))].*field = digit == '1';
  return names;
}

} // namespace thcm
