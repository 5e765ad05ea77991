#include "matchers/api/Scalars.h"

#include <cmath>

namespace thcm::api {
namespace {

struct Number {
  StringRef type;
  /// The bits of its magnitude, or of its mantissa.
  int digits;
  bool isSigned = true;
  /// Floating types hold less than 2 to this power.
  int exponent = 0;

  bool isFloating() const { return exponent > 0; }
};

// As Clang spells them, and as ported code does.
constexpr Number Numbers[] = {{"unsigned char", 8, false},
                              {"uint8_t", 8, false},
                              {"char", 7},
                              {"signed char", 7},
                              {"int8_t", 7},
                              {"unsigned short", 16, false},
                              {"short", 15},
                              {"int16_t", 15},
                              {"unsigned int", 32, false},
                              {"int", 31},
                              {"unsigned long", 64, false},
                              {"unsigned long long", 64, false},
                              {"long", 63},
                              {"long long", 63},
                              {"int64_t", 63},
                              {"__half", 11, true, 16},
                              {"c10::Half", 11, true, 16},
                              {"at::Half", 11, true, 16},
                              {"float", 24, true, 128},
                              {"double", 53, true, 1024}};

const Number *numberCalled(StringRef type) {
  type.consume_front("struct ");
  const Number *found = llvm::find_if(Numbers, [&](const Number &one) { return one.type == type; });
  return found == std::end(Numbers) ? nullptr : found;
}

bool holds(const Number &type, double value) {
  int exponent = 0;
  const double mantissa = std::ldexp(std::frexp(value, &exponent), type.digits);
  if (!type.isFloating())
    return (type.isSigned || value >= 0) && exponent <= type.digits;
  return std::isinf(value) ||
         (mantissa == std::trunc(mantissa) && std::abs(exponent) < type.exponent - 2);
}

bool convertsExactly(const Operand &operand, StringRef type) {
  const Number *from = numberCalled(operand.type), *to = numberCalled(type);
  if (!operand.type.empty() && operand.type == type)
    return true;
  // ATen would not store a floating result in a tensor of integers.
  if (!from || !to || (from->isFloating() && !to->isFloating()))
    return false;
  return operand.isConstant ? holds(*to, operand.value)
                            : from->digits <= to->digits && (to->isSigned || !from->isSigned);
}

} // namespace

bool isNumber(StringRef type) {
  return numberCalled(type) || llvm::is_contained({"bool", "_Bool", "long double"}, type);
}

bool needsCast(Type::Kind kind, llvm::ArrayRef<Operand> instances, StringRef element,
               bool isInBraces) {
  if (kind == Type::Integer)
    return llvm::any_of(instances, [&](const Operand &operand) {
      const Number *type = numberCalled(operand.type);
      return type && (type->isFloating() || (isInBraces && type->digits == 64));
    });
  auto isExact = [&](const Operand &operand) {
    return convertsExactly(operand, numberCalled(element) ? element : operand.parameterType);
  };
  return (kind == Type::Real || kind == Type::Accreal) &&
         (instances.empty() || !llvm::all_of(instances, isExact));
}

} // namespace thcm::api
