#include "tests/rows/Programs.h"

#include "matchers/api/Slots.h"
#include "matchers/api/Table.h"
#include "matchers/core/Template.h"
#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::test {
namespace {

namespace json = llvm::json;
using api::Caveat;
using api::Device;
using api::Row;
using api::Type;

constexpr Suite Suites[] = {{"2016", 201609, false},
                            {"2017", 201709, false},
                            {"2018", 201809, false},
                            {"gpu-2017", 201709, true},
                            {"gpu-2018", 201809, true}};

/// The name stands for a function of every dtype and device.
bool isTyped(const Row &row) {
  return StringRef(row.symbol).starts_with("THTensor") ||
         StringRef(row.symbol).starts_with("THStorage") ||
         row.symbol.find("::") != row.symbol.npos || StringRef(row.symbol).contains('-');
}

/// The name has a meaning only in a generic file.
bool isGeneric(const Row &row) {
  return !isTyped(row) && row.dtypes.size() > 1 && StringRef(row.to()->code).contains("$T");
}

bool isIn(const Suite &suite, const Row &row, Device device, const Dtype &dtype) {
  if (dtype.name == "Bool" || dtype.name == "BFloat16" ||
      (dtype.name == "Half" && device == Device::Cpu))
    return false;
  if (suite.isOnGpu != (device == Device::Cuda || row.takesState))
    return false;
  // The reference THC is of 2017, and also stands for the earlier forms.
  if (suite.name == "gpu-2017")
    return row.period.since <= 201712;
  // Only what has changed since is run there, against what PyTorch 1.0 gave on the CPU.
  if (suite.name == "gpu-2018")
    return row.period.since > 201712 && row.period.contains(suite.month) && row.example.empty() &&
           row.devices.size() == 2 && dtype.name != "Half";
  return row.period.contains(suite.month) && (suite.month >= 201709 || row.period.until < 201709);
}

class Writer {
public:
  explicit Writer(const RowCall &call)
      : call(call), row(*call.row), isCuda(call.device == Device::Cuda) {}

  /// With a name for the `generic` element type, it is the function that each dtype's own calls.
  json::Object function(size_t number, StringRef generic = "") {
    real = generic.empty() ? legacyElement() : generic.str();
    std::vector<std::string> parameters, names, types;
    for (auto [index, type] : llvm::enumerate(row.given)) {
      names.push_back("a" + std::to_string(index));
      parameters.push_back(declared(type) + names.back());
      // The call also gives this one as its output.
      const bool isWritten =
          row.when && row.when->test == api::Condition::IsSameAs && row.when->slot == index;
      types.push_back((isWritten ? "written " : "") + type.text);
    }
    const std::string arguments = llvm::join(names, ", ");
    const bool isNumber = row.returns && row.returns->kind > Type::Pointer;
    std::string code = body(names);
    if (isGeneric(row) && generic.empty())
      code = ("return generic_" + call.dtype->name + "Call" + llvm::Twine(number) + "(" +
              arguments + ");")
                 .str();
    return json::Object{{"number", number},
                        {"id", call.id()},
                        {"dtype", call.dtype->name},
                        {"onDevice", isCuda},
                        {"result", !row.returns                         ? "void"
                                   : isNumber                           ? "long double"
                                   : row.returns->kind == Type::Pointer ? "void *"
                                                                        : declared(*row.returns)},
                        {"lane", !row.isInKernel          ? json::Value(false)
                                 : call.dtype->isFloating ? "double"
                                                          : "long"},
                        {"parameters", llvm::join(parameters, ", ")},
                        {"arguments", names.empty() ? json::Value(false) : arguments},
                        {"body", code},
                        {"given", llvm::join(types, ",")},
                        {"returns", row.returns ? row.returns->text : ""},
                        {"draws", draws()}};
  }

private:
  std::string legacyElement() const {
    const StringRef name = call.dtype->name;
    return name == "Byte" ? "unsigned char" : name.lower();
  }

