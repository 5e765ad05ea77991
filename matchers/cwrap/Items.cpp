#include "matchers/cwrap/Items.h"

#include "matchers/core/Dtypes.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace thcm::cwrap {
namespace {

constexpr int MaxExpansionDepth = 8;

bool isGenericName(const SourceFile &file, size_t token) {
  StringRef word = file.spelling(token);
  return (word == "THCTensor_" || word == "THWTensor_" || word == "THNN_") &&
         file.is(token + 1, tok::l_paren) && file.is(token + 2, tok::raw_identifier);
}

Definition::Kind kindOf(const Declared &declared) {
  const SourceFile &file = *declared.file;
  // Braces that differ between the branches of an #if would make the extent a guess.
  if (declared.name.empty() || declared.kind == Declared::Other ||
      file.branchAt(declared.range().begin) != file.branchAt(file.tokens[declared.last].begin))
    return Definition::Other;
  if (declared.kind == Declared::Function)
    return declared.body ? Definition::Function : Definition::Prototype;
  return declared.kind == Declared::Variable ? Definition::Variable : Definition::Type;
}

Definition definitionOf(const Declared &declared) {
  const SourceFile &file = *declared.file;
  Definition found{kindOf(declared), "", &file, declared.first, declared.last, declared.nameFirst};
  if (found.kind == Definition::Other)
    return found;
  found.name = nameAt(file, declared.nameFirst);
  found.last += declared.body && file.is(declared.last + 1, tok::semi);
  found.open = declared.parameters.value_or(0);
  found.body = declared.body.value_or(found.last);
  for (const Declared::Parameter &one : declared.takes) {
    Range all = file.span(one.first, one.last);
    Range name = one.name ? Range(file.tokens[*one.name]) : Range{all.end, all.end};
    found.parameters.push_back({file.slice(name), file.slice({all.begin, name.begin}).trim()});
  }
  return found;
}

class Splitter {
public:
  explicit Splitter(const SourceFile &file) : file(file) {}

  Items split(llvm::ArrayRef<Declared> outline) {
    for (const Directive &line : file.directives) {
      for (; !outline.empty() && outline.front().last < line.first; outline.consume_front())
        readCode(outline.front());
      if (outline.empty() || line.first < outline.front().first)
        readDirective(line);
    }
    llvm::for_each(outline, [&](const Declared &declared) { readCode(declared); });
    return std::move(items);
  }

private:
  Item &add(size_t first, size_t last) {
    return items.emplace_back(Item{.file = &file, .range = file.span(first, last)});
  }

  static void adopt(Item &item, Definition definition) {
    definition.item = &item;
    item.definitions.push_back(std::move(definition));
  }

  void readDirective(const Directive &line) {
    size_t at = line.first;
    StringRef name = file.spelling(at + 2);
    if (line.name == "define" && file.is(at + 3, tok::l_paren) &&
        file.tokens[at + 3].begin == file.tokens[at + 2].end)
      macros[name] = &line;
    if (line.name == "include")
      adopt(add(at, line.last), {Definition::Include, "", &file, at, line.last});
    else if (line.name == "define" || line.name == "undef")
      adopt(add(at, line.last), {line.name == "define" ? Definition::Macro : Definition::Undef,
                                 name.str(), &file, at, line.last, at + 2});
  }

  void readCode(const Declared &declared) {
    Definition definition = definitionOf(declared);
    Item &item = add(declared.first, definition.last);
    item.inNamedNamespace = !declared.scope.empty() && !declared.isMember;
    if (!declared.isFromMacro) {
      adopt(item, std::move(definition));
      for (const Declared *other : declared.declarators())
        if (!other->name.empty() && other->name != declared.name)
          adopt(item, definitionOf(*other));
    } else if (macros.contains(file.spelling(declared.first))) {
      // The new file takes such code written out, and only tokens keep its names for every dtype.
      item.expansion = lexed(expand(file, declared.first, 0));
      for (Item &part : itemsOf(*item.expansion, outlineOf(*item.expansion)))
        for (Definition &written : part.definitions)
          adopt(item, std::move(written));
    }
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
};

} // namespace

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

Items itemsOf(const SourceFile &file, llvm::ArrayRef<Declared> outline) {
  return Splitter(file).split(outline);
}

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
