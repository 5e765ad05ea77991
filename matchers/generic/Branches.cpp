#include "matchers/generic/Branches.h"

#include "matchers/core/Place.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::generic {
namespace {

constexpr StringRef Indent = "  ";

std::vector<Group> dtypeGroupsOf(const SourceFile &file) {
  std::vector<Group> groups = groupsOf(file);
  std::erase_if(groups, std::not_fn(&Group::testsDtype));
  return groups;
}

bool isInside(const Group &group, ArrayRef<Range> declarations) {
  return llvm::any_of(declarations, [&](Range declaration) {
    return declaration.contains(group.file->span(group.opening()));
  });
}

Dtypes takers(const SourceFile &file, int branch) {
  Dtypes taken;
  for (const Dtype &dtype : allDtypes())
    if (isTaken(file, branch, dtype).value_or(false))
      taken.insert(&dtype);
  return taken;
}

std::string conditionOf(const SourceFile &file, int branch) {
  Dtypes taken = takers(file, branch);
  bool isNegated = taken.size() > allDtypes().size() / 2;
  std::vector<std::string> tests;
  for (const Dtype &dtype : allDtypes())
    if (taken.contains(&dtype) != isNegated)
      tests.push_back(
          (llvm::Twine(isNegated ? "!" : "") + "std::is_same_v<real, " + dtype.type + ">").str());
  if (tests.empty())
    return isNegated ? "true" : "false";
  return llvm::join(tests, isNegated ? " && " : " || ");
}

/// The last token before `token` that is in no directive.
size_t codeBefore(const SourceFile &file, size_t token) {
  while (token > 0 && file.tokens[token - 1].directive != None)
    --token;
  return token - 1;
}

bool endsStatement(const SourceFile &file, size_t token) {
  return llvm::is_contained({";", "{", "}", ":"}, file.spelling(token));
}

/// Whether the word at `token` is a new variable or type. Where no parse reached it, that is
/// guessed for the head of a statement, which is what no `=` or `(` precedes.
bool isDeclaredAt(const Facts &facts, const SourceFile &file, size_t token, bool isStatementHead) {
  if (auto found = referencesAt(facts, file, file.tokens[token]); !found.empty())
    return llvm::any_of(found, [](auto &one) { return one.role >= Reference::Declaration; });
  size_t type = codeBefore(file, token);
  while (file.is(type, tok::star) || file.is(type, tok::amp))
    type = codeBefore(file, type);
  return isStatementHead && file.is(token, tok::raw_identifier) &&
         (file.is(type, tok::raw_identifier) || file.is(type, tok::greater) ||
          file.is(type, tok::comma)) &&
         llvm::is_contained({"=", ";", ",", "["}, file.spelling(token + 1));
}

/// Whether the block around the group uses what the word at `token` declares, after the group.
bool isUsedAfter(const Facts &facts, const Group &group, size_t token) {
  const SourceFile &file = *group.file;
  std::vector<Reference> declared = referencesAt(facts, file, file.tokens[token]);
  int depth = 0;
  for (size_t i = group.endif().last + 1; i < file.tokens.size() && depth >= 0; ++i) {
    depth += file.is(i, tok::l_brace) - file.is(i, tok::r_brace);
    if (file.spelling(i) != file.spelling(token) || isAccessed(file, i))
      continue;
    std::vector<Reference> used = referencesAt(facts, file, file.tokens[i]);
    if (declared.empty() || used.empty() ||
        std::ranges::find_first_of(used, declared, {}, &Reference::symbol, &Reference::symbol) !=
            used.end())
      return true;
  }
  return false;
}

/// What keeps a branch from being a block of its own.
std::string obstacleToBlock(const Facts &facts, const Group &group, int branch) {
  const SourceFile &file = *group.file;
  auto [first, end] = group.tokens(branch);
  if (!endsStatement(file, codeBefore(file, group.opening().first)) ||
      !endsStatement(file, codeBefore(file, end)))
    return "holds a part of a statement";
  int braces = 0;
  bool isStatementHead = true;
  for (size_t i = first; i < end; ++i) {
    StringRef word = file.spelling(i);
    if (file.tokens[i].directive != None)
      continue;
    braces += (word == "{") - (word == "}");
    if (braces < 0 || (braces == 0 && word == "case"))
      return "holds a part of a statement";
    if (braces == 0 && isDeclaredAt(facts, file, i, isStatementHead) &&
        isUsedAfter(facts, group, i))
      return ("declares " + word + " for the code after it").str();
    if (word == "=" || word == "(" || word == "[" || word == "return" || word == "else")
      isStatementHead = false;
    isStatementHead |= endsStatement(file, i);
  }
  return braces == 0 ? "" : "holds a part of a statement";
}

std::string obstacleIn(const Facts &facts, const Group &group, ArrayRef<Range> declarations) {
  const SourceFile &file = *group.file;
  if (!isTaken(file, group.branches.front(), allDtypes().front()))
    return "also tests something else";
  for (const Directive &line : file.directives)
    if (line.name == "define" && line.first > group.opening().first &&
        line.first < group.endif().first)
      return "defines a macro";
  if (!isInside(group, declarations) || !splitCallees(group).empty())
    return "";
  for (int branch : group.branches)
    if (std::string why = obstacleToBlock(facts, group, branch); !why.empty())
      return why;
  return "";
}

class Porter {
public:
  Porter(const RuleContext &context, const Group &group)
      : context(context), group(group), file(*group.file), finding(group.finding()) {
    finding.group = TreeWide;
  }

