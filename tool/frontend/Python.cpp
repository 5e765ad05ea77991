#include "tool/frontend/Python.h"

#include "tool/discover/Toolchain.h"
#include "tool/frontend/PythonAnswer.h"
#include "tool/support/Files.h"
#include "tool/support/Limits.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace thcm {
namespace {

namespace json = llvm::json;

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
  return !names.empty() && llvm::any_of(llvm::split(file.text, '('), [&](StringRef before) {
    return names.contains(before.rsplit('.').second.str());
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
         {std::pair("build", build::mayBuild(file) || build::servesBuild(tree, file)),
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

Expected<std::vector<PythonAnswer>> ask(StringRef folder) {
  auto python = findPython();
  if (!python)
    return python.takeError();
  // Isolated and without site-packages, it can import the standard library and the reader alone.
  auto output = outputOf({*python, "-I", "-S", "-B", folder, folder}, "", limits::ParseSeconds);
  if (!output)
    return output.takeError();
  return parsePythonAnswers(*output);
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

  std::vector<PythonAnswer> answers;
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
