// Carries out the tables: it picks the row for one use of a name, by what Clang says of the
// arguments, and writes that row's code with the builder.
#pragma once

#include "matchers/api/Era.h"

namespace thcm::api {

struct Use {
  std::string symbol;
  const SourceFile *file = nullptr;
  /// The code that a row's name replaces, and that which its expression does.
  Range name, whole;
  /// With the THCState, if there is one. There are none if the name is not called.
  std::optional<std::vector<Range>> args;
  std::optional<Call> call;

  /// What the name says of the tensors. With no dtypes, it says nothing.
  std::optional<Device> device;
  Dtypes dtypes;
  /// What `$T` and `$A` stand for. `$T` is otherwise the row's one dtype, or a generic file's.
  std::string element, accumulator;
  /// Whether the name stands for several dtypes, and nothing in the code names the present one.
  bool isAmbiguous = false;
  /// Whether the code is to give the opposite of the row's answer.
  bool isNegated = false;
  /// Whether a THCState came first even if the row does not say so.
  bool takesState = false;

  /// A use of `name`, with its call if one follows.
  static Use of(const RuleContext &context, const Mention &name);
};

struct Choice {
  const Row *row;
  /// 1 if the first argument is the THCState.
  size_t skipped = 0;
  /// Why another row may be the right one.
  std::string doubt;
};

/// The rows for its symbol, its device and its dtypes.
std::vector<const Row *> rowsFor(const Use &use);
/// The row's code, with the element type, the type of sums and the device filled in.
std::string codeFor(const Row &row, const Use &use);
/// `code` with a cast to `casts[N]` around each `$N`. There are `count` operands.
std::string withCasts(StringRef code, const std::map<size_t, std::string> &casts, size_t count);
/// The first function that `code` calls, or all of a name.
std::string headOf(StringRef code);

class Porter {
public:
  explicit Porter(const RuleContext &context, std::optional<Era> era = {})
      : context(context), knownEra(std::move(era)) {}

  const Era &era();
  std::optional<Choice> choose(const Use &use);
  /// Makes the edits, asks for the headers and libraries, and gives the verdict.
  void write(Finding &finding, const Use &use, const Choice &choice);
  /// Both steps. It is false if no row takes `use`.
  bool port(Finding &finding, const Use &use);
  /// For a rule that makes the edits itself: the headers, the libraries and the verdict.
  void conclude(Finding &finding, const Use &use, const Choice &choice);

private:
  /// Of rows that all suit a use, the one for the tree's era.
  Choice byEra(ArrayRef<Choice> all, bool areTyped);

  const RuleContext &context;
  std::optional<Era> knownEra;
};

} // namespace thcm::api
