// cffi's headers were never compiled together with the definitions, so the two drift apart. C links
// by name alone and let that pass. C++ links by type too, and the module would fail at import.
#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"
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

/// The tokens [first, end).
Parameter parameterAt(const SourceFile &file, size_t first, size_t end) {
  if (end > first + 1 && file.is(end - 1, tok::raw_identifier) &&
      meaningOf(file.spelling(end - 1)).empty())
    --end;
  Parameter parameter{.type = file.span(first, end - 1)};
  std::multiset<StringRef> words;
  bool isBuiltIn = true;
  for (size_t i = first; i < end; ++i) {
    parameter.isTensor |= isLegacyTensorName(file.spelling(i));
    isBuiltIn &= !meaningOf(file.spelling(i)).empty();
    // A const that no `*` follows is no part of a function's type.
    if (file.spelling(i) != "const" || file.slice(file.span(i, end - 1)).contains('*'))
      for (StringRef word : llvm::split(meaningOf(file.spelling(i)), ' '))
        words.insert(word);
  }
  // `long int` is `long`, and `unsigned int` is `unsigned`.
  if (words.contains("long") || words.contains("short") || words.contains("unsigned"))
    words.erase("int");
  parameter.key = isBuiltIn ? llvm::join(words, " ") : "";
  return parameter;
}

std::vector<Parameter> parametersOf(const Declared &function, size_t open) {
  const SourceFile &file = *function.file;
  std::vector<Parameter> parameters;
  size_t close = closing(file, open).value_or(open), first = open + 1;
  for (size_t i = first; i <= close; ++i) {
    if (file.is(i, tok::l_paren))
      i = closing(file, i).value_or(i);
    else if (i > first && (i == close || file.is(i, tok::comma)))
      parameters.push_back(parameterAt(file, std::exchange(first, i + 1), i));
  }
  std::erase_if(parameters, [](const Parameter &parameter) { return parameter.key == "void"; });
  return parameters;
}

void compare(RuleContext &context, const Declared &prototype, ArrayRef<Parameter> declared,
             const Declared &definition, ArrayRef<Parameter> defined) {
  Finding finding{.file = prototype.file->path, .range = prototype.file->tokens[prototype.first]};
  std::string subject = prototype.names.front() + " is defined at " +
                        placeOf(*definition.file, definition.range().begin) + " with ";
  bool differs = declared.size() != defined.size();
  std::vector<std::string> changes;
  for (auto [ours, theirs] : llvm::zip(declared, defined)) {
    differs |= (ours.isTensor && !theirs.key.empty()) || (theirs.isTensor && !ours.key.empty());
    if (ours.key.empty() || theirs.key.empty() || ours.key == theirs.key)
      continue;
    StringRef type = definition.file->slice(theirs.type);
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
    std::map<std::string, std::vector<Declared>> prototypes, definitions;
    for (const SourceFile *file : files)
      for (const Declared &declared : outlineOf(*file))
        if (declared.parameters && !file->isGeneric() && !declared.headHas("static") &&
            !declared.headHas("template") && !declared.headHas("__device__"))
          (declared.body ? definitions : prototypes)[declared.names.front()].push_back(declared);

    // With several definitions, or in C++ or CUDA's own files, these may be overloads.
    for (const auto &[name, found] : definitions)
      for (const Declared &prototype : prototypes[name]) {
        const Declared &definition = found.front();
        if (found.size() == 1 && prototype.file->language >= Language::C && prototype.parameters &&
            definition.parameters && done.insert(prototype.file->at(prototype.first)).second)
          compare(context, prototype, parametersOf(prototype, *prototype.parameters), definition,
                  parametersOf(definition, *definition.parameters));
      }
  }
}

} // namespace

static Rule prototypeRule() {
  return {.name = "ffi/prototype",
          .phase = Phase::Module,
          .summary = "Gives a prototype the parameter types that its definition has.",
          .why = "C linked the two by name. C++ does not, so the module would build and then fail "
                 "to import.",
          .before = "int pool(THFloatTensor *x, int size);  // defined with long size",
          .after = "int pool(at::Tensor x, long size);",
          .limits = "Only built-in types are compared. Another number of parameters is reported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{prototypeRule};

} // namespace thcm::ffi
