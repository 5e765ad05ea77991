// Takes a ported operator out of its declarations and out of THC.
#include "matchers/cwrap/Change.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::cwrap {
namespace {

Range linesOf(const SourceFile &file, Range range) {
  return {file.lineAt(range.begin).begin, file.lineAt(range.end - 1).end};
}

/// Removes one child of a list or a map, in either of YAML's two styles.
void removeChild(const SourceFile &file, const Yaml &parent, const Yaml &child, Change &change) {
  bool startsLine = file.slice({file.lineAt(child.range.begin).begin, child.range.begin})
                        .trim(parent.kind == Yaml::List ? " -" : " ")
                        .empty();
  StringRef rest = file.slice({child.range.end, file.lineAt(child.range.end - 1).end}).trim();
  if (startsLine && (rest.empty() || rest.starts_with("#")))
    change.replace(file, linesOf(file, child.range), "");
  else if (&child != &parent.children.back())
    change.replace(file, {child.range.begin, (&child + 1)->range.begin}, "");
  else
    change.replace(file, {(&child - 1)->range.end, child.range.end}, "");
}

void removeCuda(const SourceFile &file, const Yaml &map, Change &change) {
  for (const Yaml &child : map.children) {
    if (child.key == "CUDA" || child.key.starts_with("cuda_"))
      removeChild(file, map, child, change);
    if ((child.key == "backends" || child.key == "backend_types") && child.children.size() > 1)
      for (const Yaml &backend : child.children)
        if (backend.text == "CUDA" || backend.key == "CUDA")
          removeChild(file, child, backend, change);
  }
}

void leaveToCpu(const Block &block, Change &change) {
  const SourceFile &file = *block.file;
  removeCuda(file, block.yaml, change);
  if (file.language != Language::Cwrap)
    return;
  bool needsList = false;
  for (const Yaml &option : optionsOf(block.yaml)) {
    if (backendsOf(block.yaml, option) == std::vector<std::string>{"CUDA"}) {
      change.replace(file, linesOf(file, option.range), "");
      continue;
    }
    if (&option != &block.yaml)
      removeCuda(file, option, change);
    needsList |= !inherited(block.yaml, option, "backends") &&
                 !inherited(block.yaml, option, "backend_types");
  }
  StringRef indent = file.indentAt(block.nameRange().begin);
  if (needsList)
    change.insert(file, file.lineAt(block.nameRange().begin).end,
                  indent + "backends:\n" + indent + "  - CPU\n");
}

class Collector {
public:
  Collector(const Framework &framework, const Operator &op, Change &change)
      : framework(framework), op(op), change(change) {}

  void run() {
    for (bool progress = true; progress;) {
      progress = false;
      for (const Definition *one : op.reach.own)
        if (!change.isGone(*one->item) && one != op.copier &&
            llvm::all_of(one->item->definitions, [&](auto &part) { return isDead(part); })) {
          remove(*one->item);
          progress = true;
        }
    }
    std::set<std::string> kept;
    for (const Option &option : op.options)
      for (const Definition *function : op.reach.named(option.function))
        if (!change.isGone(*function->item))
          kept.insert(option.function);
    if (!kept.empty())
      change.notes.push_back("THC keeps " + llvm::join(kept, " and ") +
                             " while other code calls it");
  }

private:
  /// Whether a block that stays, or one that could not be read, may generate a call of `function`.
  bool isDeclared(StringRef function) const {
    for (const Operator &other : framework.operators)
      for (const Option &option : other.options)
        if (option.function == function && !change.ported.contains(&other))
          return true;
    StringRef cname = function.split('(').second.drop_back().split("_update").first;
    return llvm::any_of(framework.declarations.faults, [&](const Fault &fault) {
      return fault.file->slice(fault.extent).contains(cname);
    });
  }

  bool isDead(const Definition &definition) const {
    // Operators are used without a name, and the generator itself calls the copies.
    if (definition.name.empty() || definition.name == "operator" ||
        (isGenericFunction(definition.name) && (op.copier || isDeclared(definition.name))))
      return false;
    return llvm::all_of(framework.library.usesOf(definition), [&](const Location &use) {
      return change.isGone(use) ||
             llvm::any_of(framework.library.named(definition.name), [&](const Definition *same) {
               return same->item->file->path == use.file && same->item->range.contains(use.offset);
             });
    });
  }

  void remove(const Item &item) {
    change.cut(*item.file, item.withComment());
    for (const Definition &part : item.definitions)
      for (const Definition *other : framework.library.seenFrom(*item.file, part.name))
        if ((other->kind == Definition::Prototype || other->kind == Definition::Undef) &&
            other->item->definitions.size() == 1)
          change.cut(*other->item->file, withTrailingComment(*other->item));
  }

  /// THCUNN's prototypes describe their last parameter after the semicolon.
  static Range withTrailingComment(const Item &item) {
    const SourceFile &file = *item.file;
    Range range = item.withComment();
    StringRef rest = file.slice({range.end, file.lineAt(range.end - 1).end}).rtrim();
    range.end += rest.ltrim().starts_with("//") ? rest.size() : 0;
    return range;
  }

  const Framework &framework;
  const Operator &op;
  Change &change;
};

} // namespace

void retireBlocks(const Operator &op, Change &change) {
  for (const Block *block : op.blocks) {
    const SourceFile &file = *block->file;
    Range extent = block->extent;
    if (block->options.empty())
      continue;
    if (block->hasCpu) {
      leaveToCpu(*block, change);
      continue;
    }
    while (file.language == Language::Yaml && extent.begin > 0 &&
           file.slice(file.lineAt(extent.begin - 1)).starts_with("#"))
      extent.begin = file.lineAt(extent.begin - 1).begin;
    change.cut(file, linesOf(file, extent));
  }
}

void retireDefinitions(const Framework &framework, const Operator &op, Change &change) {
  Collector(framework, op, change).run();
}

} // namespace thcm::cwrap
