#include "matchers/cwrap/Items.h"

#include "matchers/core/Dtypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace thcm::cwrap {
namespace {

constexpr int MaxExpansionDepth = 8;

bool isShouted(StringRef word) { return word.size() > 1 && word == word.upper(); }

/// The word before `open`, or before the template arguments there.
size_t wordBefore(const SourceFile &file, size_t open) {
  size_t at = open - 1;
  for (int depth = angleStep(file.tokens[at].kind); depth < 0 && at > 1;)
    if (depth += angleStep(file.tokens[--at].kind); depth == 0)
      --at;
  return at;
}

bool isGenericName(const SourceFile &file, size_t token) {
  StringRef word = file.spelling(token);
  return (word == "THCTensor_" || word == "THWTensor_" || word == "THNN_") &&
         file.is(token + 1, tok::l_paren) && file.is(token + 2, tok::raw_identifier);
}

/// Reads the declaration that starts at `first`.
Definition readDeclaration(const SourceFile &file, size_t first) {
  Definition found{.kind = Definition::Other, .code = &file, .first = first};
  auto name = [&](Definition::Kind kind, size_t token) {
    if (found.kind != Definition::Other || !file.is(token, tok::raw_identifier))
      return false;
    found.kind = kind;
    found.name = nameAt(file, found.nameToken = token);
    return true;
  };
  int angles = 0;
  size_t i = first, end = file.tokens.size() - 1;
  for (; i < end && !file.is(i, tok::semi); ++i) {
    StringRef word = file.spelling(i);
    if (file.tokens[i].directive != None)
      continue;
    if (found.kind == Definition::Other)
      angles += angleStep(file.tokens[i].kind);
    if (word == "(" || word == "{") {
      if (word == "(" && angles == 0 && i > first && !file.spelling(i - 1).starts_with("__") &&
          !isShouted(file.spelling(i - 1)) && name(Definition::Prototype, wordBefore(file, i)))
        found.open = i;
      i = closing(file, i).value_or(end);
      if (word == "{" && found.kind == Definition::Prototype)
        found.kind = Definition::Function;
      if (word == "{" && (found.kind == Definition::Function || !file.is(i + 1, tok::semi)) &&
          found.kind != Definition::Type)
        break;
    } else if (angles != 0) {
      continue;
    } else if (isGenericName(file, i) && name(Definition::Prototype, i)) {
      found.open = closing(file, i + 1).value_or(end) + 1;
    } else if (word == "operator" && name(Definition::Prototype, i)) {
      found.open = i;
    } else if (word == "struct" || word == "class" || word == "enum" || word == "using") {
      if (StringRef after = file.spelling(i + 2); after.size() == 1 && after != "*")
        name(Definition::Type, i + 1);
    } else if (word == "=") {
      name(Definition::Variable, i - 1);
    }
  }
  found.last = std::min(i, end);
  if (file.spelling(first) == "typedef")
    name(Definition::Type, found.last - 1);
  if (found.kind == Definition::Function && file.is(found.last + 1, tok::semi))
    ++found.last;
  // Braces that differ between the branches of an #if would make the extent a guess.
  if (file.branchAt(file.tokens[first].begin) != file.branchAt(file.tokens[found.last].begin))
    return {.kind = Definition::Other, .code = &file, .first = first, .last = found.last};
  return found;
}

class Splitter {
public:
  explicit Splitter(const SourceFile &file) : file(file) {}

  Items split() {
    for (size_t i = 0; i < file.tokens.size();)
      i = 1 + (file.tokens[i].directive != None ? readDirective(i) : readCode(i));
    return std::move(items);
  }

private:
  Item &add(size_t first, size_t last) {
    return items.emplace_back(Item{.file = &file,
                                   .range = file.span(first, last),
                                   .inNamedNamespace = llvm::is_contained(scopes, true)});
  }

  static void adopt(Item &item, Definition definition) {
    definition.item = &item;
    item.definitions.push_back(std::move(definition));
  }

  /// These return the last token that they read.
  size_t readDirective(size_t at) {
    const Directive &line = file.directives[file.tokens[at].directive];
    StringRef name = file.spelling(at + 2);
    if (line.name == "define" && file.is(at + 3, tok::l_paren) &&
        file.tokens[at + 3].begin == file.tokens[at + 2].end)
      macros[name] = &line;
    if (line.name == "include")
      adopt(add(at, line.last), {Definition::Include, "", &file, at, line.last});
    else if (line.name == "define" || line.name == "undef")
      adopt(add(at, line.last), {line.name == "define" ? Definition::Macro : Definition::Undef,
                                 name.str(), &file, at, line.last, at + 2});
    return line.last;
  }

  size_t readCode(size_t at) {
    StringRef word = file.spelling(at);
    size_t brace = at + 1 + !file.is(at + 1, tok::l_brace);
    if ((word == "namespace" || word == "extern") && file.is(brace, tok::l_brace)) {
      scopes.push_back(word == "namespace" && brace > at + 1);
      return brace;
    }
    if (word == "}" && !scopes.empty())
      scopes.pop_back();
    if (word == "}" || word == ";")
      return at;
    if (file.is(at + 1, tok::l_paren) && (macros.contains(word) || isShouted(word)))
      if (std::optional<size_t> close = closing(file, at + 1))
        return readMacroUse(at, *close + file.is(*close + 1, tok::semi));
    Definition definition = readDeclaration(file, at);
    adopt(add(at, definition.last), definition);
    return definition.last;
  }

