#include "matchers/generic/Entry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::generic {
namespace {

using Words = llvm::SmallVector<StringRef>;

/// The tokens of a parameter or a result type, without those that do not change how it is passed.
Words wordsOf(const SourceFile &file, Range range) {
  Words words;
  for (size_t i = file.tokenAt(range.begin); i < file.tokenAt(range.end); ++i)
    if (!llvm::is_contained({"const", "extern", "\"C\"", "TH_API", "THC_API"}, file.spelling(i)))
      words.push_back(file.spelling(i));
  return words;
}

/// Whether the body asks if the pointer `name` is null, so that a caller may pass no tensor.
bool isOptional(const Declaration &function, StringRef name) {
  const SourceFile &file = *function.file;
  for (size_t i = function.body.value_or(function.last); i < function.last; ++i) {
    if (file.spelling(i) != name || file.is(i + 1, tok::arrow))
      continue;
    bool isCondition = file.spelling(i - 2) == "if" && file.is(i + 1, tok::r_paren);
    if (isCondition || llvm::is_contained({"!", "&&", "||"}, file.spelling(i - 1)) ||
        llvm::is_contained({"==", "!=", "?", "&&", "||"}, file.spelling(i + 1)))
      return true;
  }
  return false;
}

/// `opening` and the arguments, on as few lines as fit.
std::string callLines(StringRef indent, const std::string &opening, ArrayRef<std::string> args) {
  std::string text = indent.str() + opening + "(", oneLine = llvm::join(args, ", ");
  if (text.size() + oneLine.size() + 2 <= LineLimit)
    return text + oneLine + ");";
  size_t column = LineLimit;
  for (const std::string &arg : args) {
    bool fits = column + arg.size() + 3 <= LineLimit;
    text += fits ? " " : ("\n" + indent + "    ").str();
    column = (fits ? column + 1 : indent.size() + 4) + arg.size() + 1;
    text += arg;
    text += &arg == &args.back() ? ");" : ",";
  }
  return text;
}

/// The macro's name and the arguments before the tensor's dtype, if a macro has just these dtypes.
StringRef dispatchMacro(const Dtypes &dtypes) {
  static constexpr std::pair<StringRef, StringRef> Macros[] = {
      {"float, double", "AT_DISPATCH_FLOATING_TYPES("},
      {"at::Half, float, double", "AT_DISPATCH_FLOATING_TYPES_AND_HALF("},
      {"uint8_t, int8_t, int16_t, int32_t, int64_t", "AT_DISPATCH_INTEGRAL_TYPES("},
      {"uint8_t, int8_t, int16_t, int32_t, int64_t, float, double", "AT_DISPATCH_ALL_TYPES("},
      {"uint8_t, int8_t, int16_t, int32_t, int64_t, at::Half, float, double",
       "AT_DISPATCH_ALL_TYPES_AND(at::kHalf, "}};
  for (auto [types, macro] : Macros)
    if (types == typeList(dtypes))
      return macro;
  return "";
}

} // namespace

Entry::Entry(const Entity &entity)
    : entity(entity), function(*entity.declaration), dtypes(function.dtypes()) {
  if (!function.isExported() || function.isKernel || function.isVariadic)
    return;
  const SourceFile &file = *function.file;
  // A struct of the generic file's is spelled with parentheses.
  auto isTyped = [](StringRef word) { return isElementType(word) || word == "("; };
  Words result =
      wordsOf(file, {file.tokens[function.first].begin, file.tokens[function.pasted.first].begin});
  returnsElement = result.size() == 1 && isElementType(result[0]);
  if (!returnsElement && llvm::any_of(result, isTyped))
    return;

  Words tensors;
  for (const Declared::Parameter &parameter : function.takes) {
    Words words = wordsOf(file, file.span(parameter.first, parameter.last));
    if (words.size() == 3 && (words[0] == "THCTensor" || words[0] == "THTensor") && words[1] == "*")
      tensors.push_back(words.back());
    else if (llvm::any_of(words, isTyped) && (words.size() > 2 || !isElementType(words[0])))
      return;
  }
  const auto *required =
      llvm::find_if(tensors, [&](StringRef name) { return !isOptional(function, name); });
  if (!tensors.empty())
    tensor = required == tensors.end() ? tensors.front() : *required;
}

