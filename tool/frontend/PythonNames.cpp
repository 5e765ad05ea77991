#include "tool/frontend/PythonNames.h"

#include "matchers/user/Rules.h"
#include "tool/frontend/Python.h"
#include "tool/support/Resources.h"

#include "llvm/Support/Regex.h"

namespace thcm {

ArrayRef<Yaml> pythonNames() {
  static const std::vector<Yaml> Rows = [] {
    std::vector<Yaml> rows;
    std::vector<Fault> faults;
    for (auto [path, text] : resourcesUnder("matchers/python"))
      if (path == "names.yaml")
        rows = readEntries(SourceFile(path.str(), text.str(), Language::Yaml), faults);
    if (!faults.empty())
      llvm::reportFatalInternalError("a row of names.yaml: " + StringRef(faults.front().cause));
    for (const user::PythonRow &row : user::pythonRows())
      rows.push_back(row.fields);
    return rows;
  }();
  return Rows;
}

std::vector<std::string> oldNamesOf(const Yaml &row) {
  std::vector<std::string> names = row.find("old")->words();
  if (const StringRef module = row.get("in"); !module.empty())
    for (std::string &name : names)
      name.insert(0, module.str() + ".");
  return names;
}

std::string newCodeOf(const Yaml &row, StringRef old) {
  const StringRef name = old.split('(').first, slot = "$name";
  std::string code = row.get("new").trim().str();
  for (size_t at; (at = code.find(slot)) != std::string::npos;)
    code.replace(at, slot.size(), name.substr(name.rfind('.') + 1));
  return code;
}

Error checkOwnPythonNames() {
  static const llvm::Regex Old(R"(^[A-Za-z_][A-Za-z0-9_.]*(\((.*)\))?$)");
  Tree::Files samples;
  for (const auto &[row, place] : user::pythonRows()) {
    std::string code;
    for (const std::string &old : oldNamesOf(row)) {
      llvm::SmallVector<StringRef> parts;
      if (!Old.match(old, &parts))
        return fail(place + ": '" + StringRef(old) + "' is no dotted name, or call of one");
      code += "lambda " + parts[2].str() + ": (" + newCodeOf(row, old) + "\n)\n";
    }
    samples.push_back(std::make_shared<SourceFile>("row" + std::to_string(samples.size()) + ".py",
                                                   code, Language::Python));
  }
  std::vector<const SourceFile *> files;
  for (const auto &sample : samples)
    files.push_back(sample.get());
  auto errors = syntaxErrorsIn(Tree("", samples), files);
  if (!errors)
    return errors.takeError();
  for (auto [file, row] : llvm::zip(files, user::pythonRows()))
    if (auto error = errors->find(file->path); error != errors->end())
      return fail(row.place + ": the row is not Python (" + error->second + ")");
  return Error::success();
}

} // namespace thcm
