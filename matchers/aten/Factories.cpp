// PyTorch 0.4 made tensors from a Type: `at::zeros(type, sizes)` and `type.zeros(sizes)`.
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"

namespace thcm::aten {
namespace {

constexpr StringRef Factories[] = {"arange", "empty", "eye",      "full",  "linspace", "ones",
                                   "rand",   "randn", "randperm", "range", "zeros"};

constexpr StringRef FromBlob = "tensorFromBlob";

/// Whether the name at `token` has no qualifier, or one of PyTorch's.
bool mayBeAtens(const SourceFile &file, size_t token) {
  return !isAccessed(file, token) &&
         (!file.is(token - 1, tok::coloncolon) ||
          llvm::is_contained({"at", "torch"}, file.spelling(token - 2)));
}

/// Whether the call that ends at `close` gives a Type, as `x.type()` and `at::CUDA(at::kInt)` do.
bool givesType(const SourceFile &file, size_t close) {
  if (!file.is(close, tok::r_paren))
    return false;
  size_t name = opening(file, close) - 1;
  StringRef word = file.spelling(name);
  if (word == "CPU" || word == "CUDA")
    return mayBeAtens(file, name);
  if (word == "toScalarType")
    return file.is(name - 1, tok::period) && givesType(file, name - 2);
  return word == "type" && isAccessed(file, name) && close == name + 2;
}

/// The first token of the chain of names, calls and subscripts that ends at `token`.
std::optional<size_t> chainStart(const SourceFile &file, size_t token) {
  while (file.is(token, tok::r_paren) || file.is(token, tok::r_square))
    token = opening(file, token) - 1;
  if (!file.is(token, tok::raw_identifier) || file.spelling(token) == "return")
    return std::nullopt;
  return isAccessed(file, token) ? chainStart(file, token - 2) : qualifierStart(file, token);
}

Finding moveTypeLast(const Mention &name, const Call &call) {
  Finding finding = name.finding();
  finding.remove(call.argsWithSeparators(0, 1));
  finding.insert(call.args.back().end, ", " + call.arg(0));
  return finding.exact("the type is now the last argument");
}

Finding portMethod(const Mention &name, const Call &call) {
  const SourceFile &file = *name.file;
  Finding finding = name.finding();
  std::string function = name.name == FromBlob ? "at::from_blob" : "at::" + name.name;
  if (name.name == "tensor")
    function = call.args.size() < 2 ? "at::empty" : "at::empty_strided";
  std::optional<size_t> first = chainStart(file, name.first - 2);
  if (!first || (name.name == "tensor" && call.args.size() > 2))
    return finding.manual("a Type no longer makes tensors; call a function such as at::empty, with "
                          "the type as its last argument");
  StringRef type = file.slice(file.span(*first, name.first - 2));
  finding.replace(file.span(*first, name.last), function);
  if (call.args.empty())
    finding.insert(file.tokens[call.open].end, "{0}, " + type);
  else
    finding.insert(call.args.back().end, ", " + type);
  finding.isNeededToRun = true;
  return finding.exact("now " + function);
}

void propose(RuleContext &context) {
  for (const SourceFile &file : context.tree().files()) {
    if (!context.covers(file))
      continue;
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      StringRef word = file.spelling(i);
      bool isFactory = llvm::is_contained(Factories, word);
      if ((!isFactory && word != "tensor" && word != FromBlob) || context.isHeld(file.at(i)))
        continue;
      Mention name = mentionAt(file, i);
      std::optional<Call> call = callOf(name);
      if (!call)
        continue;
      // `type().empty()` asks a string or a container, and makes nothing.
      if (file.is(i - 1, tok::period) && givesType(file, i - 2) &&
          (!isFactory || !call->args.empty()))
        context.report(portMethod(name, *call));
      else if (isFactory && mayBeAtens(file, i) && call->args.size() > 1 &&
               givesType(file, file.tokenAt(call->args[0].end - 1)))
        context.report(moveTypeLast(name, *call));
    }
  }
}

} // namespace

static Rule factoryRule() {
  return {.name = "aten/factory",
          .summary = "Ports PyTorch 0.4's ways to make a tensor from a type.",
          .why = "The type is now the last argument, and has no such methods. It still means a "
                 "dtype on the current device.",
          .before = "auto mean = at::zeros(x.type(), {channels});\n"
                    "auto sum = x.type().tensor({channels});",
          .after = "auto mean = at::zeros({channels}, x.type());\n"
                   "auto sum = at::empty({channels}, x.type());",
          .limits = "A type that is kept in a variable is not recognised.",
          .propose = propose};
}

static const Registration Rules{factoryRule};

} // namespace thcm::aten