  size_t readMacroUse(size_t first, size_t last) {
    Item &item = add(first, last);
    if (macros.contains(file.spelling(first))) {
      item.expansion = lexed(expand(file, first, 0));
      for (Item &part : itemsOf(*item.expansion))
        for (Definition &definition : part.definitions)
          adopt(item, std::move(definition));
    }
    return last;
  }

  /// The body of the macro that is used at `use`, with its arguments in place.
  std::string expand(const SourceFile &user, size_t use, int depth) const {
    const Directive &macro = *macros.lookup(user.spelling(use));
    llvm::StringMap<StringRef> arguments;
    for (auto [parameter, argument] :
         llvm::zip(listAt(file, macro.first + 3), listAt(user, use + 1)))
      arguments[file.slice(parameter)] = user.slice(argument);

    std::string text;
    size_t start = closing(file, macro.first + 3).value_or(macro.last) + 1;
    for (size_t i = start; i <= macro.last; ++i) {
      if (file.is(i, tok::hashhash))
        continue;
      if (i > start && !file.is(i - 1, tok::hashhash))
        text += gapBefore(i, file.indentAt(file.tokens[start].begin));
      if (file.is(i, tok::hash))
        text += '"' + arguments.lookup(file.spelling(++i)).str() + '"';
      else
        text += arguments.try_emplace(file.spelling(i), file.spelling(i)).first->second;
    }
    return depth < MaxExpansionDepth ? expandAll(*lexed(text), depth + 1) : text;
  }

  std::string expandAll(const SourceFile &code, int depth) const {
    std::string text;
    unsigned copied = 0;
    for (size_t i = 0; i < code.tokens.size(); ++i) {
      bool isUse = macros.contains(code.spelling(i)) && code.is(i + 1, tok::l_paren);
      if (std::optional<size_t> close = isUse ? closing(code, i + 1) : std::nullopt) {
        text += code.slice({copied, code.tokens[i].begin}).str() + expand(code, i, depth);
        copied = code.tokens[i = *close].end;
      }
    }
    return text + code.text.substr(copied);
  }

  /// The space before a token of a macro's body, without continuations and the body's `indent`.
  std::string gapBefore(size_t token, StringRef indent) const {
    llvm::SmallVector<StringRef> lines;
    file.slice({file.tokens[token - 1].end, file.tokens[token].begin}).split(lines, '\n');
    for (StringRef &line : llvm::drop_end(lines))
      line = line.rtrim(" \t\r\\");
    for (StringRef &line : llvm::drop_begin(lines))
      line.consume_front(indent);
    return llvm::join(lines, "\n");
  }

  const SourceFile &file;
  Items items;
  llvm::StringMap<const Directive *> macros;
  /// For each open namespace or `extern "C"`, whether it has a name.
  std::vector<bool> scopes;
};

} // namespace

std::vector<Parameter> Definition::parameters() const {
  std::vector<Parameter> all;
  for (Range parameter :
       code->is(open, tok::l_paren) ? listAt(*code, open) : std::vector<Range>()) {
    const Token &word = code->tokens[code->tokenAt(parameter.end - 1)];
    all.push_back({code->slice(word), code->slice({parameter.begin, word.begin}).trim()});
  }
  return all;
}

size_t Definition::bodyToken() const {
  size_t token = open;
  while (token < last && !code->is(token, tok::l_brace))
    ++token;
  return token;
}

bool Definition::mentions(llvm::function_ref<bool(StringRef)> test) const {
  for (size_t i = first; i <= last; ++i)
    if (test(code->spelling(i)))
      return true;
  return false;
}

bool Definition::mentions(StringRef word) const {
  return mentions([&](StringRef other) { return other == word; });
}

Range Item::withComment() const {
  Range lines{file->lineAt(range.begin).begin, range.end};
  size_t token = file->tokenAt(range.begin);
  unsigned free = token == 0 ? 0 : file->lineAt(file->tokens[token - 1].end - 1).end;
  bool isOneLine = file->lineAt(range.begin).end >= range.end;
  if (isOneLine || token == 0 || free > lines.begin)
    return range;
  // Only comments and blank lines lie between tokens.
  while (lines.begin > free && !file->slice(file->lineAt(lines.begin - 1)).trim().empty())
    lines.begin = file->lineAt(lines.begin - 1).begin;
  StringRef comment = file->slice({lines.begin, range.begin});
  return comment.count("/*") == comment.count("*/") ? lines : range;
}

Items itemsOf(const SourceFile &file) { return Splitter(file).split(); }

std::string nameAt(const SourceFile &file, size_t token) {
  StringRef word = file.spelling(token);
  if (isGenericName(file, token))
    return ((word == "THNN_" ? "THNN_(" : "THCTensor_(") + file.spelling(token + 2) + ")").str();
  StringRef rest = word;
  bool isNn = rest.consume_front("THNN_Cuda");
  if (!isNn && !rest.consume_front("THCuda"))
    return word.str();
  for (const Dtype &dtype : allDtypes())
    if (rest.consume_front(dtype.name))
      break;
  if (isNn)
    return ("THNN_(" + rest + ")").str();
  return rest.consume_front("Tensor_") ? ("THCTensor_(" + rest + ")").str() : word.str();
}

bool isMember(const SourceFile &file, size_t token) {
  if (file.is(token - 1, tok::l_paren))
    return file.spelling(token - 2).starts_with("TH") && file.spelling(token - 2).ends_with("_");
  if (file.is(token - 1, tok::coloncolon))
    return file.is(token - 2, tok::greater) ||
           (file.is(token - 2, tok::raw_identifier) && file.spelling(token - 2) != "return");
  return isAccessed(file, token);
}

} // namespace thcm::cwrap
