#include "matchers/stable/Calls.h"

#include "matchers/core/Ast.h"
#include "matchers/core/Syntax.h"
#include "matchers/stable/Library.h"
#include "matchers/stable/Rows.h"
#include "matchers/stable/Wrapper.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace thcm::stable {
namespace {

using namespace clang;

/// One way to look a call up. The more of its surroundings a row takes in, the plainer its code.
struct Reading {
  std::string symbol;
  llvm::SmallVector<const Expr *> operands;
  /// The call whose object, if it has one, is the first operand.
  const CallExpr *first;
};

api::Type::Kind kindOf(const Expr &operand) {
  const QualType type = operand.getType();
  if (isTensor(type->isPointerType() ? type->getPointeeType() : type))
    return api::Type::Handle;
  if (isClass(type, "ArrayRef"))
    return api::Type::Pointer;
  if (isClass(type, "Scalar"))
    return api::Type::Real;
  return type->isIntegerType() ? api::Type::Integer : api::Type::Any;
}

const MemberExpr *memberOf(const CallExpr &call) {
  return dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
}

/// `code` as a call of PyTorch's, if it is one.
const CallExpr *libraryCall(const Expr *code) {
  const auto *call = dyn_cast<CallExpr>(code->IgnoreUnlessSpelledInSource());
  return call && call->getDirectCallee() && homeOf(*call->getDirectCallee()) == Home::Unstable
             ? call
             : nullptr;
}

bool hasCall(const Stmt &code, bool (*test)(const CallExpr &)) {
  const auto *call = dyn_cast<CallExpr>(&code);
  return (call && test(*call)) || llvm::any_of(code.children(), [&](const Stmt *child) {
           return child && hasCall(*child, test);
         });
}

/// "(options)" and x for `x.options()`, or "(options.dtype)", x and d for `x.options().dtype(d)`.
std::optional<Reading> optionsIn(const Expr *argument) {
  const CallExpr *call = libraryCall(argument);
  if (!call || !memberOf(*call) || memberOf(*call)->isArrow())
    return std::nullopt;
  const std::string name = tableName(*call->getDirectCallee());
  const auto operands = operandsOf(*call);
  if (name == "at::Tensor::options")
    return Reading{"(options)", operands};
  std::optional<Reading> inner = optionsIn(operands[0]);
  if (name != "at::TensorOptions::dtype" || operands.size() != 2 || !inner ||
      inner->operands.size() != 1)
    return std::nullopt;
  return Reading{"(options.dtype)", {inner->operands[0], operands[1]}};
}

class Caller {
public:
  Caller(const ParsedUnit &unit, const CallExpr &call, const SourceFile &file, size_t name)
      : unit(unit), call(call), callee(*call.getDirectCallee()), file(file), name(name),
        operands(operandsOf(call)),
        isOnTensor(isa<CXXOperatorCallExpr>(call)
                       ? llvm::any_of(operands, [](auto *one) { return isTensor(one->getType()); })
                       : memberOf(call) && kindOf(*operands[0]) == api::Type::Handle) {}

  std::optional<Use> run() {
    const bool isOperator = isa<CXXOperatorCallExpr>(call);
    if (isOperator && (!isOnTensor || operationOf(call) == "operator="))
      return std::nullopt;
    for (const Reading &reading : readings()) {
      auto kinds = llvm::map_to_vector(reading.operands, [](auto *one) { return kindOf(*one); });
      if (const api::Row *row = rowFor(reading.symbol, kinds))
        if (std::optional<Use> use =
                placed(useOf(*row, {}), reading, row->replacesCall(api::Target::Stable)))
          return use;
    }
    // What stands for another class has its members, or the re-check finds that it has not.
    if (isa<CXXMethodDecl>(callee) && !isOnTensor && !cast<CXXMethodDecl>(callee).isStatic())
      return std::nullopt;
    return dispatched();
  }

private:
  std::vector<Reading> readings() const {
    std::vector<Reading> all;
    const std::string own = tableName(callee), operation = operationOf(call);
    if (const CallExpr *inner = memberOf(call) ? libraryCall(operands[0]) : nullptr) {
      all.push_back(
          {tableName(*inner->getDirectCallee()) + "()." + operation, operandsOf(*inner), inner});
      llvm::append_range(all.back().operands, llvm::drop_begin(operands));
    }
    if (auto options = operands.size() == 2 ? optionsIn(operands[1]) : std::nullopt) {
      all.push_back({own + options->symbol, {operands[0]}, &call});
      llvm::append_range(all.back().operands, options->operands);
    }
    if (!templateArguments().empty())
      all.push_back({own + "<>", operands, &call});
    else if (!isa<CXXOperatorCallExpr>(call))
      all.push_back({own, operands, &call});
    if (isOnTensor && templateArguments().empty())
      all.push_back({"at::" + operation, operands, &call});
    return all;
  }

