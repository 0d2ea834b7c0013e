#include "cli/conform/values.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <set>

#include "base/format.hpp"
#include "cli/conform/suite.hpp"

namespace weft::conformance {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr double infinity = std::numeric_limits<double>::infinity();

struct FloatFormat {
  int fraction_bits;
  int max_exponent;

  int min_exponent() const { return 1 - max_exponent; }
  double epsilon() const { return std::ldexp(1.0, -fraction_bits); }
  double largest() const { return std::ldexp(2 - epsilon(), max_exponent); }
  double least_normal() const { return std::ldexp(1.0, min_exponent()); }
};

FloatFormat format_of(DType type) {
  switch (type) {
    case DType::f16: return {10, 15};
    case DType::bf16: return {7, 127};
    case DType::f32: return {23, 127};
    default: return {52, 1023};
  }
}

std::uint64_t top_bit(DType type) { return std::uint64_t{1} << (size_of(type) * 8 - 1); }

std::int64_t sign_extended(DType type, std::uint64_t bits) {
  return static_cast<std::int64_t>((bits ^ top_bit(type)) - top_bit(type));
}

// The standard's distributions differ between libraries, and its engines do not.
double unit_interval(std::mt19937_64& random) {
  return std::ldexp(static_cast<double>(random() >> 11), -53);
}

std::array<double, edge_count> float_edges(DType type) {
  const FloatFormat format = format_of(type);
  const double largest = format.largest();
  const double normal = format.least_normal();
  const double epsilon = format.epsilon();
  const double tiny = normal * epsilon;
  // clang-format off
  return {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 2, 3, -7, 0.1, 1 + epsilon, 1 - epsilon / 2,
          tiny, -3 * tiny, normal, normal - tiny, largest, -largest, infinity, -infinity,
          std::nan(""), 127.5, 256, -32769, 0x1p31, 0x1p32, 0x1p63, -1e10, 0x1p64};
  // clang-format on
}

std::array<std::uint64_t, edge_count> integer_edges(DType type) {
  const std::uint64_t top = top_bit(type);
  const std::uint64_t zero = 0;
  // clang-format off
  return {0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 100, 255, 256, 2049, 65520, 0x1000001,
          0xffffffff, 0x100000000, 0x20000000000001, 0x5555555555555555, top - 1, top, top + 1,
          top >> 1, zero - 1, zero - 2, zero - 7, zero - 129, zero - 65536};
  // clang-format on
}

void push_random(Values& values, std::mt19937_64& random) {
  const bool negative = random() % 2 == 0;
  if (is_float(values.type)) {
    const double fraction = 1 + unit_interval(random);
    const double magnitude = std::ldexp(fraction, static_cast<int>(random() % 13) - 6);
    values.push_real(negative ? -magnitude : magnitude);
    return;
  }
  const std::uint64_t width = 1 + random() % (size_of(values.type) * 8);
  const std::uint64_t bits = random() >> (64 - width);
  values.push_bits(negative ? ~bits : bits);
}

bool is_close(DType type, double actual, double expected, Tolerance tolerance) {
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) == std::isnan(expected);
  if (tolerance.ulps == 0) {
    return actual == expected && std::signbit(actual) == std::signbit(expected);
  }
  // A result that is within the tolerance of the largest number may overflow.
  const FloatFormat format = format_of(type);
  actual = std::clamp(actual, -format.largest(), format.largest());
  expected = std::clamp(expected, -format.largest(), format.largest());
  const double magnitude = std::max({std::abs(expected), tolerance.scale, format.least_normal()});
  const double unit = std::ldexp(format.epsilon(), std::ilogb(magnitude));
  return std::abs(actual - expected) <= tolerance.ulps * unit;
}

bool is_subnormal(DType type, double value) {
  return is_float(type) && type != DType::f16 && value != 0 &&
         std::abs(value) < format_of(type).least_normal();
}

/// Whether taking subnormal numbers for zero explains a difference at element `i`.
bool is_flushed(const Values& actual, const Values& expected, std::size_t i, std::size_t width,
                const std::vector<NamedValues>& inputs) {
  const double right = expected.real(i);
  const bool widened = expected.type == DType::f64 && is_subnormal(DType::f32, right) &&
                       static_cast<float>(right) == right;
  // The least normal number counts too, because it may have been subnormal before it was rounded.
  const bool tiny = is_subnormal(expected.type, right * (1 - 0x1p-52));
  if (actual.real(i) == 0 && (widened || tiny)) return true;
  return std::ranges::any_of(inputs, [&](const NamedValues& input) {
    return input.values.size() * width == expected.size() && !expected.shape.empty() &&
           is_subnormal(input.values.type, input.values.real(i / width));
  });
}

template <class T>
T parse_number(std::string_view text, std::string_view digits, auto... base) {
  T value{};
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(std::to_address(digits.begin()), end, value, base...);
  if (result.ec != std::errc{} || result.ptr != end) {
    fail(ErrorCode::invalid_argument, "\"{}\" is not a number of the case's type", text);
  }
  return value;
}

}  // namespace

bool is_float(DType type) { return type >= DType::f16; }

bool is_signed_integer(DType type) { return name_of(type).starts_with('i'); }

std::vector<DType> types_named(std::string_view name) {
  std::vector<DType> types;
  for (int i = static_cast<int>(DType::i8); i <= static_cast<int>(DType::f64); ++i) {
    const auto type = static_cast<DType>(i);
    if (name == name_of(type) || name == (is_float(type) ? "floats" : "integers")) {
      types.push_back(type);
    }
  }
  if (types.empty()) fail(ErrorCode::invalid_argument, "\"{}\" is not a type", name);
  return types;
}

std::uint64_t Values::bits(std::size_t i) const {
  std::uint64_t result = 0;
  std::memcpy(&result, &bytes[i * size_of(type)], size_of(type));
  return result;
}

