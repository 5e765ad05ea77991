#include "matchers/cxx/Repairs.h"

#include "matchers/core/Expression.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Macros.h"
#include "matchers/cxx/Files.h"

#include "clang/AST/ParentMapContext.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {

using namespace clang;

Repair &Repair::replace(Range old, const Twine &text) {
  steps.push_back({Step::Replace, old, {{text.str()}}});
  return *this;
}

Repair &Repair::wrap(Range old, const Twine &before, const Twine &after) {
  steps.push_back({Step::Wrap, old, {{before.str()}, {after.str()}}});
  return *this;
}

Repair &Repair::rewrite(Range whole, ArrayRef<Range> operands, const Twine &pattern) {
  steps.push_back({Step::Rewrite, whole, {{pattern.str()}}});
  for (Range operand : operands)
    steps.back().pieces.push_back({"", operand});
  return *this;
}

Repair &Repair::collage(Range old, std::vector<Piece> pieces) {
  steps.push_back({Step::Collage, old, std::move(pieces)});
  return *this;
}

Repair &Repair::need(StringRef included) {
  header = included;
  return *this;
}

std::optional<Extent> Finder::spellingOf(SourceRange code) const {
  for (const Extent &extent : spellingsOf(unit, code))
    if (!isAllOfMacro(*extent.file, extent.range))
      return extent;
  return std::nullopt;
}

std::optional<Range> Finder::partOf(const Extent &whole, SourceRange part) const {
  std::optional<Range> found;
  for (const Extent &extent : spellingsOf(unit, part))
    if (extent.file == whole.file && whole.range.contains(extent.range))
      found = extent.range;
  return found;
}

const Stmt *Finder::userOf(const Stmt &code) const {
  DynTypedNodeList parents = ast.getParents(code);
  const Stmt *parent = parents.empty() ? nullptr : parents[0].get<Stmt>();
  return isa_and_present<ParenExpr, ImplicitCastExpr, ConstantExpr>(parent) ? userOf(*parent)
                                                                            : parent;
}

bool Finder::isDiscarded(const Expr &value) const {
  const Stmt *user = userOf(value);
  auto is = [&](const Expr *part) { return part && part->IgnoreParenImpCasts() == &value; };
  if (const auto *comma = dyn_cast_or_null<BinaryOperator>(user); comma && comma->isCommaOp())
    return is(comma->getLHS()) || isDiscarded(*comma);
  if (const auto *choice = dyn_cast_or_null<IfStmt>(user))
    return !is(choice->getCond());
  if (const auto *loop = dyn_cast_or_null<ForStmt>(user))
    return !is(loop->getCond());
  if (const auto *loop = dyn_cast_or_null<WhileStmt>(user))
    return !is(loop->getCond());
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(user))
    return block->body_back() != &value || !isa_and_present<StmtExpr>(userOf(*block));
  const auto *cast = dyn_cast_or_null<CStyleCastExpr>(user);
  return cast ? cast->getType()->isVoidType() : isa_and_present<SwitchCase, LabelStmt>(user);
}

std::string Finder::nameOf(QualType type, StringRef name) const {
  // C++ puts such a type in the scope of the struct around it.
  const TagDecl *tag = type->getPointeeOrArrayElementType()->getAsTagDecl();
  if (tag && tag->getLexicalDeclContext()->isRecord())
    return "";
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.Bool = true;
  policy.Restrict = false;
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.getUnqualifiedType().print(stream, policy, name);
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, " *(),[]");
  bool isWritable = llvm::none_of(words, [](StringRef word) {
    return isLegacyName(word) || is_contained({"unnamed", "anonymous", "typeof"}, word);
  });
  return isWritable ? text : "";
}

int directiveAt(const Extent &code) {
  return code.file->tokens[code.file->tokenAt(code.range.begin)].directive;
}

Range statementAround(const SourceFile &file, Range code) {
  size_t first = file.tokenAt(code.begin), last = file.tokenAt(code.end - 1);
  while (file.is(first - 1, tok::raw_identifier) &&
         file.tokens[first - 1].directive == file.tokens[first].directive)
    --first;
  while (last + 1 < file.tokens.size() && !file.is(last, tok::semi))
    last = file.is(last + 1, tok::l_brace) ? closing(file, last + 1).value_or(last + 1) : last + 1;
  return file.span(first, last);
}

namespace {

/// Gives out names that no code of the tree has.
class Namer {
public:
  explicit Namer(ArrayRef<const SourceFile *> files) : files(files) {}

  std::string fresh(const std::string &stem) {
    if (taken.empty())
      for (const SourceFile *file : files)
        for (const thcm::Token &token : file->tokens)
          taken.insert(file->slice(token));
    for (unsigned &count = counts[stem];;)
      if (std::string name = ++count > 1 ? stem + std::to_string(count) : stem;
          taken.insert(name).second)
        return name;
  }

private:
  ArrayRef<const SourceFile *> files;
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> counts;
};

Repair agreedOn(ArrayRef<Request> requests) {
  for (const Repair &option : llvm::find_if(requests, std::mem_fn(&Request::isNeeded))->options) {
    auto isSame = [&](const Repair &other) { return encode(other.steps) == encode(option.steps); };
    if (llvm::all_of(requests, [&](auto &one) { return llvm::any_of(one.options, isSame); }))
      return option;
  }
  return Repair::manual("C++ needs this code changed, in a way that differs between its uses; "
                        "write it out for each");
}

void apply(const RuleContext &context, const Repair::Step &step, Finding &finding) {
  switch (step.kind) {
  case Repair::Step::Replace:
    return finding.replace(step.range, step.pieces[0].text);
  case Repair::Step::Wrap:
    return finding.wrap(step.range, step.pieces[0].text, step.pieces[1].text);
  case Repair::Step::Collage:
    return finding.collage(step.range, step.pieces);
  case Repair::Step::Rewrite:
    return rewrite(context, finding, step.range,
                   llvm::map_to_vector(llvm::drop_begin(step.pieces), std::mem_fn(&Piece::source)),
                   step.pieces[0].text);
  }
}

} // namespace

void makeRepairs(RuleContext &context, Requests requests) {
  if (requests.empty())
    return;
  auto files = filesLeavingC(context);
  // In the order of their ends, so that code which moves out of other code lands before it.
  std::map<std::pair<Location, long>, std::vector<Request>> byCode;
  for (auto &[where, request] : requests)
    byCode[{{where.file, request.end}, -static_cast<long>(where.offset)}].push_back(
        std::move(request));

  Namer namer(files.getArrayRef());
  for (const auto &[key, instances] : byCode) {
    const SourceFile &file = context.tree().file(key.first.file);
    Range code{static_cast<unsigned>(-key.second), key.first.offset};
    if (!files.contains(&file) || llvm::none_of(instances, std::mem_fn(&Request::isNeeded)) ||
        context.isRemoved(file, code) || isOnlyForC(file, code.begin))
      continue;
    Repair repair = agreedOn(instances);
    std::string name = repair.stem.empty() ? "" : namer.fresh(repair.stem);
    // An empty range accounts for none of the legacy names in the code.
    Finding finding{.file = file.path, .range = {code.begin, code.begin}, .group = TreeWide};
    for (Repair::Step &step : repair.steps) {
      for (Piece &piece : step.pieces)
        if (!name.empty())
          piece.text = llvm::join(llvm::split(piece.text, '@'), name);
      apply(context, step, finding);
    }
    if (!repair.header.empty())
      finding.need(repair.header);
    finding.status = repair.status;
    finding.message = repair.message;
    context.report(std::move(finding));
  }
}

} // namespace thcm::cxx