  static std::string family(bool onDevice, StringRef dtype) {
    return (onDevice ? "THCuda" + (dtype == "Float" ? "" : dtype) : "TH" + dtype).str();
  }

  /// Some scalars get a wider type than the function takes, so that the port must convert them.
  std::string declared(const Type &type) const {
    llvm::SmallVector<StringRef> words;
    StringRef(type.text).rtrim('?').split(words, ' ');
    const StringRef noun = words.back();
    StringRef dtype = noun == "mask" ? "Byte" : noun == "indices" ? "Long" : call.dtype->name;
    for (StringRef word : words)
      dtype = findDtype(word) ? word : dtype;
    const bool onDevice =
        llvm::is_contained(words, "device") || (isCuda && !llvm::is_contained(words, "host"));
    if (noun == "sizes" || noun == "longs")
      return noun == "sizes" ? "THLongStorage *" : "long *";
    if (noun == "reals")
      return (real == "char" ? "ROWS_CHAR" : real) + " *";
    if (type.kind == Type::Handle || noun == "tensors")
      return family(onDevice, dtype) + (noun == "storage" ? "Storage *" : "Tensor *") +
             (noun == "tensors" ? "*" : "");
    if (type.kind == Type::Real)
      return real == "float"                   ? "double "
             : real == "int" || real == "half" ? "float "
             : real == "unsigned char"         ? "int "
                                               : real + " ";
    if (type.kind == Type::Accreal || type.kind == Type::Double)
      return "double ";
    return noun == "trans"                                    ? "char "
           : llvm::is_contained({"dim", "int", "bool"}, noun) ? "int "
                                                              : "long ";
  }

  std::string callee() const {
    StringRef symbol = row.symbol;
    const std::string own = family(isCuda, call.dtype->name);
    if (auto [scope, member] = symbol.split("::"); !member.empty())
      return (scope + "<" + (scope == "TensorUtils" ? own + "Tensor" : real) + ">::" + member)
          .str();
    if (isTyped(row))
      return own + symbol.drop_front(2).str();
    return symbol.consume_front("THBlas_") ? "THBlas_(" + symbol.str() + ")" : row.symbol;
  }

  /// The arguments satisfy the row's condition, and are otherwise unknown to the compiler.
  std::string body(std::vector<std::string> args) const {
    const bool isHalf = real == "half";
    for (auto [arg, type] : llvm::zip(args, row.given))
      if (isHalf && type.kind == Type::Real)
        arg = llvm::formatv("{0}({1})", row.isInKernel ? "__float2half" : "THC_float2half", arg);
    if (!row.example.empty()) {
      api::Slots slots = {{'O', callee()}, {'T', real}};
      for (auto [index, arg] : llvm::enumerate(args))
        slots[static_cast<char>('0' + index)] = arg;
      return api::substituted(row.example, slots);
    }
    if (const auto &when = row.when; when && when->test == api::Condition::IsSameAs)
      args[when->value] = args[when->slot];
    else if (when && when->test == api::Condition::IsNull)
      args[when->slot] = "NULL";
    else if (when)
      args[when->slot] =
          std::to_string(when->value + (when->test == api::Condition::DiffersFrom ? 2 : 0));
    const bool isOfThc = row.takesState || (isCuda && isTyped(row) && !row.isInKernel);
    if (isOfThc && row.period.until > 201412)
      args.insert(args.begin(), "state");
    std::string code = callee() + "(" + llvm::join(args, ", ") + ")";
    if (isHalf && row.returns && row.returns->kind == Type::Real)
      code = (row.isInKernel ? "__half2float(" : "THC_half2float(") + code + ")";
    return (row.returns ? "return " : "") + code + ";";
  }