  Finding dropAround() {
    for (int branch : group.branches)
      finding.remove(linesOf(file, file.span(group.directive(branch))));
    finding.remove(linesOf(file, file.span(group.endif())));
    return finding.exact("removed; what it held is dispatched over the same dtypes");
  }

  /// The names stay in their places, since other rules may have ported them.
  Finding chooseCallee(ArrayRef<size_t> callees) {
    const std::string indent = file.indentAt(file.tokens[callees.front()].begin).str();
    finding.remove(linesOf(file, file.span(group.opening())));
    std::optional<unsigned> last;
    for (auto [branch, callee] : llvm::zip(group.branches, callees)) {
      const Range name = file.tokens[callee];
      finding.replace({last.value_or(name.begin), name.begin},
                      (last ? ";\n" : "[] {\n") + indent + Indent + headOf(branch) + " return ");
      last = name.end;
    }
    finding.insert(file.tokens[callees.back()].end, ";\n" + indent + "}()");
    finding.remove(linesOf(file, file.span(group.endif())));
    finding.need("type_traits");
    return finding.exact("now an if constexpr that chooses the function");
  }

  Finding toBlocks(size_t depth) {
    size_t statement = group.opening().last + 1;
    while (file.tokens[statement].directive != None)
      ++statement;
    std::string indent = file.indentAt(file.tokens[statement].begin).str();
    for (size_t level = 0; level < depth; ++level)
      indent += Indent;
    for (int branch : group.branches) {
      bool isFirst = branch == group.branches.front();
      replace(group.directive(branch), indent + (isFirst ? "" : "} ") + headOf(branch) + " {");
      indentBranch(branch);
    }
    replace(group.endif(), indent + "}");
    finding.need("type_traits");
    return finding.exact("now if constexpr");
  }

private:
  std::string headOf(int branch) const {
    if (group.directive(branch).name == "else")
      return "else";
    return (branch == group.branches.front() ? "if constexpr (" : "else if constexpr (") +
           conditionOf(file, branch) + ")";
  }

  void replace(const Directive &line, const std::string &text) {
    finding.replace({file.lineAt(file.span(line).begin).begin, file.span(line).end}, text);
  }

  /// Directives keep their place, and so does a line that starts inside another rule's edit.
  void indentBranch(int branch) {
    auto [first, end] = group.tokens(branch);
    for (size_t i = first; i < end; ++i) {
      unsigned start = file.lineAt(file.tokens[i].begin).begin;
      if (file.tokens[i].directive == None && file.tokens[i - 1].end < start &&
          !context.isEdited({file.path, start}))
        finding.insert(start, Indent);
    }
  }

  const RuleContext &context;
  const Group &group;
  const SourceFile &file;
  Finding finding;
};

} // namespace

std::string obstacleInBranches(const Facts &facts, const SourceFile &file,
                               ArrayRef<Declared> declarations) {
  std::vector<Range> ranges;
  ranges.reserve(declarations.size());
  for (const Declared &declared : declarations)
    ranges.push_back(declared.range());
  for (const Group &group : dtypeGroupsOf(file))
    if (std::string why = obstacleIn(facts, group, ranges); !why.empty())
      return "the dtype test at " + placeOf(file, file.span(group.opening()).begin) + " " + why;
  return "";
}

void portBranches(RuleContext &context, const SourceFile &file, ArrayRef<Range> declarations) {
  // The extents of the groups that became blocks.
  std::vector<Range> blocks;
  for (const Group &group : dtypeGroupsOf(file)) {
    if (context.isEdited(file.at(group.opening().first)))
      continue;
    Porter porter(context, group);
    Range extent = file.span(group.opening().first, group.endif().last);
    if (!isInside(group, declarations)) {
      context.report(porter.dropAround());
    } else if (std::vector<size_t> callees = splitCallees(group); !callees.empty()) {
      context.report(porter.chooseCallee(callees));
    } else {
      context.report(porter.toBlocks(
          llvm::count_if(blocks, [&](Range outer) { return outer.contains(extent); })));
      blocks.push_back(extent);
    }
  }
}

} // namespace thcm::generic
