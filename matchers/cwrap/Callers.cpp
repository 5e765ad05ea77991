// Points whatever reached a generated wrapper at the native function.
#include "matchers/core/Place.h"
#include "matchers/cwrap/Change.h"
#include "matchers/cwrap/Excerpt.h"
#include "matchers/cwrap/NativeFiles.h"

#include "llvm/ADT/StringSet.h"

namespace thcm::cwrap {
namespace {

using llvm::Error;

class Repointer {
public:
  Repointer(const Framework &framework, const Operator &op, Change &change)
      : framework(framework), op(op), change(change) {
    for (const Form &form : formsOf(op))
      wrappers.insert(form.wrapper());
  }

  Error run() {
    for (const NativeFunction &function : framework.declarations.natives)
      repointDispatch(function);
    for (const Fault &fault : framework.declarations.faults)
      for (const Block *block : op.blocks)
        if (fault.file->slice(fault.extent).contains(block->name))
          return obstacle("the malformed text at " + placeOf(*fault.file, fault.offset) +
                          " names it");
    for (const auto &wrapper : wrappers)
      if (std::string name = nativeName(wrapper.getKey());
          auto use = framework.library.nativeNameUse(name))
        return obstacle("the name " + name + " is taken at " + placeOf(framework.tree, *use));
    for (const SourceFile *file : framework.library.callers())
      if (Error error = repointFile(*file))
        return error;
    return Error::success();
  }

private:
  void repointDispatch(const NativeFunction &function) {
    const Yaml *dispatch = function.yaml.find("dispatch");
    for (const Yaml &line : dispatch ? ArrayRef(dispatch->children) : ArrayRef<Yaml>())
      if (StringRef target = line.text;
          target.consume_front("legacy::cuda::") && wrappers.contains(target)) {
        unsigned begin = line.range.begin + function.file->slice(line.range).rfind(line.text);
        change.replace(*function.file, {begin, begin + static_cast<unsigned>(line.text.size())},
                       nativeName(target));
      }
  }

  /// The `legacy::cuda::` names of `code`. Fails on a mention that may be for either backend.
  std::optional<std::vector<Edit>> renames(const SourceFile &code, size_t &culprit) const {
    std::vector<Edit> edits;
    for (size_t i = 0; i < code.tokens.size(); ++i) {
      StringRef word = code.spelling(i), backend = code.spelling(i - 2);
      bool skipsBroadcast = word.consume_front("s_");
      // `_(aten, _th_exp)` is a row of the table of interned strings, and calls nothing.
      bool isString = backend == "aten" && code.is(i - 1, tok::comma);
      if (!word.starts_with("_th") || !wrappers.contains(word) || backend == "cpu" || isString)
        continue;
      culprit = i;
      if (skipsBroadcast || backend != "cuda" || code.spelling(i - 4) != "legacy")
        return std::nullopt;
      edits.push_back({code.path, code.span(i - 4, i), nativeName(word)});
    }
    return edits;
  }

  Error repointFile(const SourceFile &file) {
    size_t before = change.edits.size(), culprit = 0;
    std::optional<std::vector<Edit>> edits = renames(file, culprit);
    if (!edits)
      return obstacle(placeOf(file, file.tokens[culprit].begin) + " calls " +
                      file.spelling(culprit) +
                      " other than as legacy::cuda::" + file.spelling(culprit));
    for (const Edit &edit : *edits)
      change.replace(file, edit.range, edit.text);
    if (StringRef(file.text).contains("##"))
      if (Error error = expandMacros(file))
        return error;
    if (change.edits.size() > before)
      change.include(file, op);
    return Error::success();
  }

  /// A macro that pastes wrappers' names together serves other operators too. This operator's use
  /// of it is written out.
  Error expandMacros(const SourceFile &file) {
    Items items = itemsOf(file, framework.declared.of(file));
    for (const Item &item : items)
      for (const Definition &macro : item.definitions)
        if (macro.kind == Definition::Macro && macro.mentions("##") && !macro.mentions("cpu") &&
            (macro.mentions("_th_") || macro.mentions("_thnn_")))
          if (Error error = expandUses(macro, items))
            return error;
    return Error::success();
  }

  Error expandUses(const Definition &macro, const Items &items) {
    const SourceFile &file = *macro.code;
    bool expanded = false, isUsed = false;
    for (size_t i = macro.last + 1; i < file.tokens.size(); ++i) {
      if (file.spelling(i) != macro.name || file.spelling(i - 1) == "undef" ||
          change.isGone(file.at(i)))
        continue;
      unsigned offset = file.tokens[i].begin;
      auto use = llvm::find_if(items, [&](auto &item) { return item.range.begin == offset; });
      size_t culprit = 0;
      std::optional<std::vector<Edit>> edits;
      if (use != items.end() && use->expansion)
        edits = renames(*use->expansion, culprit);
      else if (llvm::none_of(listAt(file, i + 1), [&](Range argument) {
                 return framework.find(file.slice(argument)) == &op;
               }))
        edits.emplace();
      if (!edits)
        return obstacle("a macro builds its wrapper's name at " + placeOf(file, offset));
      isUsed |= edits->empty();
      if (edits->empty())
        continue;
      std::string text = use->expansion->text;
      for (const Edit &edit : llvm::reverse(*edits))
        text.replace(edit.range.begin, edit.range.end - edit.range.begin, edit.text);
      change.replace(file, use->range, text);
      expanded = true;
    }
    if (expanded && !isUsed && file.language != Language::Header)
      change.cut(file, macro.item->range);
    return Error::success();
  }

  const Framework &framework;
  const Operator &op;
  Change &change;
  llvm::StringSet<> wrappers;
};

} // namespace

Error repointCallers(const Framework &framework, const Operator &op, Change &change) {
  return Repointer(framework, op, change).run();
}

Error forwardCopies(const Framework &framework, const Operator &op, Change &change) {
  if (!framework.has("THTensor_wrap(") || copyDtypes(framework).empty())
    return obstacle("THC has no THTensor_wrap, or no copyCuda functions, to forward from");
  const Definition &copier = *op.copier;
  const SourceFile &file = *copier.code;
  std::vector<Parameter> parameters = copier.parameters;
  change.replace(file, file.span(copier.body, copier.last),
                 "{\n  at::Tensor wrapped = THTensor_wrap(" + parameters[1].name +
                     ");\n  at::native::cuda_copy_(wrapped, THTensor_wrap(" + parameters[2].name +
                     "));\n}");
  change.include(file, op);
  change.notes.push_back("THC's device copies keep their names and forward to it through " +
                         copier.name + "; copies to and from the host stay THC's");

  for (const NativeFunction &function : framework.declarations.natives) {
    const Yaml *dispatch = function.yaml.find("dispatch");
    if (function.name() != "_copy_" || !dispatch || dispatch->children.empty() ||
        dispatch->find("CUDA") || function.yaml.get("func").count(',') != 1)
      continue;
    Range last = dispatch->children.back().range;
    change.insert(*function.file, last.end,
                  "\n" + function.file->indentAt(last.begin) + "CUDA: cuda_copy_");
  }
  return Error::success();
}

} // namespace thcm::cwrap