StringRef Entry::scalarType() const {
  auto isFloating = [](const Dtype *dtype) { return dtype->isFloating; };
  if (llvm::all_of(dtypes, isFloating))
    return "double";
  return llvm::any_of(dtypes, isFloating) ? "at::Scalar" : "int64_t";
}

std::string Entry::accumulator(StringRef element) const {
  return ("at::acc_type<" + element + (function.in->isCuda ? ", true>" : ", false>")).str();
}

std::string Entry::head(const Signature &signature, StringRef name, StringRef real,
                        StringRef accreal) const {
  auto code = lexed(signature.result + name.str() + signature.parameters);
  std::string text;
  unsigned copied = 0;
  for (const Token &token : code->tokens)
    if (StringRef word = code->slice(token); isElementType(word)) {
      text += code->slice({copied, token.begin});
      text += word == "accreal" ? accreal : real;
      copied = token.end;
    }
  return text + code->text.substr(copied);
}

std::vector<std::string> Entry::arguments(const Signature &signature, bool areScalars) const {
  auto code = lexed("void f" + signature.parameters + ";");
  std::vector<std::string> args;
  // The parameters are as the earlier rules leave them, and no parse has seen that text.
  std::vector<Declared> prototype = outlineOf(*code);
  for (const Declared::Parameter &parameter : prototype.front().takes) {
    Words words = wordsOf(*code, code->span(parameter.first, parameter.last));
    args.push_back(parameter.name ? code->spelling(*parameter.name).str() : "{}");
    if (areScalars && isElementType(words[0]))
      args.back() +=
          ".to<" + (words[0] == "accreal" ? accumulator("scalar_t") : "scalar_t") + ">()";
  }
  return args;
}

std::string Entry::prototype(const Signature &signature) const {
  if (!exportsTemplate())
    return head(signature, entity.name, scalarType(), scalarType()) + ";";
  return "template <typename real>\n" + head(signature, entity.name, "real", accumulator("real")) +
         ";";
}

std::string Entry::dispatch(const Signature &signature, Finding &finding) const {
  std::string returns = StringRef(signature.result).trim() == "void" ? "" : "return ";
  std::string lambda =
      llvm::formatv("[&]{0} {{\n{1}\n  }", returnsElement ? "() -> " + scalarType().str() : "",
                    callLines("    ", returns + entity.name + "<scalar_t>",
                              arguments(signature, scalarType() == "at::Scalar")));
  StringRef macro = dispatchMacro(dtypes);
  finding.need(macro.empty() ? "ATen/Dispatch_v2.h" : "ATen/Dispatch.h");
  if (macro.empty()) {
    macro = "AT_DISPATCH_V2(";
    lambda = "AT_WRAP(" + lambda + ")";
    for (const Dtype *dtype : dtypes)
      lambda += (", at::k" + dtype->name).str();
  }
  std::string opening = "  " + returns + macro.str();
  std::string rest =
      llvm::formatv("{0}.scalar_type(), \"{1}\", {2});", tensor, entity.name, lambda);
  if (opening.size() + rest.find('\n') > LineLimit)
    opening = StringRef(opening).rtrim().str() + "\n      ";
  return head(signature, entity.name, scalarType(), scalarType()) + " {\n" + opening + rest + "\n}";
}

std::string Entry::instantiation(const Signature &signature, const Dtype &dtype) const {
  return "template " +
         head(signature, (entity.name + "<" + dtype.type + ">").str(), dtype.type,
              accumulator(dtype.type)) +
         ";";
}

std::string Entry::forwarder(const Signature &signature, const Dtype &dtype) const {
  // These are the types that a written-out prototype has.
  bool sumsInFloat = dtype.name == "Half" || (dtype.name == "Float" && function.in->isCuda);
  StringRef accreal = !dtype.isFloating ? "int64_t" : sumsInFloat ? "float" : "double";
  StringRef returns = StringRef(signature.result).trim() == "void" ? "" : "return ";
  return head(signature, function.pasted.spelledFor(dtype), dtype.type, accreal) + " {\n" +
         callLines("  ", (returns + entity.name + "<" + dtype.type + ">").str(),
                   arguments(signature, false)) +
         "\n}";
}

} // namespace thcm::generic