  StringRef draws() const {
    // C gives no meaning to a product that overflows.
    if (row.caveat == Caveat::Rounding && call.dtype->name == "Long")
      return "Tame";
    switch (row.hasCaveatFor({call.dtype}) ? row.caveat : Caveat::None) {
    case Caveat::Rounding:
      return "Rounded";
    case Caveat::NotANumber:
      return "NoNan";
    case Caveat::Ties:
      return "Distinct";
    case Caveat::Other:
      return "Small";
    default:
      // cuBLAS gave both sides their sums, but the reference THC has its own.
      return row.to()->libraries.empty() ? "Any" : "Rounded";
    }
  }

  const RowCall &call;
  const Row &row;
  const bool isCuda;
  std::string real;
};

std::string templateCalled(StringRef name) {
  return llvm::cantFail(readFile((THCM_SOURCE_DIR "/tests/rows/templates/" + name).str()));
}

std::vector<StringRef> includesOf(const Suite &suite, bool hasKernels) {
  if (hasKernels)
    return {"THC/THC.h", "THC/THCApply.cuh", "THC/THCDeviceTensorUtils.cuh", "THC/THCNumerics.cuh",
            "THC/THCTensorSort.cuh"};
  if (suite.isOnGpu)
    return {"THC/THC.h"};
  if (suite.month >= 201809)
    return {"ATen/ATen.h", "TH/TH.h", "TH/THMath.h", "TH/THTensor.hpp"};
  return {"TH/TH.h", "TH/THMath.h"};
}

} // namespace

std::string RowCall::id() const {
  std::string text =
      row->symbol + "/" + std::to_string(row->params.size()) + "/" + dtype->name.str();
  if (row->when)
    text += "/" + row->when->text;
  if (row->takesState && isTyped(*row) && device == Device::Cpu)
    text += "/host";
  std::erase_if(text, [](char c) { return c == ' ' || c == '$'; });
  return text;
}

llvm::ArrayRef<Suite> allSuites() { return Suites; }

std::vector<RowCall> callsOf(const Suite &suite) {
  std::vector<RowCall> calls;
  for (const Row &row : api::table().rows())
    for (Device device : row.devices)
      for (const Dtype *dtype : row.dtypes)
        if (row.to() && row.unrun.empty() && (!row.example.empty() || !row.isVariadic) &&
            isIn(suite, row, device, *dtype))
          calls.push_back({&row, device, dtype});
  return calls;
}

std::map<std::string, std::string> programOf(const Suite &suite) {
  std::map<std::string, std::string> files = {{"legacy/examples.h", templateCalled("examples.h")}};
  const std::vector<RowCall> calls = callsOf(suite);
  for (const bool hasKernels : {false, true}) {
    json::Array functions, generic;
    std::map<const Row *, size_t> shared;
    for (const RowCall &call : calls) {
      if (hasKernels != (suite.isOnGpu && StringRef(call.row->rule).starts_with("device/")))
        continue;
      const auto [first, isNew] = shared.emplace(call.row, functions.size());
      if (isGeneric(*call.row) && isNew)
        generic.push_back(
            Writer(call).function(first->second, suite.month < 201809 ? "real" : "scalar_t"));
      json::Object function = Writer(call).function(first->second);
      function["number"] = functions.size();
      functions.push_back(std::move(function));
    }
    if (functions.empty())
      continue;
    const std::string unit = hasKernels ? "kernels.cu" : "calls.cpp";
    const json::Object data{{"includes", json::Array(includesOf(suite, hasKernels))},
                            {"isCuda", suite.isOnGpu},
                            {"hasKernels", hasKernels},
                            {"hasGeneric", !generic.empty()},
                            {"generic", json::Array(generic)},
                            {"functions", std::move(functions)},
                            {"file", unit}};
    files["legacy/" + unit] = renderTemplate(templateCalled("calls.mustache"), data);
    files["cases_" + unit] = renderTemplate(templateCalled("cases.mustache"), data);
    if (!generic.empty())
      files["legacy/generic/calls.h"] = renderTemplate(templateCalled("generic.mustache"), data);
  }
  return files;
}

} // namespace thcm::test
