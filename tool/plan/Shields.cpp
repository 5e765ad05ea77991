#include "tool/plan/Shields.h"

#include "matchers/build/MacroClash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm {
namespace {

using Names = std::set<std::string>;

/// For each file of the ported tree, the macros to hide from each include, by its directive.
using Clashes = std::map<std::string, std::map<int, Names>>;

/// Reads a ported unit's directives in order, those of inactive branches too.
class Walk {
public:
  Walk(const Tree &ported, const Unit &unit, const Names &ofBuild) : ported(ported) {
    for (const std::string &name : ofBuild)
      macros[name] = false;
    read(*unit.main);
  }

  struct Meeting {
    const SourceFile *file;
    const Include *include;
    /// Whether each takes arguments.
    std::map<std::string, bool> macros;
  };
  /// The includes of PyTorch's and of bundled headers that some macro comes before.
  std::vector<Meeting> meetings;

private:
  void read(const SourceFile &file) {
    if (!visited.insert(&file).second)
      return;
    ArrayRef<Include> includes = file.includes;
    for (auto [index, directive] : llvm::enumerate(file.directives)) {
      size_t word = directive.first + 2;
      std::string name = file.spelling(word).str();
      if (!includes.empty() && std::cmp_equal(includes[0].directive, index))
        include(file, includes.consume_front());
      else if (directive.name == "define" && !name.starts_with('_'))
        macros[name] = file.text[file.tokens[word].end] == '(';
      else if (directive.name == "undef")
        macros.erase(name);
      else if (directive.name == "pragma")
        pragma(name, file.spelling(word + 2).trim('"').str());
    }
  }

  void pragma(StringRef kind, const std::string &name) {
    if (kind == "push_macro" && macros.contains(name))
      pushed[name] = macros[name];
    else if (kind == "pop_macro")
      macros.insert(pushed.extract(name));
  }

  void include(const SourceFile &file, const Include &include) {
    const SourceFile *target = ported.resolve(include);
    if (target && !Tree::isBundled(*target))
      return read(*target);
    // In C++, these three bring much of its standard library, unless PyTorch already has.
    hasTorch |= target || isTorchHeader(include.header);
    bool isOurs =
        target || isTorchHeader(include.header) ||
        (!hasTorch && llvm::is_contained({"math.h", "stdlib.h", "complex.h"}, include.header));
    if (!isOurs || llvm::any_of(seen, [&](StringRef one) { return provides(one, include.header); }))
      return;
    if (file.branchAt(file.span(file.directives[include.directive]).begin) == None)
      seen.push_back(target ? include.header.substr(include.header.rfind("aten_compat/"))
                            : include.header);
    if (!macros.empty())
      meetings.push_back({&file, &include, macros});
  }

