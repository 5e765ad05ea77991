#include "tool/verify/operators/Operators.h"

#include "matchers/cwrap/Excerpt.h"
#include "matchers/cwrap/NativeFiles.h"
#include "tool/frontend/Fork.h"
#include "tool/support/Files.h"
#include "tool/verify/Templates.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::verification {
namespace {

namespace json = llvm::json;
using namespace cwrap;

/// Contents by path.
using Texts = std::map<std::string, std::string>;

StringRef spelled(bool flag) { return flag ? "true" : "false"; }

std::string listOf(ArrayRef<std::string> names) {
  return "harness::fork::Names{" + llvm::join(llvm::map_range(names, literal), ", ") + "}";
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

/// The driver's name for the dtype of a tensor that does not follow the dispatch.
std::string elementsOf(const Argument &formal) {
  for (const Dtype &dtype : allDtypes())
    if (formal.kind == Argument::Tensor && dtype.type == formal.type)
      return dtype.name.lower();
  return "";
}

json::Object wrapperRow(const Framework &legacy, const Option &option, size_t wrapper) {
  json::Array formals;
  for (const Argument *one : Form{&option}.parameters())
    formals.push_back(json::Object{
        {"name", literal(one->name)},
        {"isTensor", spelled(one->kind == Argument::Tensor)},
        {"elements", elementsOf(*one)},
        {"zeroDimWith",
         listOf(legacy.squeezesScalars() ? one->zeroDimWith : std::vector<std::string>())}});
  return json::Object{{"wrapper", wrapper},
                      {"formals", std::move(formals)},
                      {"actuals", listOf(option.actuals)},
                      {"results", listOf(option.results)},
                      {"broadcast", listOf(option.broadcast)},
                      {"broadcastsInPlace", spelled(option.broadcastsInPlace)},
                      {"rejectsNames", spelled(option.isNn() && legacy.rejectsNames())}};
}

/// The tree's own numerics, which are part of what a functor means.
json::Array copyNumerics(const Framework &legacy, const Operator &op, Texts &texts) {
  const StringRef reference = fixedFiles().at("reference/fork/include/THC/THCReference.h");
  std::set<std::string> headers;
  for (const auto &[name, header] : op.reach.borrowed)
    if (const SourceFile *file = legacy.tree.find(legacy.library.root + header);
        file && !isStoodInFor(header) && name != "operator" && !reference.contains(name)) {
      copyForReference(legacy.tree, legacy.library.root, *file, texts);
      headers.insert(header);
    }
  return json::Array(headers);
}

std::string unitName(size_t site) { return "operator" + std::to_string(site) + ".cu"; }

/// Each operator is one site, and one unit on each side, so one that does not build costs no other.
struct Sides {
  Texts legacy, ported;
  std::vector<size_t> units;

  void add(const Framework &framework, const Operator &op, const Tree &port, Harness &harness) {
    const size_t site = units.emplace_back(harness.rows.size() - 1);
    const std::vector<Option> options = declarationsOf(framework, op);
    json::Array wrappers, natives;
    for (auto [wrapper, option] : llvm::enumerate(options)) {
      wrappers.push_back(wrapperRow(framework, option, wrapper));
      natives.push_back(addNative({&option, false}, wrapper, site, harness.entries));
      if (option.hasOutputs())
        natives.push_back(addNative({&option, true}, wrapper, site, harness.entries));
    }
    json::Object old = legacySide(op, options);
    old["headers"] = copyNumerics(framework, op, legacy);
    old["wrappers"] = std::move(wrappers);
    old["natives"] = json::Array(natives);
    legacy[unitName(site)] = render("thc-operator.cu", std::move(old));

    const std::string source = framework.pathFor(op, ".cu"), &root = framework.library.root;
    copyForReference(port, root, port.file(source), ported);
    ported[unitName(site)] =
        render("native-operator.cu", json::Object{{"source", source.substr(root.size())},
                                                  {"natives", std::move(natives)}});
  }

  /// Adds a native function to the driver's table, and gives what its two bridges need.
  static json::Object addNative(Form form, size_t wrapper, size_t site, json::Array &entries) {
    const std::string name = nativeName(form.wrapper()),
                      symbol = name + "_" + std::to_string(entries.size());
    json::Array parameters;
    std::vector<std::string> arguments;
    for (const Argument *one : form.parameters()) {
      const bool isTensor = one->kind == Argument::Tensor;
      arguments.push_back("v[" + std::to_string(parameters.size()) +
                          (isTensor ? "].tensor" : "].number"));
      parameters.push_back(json::Object{{"parameter", literal(one->name)},
                                        {"kind", isTensor ? "Tensor" : "Real"},
                                        {"elements", elementsOf(*one)},
                                        {"isOutput", spelled(one->isOutput)}});
    }
    entries.push_back(json::Object{{"isOperator", true},
                                   {"name", literal(name)},
                                   {"symbol", literal(symbol)},
                                   {"dtype", literal("")},
                                   {"unit", site},
                                   {"parameters", std::move(parameters)},
                                   {"reaches", json::Array{site}}});
    return json::Object{{"native", name},
                        {"symbol", symbol},
                        {"wrapper", wrapper},
                        {"arguments", llvm::join(arguments, ", ")}};
  }

  Error operator()(Side side, StringRef folder, json::Array &rows) const {
    const std::string name = side == Side::Legacy ? "legacy" : "ported";
    for (const auto &[path, text] : side == Side::Legacy ? legacy : ported)
      if (Error error = writeFile(joinPath(folder, joinPath(name, path)), text))
        return error;
    for (const size_t site : units)
      rows.push_back(json::Object{{"side", name},
                                  {"number", site},
                                  {"language", "cuda"},
                                  {"onFork", true},
                                  {"source", joinPath(name, unitName(site))},
                                  {"given", json::Array{name, name + "/THC", name + "/THCUNN"}}});
    return Error::success();
  }
};

} // namespace

Harness operatorHarness(const Subject &subject, ArrayRef<std::string> names) {
  const DeclarationIndex declared;
  const Framework legacy(subject.legacy, declared);
  Harness harness{.unit = "operator",
                  .ifEmpty = "no such operator is in THC; if it is ported, give --base"};
  Sides sides;
  for (const Operator &op : legacy.operators) {
    if (llvm::none_of(names, [&](const std::string &name) { return legacy.find(name) == &op; }) ||
        !op.hasCuda())
      continue;
    const Finding &finding = *llvm::find_if(subject.findings, [&](const Finding &one) {
      return one.where() == findingFor(op).where();
    });
    harness.rows.push_back(
        {{&finding, subject.legacy.file(finding.file).position(finding.range.begin)}, op.name});
    std::string &obstacle = harness.rows.back().site.obstacle;
    if (!finding.isPorted())
      obstacle = finding.message;
    else if (!subject.ported.find(legacy.pathFor(op, ".cu")))
      obstacle = "the ported tree has no " + legacy.pathFor(op, ".cu");
    else
      sides.add(legacy, op, subject.ported, harness);
  }
  harness.writeSide = std::move(sides);
  return harness;
}

} // namespace thcm::verification
