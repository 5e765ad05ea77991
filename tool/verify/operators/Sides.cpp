#include "tool/verify/operators/Sides.h"

#include "matchers/cwrap/Excerpt.h"
#include "matchers/cwrap/NativeFiles.h"
#include "tool/frontend/Fork.h"
#include "tool/support/Files.h"
#include "tool/verify/Harness.h"
#include "tool/verify/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::verification {
namespace {

namespace json = llvm::json;
using namespace cwrap;

constexpr StringRef Resources = "tool/verify/operators/harness";

StringRef spelled(bool flag) { return flag ? "true" : "false"; }

std::string listOf(ArrayRef<std::string> names) {
  return "{" + llvm::join(llvm::map_range(names, literal), ", ") + "}";
}

/// `copy` has no block, so each source dtype gets a declaration here.
std::vector<Option> declarationsOf(const Framework &legacy, const Operator &op) {
  std::vector<Option> options = op.options;
  for (const Dtype *source : op.copier ? copyDtypes(legacy) : Dtypes())
    options.push_back({.wrapper = "_th_copy_",
                       .function = op.copier->name + "<scalar_t, " + source->type.str() + ">",
                       .dtypes = copyDtypes(legacy),
                       .formals = {{.name = "self"}, {.name = "src", .type = source->type.str()}},
                       .actuals = {"self", "src"},
                       .results = {"self"}});
  return options;
}

/// THC's code goes in as it is written, macros and `#if`s included. Only the compiler reads it.
std::string excerptOf(const Operator &op, bool generic, bool withNn) {
  Excerpt excerpt(/*keepsDtypeTests=*/true);
  std::set<const Item *> added;
  std::set<StringRef> texts;
  for (const cwrap::Definition *one : op.reach.own) {
    const SourceFile &file = *one->item->file;
    bool isNn = Library::includeName(file).starts_with("THCUNN");
    if (file.isGeneric() != generic || (generic && (op.copier || (isNn && !withNn))) ||
        !added.insert(one->item).second)
      continue;
    // THC repeats some helpers in several files.
    if (one->kind != cwrap::Definition::Macro && !generic &&
        !texts.insert(file.slice(one->item->range)).second)
      continue;
    // The template that this specialises is declared in a header that the harness does without.
    if (one->kind == cwrap::Definition::Function && generic &&
        file.slice(one->range()).starts_with("template <>"))
      excerpt.add(*one->item, "template <class> void " + one->name +
                                  file.slice(file.span(one->open, one->body - 1)).str() + ";");
    excerpt.add(*one->item, file.slice(one->item->range));
  }
  return excerpt.finish();
}

json::Object legacySide(const Operator &op, ArrayRef<Option> options) {
  json::Array dtypes;
  for (const Dtype &dtype : allDtypes()) {
    json::Array functions;
    bool withNn = false;
    for (auto [index, option] : llvm::enumerate(options))
      if (option.dtypes.contains(&dtype)) {
        functions.push_back(json::Object{{"wrapper", index}, {"function", option.function}});
        withNn |= option.isNn();
      }
    StringRef accreal = !dtype.isFloating ? "int64_t" : dtype.name == "Double" ? "double" : "float";
    if (!functions.empty())
      dtypes.push_back(
          json::Object{{"name", dtype.name},
                       {"type", dtype.type},
                       {"accreal", accreal},
                       {"cudaName", ("Cuda" + (dtype.name == "Float" ? "" : dtype.name)).str()},
                       {"macro", dtype.macro()},
                       {"generic", jsonText(excerptOf(op, true, withNn))},
                       {"functions", std::move(functions)}});
  }
  return json::Object{{"shared", jsonText(excerptOf(op, false, true))},
                      {"dtypes", std::move(dtypes)}};
}

json::Array nativesOf(const Option &option) {
  json::Array natives;
  for (bool allocates : {false, true}) {
    Form form{&option, allocates};
    std::vector<std::string> arguments;
    for (const Argument *one : form.parameters())
      arguments.push_back("v[" + std::to_string(one - option.formals.data()) + "]." +
                          (one->kind == Argument::Tensor ? "tensor" : "number"));
    if (!allocates || option.hasOutputs())
      natives.push_back(json::Object{{"name", nativeName(form.wrapper())},
                                     {"allocates", spelled(allocates)},
                                     {"arguments", llvm::join(arguments, ", ")}});
  }
  return natives;
}

json::Object wrapperRow(const Framework &legacy, const Option &option) {
  json::Array formals;
  for (const Argument &one : option.formals) {
    bool isTensor = one.kind == Argument::Tensor;
    formals.push_back(json::Object{
        {"name", literal(one.name)},
        {"isTensor", spelled(isTensor)},
        {"isOutput", spelled(one.isOutput)},
        {"fixedType", isTensor && !one.type.empty() ? json::Array{one.type} : json::Array()},
        {"zeroDimWith",
         listOf(legacy.squeezesScalars() ? one.zeroDimWith : std::vector<std::string>())}});
  }
  return json::Object{
      {"dtypes", json::Array(llvm::map_range(option.dtypes, [](auto *one) { return one->type; }))},
      {"formals", std::move(formals)},
      {"actuals", "std::vector<std::string>" + listOf(option.actuals)},
      {"results", "std::vector<std::string>" + listOf(option.results)},
      {"broadcast", "std::vector<std::string>" + listOf(option.broadcast)},
      {"broadcastsInPlace", spelled(option.broadcastsInPlace)},
      {"rejectsNames", spelled(option.isNn() && legacy.rejectsNames())},
      {"natives", nativesOf(option)}};
}

/// Copies a side's sources. The rest of ATen is the reference's, or else left empty.
void copySide(const Tree &tree, StringRef root, const SourceFile &file, StringRef side,
              HarnessFiles &files) {
  std::map<std::string, std::string> texts;
  copyForReference(tree, root, file, texts);
  for (auto &[path, text] : texts)
    files.try_emplace(joinPath(side, path), std::move(text));
}

/// The tree's own numerics, which are part of what a functor means.
json::Array copyNumerics(const Framework &legacy, const Operator &op, HarnessFiles &files) {
  std::set<std::string> headers;
  for (const auto &[name, header] : op.reach.borrowed)
    if (const SourceFile *file = legacy.tree.find(legacy.library.root + header);
        file && !isStoodInFor(header) && name != "operator" &&
        !StringRef(files.at("fork/THC/THCReference.h")).contains(name)) {
      copySide(legacy.tree, legacy.library.root, *file, "legacy", files);
      headers.insert(header);
    }
  return json::Array(headers);
}

} // namespace

