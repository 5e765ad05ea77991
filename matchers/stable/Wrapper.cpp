#include "matchers/stable/Wrapper.h"

#include "matchers/stable/Library.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace thcm::stable {
namespace {

using namespace clang;

/// Without `const`, `&`, or PyTorch's namespaces.
std::string bare(std::string code) {
  static const llvm::Regex Noise("const | ?&|(at|c10)::|(^|[^a-z])::");
  while (Noise.match(code))
    code = Noise.sub("\\2", code);
  return code;
}

/// How a wrapper declares a parameter that ATen declares as `type`. Empty if it cannot.
std::string declared(StringRef type) {
  static const llvm::Regex Plain(
      "^(std::optional<)?(int64_t|double|bool|ScalarType|Layout|Device|MemoryFormat)>?$");
  static const std::map<StringRef, StringRef> Others = {
      {"Tensor", "const Tensor &"},
      {"std::optional<Tensor>", "const std::optional<Tensor> &"},
      {"List<std::optional<Tensor>>", "const std::vector<std::optional<Tensor>> &"},
      {"TensorList", "TensorList "},
      {"ITensorListRef", "TensorList "},
      {"IntArrayRef", "IntArrayRef "},
      {"OptionalIntArrayRef", "const OptionalInts &"},
      {"TensorOptions", "const TensorOptions &"},
      {"string_view", "const std::string &"},
      {"std::optional<string_view>", "const std::optional<std::string> &"}};
  if (Plain.match(type))
    return type.str() + " ";
  auto found = Others.find(type);
  return found == Others.end() ? "" : found->second.str();
}

std::string defaultOf(const ParmVarDecl &parameter) {
  const ASTContext &ast = parameter.getASTContext();
  const std::string code =
      bare(Lexer::getSourceText(CharSourceRange::getTokenRange(parameter.getDefaultArgRange()),
                                ast.getSourceManager(), ast.getLangOpts())
               .ltrim("= ")
               .str());
  return code == "kLong" ? "ScalarType::Long" : code == "Reduction::Mean" ? "1" : code;
}

/// The names of a schema's arguments, in order.
std::vector<StringRef> argumentsIn(StringRef schema) {
  std::vector<StringRef> names;
  for (StringRef part : llvm::split(schema.split('(').second.rsplit(") -> ").first, ", "))
    if (StringRef name = part.split('=').first.rsplit(' ').second; !name.empty())
      names.push_back(name);
  return names;
}

} // namespace

llvm::Expected<std::string> wrapperFor(const FunctionDecl &function, StringRef schema) {
  const PrintingPolicy &policy = function.getASTContext().getPrintingPolicy();
  std::vector<std::string> parameters, passed;
  std::map<std::string, std::string, std::less<>> values;
  if (isa<CXXMethodDecl>(function)) {
    parameters.emplace_back("const Tensor &self");
    values["self"] = "self";
  }
  for (const ParmVarDecl *parameter : function.parameters()) {
    const std::string name = parameter->getNameAsString();
    const std::string type = bare(parameter->getType().getAsString(policy)), mine = declared(type);
    if (mine.empty()) {
      if (!type.starts_with("std::optional<Generator") || !parameter->hasDefaultArg())
        return llvm::createStringError(type);
      values[name] = "std::nullopt";
      continue;
    }
    parameters.push_back(mine + name +
                         (parameter->hasDefaultArg() ? " = " + defaultOf(*parameter) : ""));
    values[name] = type == "OptionalIntArrayRef" ? name + ".values" : name;
    if (type == "TensorOptions")
      values.insert({{"dtype", name + ".dtype_opt"},
                     {"layout", name + ".layout_opt"},
                     {"device", name + ".device_opt"},
                     {"pin_memory", name + ".pinned_opt"}});
  }
  if (values.contains("options") && values.contains("memory_format"))
    values["memory_format"] = "memory_format ? memory_format : options.format_opt";
  for (StringRef name : argumentsIn(schema)) {
    auto value = values.find(name);
    if (value == values.end())
      return llvm::createStringError(name);
    passed.push_back(value->second);
  }

  static const llvm::Regex Returnable(
      "^((std::(tuple|vector)<)?(Tensor|int64_t|double|bool)[, >]*)+$");
  const std::string result = bare(function.getReturnType().getAsString(policy));
  if (!Returnable.match(result))
    return llvm::createStringError(result);
  auto [name, overload] = schema.split('(').first.split('.');
  std::string call = llvm::formatv("call{0}(\"aten::{1}\", \"{2}\", {3})",
                                   result == "Tensor" ? "" : "<" + result + ">", name, overload,
                                   llvm::join(passed, ", "));
  // An operator that works in place gives back its first argument itself.
  const bool givesFirst = function.getReturnType()->isReferenceType();
  return llvm::formatv(
      "inline {0}{1}({2}) {{\n  {3};\n}\n", givesFirst ? "const Tensor &" : result + " ",
      function.getName(), llvm::join(parameters, ", "),
      givesFirst ? call + ";\n  return " + parameters[0].substr(parameters[0].find('&') + 1)
                 : "return " + call);
}

} // namespace thcm::stable
