// A PyObject that is given to one of NumPy's accessors, which used to cast it by themselves.
#include "matchers/core/Rule.h"

#include "llvm/Support/Regex.h"

namespace thcm::numpy {
namespace {

bool isAccessor(StringRef name) {
  static const llvm::Regex Accessor(
      "^PyArray_(BASE|BYTES|CHKFLAGS|DATA|DESCR|DIMS?|DTYPE|FLAGS|GETPTR[1-4]|IS[A-Z_]+|ITEMSIZE|"
      "NBYTES|NDIM|SHAPE|SIZE|STRIDES?|TYPE)$");
  return name.starts_with("PyArray_") && Accessor.match(name);
}

void propose(RuleContext &context) {
  for (const SourceFile &file : context.tree().files()) {
    if (!file.isCode() || file.language == Language::C ||
        !StringRef(file.text).contains("PyArray_"))
      continue;
    for (size_t token = 0; token < file.tokens.size(); ++token) {
      if (!isAccessor(file.spelling(token)))
        continue;
      const Mention name = mentionAt(file, token);
      const std::optional<Call> call = callOf(name);
      if (!call || call->args.empty())
        continue;
      const auto operands = operandsAt(context.facts(), file, call->args[0]);
      if (llvm::none_of(operands, [](const Operand &one) { return one.type == "_object *"; }))
        continue;
      Finding finding = name.finding();
      finding.wrap(call->args[0], "reinterpret_cast<PyArrayObject *>(", ")");
      context.report(finding.exact("NumPy no longer casts this argument by itself"));
    }
  }
}

} // namespace

static Rule arrayPointerRule() {
  return {.name = "numpy/array-pointer",
          .summary = "Casts a PyObject that is given to one of NumPy's accessors.",
          .why = "Until NumPy 2.3 they were macros that cast any pointer. They are now functions "
                 "that take a PyArrayObject.",
          .before = "PyArray_NDIM(points)",
          .after = "PyArray_NDIM(reinterpret_cast<PyArrayObject *>(points))",
          .limits = "C files are left, as GCC before 14 only warns there.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{arrayPointerRule};

} // namespace thcm::numpy