HarnessFiles operatorHarness(const Framework &legacy, const Tree &ported,
                             ArrayRef<const Operator *> operators, Device device) {
  HarnessFiles files;
  for (const auto &[path, text] : fixedFiles())
    if (path.starts_with("googletest/") || path.starts_with("host/"))
      files[path] = text;
  for (const Resource &file : resourcesUnder("tool/verify/reference/fork/include"))
    files[joinPath("fork", file.path)] = file.text;
  for (const Resource &file : resourcesUnder(Resources))
    if (!file.path.ends_with(TemplateSuffix))
      files[file.path.str()] = file.text;
  files["device.mk"] = device == Device::Cpu ? "DEVICE := cpu\n" : "DEVICE := cuda\n";

  for (const Operator *op : operators) {
    std::vector<Option> options = declarationsOf(legacy, *op);
    json::Object old = legacySide(*op, options);
    old["headers"] = copyNumerics(legacy, *op, files);
    files["ops/" + op->name + "/legacy.cu"] = render("legacy.cu", std::move(old), Resources);

    std::string source = legacy.pathFor(*op, ".cu");
    copySide(ported, legacy.library.root, ported.file(source), "ported", files);
    json::Array wrappers;
    for (const Option &option : options)
      wrappers.push_back(wrapperRow(legacy, option));
    json::Object fresh{{"source", source.substr(legacy.library.root.size())},
                       {"wrappers", std::move(wrappers)}};
    files["ops/" + op->name + "/ported.cu"] = render("ported.cu", std::move(fresh), Resources);
  }
  return files;
}

} // namespace thcm::verification
