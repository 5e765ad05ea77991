#include "tool/frontend/Python.h"

#include "matchers/build/Script.h"
#include "matchers/ffi/Facts.h"
#include "tool/discover/Toolchain.h"
#include "tool/support/Files.h"
#include "tool/support/Limits.h"
#include "tool/support/Resources.h"

#include "llvm/Support/JSON.h"

namespace thcm {

namespace json = llvm::json;

// llvm::json finds these by the namespaces of their arguments.
static bool fromJSON(const json::Value &value, Range &range, json::Path path) {
  std::vector<unsigned> ends;
  if (!fromJSON(value, ends, path) || ends.size() != 2)
    return false;
  range = {ends[0], ends[1]};
  return true;
}

namespace build {

/// Reads an enumerator, given the names of them all in order.
template <typename Enum>
static bool readName(const json::Value &value, Enum &out, ArrayRef<StringRef> names) {
  const StringRef *found = llvm::find(names, value.getAsString().value_or(""));
  out = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

static bool fromJSON(const json::Value &value, Role &role, json::Path) {
  return readName(
      value, role,
      {"flags", "standard", "architectures", "portable-architectures", "torch-architectures"});
}

static bool fromJSON(const json::Value &value, Target::Kind &kind, json::Path) {
  return readName(value, kind, {"extension", "jit", "plain-extension"});
}

static bool fromJSON(const json::Value &value, Word &word, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("text", word.text) && object.map("range", word.range) &&
         object.map("item", word.item) && object.map("targets", word.targets);
}

static bool fromJSON(const json::Value &value, WordList &list, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("role", list.role) && object.map("group", list.group) &&
         object.map("separator", list.separator) && object.map("mayBeEmpty", list.mayBeEmpty) &&
         object.map("words", list.words);
}

static bool fromJSON(const json::Value &value, Insertion &insertion, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("offset", insertion.offset) && object.map("text", insertion.text);
}

static bool fromJSON(const json::Value &value, CudaArgument &argument, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", argument.range) && object.map("value", argument.value);
}

static bool fromJSON(const json::Value &value, Target &target, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("kind", target.kind) && object.map("name", target.name) &&
         object.map("range", target.range) && object.map("sources", target.sources) &&
         object.map("hasUnknownSources", target.hasUnknownSources) &&
         object.map("usesCuda", target.usesCuda) && object.map("hostFlags", target.hostFlags) &&
         object.map("deviceFlags", target.deviceFlags) &&
         object.map("libraries", target.libraries) &&
         object.map("librarySlot", target.librarySlot) &&
         object.map("relativeIncludes", target.relativeIncludes) &&
         object.map("includeSlot", target.includeSlot) &&
         object.map("jitArguments", target.jitArguments);
}

static bool fromJSON(const json::Value &value, Script &script, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("targets", script.targets) && object.map("lists", script.lists) &&
         object.map("cudaArguments", script.cudaArguments) &&
         object.map("versionGates", script.versionGates) &&
         object.map("importSlot", script.importSlot) && object.map("imported", script.imported);
}

} // namespace build

namespace python {

static bool fromJSON(const json::Value &value, ExtensionCall &call, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", call.name) && object.map("arguments", call.arguments) &&
         object.map("spreads", call.spreads) && object.map("unchecked", call.unchecked);
}

static bool fromJSON(const json::Value &value, TextEdit &edit, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", edit.range) && object.map("text", edit.text);
}

static bool fromJSON(const json::Value &value, FunctionPort &port, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", port.name) && object.map("range", port.range) &&
         object.mapOptional("edits", port.edits) && object.mapOptional("notes", port.notes) &&
         object.mapOptional("obstacle", port.obstacle);
}

static bool fromJSON(const json::Value &value, DataArguments &call, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("callee", call.callee) && object.map("suffixes", call.suffixes);
}

} // namespace python

namespace ffi {

static bool fromJSON(const json::Value &value, Macro &macro, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", macro.name) && object.map("value", macro.value) &&
         object.map("onCpu", macro.onCpu);
}

static bool fromJSON(const json::Value &value, Creation &call, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", call.name) && object.map("range", call.range) &&
         object.map("variable", call.variable) && object.map("folder", call.folder) &&
         object.map("headers", call.headers) && object.map("sources", call.sources) &&
         object.map("cpuFiles", call.cpuFiles) && object.map("withCuda", call.withCuda) &&
         object.map("macros", call.macros) && object.map("includeDirs", call.includeDirs) &&
         object.map("libraryDirs", call.libraryDirs) && object.map("libraries", call.libraries) &&
         object.map("objects", call.objects) && object.map("compileArgs", call.compileArgs) &&
         object.map("linkArgs", call.linkArgs) && object.map("lost", call.lost);
}

static bool fromJSON(const json::Value &value, Script &script, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("use", script.use) &&
         object.map("isImportAlone", script.isImportAlone) &&
         object.map("isWrapper", script.isWrapper) && object.map("callsSetup", script.callsSetup) &&
         object.map("preambleEnd", script.preambleEnd) &&
         object.map("creations", script.creations) && object.map("commands", script.commands);
}

static bool fromJSON(const json::Value &value, Setup &setup, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", setup.range) && object.map("edits", setup.edits) &&
         object.map("obstacle", setup.obstacle) && object.map("requirements", setup.requirements) &&
         object.map("packageData", setup.packageData);
}

} // namespace ffi

namespace {

struct Answer {
  std::optional<build::Script> build;
  std::optional<ffi::Script> ffi;
  std::optional<ffi::Setup> setup;
  std::vector<python::ExtensionCall> calls;
  std::vector<python::FunctionPort> functions;
  std::vector<python::DataArguments> data;
  python::Unreadable error{.line = 1};
};

bool fromJSON(const json::Value &value, Answer &answer, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("build", answer.build) && object.map("ffi", answer.ffi) &&
         object.map("setup", answer.setup) && object.mapOptional("calls", answer.calls) &&
         object.mapOptional("functions", answer.functions) &&
         object.mapOptional("data", answer.data) && object.mapOptional("error", answer.error.why) &&
         object.mapOptional("line", answer.error.line);
}

std::string utf8(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

/// The names in pybind11's `m.def("name", ...)`.
std::set<std::string> boundNames(const Tree &tree) {
  std::set<std::string> names;
  for (const SourceFile &file : tree.files())
    for (size_t i = 2; i < file.tokens.size(); ++i)
      if (file.is(i, tok::string_literal) && file.spelling(i - 2) == "def")
        names.insert(utf8(file.spelling(i).trim('"').str()));
  return names;
}

bool mayCall(const SourceFile &file, const std::set<std::string> &names) {
  return llvm::any_of(names, [&](const std::string &name) {
    return StringRef(file.text).contains("." + name + "(");
  });
}

/// A file, and the names of the reader's answers that are wanted of it.
struct Query {
  const SourceFile *file;
  std::vector<StringRef> questions;
};

std::vector<Query> queriesFor(const Tree &tree, const std::set<std::string> &bound) {
  auto python = llvm::make_filter_range(
      tree.files(), [](const SourceFile &file) { return file.language == Language::Python; });
  bool hasFfi = !tree.holdsThc() && llvm::any_of(python, ffi::mayUseFfi);
  bool hasFunctions = !tree.holdsThc() && llvm::any_of(python, python::mayDefineFunction);
  std::vector<Query> queries;
  for (const SourceFile &file : python) {
    StringRef text = file.text;
    Query query{&file};
    for (auto [question, isWanted] :
         {std::pair("build", build::mayBuild(file)),
          {"calls", mayCall(file, bound)},
          {"ffi", hasFfi && ffi::mayUseFfi(file)},
          {"setup", hasFfi && text.contains("setup(")},
          {"data", hasFfi && text.contains(".data")},
          {"functions", hasFunctions && python::mayDefineFunction(file)}})
      if (isWanted)
        query.questions.emplace_back(question);
    // Any file may use a Function.
    if (hasFunctions || !query.questions.empty())
      queries.push_back(std::move(query));
  }
  return queries;
}

/// Puts the reader and its input in `folder`.
Error writeRequest(StringRef folder, const Tree &tree, ArrayRef<Query> queries,
                   const std::set<std::string> &bound) {
  json::Array listing, wanted;
  for (const SourceFile &file : tree.files())
    listing.push_back(utf8(file.path));
  for (const auto &[link, target] : tree.links())
    listing.push_back(utf8(link));
  for (auto [index, query] : llvm::enumerate(queries)) {
    wanted.push_back(json::Object{{"path", utf8(query.file->path)},
                                  {"questions", json::Array(query.questions)}});
    if (Error error = writeFile(joinPath(folder, std::to_string(index)), query.file->text))
      return error;
  }
  for (const Resource &script : resourcesUnder("tool/scripts/reader"))
    if (Error error = writeFile(joinPath(folder, script.path), script.text))
      return error;
  json::Value request = json::Object{
      {"tree", std::move(listing)}, {"bound", json::Array(bound)}, {"read", std::move(wanted)}};
  return writeFile(joinPath(folder, "request.json"), llvm::formatv("{0}", request).str());
}

Expected<std::vector<Answer>> ask(StringRef folder) {
  auto python = findPython();
  if (!python)
    return python.takeError();
  // Isolated and without site-packages, it can import the standard library and the reader alone.
  auto output = outputOf({*python, "-I", "-S", "-B", folder, folder}, "", limits::ParseSeconds);
  if (!output)
    return output.takeError();
  return json::parse<std::vector<Answer>>(*output);
}

} // namespace

Expected<Facts> readPython(const Tree &tree) {
  Facts facts;
  std::set<std::string> bound = boundNames(tree);
  std::vector<Query> queries = queriesFor(tree, bound);
  if (queries.empty())
    return facts;

  auto folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  if (Error error = writeRequest(folder->path(), tree, queries, bound))
    return error;

  std::vector<Answer> answers;
  if (Error error = ask(folder->path()).moveInto(answers))
    answers.assign(queries.size(), {.error = {1, llvm::toString(std::move(error))}});
  for (auto [query, answer] : llvm::zip(queries, answers)) {
    Location start{query.file->path, 0};
    if (!answer.error.why.empty())
      facts.add(start, answer.error);
    auto addAll = [&](auto &all) {
      for (auto &fact : all)
        facts.add(start, std::move(fact));
    };
    addAll(answer.calls);
    addAll(answer.functions);
    addAll(answer.data);
    if (answer.ffi)
      facts.add(start, std::move(*answer.ffi));
    if (answer.setup)
      facts.add(start, std::move(*answer.setup));
    if (answer.build) {
      answer.build->path = start.file;
      facts.add(start, std::move(*answer.build));
    }
  }
  return facts;
}

} // namespace thcm
