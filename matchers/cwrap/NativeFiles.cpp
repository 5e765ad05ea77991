#include "matchers/cwrap/NativeFiles.h"

#include "matchers/cwrap/Excerpt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::cwrap {
namespace {

using llvm::formatv;

constexpr StringRef CopySignature = "Tensor& cuda_copy_(Tensor& self, const Tensor& src)";

constexpr const char *HeaderText = R"(#pragma once

#include <ATen/ATen.h>

namespace at {{ namespace native {{

{0}
}} // namespace at::native
)";

// The kernels stay outside at::, where `exp` and `pow` would name the functions on tensors.
constexpr const char *SourceText = R"(#include <ATen/native/cuda/{0}.h>

#include <ATen/ExpandUtils.h>
{1}
using namespace tensoriter::native;
{2}
namespace at {{ namespace native {{

{3}}} // namespace at::native
)";

constexpr const char *CopyText = R"({0} {{
  copy_values<{1}>(self, src);
  return self;
}

)";

std::string commas(const auto &words) { return llvm::join(words, ", "); }

std::string resultText(const Option &option, StringRef type) {
  if (option.results.size() == 1)
    return option.results[0];
  return formatv("std::tuple<{0}>({1})", commas(std::vector(option.results.size(), type)),
                 commas(option.results));
}

std::string allocatingBody(const Option &option) {
  Form out{&option};
  std::string text;
  std::vector<StringRef> names;
  for (const Argument *one : out.parameters()) {
    names.push_back(one->name);
    if (one->isOutput)
      text +=
          formatv("  Tensor {0} = at::empty({{0}, {1}.options(){2});\n", one->name,
                  option.dispatcher()->name,
                  one->type.empty() ? "" : ".dtype(caffe2::TypeMeta::Make<" + one->type + ">())");
  }
  return text + formatv("  {0}({1});\n  return {2};\n", nativeName(out.wrapper()), commas(names),
                        resultText(option, "Tensor"))
                    .str();
}

class BodyWriter {
public:
  BodyWriter(const Framework &framework, const Form &form)
      : framework(framework), option(*form.option),
        label(StringRef(nativeName(form.wrapper())).split('_').second) {}

  std::string write() {
    if (option.isNn() && framework.rejectsNames())
      line(formatv("check_unnamed(\"{0}\", {1});", label, commas(tensors())));
    if (option.guardsDevice)
      line("const OptionalDeviceGuard device_guard(device_of(" + option.dispatcher()->name + "));");
    writeBroadcast();
    writeDispatch();
    for (const Argument &result : option.formals)
      if (!result.zeroDimWith.empty() && framework.squeezesScalars())
        line(
            formatv("maybe_zero_dim({0}, {1});", result.name, commas(actuals(result.zeroDimWith))));
    if (!option.results.empty())
      line("return " + resultText(option, "Tensor&") + ";");
    return text;
  }

private:
  void line(const llvm::Twine &code) { text += ("  " + code + "\n").str(); }

  std::vector<std::string> tensors() const {
    std::vector<std::string> names;
    for (const Argument &one : option.formals)
      if (one.kind == Argument::Tensor)
        names.push_back(one.name);
    return names;
  }

  ArrayRef<std::string> expanded() const {
    return ArrayRef(option.broadcast).drop_front(option.broadcastsInPlace);
  }

  std::string actual(const std::string &name) const {
    const Argument *formal = option.formal(name);
    if (formal && formal->kind == Argument::Real)
      return name + ".to<scalar_t>()";
    if (formal && formal->kind == Argument::AccReal)
      return "to_accreal<scalar_t>(" + name + ")";
    return llvm::is_contained(expanded(), name) ? "b_" + name : name;
  }

  std::vector<std::string> actuals(ArrayRef<std::string> names) const {
    std::vector<std::string> all;
    for (const std::string &name : names)
      all.push_back(actual(name));
    return all;
  }

  void writeBroadcast() {
    if (option.broadcast.empty())
      return;
    line("Tensor " + commas(actuals(expanded())) + ";");
    line(formatv("std::tie({0}) = expand_{1}place({2}, \"{3}\");", commas(actuals(expanded())),
                 option.broadcastsInPlace ? "in" : "out", commas(option.broadcast), label));
  }

