// The comparisons of weft/ops.hpp, which are exact for integers of any two types.

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "weft/ops.hpp"

namespace weft {

using arrays::Function;

namespace {

// A number that does not fit `type` stops being weak.
Operand widened(const Operand& x, DType type) {
  return x.number() && !arrays::fits(*x.number(), type) ? asarray(x) : x;
}

bool is_integer_array(const Operand& x) {
  return !x.number() && arrays::is_integer(x.array().dtype());
}

// No type holds both u64 and negative numbers. A negative side decides the result by itself, and
// otherwise both sides fit in u64.
Array compare_across_signs(Function function, const Array& a, const Array& b) {
  const bool signed_first = a.dtype() != DType::u64;
  const bool holds_if_less = function == Function::less || function == Function::less_equal;
  const bool if_negative = function == Function::not_equal ||
                           (function != Function::equal && holds_if_less == signed_first);
  const Operand x = a, y = b;
  const Array as_unsigned = arrays::apply_as(arrays::info_of(function).name, function, {&x, &y},
                                             DType::u64, DType::boolean);
  return where(less(signed_first ? a : b, 0), if_negative, as_unsigned);
}

Array compare(Function function, const Operand& a, const Operand& b) {
  const std::string_view name = arrays::info_of(function).name;
  const DType type = arrays::common_type(name, {&a, &b});
  const bool both_numbers = a.number() && b.number();
  const Operand x = both_numbers ? asarray(a) : widened(a, type);
  const Operand y = both_numbers ? asarray(b) : widened(b, type);
  if (is_integer_array(x) && is_integer_array(y) &&
      arrays::is_real(arrays::common_type(name, {&x, &y}))) {
    return compare_across_signs(function, x.array(), y.array());
  }
  return arrays::apply(function, {&x, &y});
}

}  // namespace

Array equal(const Operand& a, const Operand& b) { return compare(Function::equal, a, b); }
Array not_equal(const Operand& a, const Operand& b) { return compare(Function::not_equal, a, b); }
Array less(const Operand& a, const Operand& b) { return compare(Function::less, a, b); }
Array less_equal(const Operand& a, const Operand& b) { return compare(Function::less_equal, a, b); }
Array greater(const Operand& a, const Operand& b) { return compare(Function::greater, a, b); }
Array greater_equal(const Operand& a, const Operand& b) {
  return compare(Function::greater_equal, a, b);
}

}  // namespace weft
