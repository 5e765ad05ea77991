#include "tool/frontend/Python.h"

#include "matchers/python/Scripted.h"
#include "matchers/user/Rules.h"
#include "tool/discover/Toolchain.h"
#include "tool/frontend/PythonAnswer.h"
#include "tool/frontend/PythonNames.h"
#include "tool/support/Files.h"
#include "tool/support/Limits.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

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

struct Request {
  std::vector<Query> queries;
  std::set<std::string> bound;
  std::vector<StringRef> rules;
};

Request requestFor(const Tree &tree, ArrayRef<const Rule *> rules) {
  Request request{.bound = boundNames(tree)};
  if (python::usesPyTorch(tree))
    for (const Rule &rule : python::scriptedRules())
      if (llvm::any_of(rules, [&](const Rule *chosen) { return chosen->name == rule.name; }))
        request.rules.push_back(rule.name);
  for (const Rule *rule : rules)
    if (llvm::any_of(user::pythonRows(),
                     [&](const auto &row) { return row.fields.get("rule") == rule->name; }))
      request.rules.push_back(rule->name);
  auto python = llvm::make_filter_range(
      tree.files(), [](const SourceFile &file) { return file.language == Language::Python; });
  bool hasFfi = !tree.holdsThc() && llvm::any_of(python, ffi::mayUseFfi);
  const bool isStable =
      llvm::any_of(rules, [](auto *rule) { return rule->name == stable::ModuleRule; });
  for (const SourceFile &file : python) {
    StringRef text = file.text;
    Query query{&file};
    for (auto [question, isWanted] :
         {std::pair("build", build::mayBuild(file) || build::servesBuild(tree, file)),
          {"calls", mayCall(file, request.bound)},
          {"ends", isStable && build::mayBuild(file)},
          {"ffi", hasFfi && ffi::mayUseFfi(file)},
          {"setup", hasFfi && text.contains("setup(")},
          {"data", hasFfi && text.contains(".data")},
          {"proposals", !request.rules.empty() && json::isUTF8(file.path)}})
      if (isWanted)
        query.questions.emplace_back(question);
    if (!query.questions.empty())
      request.queries.push_back(std::move(query));
  }
  return request;
}

/// Our rows and the user's. A row's `old` is always a list.
json::Array nameTable() {
  json::Array rows;
  for (const Yaml &entry : pythonNames()) {
    json::Object row;
    for (const Yaml &field : entry.children)
      row[field.key] = field.key == "old"
                           ? json::Value(json::Array(llvm::map_range(field.words(), utf8)))
                           : utf8(field.text);
    rows.push_back(std::move(row));
  }
  return rows;
}

/// Whether the tree is a folder inside a repository, whose other code may use it.
bool isPartOfMore(const Tree &tree) {
  for (StringRef folder = tree.root(); !folder.empty();
       folder = llvm::sys::path::parent_path(folder))
    if (llvm::sys::fs::exists(folder + "/.git"))
      return folder != tree.root();
  return false;
}

/// Puts the reader and its input in `folder`.
Error writeRequest(StringRef folder, const Tree &tree, const Request &request) {
  json::Array listing, wanted;
  for (const SourceFile &file : tree.files())
    listing.push_back(utf8(file.path));
  for (const auto &[link, target] : tree.links())
    listing.push_back(utf8(link));
  for (auto [index, query] : llvm::enumerate(request.queries)) {
    wanted.push_back(json::Object{{"path", utf8(query.file->path)},
                                  {"questions", json::Array(query.questions)}});
    if (Error error = writeFile(joinPath(folder, std::to_string(index)), query.file->text))
      return error;
  }
  for (auto [path, text] : resourcesUnder("matchers/python")) {
    path.consume_front("reader/");
    if (Error error = writeFile(joinPath(folder, path), text))
      return error;
  }
  json::Value whole = json::Object{{"tree", std::move(listing)},
                                   {"root", utf8(llvm::sys::path::filename(tree.root()).str())},
                                   {"isPartOfMore", isPartOfMore(tree)},
                                   {"bound", json::Array(request.bound)},
                                   {"rules", json::Array(request.rules)},
                                   {"names", nameTable()},
                                   {"read", std::move(wanted)}};
  return writeFile(joinPath(folder, "request.json"), llvm::formatv("{0}", whole).str());
}

Expected<std::vector<PythonAnswer>> runReader(StringRef folder) {
  auto python = findPython();
  if (!python)
    return python.takeError();
  // Isolated and without site-packages, it can import the standard library and the reader alone.
  auto output = outputOf({*python, "-I", "-S", "-B", folder, folder}, "", limits::ParseSeconds);
  if (!output)
    return output.takeError();
  return parsePythonAnswers(*output);
}

/// If the reader fails, that is each file's answer.
Expected<std::vector<PythonAnswer>> ask(const Tree &tree, const Request &request) {
  std::vector<PythonAnswer> answers;
  if (request.queries.empty())
    return answers;
  auto folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  if (Error error = writeRequest(folder->path(), tree, request))
    return error;
  if (Error error = runReader(folder->path()).moveInto(answers))
    answers.assign(request.queries.size(), {.error = {1, llvm::toString(std::move(error))}});
  return answers;
}

} // namespace

Expected<std::map<std::string, std::string>> syntaxErrorsIn(const Tree &tree,
                                                            ArrayRef<const SourceFile *> files) {
  Request request;
  for (const SourceFile *file : files)
    request.queries.push_back({file});
  auto answers = ask(tree, request);
  if (!answers)
    return answers.takeError();
  std::map<std::string, std::string> errors;
  for (auto [file, answer] : llvm::zip(files, *answers))
    if (!answer.error.why.empty())
      errors[file->path] = answer.error.why;
  return errors;
}

Expected<Facts> readPython(const Tree &tree, ArrayRef<const Rule *> rules) {
  Request request = requestFor(tree, rules);
  auto answers = ask(tree, request);
  if (!answers)
    return answers.takeError();
  Facts facts;
  for (auto [query, answer] : llvm::zip(request.queries, *answers)) {
    Location start{query.file->path, 0};
    if (!answer.error.why.empty())
      facts.add(start, answer.error);
    auto addAll = [&](auto &all) {
      for (auto &fact : all)
        facts.add(start, std::move(fact));
    };
    addAll(answer.calls);
    addAll(answer.proposals);
    addAll(answer.data);
    addAll(answer.ends);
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
