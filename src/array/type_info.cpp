#include "weft/type_info.hpp"

#include <cmath>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

FloatInfo finfo(DType type) {
  if (!is_inexact(type)) {
    fail(ErrorCode::invalid_argument, "finfo: {} is not a float type", name_of(type));
  }
  const DType part = part_type(type);
  const int bits = static_cast<int>(8 * size_of(part));
  const int exponent_bits = part == DType::f64 ? 11 : part == DType::f16 ? 5 : 8;
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const double eps = std::ldexp(1.0, exponent_bits + 1 - bits);
  const double greatest = std::ldexp(2 - eps, bias);
  return {bits, eps, greatest, -greatest, std::ldexp(1.0, 1 - bias), part};
}

IntegerInfo iinfo(DType type) {
  if (!is_integer(type)) {
    fail(ErrorCode::invalid_argument, "iinfo: {} is not an integer type", name_of(type));
  }
  const int bits = static_cast<int>(8 * size_of(type));
  const bool is_signed = kind_of(type) == Kind::signed_integer;
  const std::uint64_t greatest = UINT64_MAX >> (64 - bits + (is_signed ? 1 : 0));
  return {bits, greatest, is_signed ? static_cast<std::int64_t>(~greatest) : 0, type};
}

bool can_cast(DType from, DType to) { return promote_types(from, to) == to; }

bool isdtype(DType type, std::string_view kind) {
  if (kind == "bool") return type == DType::boolean;
  if (kind == "signed integer") return kind_of(type) == Kind::signed_integer;
  if (kind == "unsigned integer") return kind_of(type) == Kind::unsigned_integer;
  if (kind == "integral") return is_integer(type);
  if (kind == "real floating") return is_real(type);
  if (kind == "complex floating") return is_complex(type);
  if (kind == "numeric") return type != DType::boolean;
  fail(ErrorCode::invalid_argument,
       "isdtype: '{}' is not a kind; there are 'bool', 'signed integer', 'unsigned integer', "
       "'integral', 'real floating', 'complex floating' and 'numeric'",
       kind);
}

DType result_type(const std::vector<Operand>& operands) {
  if (operands.empty()) fail(ErrorCode::invalid_argument, "result_type: needs an argument");
  std::vector<const Operand*> list;
  list.reserve(operands.size());
  for (const Operand& operand : operands) list.push_back(&operand);
  return common_type("result_type", Operands(list));
}

}  // namespace weft
