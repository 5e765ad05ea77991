// cffi's headers were never compiled together with the definitions, so the two drift apart. C links
// by name alone and let that pass. C++ links by type too, and the module would fail at import.
#include "matchers/core/Declarations.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Place.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace thcm::ffi {
namespace {

struct Parameter {
  /// Its type, without its name.
  Range type;
  /// The same for types that C++ takes as the same. It is empty for one that is not built in.
  std::string key;
  /// How another file can write the type.
  std::string spelling;
  bool isTensor = false;
};

/// The words that a built-in type's name stands for.
StringRef meaningOf(StringRef word) {
  if (llvm::is_contained({"void", "bool", "char", "short", "int", "long", "float", "double",
                          "unsigned", "const", "*"},
                         word))
    return word;
  return llvm::StringSwitch<StringRef>(word)
      .Case("int32_t", "int")
      .Cases({"int64_t", "ptrdiff_t"}, "long")
      .Cases({"uint64_t", "size_t"}, "unsigned long")
      .Case("uint8_t", "unsigned char")
      .Default("");
}

/// Empty unless the tokens [first, end) are a built-in type.
std::string keyOf(const SourceFile &file, size_t first, size_t end) {
  std::multiset<StringRef> words;
  for (size_t i = first; i < end; ++i) {
    if (meaningOf(file.spelling(i)).empty())
      return "";
    // A const that no `*` follows is no part of a function's type.
    if (file.spelling(i) != "const" || file.slice(file.span(i, end - 1)).contains('*'))
      for (StringRef word : llvm::split(meaningOf(file.spelling(i)), ' '))
        words.insert(word);
  }
  // `long int` is `long`, and `unsigned int` is `unsigned`.
  if (words.contains("long") || words.contains("short") || words.contains("unsigned"))
    words.erase("int");
  return llvm::join(words, " ");
}

std::vector<Parameter> parametersOf(const Declared &function) {
  const SourceFile &file = *function.file;
  std::vector<Parameter> parameters;
  for (const Declared::Parameter &one : function.takes) {
    size_t end = one.last + (one.name != one.last || one.first == one.last);
    Range type = file.span(one.first, end - 1);
    Parameter parameter{type, keyOf(file, one.first, end), file.slice(type).str()};
    // Clang sees through the tree's typedefs, which the other file may not know.
    if (parameter.key.empty() && one.types.size() == 1 && one.name == one.last) {
      parameter.spelling = one.types.front();
      auto canonical = lexed(parameter.spelling);
      parameter.key = keyOf(*canonical, 0, canonical->tokens.size());
    }
    for (size_t i = one.first; i < end; ++i)
      parameter.isTensor |= isLegacyTensorName(file.spelling(i));
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

void compare(RuleContext &context, const Declared &prototype, const Declared &definition) {
  std::vector<Parameter> declared = parametersOf(prototype), defined = parametersOf(definition);
  Finding finding{.file = prototype.file->path, .range = prototype.file->tokens[prototype.first]};
  std::string subject = prototype.name + " is defined at " +
                        placeOf(*definition.file, definition.range().begin) + " with ";
  bool differs = declared.size() != defined.size();
  std::vector<std::string> changes;
  for (auto [ours, theirs] : llvm::zip(declared, defined)) {
    differs |= (ours.isTensor && !theirs.key.empty()) || (theirs.isTensor && !ours.key.empty());
    if (ours.key.empty() || theirs.key.empty() || ours.key == theirs.key)
      continue;
    StringRef type = theirs.spelling;
    bool joinsName = prototype.file->slice(ours.type).ends_with("*") && !type.ends_with("*");
    finding.replace(ours.type, type + (joinsName ? " " : ""));
    changes.push_back(("'" + type + "' for '" + prototype.file->slice(ours.type) + "'").str());
  }
  if (differs)
    context.report(finding.manual(subject + "other parameters, which C++ will not link; make " +
                                  "this declaration and its calls match"));
  else if (!changes.empty())
    context.report(finding.review(subject + llvm::join(changes, " and ") +
                                  "; the declaration now matches, so the argument is converted"));
}

void propose(RuleContext &context) {
  std::set<Location> done;
  for (const Module &module : portableModules(context)) {
    llvm::SetVector<const SourceFile *> files = module.files(context.tree());
    files.insert_range(module.headers);
    std::map<std::string, std::vector<const Declared *>> prototypes, definitions;
    for (const SourceFile *file : files)
      for (const Declared *function : context.declarations().functions(*file))
        if (function->parameters && function->isExternal() && function->scope.empty() &&
            !file->isGeneric() && file->tokens[function->first].directive == None)
          (function->body ? definitions : prototypes)[function->name].push_back(function);

    // With several definitions, or in C++ or CUDA's own files, these may be overloads.
    for (const auto &[name, found] : definitions)
      for (const Declared *prototype : prototypes[name])
        if (found.size() == 1 && prototype->file->language >= Language::C &&
            done.insert(prototype->file->at(prototype->nameFirst)).second)
          compare(context, *prototype, *found.front());
  }
}

} // namespace

static Rule prototypeRule() {
  return {.name = "ffi/prototype",
          .phase = Phase::Module,
          .summary = "Gives a prototype the parameter types that its definition has.",
          .why = "C linked the two by name. C++ does not, so the module would build and then fail "
                 "to import.",
          .before = "int pool(THFloatTensor *x, int size);\n"
                    "...\n"
                    "int pool(THFloatTensor *x, long size) { return 1; }",
          .after = "int pool(const at::Tensor &x, long size);",
          .limits = "Only built-in types are compared. Another number of parameters is reported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{prototypeRule};

} // namespace thcm::ffi
