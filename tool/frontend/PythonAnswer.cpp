#include "tool/frontend/PythonAnswer.h"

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

/// Reads an enumerator, given the names of them all in order.
template <typename Enum>
static bool readName(const json::Value &value, Enum &out, ArrayRef<StringRef> names) {
  const StringRef *found = llvm::find(names, value.getAsString().value_or(""));
  out = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

static bool fromJSON(const json::Value &value, Status &status, json::Path) {
  return readName(value, status, {"exact", "review", "manual", "hazard"});
}

static bool fromJSON(const json::Value &value, Piece &piece, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.mapOptional("text", piece.text) &&
         object.mapOptional("source", piece.source);
}

namespace build {

static bool fromJSON(const json::Value &value, Role &role, json::Path) {
  return readName(
      value, role,
      {"flags", "standard", "architectures", "portable-architectures", "torch-architectures"});
}

static bool fromJSON(const json::Value &value, Target::Kind &kind, json::Path) {
  return readName(value, kind, {"extension", "jit", "plain-extension"});
}

static bool fromJSON(const json::Value &value, Echo &echo, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", echo.range) && object.map("column", echo.column);
}

static bool fromJSON(const json::Value &value, Word &word, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("text", word.text) && object.map("range", word.range) &&
         object.map("item", word.item) && object.map("targets", word.targets) &&
         object.map("echoes", word.echoes);
}

static bool fromJSON(const json::Value &value, WordList &list, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("role", list.role) && object.map("group", list.group) &&
         object.map("separator", list.separator) && object.map("mayBeEmpty", list.mayBeEmpty) &&
         object.map("words", list.words);
}

static bool fromJSON(const json::Value &value, Insertion &insertion, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("offset", insertion.offset) && object.map("text", insertion.text) &&
         object.mapOptional("follows", insertion.follows);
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
         object.map("hasUnknownFolders", target.hasUnknownFolders) &&
         object.map("deviceFlagSlot", target.deviceFlagSlot) &&
         object.map("flagSlot", target.flagSlot) && object.map("jitArguments", target.jitArguments);
}

static bool fromJSON(const json::Value &value, Script &script, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("targets", script.targets) && object.map("lists", script.lists) &&
         object.map("cudaArguments", script.cudaArguments) &&
         object.map("versionGates", script.versionGates) &&
         object.map("importSlot", script.importSlot) && object.map("imported", script.imported) &&
         object.map("assigned", script.assigned);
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

static bool fromJSON(const json::Value &value, ProposedEdit &edit, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("file", edit.file) && object.map("range", edit.range) &&
         object.map("text", edit.text) && object.map("around", edit.around) &&
         object.mapOptional("pieces", edit.pieces);
}

static bool fromJSON(const json::Value &value, Proposal &proposal, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("rule", proposal.rule) && object.map("range", proposal.range) &&
         object.map("status", proposal.status) && object.map("message", proposal.message) &&
         object.map("edits", proposal.edits) && object.map("needs", proposal.needs);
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

static bool fromJSON(const json::Value &value, Part &part, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", part.name) && object.map("files", part.files) &&
         object.map("isCuda", part.isCuda) && object.map("test", part.test);
}

static bool fromJSON(const json::Value &value, Computed &list, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("keyword", list.keyword) && object.map("words", list.words) &&
         object.map("hasStandard", list.hasStandard) && object.map("hasObjects", list.hasObjects) &&
         object.map("hasRelativeFolder", list.hasRelativeFolder);
}

static bool fromJSON(const json::Value &value, Creation &call, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", call.name) && object.map("range", call.range) &&
         object.map("variable", call.variable) && object.map("folder", call.folder) &&
         object.map("headers", call.headers) && object.map("sources", call.sources) &&
         object.map("parts", call.parts) && object.map("calls", call.calls) &&
         object.map("macroNames", call.macroNames) && object.map("computed", call.computed) &&
         object.map("passedOn", call.passedOn) && object.map("withCuda", call.withCuda) &&
         object.map("macros", call.macros) && object.map("includeDirs", call.includeDirs) &&
         object.map("libraryDirs", call.libraryDirs) && object.map("libraries", call.libraries) &&
         object.map("objects", call.objects) && object.map("compileArgs", call.compileArgs) &&
         object.map("linkArgs", call.linkArgs) && object.map("lost", call.lost);
}

static bool fromJSON(const json::Value &value, Script &script, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("use", script.use) && object.map("stays", script.stays) &&
         object.map("edits", script.edits) && object.map("importsEnd", script.importsEnd) &&
         object.map("imported", script.imported) && object.map("isWrapper", script.isWrapper) &&
         object.map("callsSetup", script.callsSetup) &&
         object.map("preambleEnd", script.preambleEnd) &&
         object.map("creations", script.creations) && object.map("commands", script.commands);
}

static bool fromJSON(const json::Value &value, Setup &setup, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", setup.range) && object.map("edits", setup.edits) &&
         object.map("importSlot", setup.importSlot) &&
         object.map("runsScripts", setup.runsScripts) && object.map("obstacle", setup.obstacle) &&
         object.map("requirements", setup.requirements) &&
         object.map("packageData", setup.packageData);
}

} // namespace ffi

namespace stable {

static bool fromJSON(const json::Value &value, PythonCall &call, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("callee", call.callee) && object.map("keywords", call.keywords) &&
         object.map("slot", call.slot);
}

} // namespace stable

static bool fromJSON(const json::Value &value, PythonAnswer &answer, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("build", answer.build) && object.map("ffi", answer.ffi) &&
         object.map("setup", answer.setup) && object.mapOptional("calls", answer.calls) &&
         object.mapOptional("proposals", answer.proposals) &&
         object.mapOptional("data", answer.data) && object.mapOptional("error", answer.error.why) &&
         object.mapOptional("line", answer.error.line) && object.mapOptional("ends", answer.ends);
}

Expected<std::vector<PythonAnswer>> parsePythonAnswers(StringRef text) {
  return json::parse<std::vector<PythonAnswer>>(text);
}

} // namespace thcm
