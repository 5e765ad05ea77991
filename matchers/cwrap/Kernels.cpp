#include "matchers/cwrap/Kernels.h"

#include "matchers/cwrap/Body.h"
#include "matchers/cwrap/Excerpt.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cwrap {
namespace {

using llvm::Error;

constexpr StringRef TemplateHead = "template <typename scalar_t>\n";

std::string indented(StringRef statements) {
  std::string text;
  for (StringRef line : llvm::split(statements.rtrim().ltrim('\n'), '\n'))
    text += ((line.empty() || line.starts_with("#") ? "" : "  ") + line + "\n").str();
  return text;
}

/// One THC function. Dtypes that see the same statements share them.
struct Function {
  std::string signature;
  std::map<const Dtype *, std::string> statements;
  /// How many calls lie between it and a wrapper, at most. Callees have to come first.
  size_t depth = 0;

  std::string text() const {
    llvm::MapVector<StringRef, Dtypes> variants;
    for (const auto &[dtype, code] : statements)
      variants[code].insert(dtype);
    std::string text = TemplateHead.str() + signature + " {";
    if (variants.size() == 1)
      return text + variants.front().first.rtrim().str() + "\n}\n\n";
    text += "\n  ";
    for (const auto &[code, dtypes] : llvm::drop_end(variants))
      text += "if constexpr (is_one_of<scalar_t, " + typeList(dtypes) + ">) {\n" + indented(code) +
              "  } else ";
    return text + "{\n" + indented(variants.back().first) + "  }\n}\n\n";
  }
};

class Translator {
public:
  Translator(const Framework &framework, const Operator &op) : framework(framework), op(op) {}

  llvm::Expected<Kernels> run() {
    for (const Option &option : op.options) {
      launches = false;
      for (const Dtype *dtype : option.dtypes)
        if (Error error = add(option.function, *dtype, 0))
          return error;
      if (!launches)
        return obstacle(option.function + " makes no pointwise apply");
    }
    std::string code;
    auto ordered = llvm::to_vector(llvm::make_second_range(functions));
    llvm::sort(ordered, [](const Function &a, const Function &b) {
      return std::tie(b.depth, a.signature) < std::tie(a.depth, b.signature);
    });
    for (const Function &function : ordered)
      code += function.text();
    noteNames(*lexed(code));

    auto copies = copyUsed();
    if (!copies)
      return copies.takeError();
    return Kernels{includes(code), *copies + code};
  }

private:
  Error add(const std::string &name, const Dtype &dtype, size_t depth) {
    std::vector<const Definition *> found = op.reach.named(name);
    std::erase_if(found, [&](const Definition *one) {
      return !isOnTensors(*one) || !isActive(*one->item->file, one->item->range.begin, dtype);
    });
    if (found.size() != 1)
      return obstacle(name + " has " + (found.empty() ? "no" : "more than one") +
                      " definition for " + dtype.name);
    const Item &item = *found[0]->item;
    if (!llvm::all_of(branchesAround(item), [&](int one) { return isDtypeTest(*item.file, one); }))
      return obstacle(name + " is defined only in some builds");
    if (depth > op.reach.own.size())
      return obstacle(name + " is recursive");

    auto body = rewriteFunction(framework, op, *found[0], dtype);
    if (!body)
      return body.takeError();
    launches |= body->launches;
    for (const std::string &callee : body->callees)
      if (Error error = add(callee, dtype, depth + 1))
        return error;
    Function &function = functions[name];
    if (!function.signature.empty() && function.signature != body->signature)
      return obstacle("the parameters of " + name + " differ between dtypes");
    function.signature = body->signature;
    function.statements[&dtype] = body->statements;
    function.depth = std::max(function.depth, depth);
    return Error::success();
  }