  void writeDispatch() {
    StringRef gives = option.results.empty() ? "return " : "";
    line(formatv("{0}dispatch<{1}>(", gives, typeList(option.dtypes)));
    line(formatv("    {0}, \"{1}\", [&](auto element) {{", option.dispatcher()->name, label));
    line("  using scalar_t = decltype(element);");
    for (const std::string &name : tensors()) {
      const std::string &type = option.formal(name)->type;
      line(formatv("  check_operand<{0}>({1}, \"{1}\", \"{2}\");", type.empty() ? "scalar_t" : type,
                   name, label));
    }
    std::string callee = formatv("  {0}::{1}<scalar_t>", gives, kernelName(option.function));
    line(withArguments(callee, actuals(option.actuals), "        ") + ";");
    line("});");
  }

  const Framework &framework;
  const Option &option;
  std::string label, text;
};

/// Whether the wrapper's arguments are what the function takes.
llvm::Error checkCall(const Operator &op, const Option &option) {
  if (!option.obstacle.empty())
    return obstacle(option.obstacle);
  if (!option.dispatcher() || option.dtypes.empty())
    return obstacle(option.wrapper + " has no tensor or no dtype to dispatch on");
  for (const Definition *function : op.reach.named(option.function)) {
    std::vector<Parameter> parameters = function->parameters;
    std::erase_if(parameters, std::mem_fn(&Parameter::isState));
    if (!std::ranges::equal(parameters, option.actuals, [&](auto &parameter, auto &actual) {
          const Argument *formal = option.formal(actual);
          return parameter.isTensor() == (formal && formal->kind == Argument::Tensor);
        }))
      return obstacle("the arguments of " + option.wrapper + " do not fit " + option.function);
  }
  return llvm::Error::success();
}

} // namespace

std::string Form::wrapper() const {
  return option->wrapper + (option->hasOutputs() && !allocates ? "_out" : "");
}

std::vector<const Argument *> Form::parameters() const {
  std::vector<const Argument *> all;
  for (bool outputs : {true, false})
    for (const Argument &one : option->formals)
      if (one.isOutput == outputs && !(outputs && allocates))
        all.push_back(&one);
  return all;
}

std::string Form::signature() const {
  std::vector<std::string> all;
  for (const Argument *one : parameters()) {
    bool isWritten = one->isOutput || llvm::is_contained(option->results, one->name);
    StringRef type = one->kind == Argument::Plain    ? StringRef(one->type)
                     : one->kind != Argument::Tensor ? "Scalar"
                     : isWritten                     ? "Tensor&"
                                                     : "const Tensor&";
    all.push_back((type + " " + one->name).str());
  }
  std::vector<StringRef> results(option->results.size(), allocates ? "Tensor" : "Tensor&");
  std::string head = results.empty()       ? "bool"
                     : results.size() == 1 ? results[0].str()
                                           : "std::tuple<" + commas(results) + ">";
  return withArguments(head + " " + nativeName(wrapper()), all);
}

std::vector<Form> formsOf(const Operator &op) {
  std::vector<Form> forms;
  for (const Option &option : op.options) {
    forms.push_back({&option});
    if (option.hasOutputs())
      forms.push_back({&option, /*allocates=*/true});
  }
  return forms;
}

Dtypes copyDtypes(const Framework &framework) {
  Dtypes dtypes;
  for (const Dtype &dtype : allDtypes())
    if (!framework.library.named(("THCTensor_(copyCuda" + dtype.name + ")").str()).empty())
      dtypes.insert(&dtype);
  return dtypes;
}

std::string nativeHeader(const Operator &op) {
  std::string declarations = op.copier ? CopySignature.str() + ";\n" : "";
  for (const Form &form : formsOf(op))
    declarations += form.signature() + ";\n";
  return formatv(HeaderText, declarations);
}

llvm::Expected<std::string> nativeSource(const Framework &framework, const Operator &op) {
  if (op.copier)
    return formatv(SourceText, op.stem(), "", "",
                   formatv(CopyText, CopySignature, typeList(copyDtypes(framework))));

  for (const Option &option : op.options)
    if (llvm::Error error = checkCall(op, option))
      return error;
  auto kernels = translate(framework, op);
  if (!kernels)
    return kernels.takeError();
  std::string functions;
  for (const Form &form : formsOf(op))
    functions +=
        form.signature() + " {\n" +
        (form.allocates ? allocatingBody(*form.option) : BodyWriter(framework, form).write()) +
        "}\n\n";
  return formatv(SourceText, op.stem(), kernels->includes,
                 "\nnamespace {\n\n" + kernels->code + "} // namespace\n", functions);
}

} // namespace thcm::cwrap