  const Tree &ported;
  llvm::DenseSet<const SourceFile *> visited;
  std::vector<StringRef> seen;
  bool hasTorch = false;
  std::map<std::string, bool> macros, pushed;
};

/// The words in the code of a unit's bundled headers. Those that they test or define are left out.
llvm::StringSet<> bundledWords(const Unit &unit) {
  llvm::StringSet<> words, settings;
  for (const SourceFile *file : unit.files)
    for (const Token &token : Tree::isBundled(*file) ? ArrayRef(file->tokens) : ArrayRef<Token>())
      if (token.kind == tok::raw_identifier && token.directive == None)
        words.insert(file->slice(token));
      else if (token.kind == tok::raw_identifier &&
               file->directives[token.directive].name.contains("if"))
        settings.insert(file->slice(token));
  for (StringRef setting : settings.keys())
    words.erase(setting);
  return words;
}

/// `hadTorch` is whether the unit included PyTorch before, and so may mean its macros to reach it.
void findClashes(const Unit &unit, bool hadTorch, const Walk &walk, const HeaderNames &names,
                 Clashes &clashes) {
  const llvm::StringSet<> bundled = bundledWords(unit);
  for (const auto &[file, include, macros] : walk.meetings)
    for (const auto &[name, takesArguments] : macros) {
      NameUse use = names.lookup(name);
      bool isUsed = takesArguments ? use.isCalled : use.isCode || bundled.contains(name);
      // `#define private public` is meant for the headers.
      if (name[0] != '_' && name != "private" && name != "protected" &&
          (use.isMacro ? use.isOverwritten && !hadTorch : isUsed))
        clashes[file->path][include->directive].insert(name);
    }
}

/// Where a place of the ported file is in the old one. In new text, it is that text's start or end.
unsigned placeBefore(ArrayRef<Edit> edits, unsigned offset, bool isEnd) {
  long growth = 0;
  for (const Edit &edit : edits) {
    long begin = edit.range.begin + growth, size = static_cast<long>(edit.text.size());
    if (offset <= begin)
      break;
    if (offset < begin + size)
      return isEnd ? edit.range.end : edit.range.begin;
    growth += size - (edit.range.end - edit.range.begin);
  }
  return offset - growth;
}

void shield(Finding &finding, Range lines, const Names &names, bool endsLine) {
  std::string before, after = endsLine ? "" : "\n";
  for (const std::string &name : names) {
    before += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += "#pragma pop_macro(\"" + name + "\")\n";
  }
  // New includes come after whatever closes at their place, and before all other insertions.
  finding.edits.push_back(
      {finding.file, {lines.begin, lines.begin}, before, Range{0, lines.begin}});
  finding.insert(lines.end, StringRef(after).drop_back(!endsLine));
}

/// Includes that follow each other share their pragmas.
Finding findingFor(const std::string &path, StringRef old, ArrayRef<Edit> edits,
                   const SourceFile &ported, const std::map<int, Names> &includes) {
  std::vector<std::pair<Range, Names>> runs;
  Names all;
  for (const auto &[directive, names] : includes) {
    Range text = ported.span(ported.directives[directive]);
    Range lines{ported.lineAt(text.begin).begin, ported.lineAt(text.end - 1).end};
    lines = {placeBefore(edits, lines.begin, false), placeBefore(edits, lines.end, true)};
    if (runs.empty() || runs.back().first.end < lines.begin)
      runs.emplace_back(lines, Names());
    runs.back().first.end = lines.end;
    runs.back().second.insert(names.begin(), names.end());
    all.insert(names.begin(), names.end());
  }
  Finding finding{build::MacroClashRule, path, {runs[0].first.begin, runs[0].first.begin}};
  for (const auto &[lines, names] : runs)
    shield(finding, lines, names, lines.end < old.size() || old.ends_with("\n"));
  return finding.exact("the macro" + std::string(all.size() > 1 ? "s " : " ") +
                       llvm::join(all, " and ") + " would change PyTorch's headers, so " +
                       (all.size() > 1 ? "they are" : "it is") + " hidden from them");
}

/// A new file is the text that a rule wrote, and the lines that were then added to it.
Finding findingForNew(const SourceFile &ported, const std::map<int, Names> &includes,
                      ArrayRef<Finding> causes) {
  auto creates = [&](const Edit &edit) { return edit.file == ported.path; };
  const Finding &cause =
      *llvm::find_if(causes, [&](auto &one) { return llvm::any_of(one.edits, creates); });
  StringRef written = llvm::find_if(cause.edits, creates)->text;
  std::vector<Edit> added;
  for (unsigned from = 0, to = 0; to < ported.text.size(); to = ported.lineAt(to).end)
    if (StringRef line = ported.slice(ported.lineAt(to)); written.substr(from).starts_with(line))
      from += line.size();
    else
      added.push_back({ported.path, {from, from}, line.str()});
  Finding finding = findingFor(ported.path, written, added, ported, includes);
  finding.file = cause.file;
  finding.range = cause.range;
  return finding.exact(finding.message + " in " + ported.path);
}

} // namespace

Expected<std::vector<Finding>> shieldsFor(const Tree &tree, const Plan &plan,
                                          ArrayRef<Finding> causes,
                                          const Suppressions &suppressions, Frontend &frontend) {
  std::vector<Finding> findings;
  if (plan.empty() || tree.holdsThc())
    return findings;
  const Tree ported = applied(tree, plan);
  llvm::StringMap<std::string> origins;
  for (const auto &[path, change] : plan)
    origins[pathAfter(plan, path)] = path;
  auto pathBefore = [&](const std::string &now) {
    return origins.contains(now) ? origins.at(now) : now;
  };

  Clashes clashes;
  for (const Unit &unit : ported.units()) {
    if (!unit.usesTorch || Tree::isBundled(*unit.main) ||
        llvm::none_of(unit.files, [&](auto *file) { return origins.contains(file->path); }))
      continue;
    const SourceFile *old = tree.find(pathBefore(unit.main->path));
    const Walk walk(ported, unit, frontend.flags().macrosOf(old ? *old : *unit.main));
    if (walk.meetings.empty())
      continue;
    auto names = frontend.headerNames(unit);
    if (!names)
      return names.takeError();
    findClashes(unit, old && tree.unitFor(*old).usesTorch, walk, **names, clashes);
  }

  for (const auto &[now, includes] : clashes) {
    std::string path = pathBefore(now);
    auto change = plan.find(path);
    ArrayRef<Edit> edits = change == plan.end() ? ArrayRef<Edit>() : ArrayRef(change->second.edits);
    const SourceFile *old = tree.find(path);
    Finding finding = old ? findingFor(path, old->text, edits, ported.file(now), includes)
                          : findingForNew(ported.file(now), includes, causes);
    if (!suppressions.firstChange(finding))
      findings.push_back(std::move(finding));
  }
  return findings;
}

} // namespace thcm
