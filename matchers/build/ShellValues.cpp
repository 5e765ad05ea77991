#include "matchers/build/ShellValues.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

/// Past these, variables that are defined in terms of each other are no longer expanded, and ways
/// through the conditions no longer told apart.
constexpr unsigned MaxExpansions = 200, MaxVariants = 256;

struct Use {
  StringRef name;
  std::optional<StringRef> fallback;
  size_t size;
};

/// The use of a variable that `text` starts with.
std::optional<Use> useAt(StringRef text) {
  static const llvm::Regex Pattern(
      R"(^\$([A-Za-z_0-9]+|\{([A-Za-z_0-9]+)(\[@]|:?[-=]([^{}]*))?}|\(([A-Za-z_0-9]+)\)))");
  llvm::SmallVector<StringRef> parts;
  if (!Pattern.match(text, &parts))
    return std::nullopt;
  Use use{.name = parts[1].trim("()"), .size = parts[0].size()};
  if (!parts[2].empty())
    use.name = parts[2];
  if (!parts[3].empty() && parts[3] != "[@]")
    use.fallback = parts[4];
  return use;
}

bool uses(StringRef text, StringRef name) {
  for (; !(text = text.substr(text.find('$'))).empty(); text = text.drop_front())
    if (std::optional<Use> use = useAt(text); use && use->name == name)
      return true;
  return false;
}

std::optional<Conditions> both(Conditions some, const Conditions &others) {
  for (const auto &[test, holds] : others)
    if (some.try_emplace(test, holds).first->second != holds)
      return std::nullopt;
  return some;
}

} // namespace

void ShellValues::assign(StringRef name, const Conditions &conditions, const Variants &given) {
  Variants all;
  auto add = [&](const Variants &some, const Conditions &when) {
    for (const Variant &one : some)
      if (auto joined = both(one.conditions, when); joined && all.size() < MaxVariants)
        all.push_back({std::move(*joined), one.text});
  };
  add(given, conditions);
  // The old value stays wherever one of the conditions is the first to fail.
  const Variants old = has(name) ? values[name] : Variants{{.text = ("${" + name + ":-}").str()}};
  Conditions passed;
  for (const auto &[test, holds] : conditions) {
    passed[test] = !holds;
    add(old, passed);
    passed[test] = holds;
  }
  values[name] = std::move(all);
}

void ShellValues::assignEach(StringRef name, const std::vector<std::string> &items) {
  Variants all;
  Conditions passed;
  for (const std::string &item : llvm::ArrayRef(items).take_front(MaxVariants)) {
    std::string test = (LoopMark + name + " = " + item).str();
    passed[test] = true;
    all.push_back({passed, item});
    passed[test] = false;
  }
  values[name] = std::move(all);
}

Variants ShellValues::expand(const Variant &text, StringRef only) const {
  struct Pending {
    Variant variant;
    size_t from;
    unsigned expansions;
  };
  Variants done;
  std::vector<Pending> stack = {{text, 0, 0}};
  while (!stack.empty() && done.size() < MaxVariants) {
    auto [variant, from, expansions] = std::move(stack.back());
    stack.pop_back();
    size_t at = variant.text.find('$', from);
    if (at == std::string::npos || expansions > MaxExpansions) {
      done.push_back(std::move(variant));
      continue;
    }
    std::optional<Use> use = useAt(StringRef(variant.text).substr(at));
    auto known = use && (only.empty() || use->name == only) ? values.find(use->name) : values.end();
    if (!use || known == values.end()) {
      stack.push_back({std::move(variant), at + 1, expansions});
      continue;
    }
    for (const Variant &value : llvm::reverse(known->second))
      if (std::optional<Conditions> joined = both(variant.conditions, value.conditions)) {
        std::string now = value.text.empty() ? use->fallback.value_or("").str() : value.text;
        // After `X=${X:-1}`, what is left of X is the environment's.
        bool isFinal = !only.empty() || uses(now, use->name);
        stack.push_back(
            {{std::move(*joined), std::string(variant.text).replace(at, use->size, now)},
             at + (isFinal ? now.size() : 0),
             expansions + 1});
      }
  }
  return done;
}

std::string withDefaults(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    std::optional<Use> use = text[0] == '$' ? useAt(text) : std::nullopt;
    bool hasDefault = use && use->fallback;
    plain += hasDefault ? *use->fallback : text.take_front();
    text = text.drop_front(hasDefault ? use->size : 1);
  }
  return plain;
}

std::optional<std::string> pythonFor(StringRef word) {
  std::vector<std::string> terms;
  while (!word.empty()) {
    StringRef plain = word.take_until([](char c) { return c == '$' || c == '`'; });
    if (!plain.empty()) {
      terms.push_back(literal(plain));
      word = word.drop_front(plain.size());
      continue;
    }
    std::optional<Use> use = useAt(word);
    if (!use || llvm::isDigit(use->name[0]) || use->fallback.value_or("").contains('$'))
      return std::nullopt;
    terms.push_back(llvm::formatv("os.environ.get({0}, {1})", literal(use->name),
                                  literal(use->fallback.value_or(""))));
    word = word.drop_front(use->size);
  }
  return terms.empty() ? literal("") : llvm::join(terms, " + ");
}

// A JSON string is a Python one too.
std::string literal(StringRef text) {
  namespace json = llvm::json;
  return llvm::formatv("{0}", json::Value(json::isUTF8(text) ? text.str() : json::fixUTF8(text)));
}

} // namespace thcm::build