double Values::real(std::size_t i) const {
  const std::uint64_t raw = bits(i);
  switch (type) {
    case DType::f16: return std::bit_cast<Half>(static_cast<std::uint16_t>(raw));
    case DType::bf16: return std::bit_cast<BFloat16>(static_cast<std::uint16_t>(raw));
    case DType::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
    case DType::f64: return std::bit_cast<double>(raw);
    default: break;
  }
  if (is_signed_integer(type)) return static_cast<double>(sign_extended(type, raw));
  return static_cast<double>(raw);
}

std::string Values::text(std::size_t i) const {
  if (is_float(type)) return formatted("{}", real(i));
  if (is_signed_integer(type)) return formatted("{}", sign_extended(type, bits(i)));
  return formatted("{}", bits(i));
}

void Values::push_bits(std::uint64_t bits) {
  const auto encoding = std::bit_cast<std::array<std::byte, sizeof bits>>(bits);
  bytes.insert(bytes.end(), encoding.begin(), encoding.begin() + size_of(type));
}

void Values::push_real(double value) {
  switch (type) {
    case DType::f16: return push_bits(Half(value).bits);
    case DType::bf16: return push_bits(BFloat16(value).bits);
    case DType::f32: return push_bits(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    case DType::f64: return push_bits(std::bit_cast<std::uint64_t>(value));
    default: return push_bits(static_cast<std::uint64_t>(static_cast<std::int64_t>(value)));
  }
}

void Values::push_text(std::string_view text) {
  if (is_float(type)) return push_real(parse_number<double>(text, text));
  const std::uint64_t least = is_signed_integer(type) ? top_bit(type) : 0;
  if (text == "min") return push_bits(least);
  if (text == "max") return push_bits(least - 1);
  if (text.starts_with("0x")) {
    return push_bits(parse_number<std::uint64_t>(text, text.substr(2), 16));
  }
  push_bits(text.starts_with('-') ? parse_number<std::int64_t>(text, text)
                                  : parse_number<std::uint64_t>(text, text));
}

Values edge_values(DType type, std::size_t count, Edges edges, std::uint64_t seed) {
  Values table{.type = type};
  if (is_float(type)) {
    for (const double edge : float_edges(type)) table.push_real(edge);
  } else {
    for (const std::uint64_t edge : integer_edges(type)) table.push_bits(edge);
  }

  const bool pairs = edges == Edges::left || edges == Edges::right;
  Values values{.type = type};
  for (std::size_t i = 0; i < std::min(count, pairs ? edge_count * edge_count : edge_count); ++i) {
    const std::size_t edge = edges == Edges::right ? i / edge_count : i % edge_count;
    const bool dropped = edges == Edges::finite && !std::isfinite(table.real(edge));
    values.push_bits(dropped ? 0 : table.bits(edge));
  }
  std::mt19937_64 random(seed);
  while (values.size() < count) push_random(values, random);
  return values;
}

Values random_values(DType type, std::size_t count, double low, double high, bool whole,
                     std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Values values{.type = type};
  for (std::size_t i = 0; i < count; ++i) {
    const double value = low + (high - low) * unit_interval(random);
    values.push_real(whole ? std::floor(value) : value);
  }
  return values;
}

std::vector<std::size_t> differences(const Values& actual, const Values& expected,
                                     Tolerance tolerance) {
  std::vector<std::size_t> found;
  if (actual.bytes == expected.bytes) return found;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual.bits(i) == expected.bits(i)) continue;
    const DType type = expected.type;
    if (is_float(type) && is_close(type, actual.real(i), expected.real(i), tolerance)) continue;
    found.push_back(i);
  }
  return found;
}

void require_same(std::string_view name, const Values& actual, const Values& expected,
                  Tolerance tolerance, const std::vector<NamedValues>& inputs) {
  if (actual.type != expected.type || actual.size() != expected.size()) {
    throw Failure(formatted("{} is {}[{}], not {}[{}]", name, name_of(actual.type), actual.size(),
                            name_of(expected.type), expected.size()));
  }
  const std::size_t width = expected.shape.size() == 2 ? expected.shape[1] : 1;
  std::vector<std::size_t> wrong = differences(actual, expected, tolerance);
  if (tolerance.flushes) {
    std::erase_if(wrong, [&](auto i) { return is_flushed(actual, expected, i, width, inputs); });
  }
  if (wrong.empty()) return;

  const std::size_t first = wrong.front();
  const std::size_t row = first / width;
  std::string message = formatted("{}[{}{}] is {}, not {}", name, row,
                                  width > 1 ? formatted(", {}", first % width) : "",
                                  actual.text(first), expected.text(first));
  for (const NamedValues& input : inputs) {
    if (input.values.size() * width != expected.size() || expected.shape.empty()) continue;
    message += formatted(", where {} is {}", input.name, input.values.text(row));
  }
  message += formatted("; {} of {} differ", wrong.size(), expected.size());
  if (width > 1 && width <= 64) {
    // A column is one operation, so this names all that are at fault.
    std::set<std::size_t> columns;
    for (const std::size_t i : wrong) columns.insert(i % width);
    message += ", in columns";
    for (const std::size_t column : columns) message += formatted(" {}", column);
  }
  throw Failure(message);
}

void require_words(std::string_view name, std::span<const std::uint32_t> actual,
                   const std::vector<std::uint32_t>& expected) {
  const auto values = [](std::span<const std::uint32_t> words) {
    const std::span<const std::byte> bytes = std::as_bytes(words);
    return Values{.type = DType::u32, .bytes = {bytes.begin(), bytes.end()}};
  };
  require_same(name, values(actual), values(expected));
}

}  // namespace weft::conformance
