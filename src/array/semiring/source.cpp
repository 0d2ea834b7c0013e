#include "array/semiring/source.hpp"

#include <cmath>
#include <cstdint>

#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/compile.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {
namespace {

std::string binary_function(std::string_view name, std::string_view expression, DType type) {
  return formatted("fn {0}(a: {1}, b: {1}) -> {1} {{ return\n{2}\n; }}\n", name,
                   name_of(wide_type(type)), expression);
}

void check_expression(std::string_view operation, const Semiring& semiring, std::string_view role,
                      std::string_view expression, DType type) {
  try {
    check_source(binary_function(role, expression, type), std::string(role));
  } catch (const Error& error) {
    fail(error.code(), "{}: the {} of semiring '{}' is wrong for {}: {}", operation, role,
         semiring.name(), name_of(type), error.what());
  }
}

}  // namespace

DType semiring_type(std::string_view operation, const Semiring& semiring, DType type) {
  if (is_real(type)) return type;
  if (is_complex(type)) {
    fail(ErrorCode::invalid_argument, "{}: semiring '{}' is not defined for type {}", operation,
         semiring.name(), name_of(type));
  }
  switch (semiring.kind()) {
    case Semiring::Kind::log:
    case Semiring::Kind::negated_log: return DType::f64;
    case Semiring::Kind::max_plus:
      if (type == DType::u64) {
        fail(ErrorCode::invalid_argument, "{}: type u64 has no value for the zero of max_plus",
             operation);
      }
      return promote_types(type, DType::i32);
    default: return wide_type(type);
  }
}

Number weight_in(Number weight, DType type) {
  if (is_real(type) || !std::isinf(weight.as_real())) return weight;
  const bool has_sign = kind_of(type) == Kind::signed_integer;
  const std::size_t bits = type == DType::boolean ? 1 : 8 * size_of(type) - (has_sign ? 1 : 0);
  const std::uint64_t highest = UINT64_MAX >> (64 - bits);
  if (weight.as_real() > 0) return highest;
  return has_sign ? -static_cast<std::int64_t>(highest) - 1 : 0;
}

std::string weight_function(std::string_view operation, std::string_view name, Number weight,
                            DType type) {
  const std::uint64_t bits = encode(operation, weight_in(weight, type), type);
  const std::string literal = size_of(type) == 8
                                  ? formatted("{:#x}lu", bits)
                                  : formatted("{:#x}u", static_cast<std::uint32_t>(bits));
  return formatted("fn {0}() -> {1} {{ let bits = {2}; return bitcast<{1}>(bits); }}\n", name,
                   name_of(wide_type(type)), literal);
}

std::string semiring_source(std::string_view operation, const Semiring& semiring, DType type) {
  std::string_view times = semiring.times();
  if (semiring.kind() == Semiring::Kind::custom) {
    check_expression(operation, semiring, "plus", semiring.plus(), type);
    check_expression(operation, semiring, "times", times, type);
  } else if (!is_real(type) && semiring.kind() != Semiring::Kind::probability) {
    times = "select(a + b, semiring_zero(), (a == semiring_zero()) | (b == semiring_zero()))";
  }
  return weight_function(operation, "semiring_zero", semiring.zero(), type) +
         weight_function(operation, "semiring_one", semiring.one(), type) +
         binary_function("semiring_plus", semiring.plus(), type) +
         binary_function("semiring_times", times, type);
}

}  // namespace weft::arrays