  void noteNames(const SourceFile &code, size_t first = 0, size_t last = SIZE_MAX) {
    for (size_t i = first; i < code.tokens.size() && i <= last; ++i)
      if (code.is(i, tok::raw_identifier) && !isMember(code, i))
        if (std::string name = nameAt(code, i); used.insert(name).second)
          for (const Definition *one : op.reach.named(name))
            noteNames(*one->code, one->first, one->last);
  }

  static Error checkCopy(const Definition &one) {
    if (one.mentions([](StringRef word) { return word == "threadIdx" || word == "blockIdx"; }))
      return obstacle(one.name + " depends on how THC laid out threads");
    bool isGeneric = one.item->file->isGeneric();
    if (one.item->inNamedNamespace || one.mentions([&](StringRef word) {
          return (isVocabulary(word) && word != "THHalf" && (isGeneric || word != "accreal")) ||
                 word.starts_with("THC_REAL_IS_") || (word == "template" && needsTemplate(one));
        }))
      return obstacle(one.name + " cannot leave its place in THC");
    return Error::success();
  }

  /// The functors, helpers and macros that the rewritten functions name.
  llvm::Expected<std::string> copyUsed() {
    Excerpt excerpt;
    llvm::StringMap<const SourceFile *> homes;
    std::set<StringRef> copied;
    for (const Definition *one : op.reach.own) {
      if (!used.contains(one->name) && (one->name != "operator" || copied.empty()))
        continue;
      // THC repeats some helpers in several files.
      StringRef text =
          one->code->slice(one->item->expansion ? one->range() : one->item->withComment());
      if (!copied.insert(one->code->slice(one->range())).second && one->kind != Definition::Macro)
        continue;
      auto [home, isNew] = homes.try_emplace(one->name, one->item->file);
      if (home->second != one->item->file || (!isNew && needsTemplate(*one)))
        return obstacle("THC has different definitions of " + one->name);
      if (Error error = checkCopy(*one))
        return error;
      excerpt.add(*one->item, ((needsTemplate(*one) ? TemplateHead : "") + text).str());
      if (!one->item->expansion)
        sources.insert(one->item->file);
    }
    if (!copied.empty())
      used.insert("operator");
    return excerpt.finish();
  }

  /// What the functors' files included from outside THC, and the headers that `code` needs.
  std::string includes(StringRef code) const {
    Excerpt excerpt;
    llvm::StringSet<> seen = {"ATen/ATen.h", "ATen/ExpandUtils.h", "ATen/MemoryOverlap.h",
                              "ATen/NamedTensorUtils.h"};
    for (const SourceFile *file : sources)
      for (const Include &include : file->includes) {
        const SourceFile *target = framework.tree.resolve(include);
        if (include.header.starts_with("THC") ||
            (target && (framework.library.holds(*target) || Tree::isBundled(*target))))
          continue;
        Range line = file->span(file->directives[include.directive]);
        Item item{.file = file, .range = line};
        if (branchesAround(item).empty() ? seen.insert(include.header).second
                                         : !seen.contains(include.header))
          excerpt.add(item, file->slice(line));
      }
    std::set<StringRef> headers;
    for (auto [name, header] : {std::pair("at::namedinference::", "ATen/NamedTensorUtils.h"),
                                {"at::assert_", "ATen/MemoryOverlap.h"}})
      if (code.contains(name))
        headers.insert(header);
    for (const auto &[name, header] : op.reach.borrowed)
      if (used.contains(name))
        headers.insert(header);
    std::string text = excerpt.finish();
    for (StringRef header : headers)
      text += ("#include <" + header + ">\n").str();
    return text;
  }

  const Framework &framework;
  const Operator &op;
  std::map<std::string, Function> functions;
  llvm::SetVector<const SourceFile *> sources;
  llvm::StringSet<> used;
  bool launches = false;
};

} // namespace

std::string kernelName(StringRef function) {
  if (isGenericFunction(function))
    function = function.split('(').second.drop_back();
  return function.str() + "_impl";
}

llvm::Expected<Kernels> translate(const Framework &framework, const Operator &op) {
  return Translator(framework, op).run();
}

} // namespace thcm::cwrap
