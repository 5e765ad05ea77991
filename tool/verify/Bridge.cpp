#include "tool/verify/Bridge.h"

#include "tool/verify/Templates.h"

namespace thcm::verification {
namespace {

namespace json = llvm::json;

/// A generic function's name loses its dtype.
std::string portedName(const Subject &subject, const Definition &function) {
  auto renamed = subject.templateNames.find(function.where);
  return renamed == subject.templateNames.end() ? function.name : renamed->second;
}

json::Array argumentsOf(const Definition &function) {
  json::Array arguments;
  for (auto [index, parameter] : llvm::enumerate(function.parameters))
    if (StringRef type = parameter.type; type != "THCState *")
      arguments.push_back(json::Object{{"index", index},
                                       {"isTensor", type.ends_with("Tensor *")},
                                       {"type", type == "half" ? "float" : type},
                                       {"field", type.ends_with("*") ? "pointer" : "number"}});
  return arguments;
}

} // namespace

bool isBridged(const Subject &subject, StringRef main) {
  const SourceFile *before = subject.legacy.find(main), *after = subject.ported.find(main);
  return before && after && !subject.legacy.unitFor(*before).usesTorch &&
         subject.ported.unitFor(*after).usesTorch;
}

std::string bridgesFor(const Subject &subject, const Targets &targets, StringRef main) {
  json::Array entries;
  for (const Entry &entry : targets.entries)
    if (const Definition &function = entry.function; function.unit == main)
      entries.push_back(json::Object{{"symbol", function.symbol},
                                     {"name", portedName(subject, function)},
                                     {"arguments", argumentsOf(function)}});
  return render("bridges.h", json::Object{{"entries", std::move(entries)}});
}

std::vector<Edit> hostDeviceFor(const SourceFile &file) {
  std::vector<Edit> edits;
  for (const Token &token : file.tokens)
    if (file.slice(token) == "kCUDA")
      edits.push_back({file.path, token, "kCPU"});
  return edits;
}

} // namespace thcm::verification
