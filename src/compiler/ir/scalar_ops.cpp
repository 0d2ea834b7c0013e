#include "compiler/ir/scalar_ops.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/libm.hpp"

namespace weft::ir {
namespace {

template <class T>
constexpr bool is_real = !std::is_integral_v<T>;

// Floats of every width compute in double and round once, which is exact for the basic operations.
template <class T>
using Wide = std::conditional_t<is_real<T>, double, T>;

template <class T>
using Word = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T>
Wide<T> get(Bits bits) {
  if constexpr (is_real<T>) {
    return std::bit_cast<T>(static_cast<Word<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

template <class T, class From>
Bits put(From value) {
  if constexpr (is_real<T>) {
    return std::bit_cast<Word<T>>(static_cast<T>(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return value != 0 ? 1 : 0;
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

// Calls `use` with a value of the C++ type that stands for `scalar`.
template <class Use>
LaneFunction with_type(Scalar scalar, Use use) {
  switch (scalar) {
    case Scalar::boolean: return use(bool{});
    case Scalar::i8: return use(std::int8_t{});
    case Scalar::u8: return use(std::uint8_t{});
    case Scalar::i16: return use(std::int16_t{});
    case Scalar::u16: return use(std::uint16_t{});
    case Scalar::i32: return use(std::int32_t{});
    case Scalar::u32: return use(std::uint32_t{});
    case Scalar::i64:
    case Scalar::abstract_int: return use(std::int64_t{});
    case Scalar::u64: return use(std::uint64_t{});
    case Scalar::f16: return use(Half{});
    case Scalar::bf16: return use(BFloat16{});
    case Scalar::f32: return use(float{});
    default: return use(double{});
  }
}

// The lane function that applies `Step`, a lambda without captures, to operands of type `In`.
template <class Out, class In, class Step>
LaneFunction lanes(Step /*step*/) {
  return [](Bits* result, const Bits* a, [[maybe_unused]] const Bits* b,
            [[maybe_unused]] const Bits* c, std::size_t count) {
    using Value = Wide<In>;
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<Step, Value>) {
        result[i] = put<Out>(Step{}(get<In>(a[i])));
      } else if constexpr (std::is_invocable_v<Step, Value, Value>) {
        result[i] = put<Out>(Step{}(get<In>(a[i]), get<In>(b[i])));
      } else {
        result[i] = put<Out>(Step{}(get<In>(a[i]), get<In>(b[i]), get<In>(c[i])));
      }
    }
  };
}

template <class T>
LaneFunction comparison(Op op) {
  using V = Wide<T>;
  switch (op) {
    case Op::equal: return lanes<bool, T>([](V a, V b) { return a == b; });
    case Op::not_equal: return lanes<bool, T>([](V a, V b) { return a != b; });
    case Op::less: return lanes<bool, T>([](V a, V b) { return a < b; });
    case Op::less_equal: return lanes<bool, T>([](V a, V b) { return a <= b; });
    case Op::greater: return lanes<bool, T>([](V a, V b) { return a > b; });
    case Op::greater_equal: return lanes<bool, T>([](V a, V b) { return a >= b; });
    default: return nullptr;
  }
}

LaneFunction boolean_function(Op op) {
  switch (op) {
    case Op::bit_not: return lanes<bool, bool>([](bool a) { return !a; });
    case Op::bit_and: return lanes<bool, bool>([](bool a, bool b) { return a && b; });
    case Op::bit_or: return lanes<bool, bool>([](bool a, bool b) { return a || b; });
    default: return comparison<bool>(op);
  }
}

template <class T>
bool quotient_is_undefined(T a, T b) {
  return b == 0 || (std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == T(-1));
}

Bits reversed(Bits bits, unsigned width) {
  Bits result = 0;
  for (unsigned i = 0; i < width; ++i) result = result << 1 | (bits >> i & 1);
  return result;
}

// Operations that are the same for signed and unsigned; `Bits` arithmetic wraps as they must.
template <class U>
LaneFunction wrapping_function(Op op) {
  switch (op) {
    case Op::negate: return lanes<U, U>([](Bits a) { return 0 - a; });
    case Op::bit_not: return lanes<U, U>([](Bits a) { return ~a; });
    case Op::add: return lanes<U, U>([](Bits a, Bits b) { return a + b; });
    case Op::subtract: return lanes<U, U>([](Bits a, Bits b) { return a - b; });
    case Op::multiply: return lanes<U, U>([](Bits a, Bits b) { return a * b; });
    case Op::bit_and: return lanes<U, U>([](Bits a, Bits b) { return a & b; });
    case Op::bit_or: return lanes<U, U>([](Bits a, Bits b) { return a | b; });
    case Op::bit_xor: return lanes<U, U>([](Bits a, Bits b) { return a ^ b; });
    case Op::shift_left:
      return lanes<U, U>([](Bits a, Bits b) { return a << b % (8 * sizeof(U)); });
    case Op::count_one_bits: return lanes<U, U>([](U a) { return std::popcount(a); });
    case Op::count_leading_zeros: return lanes<U, U>([](U a) { return std::countl_zero(a); });
    case Op::reverse_bits: return lanes<U, U>([](U a) { return reversed(a, 8 * sizeof(U)); });
    default: return nullptr;
  }
}

template <class T>
LaneFunction integer_function(Op op) {
  using U = std::make_unsigned_t<T>;
  switch (op) {
    case Op::divide:
      return lanes<T, T>([](T a, T b) { return quotient_is_undefined(a, b) ? a : a / b; });
    case Op::remainder:
      return lanes<T, T>([](T a, T b) { return quotient_is_undefined(a, b) ? 0 : a % b; });
    case Op::shift_right:
      return lanes<T, T>([](T a, T b) { return a >> static_cast<U>(b) % (8 * sizeof(T)); });
    case Op::abs:
      return lanes<T, T>([](T a) { return a > 0 ? static_cast<U>(a) : 0 - static_cast<U>(a); });
    case Op::min: return lanes<T, T>([](T a, T b) { return std::min(a, b); });
    case Op::max: return lanes<T, T>([](T a, T b) { return std::max(a, b); });
    default: break;
  }
  const LaneFunction wrapping = wrapping_function<U>(op);
  return wrapping != nullptr ? wrapping : comparison<T>(op);
}

// As the GPUs do, and unlike C, these put -0 below +0.
double least(double a, double b) { return a < b || b != b || (a == b && std::signbit(a)) ? a : b; }
double greatest(double a, double b) { return -least(-a, -b); }

int exponent_of(double value) {
  int exponent = 0;
  if (std::isfinite(value)) std::frexp(value, &exponent);
  return exponent;
}

template <class T>
void scale_lanes(Bits* result, const Bits* a, const Bits* b, const Bits* /*c*/, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = put<T>(std::ldexp(get<T>(a[i]), get<std::int32_t>(b[i])));
  }
}

// For some huge angles next to a multiple of pi/2, glibc's double functions are over 4 ULP off.
template <double (*Plain)(double), long double (*Extended)(long double)>
double of_angle(double angle) {
  return std::fabs(angle) < 0x1p26 ? Plain(angle) : static_cast<double>(Extended(angle));
}

template <class T>
LaneFunction transcendental_function(Op op) {
  switch (op) {
    case Op::exp: return lanes<T, T>([](double a) { return std::exp(a); });
    case Op::exp2: return lanes<T, T>([](double a) { return std::exp2(a); });
    case Op::expm1: return lanes<T, T>([](double a) { return std::expm1(a); });
    case Op::log: return lanes<T, T>([](double a) { return std::log(a); });
    case Op::log2: return lanes<T, T>([](double a) { return std::log2(a); });
    case Op::log10: return lanes<T, T>([](double a) { return std::log10(a); });
    case Op::log1p: return lanes<T, T>([](double a) { return std::log1p(a); });
    case Op::pow: return lanes<T, T>([](double a, double b) { return libm::pow(a, b); });
    case Op::cbrt: return lanes<T, T>([](double a) { return std::cbrt(a); });
    case Op::hypot: return lanes<T, T>([](double a, double b) { return std::hypot(a, b); });
    case Op::erf: return lanes<T, T>([](double a) { return std::erf(a); });
    case Op::sin: return lanes<T, T>([](double a) { return of_angle<libm::sin, libm::sin>(a); });
    case Op::cos: return lanes<T, T>([](double a) { return of_angle<libm::cos, libm::cos>(a); });
    case Op::tan: return lanes<T, T>([](double a) { return of_angle<libm::tan, libm::tan>(a); });
    case Op::asin: return lanes<T, T>([](double a) { return std::asin(a); });
    case Op::acos: return lanes<T, T>([](double a) { return std::acos(a); });
    case Op::atan: return lanes<T, T>([](double a) { return std::atan(a); });
    case Op::atan2: return lanes<T, T>([](double a, double b) { return std::atan2(a, b); });
    case Op::sinh: return lanes<T, T>([](double a) { return std::sinh(a); });
    case Op::cosh: return lanes<T, T>([](double a) { return std::cosh(a); });
    case Op::tanh: return lanes<T, T>([](double a) { return std::tanh(a); });
    case Op::asinh: return lanes<T, T>([](double a) { return libm::asinh(a); });
    case Op::acosh: return lanes<T, T>([](double a) { return libm::acosh(a); });
    case Op::atanh: return lanes<T, T>([](double a) { return libm::atanh(a); });
    default: return comparison<T>(op);
  }
}

template <class T>
LaneFunction real_function(Op op) {
  using Fused = std::conditional_t<std::is_same_v<T, float>, float, double>;
  switch (op) {
    case Op::negate: return lanes<T, T>([](double a) { return -a; });
    case Op::add: return lanes<T, T>([](double a, double b) { return a + b; });
    case Op::subtract: return lanes<T, T>([](double a, double b) { return a - b; });
    case Op::multiply: return lanes<T, T>([](double a, double b) { return a * b; });
    case Op::divide: return lanes<T, T>([](double a, double b) { return a / b; });
    case Op::remainder: return lanes<T, T>([](double a, double b) { return std::fmod(a, b); });
    case Op::abs: return lanes<T, T>([](double a) { return std::fabs(a); });
    case Op::min: return lanes<T, T>([](double a, double b) { return least(a, b); });
    case Op::max: return lanes<T, T>([](double a, double b) { return greatest(a, b); });
    case Op::floor: return lanes<T, T>([](double a) { return std::floor(a); });
    case Op::ceil: return lanes<T, T>([](double a) { return std::ceil(a); });
    case Op::round: return lanes<T, T>([](double a) { return std::nearbyint(a); });
    case Op::trunc: return lanes<T, T>([](double a) { return std::trunc(a); });
    case Op::sqrt: return lanes<T, T>([](double a) { return libm::sqrt(a); });
    case Op::inverse_sqrt: return lanes<T, T>([](double a) { return 1 / libm::sqrt(a); });
    case Op::fma: return lanes<T, T>([](Fused a, Fused b, Fused c) { return libm::fma(a, b, c); });
    case Op::ldexp: return scale_lanes<T>;
    case Op::frexp_fraction:
      return lanes<T, T>([](double a) { return std::ldexp(a, -exponent_of(a)); });
    case Op::frexp_exponent: return lanes<std::int32_t, T>([](double a) { return exponent_of(a); });
    default: return transcendental_function<T>(op);
  }
}

void select_lanes(Bits* result, const Bits* a, const Bits* b, const Bits* c, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) result[i] = (c[i] & 1) != 0 ? b[i] : a[i];
}

template <class From, class To>
LaneFunction conversion() {
  if constexpr (is_real<From> && !is_real<To> && !std::is_same_v<To, bool>) {
    return lanes<To, From>([](double a) {
      static const CommonRange range =
          common_range(static_cast<Scalar>(dtype_of<From>()), static_cast<Scalar>(dtype_of<To>()));
      return a != a ? To{0} : static_cast<To>(std::clamp(a, range.low, range.high));
    });
  } else if constexpr (std::is_same_v<To, BFloat16> && !is_real<From> && sizeof(From) == 8) {
    // The bits that a double would lose are gathered into its lowest, so that only one step rounds.
    return lanes<To, From>([](From a) {
      const auto bits = static_cast<Bits>(a);
      const bool is_exact = std::abs(static_cast<double>(a)) < 0x1p53;
      return is_exact ? a : static_cast<From>((((bits & 0x7ff) + 0x7ff) | bits) & ~Bits{0x7ff});
    });
  } else {
    return lanes<To, From>([](Wide<From> a) { return a; });
  }
}

Bits convert_one(Scalar from, Scalar to, Bits bits) {
  conversion_function(from, to)(&bits, &bits, &bits, &bits, 1);
  return bits;
}

bool abstract_overflows(Op op, std::int64_t a, std::int64_t b, std::int64_t result) {
  constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
  switch (op) {
    case Op::negate: return a == lowest;
    case Op::add: return ((a ^ result) & (b ^ result)) < 0;
    case Op::subtract: return ((a ^ b) & (a ^ result)) < 0;
    case Op::multiply: return a == -1 ? b == lowest : a != 0 && result / a != b;
    case Op::shift_left: return a != 0 && (b >= 64 || result >> b != a);
    default: return false;
  }
}

}  // namespace

LaneFunction lane_function(Op op, Scalar operand) {
  if (op == Op::select) return select_lanes;
  if (op == Op::shift_right && operand == Scalar::abstract_int) {
    // An abstract integer has no width for the count to wrap at.
    return lanes<std::int64_t, std::int64_t>(
        [](std::int64_t a, Bits b) { return a >> std::min<Bits>(b, 63); });
  }
  return with_type(operand, [op]<class T>(T) {
    if constexpr (std::is_same_v<T, bool>) {
      return boolean_function(op);
    } else if constexpr (is_real<T>) {
      return real_function<T>(op);
    } else {
      return integer_function<T>(op);
    }
  });
}

LaneFunction conversion_function(Scalar from, Scalar to) {
  return with_type(from, [to]<class From>(From) {
    return with_type(to, []<class To>(To) { return conversion<From, To>(); });
  });
}

Bits encode_real(Scalar scalar, double value) {
  return convert_one(Scalar::f64, scalar, std::bit_cast<Bits>(value));
}

Bits encode_integer(Scalar scalar, std::int64_t value) {
  return convert_one(Scalar::i64, scalar, static_cast<Bits>(value));
}

double decode_real(Scalar scalar, Bits bits) {
  return std::bit_cast<double>(convert_one(scalar, Scalar::f64, bits));
}

std::int64_t decode_integer(Scalar scalar, Bits bits) {
  return static_cast<std::int64_t>(convert_one(scalar, Scalar::i64, bits));
}

CommonRange common_range(Scalar real, Scalar integer) {
  const int precision = real == Scalar::f16    ? 11
                        : real == Scalar::bf16 ? 8
                        : real == Scalar::f32  ? 24
                                               : 53;
  const double largest = real == Scalar::f16 ? 65504 : std::numeric_limits<double>::max();
  const int digits = static_cast<int>(bit_width(integer)) - (is_signed(integer) ? 1 : 0);
  const double past = std::ldexp(1, digits);
  return {.low = is_signed(integer) ? -std::min(past, largest) : 0,
          .high = std::min(past - std::ldexp(1, std::max(digits - precision, 0)), largest)};
}

Fault fault_of(Op op, Scalar operand, std::span<const Bits> operands, Bits result) {
  if (is_float(operand)) {
    const bool gives_float = (op < Op::equal || op > Op::greater_equal) && op != Op::frexp_exponent;
    return gives_float && !std::isfinite(decode_real(operand, result)) ? Fault::not_finite
                                                                       : Fault::none;
  }
  const std::int64_t a = decode_integer(operand, operands[0]);
  const std::int64_t b = operands.size() > 1 ? decode_integer(operand, operands[1]) : 0;
  if (op == Op::divide || op == Op::remainder) {
    if (b == 0) return Fault::division_by_zero;
    const bool is_lowest = operands[0] == Bits{1} << (bit_width(operand) - 1);
    return is_signed(operand) && is_lowest && b == -1 ? Fault::overflow : Fault::none;
  }
  const bool overflows = operand == Scalar::abstract_int &&
                         abstract_overflows(op, a, b, static_cast<std::int64_t>(result));
  return overflows ? Fault::overflow : Fault::none;
}

}  // namespace weft::ir
