#include "matchers/tensor/Names.h"

#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringSet.h"

namespace thcm::tensor {
namespace {

constexpr std::pair<StringRef, StringRef> Elements[] = {
    {"Byte", "uint8_t"}, {"Char", "int8_t"},   {"Short", "int16_t"},
    {"Int", "int"},      {"Long", "int64_t"},  {"Half", "at::Half"},
    {"Float", "float"},  {"Double", "double"}, {"Bool", "bool"}};

/// `#define THCIndexTensor THCudaLongTensor`, the same for its functions, or a typedef.
struct Alias {
  Kind kind;
  llvm::SetVector<const SourceFile *> seenBy;
};

/// What a macro's body stands for: `THCudaLongTensor_##NAME`, `TH_CONCAT_3(TH, CReal, Tensor)`.
std::optional<Kind> kindOfBody(const SourceFile &file, const Directive &macro) {
  size_t body = macro.first + 3;
  StringRef parameter;
  if (file.spelling(body - 1).ends_with("_") && file.is(body + 2, tok::r_paren)) {
    parameter = file.spelling(body + 1);
    body += 3;
  }
  if (body > macro.last || !file.spelling(body).starts_with("TH"))
    return std::nullopt;
  std::string pasted;
  for (size_t i = body; i <= macro.last; ++i) {
    StringRef word = file.spelling(i);
    if (word == "CReal")
      pasted += "C";
    else if (!word.starts_with("TH_CONCAT") &&
             !llvm::is_contained<StringRef>({"(", ")", ",", "##", "Real", parameter}, word))
      pasted += word;
  }
  StringRef type = pasted;
  return parameter.empty() || type.consume_back("_") ? kindOf(type) : std::nullopt;
}

class Vocabulary {
public:
  explicit Vocabulary(const RuleContext &context) : context(context) {
    for (const SourceFile &file : context.tree().files())
      if (context.covers(file) && StringRef(file.text).contains("TH"))
        readDefinitions(file);
  }

  std::optional<Name> nameAt(const SourceFile &file, size_t token) const {
    StringRef word = file.spelling(token);
    if (!word.starts_with("TH") && !aliases.contains(word))
      return std::nullopt;
    if (auto origin = context.originOf(file, file.tokens[token]);
        origin && !aliases.contains(word)
            ? origin != Origin::Legacy
            : own.contains(word) || file.is(token - 1, tok::coloncolon))
      return std::nullopt;
    Mention mention{&file, token, token, word.str()};
    if (auto operation = operationOf(word))
      return Name{mention, operation->first, operation->second};
    std::optional<Kind> kind = meaningOf(file, word);
    if (!kind || !word.ends_with("_"))
      return kind ? std::optional(Name{mention, *kind}) : std::nullopt;
    if (!file.is(token + 1, tok::l_paren) || !file.is(token + 3, tok::r_paren))
      return std::nullopt;
    mention.last = token + 3;
    return Name{mention, *kind, file.spelling(token + 2)};
  }

  std::vector<Mention> definitions() const {
    std::vector<Mention> found = declarations;
    for (const SourceFile &file : context.tree().files())
      for (const Directive &line : file.directives)
        if (line.name == "undef" && aliases.contains(file.spelling(line.last)))
          found.push_back({&file, line.first, line.last, file.spelling(line.last).str()});
    return found;
  }

private:
  std::optional<Kind> meaningOf(const SourceFile &file, StringRef word) const {
    std::optional<Kind> kind;
    if (auto found = aliases.find(word); found != aliases.end())
      for (const Alias &alias : found->second)
        if (alias.seenBy.contains(&file))
          kind = kind && kind != alias.kind ? Kind{kind->isCuda, "", kind->isStorage} : alias.kind;
    return kind ? kind : kindOf(word.rtrim('_'));
  }

  void addAlias(const Mention &definition, Kind kind) {
    declarations.push_back(definition);
    aliases[definition.name].push_back({kind, context.tree().companions(*definition.file)});
  }

  void readDefinitions(const SourceFile &file) {
    for (const Directive &line : file.directives)
      if (auto kind = line.name == "define" ? kindOfBody(file, line) : std::nullopt)
        addAlias({&file, line.first, line.last, file.spelling(line.first + 2).str()}, *kind);
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      StringRef word = file.spelling(i);
      if (!word.starts_with("TH"))
        continue;
      bool isStruct = file.spelling(i - 1) == "struct";
      size_t before = i - 1 - isStruct;
      if (std::optional<Kind> kind = kindOf(word)) {
        if (isStruct && file.is(i + 1, tok::l_brace))
          own.insert(word);
        else if (isStruct && file.is(i + 1, tok::semi))
          declarations.push_back({&file, i - 1, i + 1, word.str()});
        else if (file.spelling(before) == "typedef" && file.is(i + 2, tok::semi))
          addAlias({&file, before, i + 2, file.spelling(i + 1).str()}, *kind);
      } else if (operationOf(word)) {
        std::optional<Declared> function = context.declarations().functionAt({&file, i, i});
        if (function && function->isDefinition)
          own.insert(word);
      }
    }
  }

  const RuleContext &context;
  llvm::StringMap<std::vector<Alias>> aliases;
  std::vector<Mention> declarations;
  /// Names that look like TH's, and that the tree defines for itself.
  llvm::StringSet<> own;
};

} // namespace

StringRef Kind::accumulator() const {
  if (element == "real")
    return "accreal";
  if (element == "at::Half" || (element == "float" && isCuda))
    return "float";
  return element == "float" || element == "double" ? "double" : "int64_t";
}

std::optional<Kind> kindOf(StringRef type) {
  Kind kind{.isStorage = type.consume_back("Storage")};
  if (!type.consume_front("TH") || (!kind.isStorage && !type.consume_back("Tensor")))
    return std::nullopt;
  if (type.empty() || type == "C")
    return Kind{type == "C", "real", kind.isStorage};
  // THNN's and THCUNN's headers defined these two, and trees copied the macros that use them.
  if (type == "Index" || type == "CIndex")
    return Kind{type == "CIndex", "int64_t", kind.isStorage};
  kind.isCuda = type.consume_front("Cuda");
  for (auto [dtype, element] : Elements)
    if (dtype == (type.empty() ? "Float" : type))
      kind.element = element;
  return kind.element.empty() ? std::nullopt : std::optional(kind);
}

std::optional<std::pair<Kind, StringRef>> operationOf(StringRef function) {
  auto [type, operation] = function.split('_');
  std::optional<Kind> kind = operation.empty() ? std::nullopt : kindOf(type);
  return kind ? std::optional(std::pair(*kind, operation)) : std::nullopt;
}

bool isTensorWord(StringRef name) { return kindOf(name.split('_').first).has_value(); }

std::vector<Name> namesIn(const RuleContext &context) {
  Vocabulary vocabulary(context);
  std::vector<Name> names;
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0, count = context.covers(file) ? file.tokens.size() : 0; i < count; ++i) {
      std::optional<Name> name = vocabulary.nameAt(file, i);
      if (name && (file.tokens[i].directive == None || macroAround(file, i)) &&
          !context.isEdited(name->where()) && !context.isHeld(name->where()))
        names.push_back(std::move(*name));
    }
  return names;
}

std::vector<Mention> aliasDefinitions(const RuleContext &context) {
  return Vocabulary(context).definitions();
}

} // namespace thcm::tensor
