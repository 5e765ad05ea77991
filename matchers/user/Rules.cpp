#include "matchers/user/Rules.h"

#include "matchers/api/Table.h"
#include "matchers/core/Place.h"
#include "matchers/python/Scripted.h"
#include "matchers/user/Uses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

namespace thcm::user {
namespace {

constexpr StringRef PythonKeys[] = {"rule", "old", "in", "new", "caveat", "advice", "stays"};

struct Own {
  /// Of its first row.
  std::string place;
  std::string summary;
  std::vector<const api::Row *> rows;
};

struct Added {
  std::map<std::string, Own> byName;
  std::vector<PythonRow> python;
};

Added &added() {
  static Added all;
  return all;
}

llvm::Error failAt(StringRef place, const llvm::Twine &why) {
  return llvm::createStringError(place + ": " + why);
}

llvm::Expected<Own &> ruleCalled(StringRef name, StringRef place, const SourceFile &file) {
  static const llvm::Regex Name("^[a-z][a-z0-9-]*/[a-z0-9-]+$");
  if (!Name.match(name))
    return failAt(place, "the row needs a 'rule' with a name of your own, such as lab/wrappers");
  const Own first{place.str(), "Carries out the rows of " + file.path + "."};
  return added().byName.try_emplace(name.str(), first).first->second;
}

llvm::Error addCxx(const SourceFile &file, const Yaml &list) {
  const size_t before = api::table().rows().size();
  if (llvm::Error error = api::extendTable(file, list))
    return error;
  for (const api::Row &row : llvm::drop_begin(api::table().rows(), before)) {
    auto rule = ruleCalled(row.rule, row.place, file);
    if (!rule)
      return rule.takeError();
    rule->rows.push_back(&row);
  }
  return llvm::Error::success();
}

llvm::Error checkPython(const SourceFile &file, const Yaml &row) {
  for (const Yaml &field : row.children) {
    const std::string place = placeOf(file, field.range.begin);
    if (!llvm::is_contained(PythonKeys, field.key))
      return failAt(place, "unknown key '" + field.key + "'");
    if (row.find(field.key) != &field)
      return failAt(place, "'" + field.key + "' is given twice");
    if (field.kind == Yaml::Map || (field.kind == Yaml::List && field.key != "old"))
      return failAt(place, "'" + field.key + "' takes text; put it in quotes");
  }
  const std::string place = placeOf(file, row.range.begin);
  if (!row.find("old") || row.find("old")->words().empty())
    return failAt(place, "the row has no 'old' name");
  if (row.get("new").empty() && row.get("advice").empty())
    return failAt(place, "the row has neither 'new' nor 'advice'");
  return ruleCalled(row.get("rule"), place, file).takeError();
}

llvm::Error addPython(const SourceFile &file, const Yaml &list) {
  if (list.kind != Yaml::List)
    return failAt(placeOf(file, list.range.begin), "expected a list of rows, each a map of keys");
  for (const Yaml &row : list.children) {
    if (llvm::Error error = checkPython(file, row))
      return error;
    added().python.push_back({row, placeOf(file, row.range.begin)});
  }
  return llvm::Error::success();
}

/// "size" for `lab::size`, as the census reads one word at a time.
StringRef lastWord(StringRef symbol) { return symbol.substr(symbol.rfind(':') + 1); }

Rule ruleOf(StringRef name, const Own &own) {
  std::vector<llvm::GlobPattern> names;
  names.reserve(own.rows.size());
  for (const api::Row *row : own.rows)
    names.push_back(llvm::cantFail(llvm::GlobPattern::create(lastWord(row->symbol))));
  return {.name = name,
          .summary = own.summary,
          .scope = Scope::Everywhere,
          .handles =
              [names](StringRef word) {
                return llvm::any_of(names, [&](const auto &one) { return one.match(word); });
              },
          .takesOwnNames = true,
          .propose =
              [name, &own](RuleContext &context) {
                portUses(context, own.rows);
                python::reportProposals(context, name);
              }};
}

} // namespace

llvm::Error addRules(const SourceFile &file) {
  std::vector<Fault> faults;
  std::optional<Yaml> top = readYaml(file, {0, static_cast<unsigned>(file.text.size())}, faults);
  if (!top)
    return failAt(placeOf(file, faults.front().offset), faults.front().cause);
  const StringRef shape = "a rule file has the keys 'cxx' and 'python', each with a list of rows";
  if (top->kind != Yaml::Map)
    return failAt(placeOf(file, top->range.begin), shape);
  for (const Yaml &part : top->children) {
    if (part.key != "cxx" && part.key != "python")
      return failAt(placeOf(file, part.range.begin), shape);
    if (llvm::Error error = part.key == "cxx" ? addCxx(file, part) : addPython(file, part))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error checkAgainstBuiltIn() {
  for (const Rule &rule : allRules()) {
    const auto mine = added().byName.find(rule.name.str());
    const bool isOwn =
        mine != added().byName.end() && rule.summary.data() == mine->second.summary.data();
    for (const auto &[name, own] : added().byName) {
      if (!isOwn && rule.family() == StringRef(name).split('/').first)
        return failAt(own.place, "'" + rule.family() + "' is a built-in family; choose another");
      for (const api::Row *row : own.rows)
        if (rule.name != name && rule.handles && rule.handles(lastWord(row->symbol)))
          return failAt(row->place, row->symbol + " is already claimed by " + rule.name);
    }
  }
  return llvm::Error::success();
}

ArrayRef<Rule> rules() {
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> all;
    for (const auto &[name, own] : added().byName)
      all.push_back(ruleOf(name, own));
    return all;
  }();
  return Rules;
}

ArrayRef<PythonRow> pythonRows() { return added().python; }

static const Registration Rules(rules);

} // namespace thcm::user
