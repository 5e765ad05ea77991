#include "tool/verify/extension/Probes.h"

#include "tool/output/Report.h"
#include "tool/plan/Includes.h"
#include "tool/verify/extension/Statements.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::verification {
namespace {

namespace json = llvm::json;

/// The size of thcm_hits, in harness/native/Oracle.cpp.
constexpr size_t MostProbes = 1 << 20;

class Prober {
public:
  explicit Prober(const Tree &tree) : tree(tree) {
    for (const SourceFile &file : tree.files())
      statements.emplace(&file, statementsOf(file));
  }

  /// The statement that holds `token`. In a macro, those that use the macro.
  json::Array probesAt(const SourceFile &file, size_t token) {
    json::Array probes;
    llvm::StringSet<> macros;
    if (token < file.tokens.size())
      collect(file, token, macros, probes);
    return probes;
  }

  void addEdit(const SourceFile &file, unsigned offset, json::Object fields) {
    const Position position = file.position(offset);
    fields["file"] = jsonText(file.path);
    fields["line"] = position.line;
    fields["column"] = position.column;
    fields["probes"] = probesAt(file, file.tokenAt(offset));
    made.edits.push_back(std::move(fields));
  }

  void shareEdits(const SourceFile &file, const Finding &finding) {
    shared.push_back(finding);
    made.sharedEdits.push_back(
        jsonText(llvm::formatv("{0}:{1} needs the edit of {2} to run at all, so both sides have it",
                               file.path, file.position(finding.range.begin).line, finding.rule)
                     .str()));
  }

  Probes finish() {
    std::vector<Edit> sharedEdits = includeEdits(tree, shared);
    for (const Finding &finding : shared)
      llvm::append_range(sharedEdits, finding.edits);
    for (const Edit &edit : sharedEdits)
      if (const SourceFile *file = tree.find(edit.file))
        insertions[file].push_back(edit);
      else
        made.plan.emplace(edit.file, changeOf(nullptr, {edit}));
    for (auto &[file, edits] : insertions)
      made.plan.emplace(file->path, changeOf(file, std::move(edits)));
    made.count = numbers.size();
    return std::move(made);
  }

private:
  void collect(const SourceFile &file, size_t token, llvm::StringSet<> &macros,
               json::Array &probes) {
    if (const int owner = statements.at(&file).owners[token]; owner != None) {
      if (numbers.size() < MostProbes)
        probes.push_back(probe(file, statements.at(&file).all[owner]));
      return;
    }
    const int index = file.tokens[token].directive;
    if (index == None || file.directives[index].name != "define")
      return;
    const StringRef name = file.spelling(file.directives[index].first + 2);
    if (!macros.insert(name).second)
      return;
    for (const SourceFile *user : tree.companions(file))
      for (size_t use = 0; use < user->tokens.size(); ++use)
        if (user->spelling(use) == name)
          collect(*user, use, macros, probes);
  }

  size_t probe(const SourceFile &file, const Statement &statement) {
    const auto [entry, isNew] = numbers.try_emplace(&statement, numbers.size());
    if (isNew) {
      const bool isBranch = statement.form == Statement::Form::Branch;
      insertions[&file].push_back(
          {file.path,
           {statement.probeAt, statement.probeAt},
           llvm::formatv(isBranch ? "if (THCM_PROBE({0}), 0) ; else " : "THCM_PROBE({0}); ",
                         entry->second)});
      made.mayRunOnDevice |= statement.mayRunOnDevice;
    }
    return entry->second;
  }

  const Tree &tree;
  std::vector<Finding> shared;
  std::map<const SourceFile *, Statements> statements;
  llvm::DenseMap<const Statement *, size_t> numbers;
  std::map<const SourceFile *, std::vector<Edit>> insertions;
  Probes made;
};

/// Each statement's own tokens, without their layout.
std::vector<std::string> textsOf(const SourceFile &file, const Statements &statements) {
  std::vector<std::string> texts(statements.all.size());
  for (auto [token, owner] : llvm::enumerate(statements.owners))
    if (owner != None)
      texts[owner].append(file.spelling(token)).push_back(' ');
  return texts;
}

std::string withPrevious(ArrayRef<std::string> texts, size_t index) {
  return (index > 0 ? texts[index - 1] : "") + "\n" + texts[index];
}

/// Each statement of `tree`, alone and with the one before it.
llvm::StringSet<> statementsIn(const Tree &tree) {
  llvm::StringSet<> found;
  for (const SourceFile &file : tree.files()) {
    const std::vector<std::string> texts = textsOf(file, statementsOf(file));
    for (auto [index, text] : llvm::enumerate(texts))
      found.insert_range(std::array{text, withPrevious(texts, index)});
  }
  return found;
}

void addChanges(Prober &prober, const SourceFile &file, const llvm::StringSet<> &kept) {
  const Statements statements = statementsOf(file);
  const std::vector<std::string> texts = textsOf(file, statements);
  for (auto [index, statement] : llvm::enumerate(statements.all)) {
    // Two statements that are both kept, but no longer neighbours, have something between them.
    const bool followsInsertion = statement.form != Statement::Form::Entry &&
                                  kept.contains(texts[index - 1]) &&
                                  !kept.contains(withPrevious(texts, index));
    if (!kept.contains(texts[index]) || followsInsertion)
      prober.addEdit(
          file, file.tokens[statement.first].begin,
          json::Object{{"rule", "port/changed"}, {"status", "review"}, {"rounds", false}});
  }
}

bool isOurs(const SourceFile &file, const Plan &plan, const Tree &ported) {
  const SourceFile *after = ported.find(pathAfter(plan, file.path));
  const auto change = plan.find(file.path);
  if (change == plan.end())
    return after && after->text == file.text;
  return change->second.isDeleted ? !after : after && after->text == change->second.after;
}

} // namespace

Probes probesFor(const Port &ours, const Tree &ported) {
  Prober prober(ours.tree);
  json::Array manual;
  for (const Finding &finding : ours.findings) {
    const SourceFile *file = ours.tree.find(finding.file);
    if (file && finding.isPorted() && finding.isNeededToRun)
      prober.shareEdits(*file, finding);
    if (!file)
      continue;
    if (!isOurs(*file, ours.plan, ported)) {
      // So that a change by hand renumbers no probe, and the legacy objects stay in the cache.
      if (finding.isPorted())
        prober.probesAt(*file, file->tokenAt(finding.range.begin));
      continue;
    }
    const bool rounds = finding.status == Status::Review && finding.mayRound;
    if (finding.isPorted())
      prober.addEdit(*file, finding.range.begin,
                     json::Object{{"rule", finding.rule},
                                  {"status", toString(finding.status)},
                                  {"rounds", rounds}});
    else if (finding.status == Status::Manual)
      manual.push_back(jsonText(finding.file));
  }
  const llvm::StringSet<> kept = statementsIn(ported);
  for (const SourceFile &file : ours.tree.files())
    if (!isOurs(file, ours.plan, ported))
      addChanges(prober, file, kept);
  Probes probes = prober.finish();
  probes.manual = std::move(manual);
  return probes;
}

} // namespace thcm::verification