  Range templateArguments() const {
    std::optional<size_t> close = closingAngle(file, name + 1);
    return close ? Range{file.tokens[name + 1].end, file.tokens[*close].end - 1} : Range();
  }

  Use dispatched() const {
    Use use{.symbol = tableName(callee), .whole = file.tokens[name], .obstacle = tableName(callee)};
    const StringRef schema = schemaOf(callee);
    if (schema.empty())
      return use;
    if (llvm::Error error = wrapperFor(callee, schema).moveInto(use.wrapper)) {
      use.obstacle += " with its " + toString(std::move(error));
      return use;
    }
    Use ported = use;
    ported.obstacle.clear();
    ported.code = "aten::" + callee.getNameAsString();
    use.obstacle += " in pieces that a macro puts together";
    return placed(ported, {"at::" + operationOf(call), operands, &call}, false).value_or(use);
  }

  /// Gives `use` its places. It has none if no one text spells the whole call.
  std::optional<Use> placed(Use use, const Reading &reading, bool isPattern) const {
    const bool isMember = StringRef(reading.symbol).starts_with(tableName(callee));
    if (!isPattern && !isa<CXXOperatorCallExpr>(call) && (!memberOf(call) || isMember)) {
      use.whole = file.span(memberOf(call) ? name : qualifierStart(file, name), name);
      return use;
    }
    if (!isPattern)
      use.code += "($0, $1*)";
    if (const MemberExpr *member = memberOf(*reading.first); member && member->isArrow())
      if (size_t at = use.code.find("$0"); at != std::string::npos)
        use.code.replace(at, 2, use.code[at + 2] == '.' ? "(*$0)" : "*$0");
    std::optional<Range> whole =
        spelled(call, [&](Range range) { return range.contains(file.tokens[name]); });
    if (!whole)
      return std::nullopt;
    use.whole = *whole;
    for (const Expr *operand : reading.operands) {
      if (const auto *arrow = dyn_cast<CXXOperatorCallExpr>(operand->IgnoreImpCasts());
          arrow && arrow->getOperator() == OO_Arrow)
        operand = arrow->getArg(0);
      auto range = spelled(*operand, [&](Range range) { return whole->contains(range); });
      if (!range)
        return std::nullopt;
      use.operands.push_back(*range);
    }
    use.templateArguments = templateArguments();
    if (memberOf(call) && hasCall(*operands[0], isInPlace) &&
        llvm::any_of(llvm::drop_begin(operands), [](const Expr *argument) {
          return hasCall(*argument, [](const CallExpr &) { return true; });
        }))
      use.note = "its arguments may now be worked out before its object is changed";
    return use;
  }

  std::optional<Range> spelled(const Expr &code, llvm::function_ref<bool(Range)> fits) const {
    for (const Extent &extent : spellingsOf(unit, code.getSourceRange()))
      if (extent.file == &file && fits(extent.range))
        return extent.range;
    return std::nullopt;
  }

  const ParsedUnit &unit;
  const CallExpr &call;
  const FunctionDecl &callee;
  const SourceFile &file;
  const size_t name;
  const llvm::SmallVector<const Expr *> operands;
  const bool isOnTensor;
};

} // namespace

std::optional<Use> useOfCall(const ParsedUnit &unit, const CallExpr &call, const SourceFile &file,
                             size_t name) {
  return Caller(unit, call, file, name).run();
}

} // namespace thcm::stable
