#include "array/printing.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/manipulation.hpp"

namespace weft::arrays {
namespace {

// NumPy's default print options.
constexpr std::int64_t most_shown_whole = 1000;
constexpr std::int64_t edge_items = 3;
constexpr std::size_t line_width = 75;
constexpr double least_positional = 1e-4;

template <class T>
T read(const std::byte* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

double real_at(DType type, const std::byte* bytes) {
  switch (type) {
    case DType::f16: return read<Half>(bytes);
    case DType::bf16: return read<BFloat16>(bytes);
    case DType::f32: return read<float>(bytes);
    default: return read<double>(bytes);
  }
}

/// From here up, a type's neighbouring values are too far apart for positional notation.
double least_scientific(DType type, double for_f64) {
  return type == DType::f64 ? for_f64 : type == DType::f32 ? 1e6 : 1e3;
}

/// The fewest digits that single out a finite value of `type`, as "-1.25e+03".
std::string shortest(DType type, double value) {
  constexpr auto style = std::chars_format::scientific;
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const last = first + text.size();
  if (type == DType::f64) return {first, std::to_chars(first, last, value, style).ptr};
  if (type == DType::f32) {
    return {first, std::to_chars(first, last, static_cast<float>(value), style).ptr};
  }
  for (int precision = 0;; ++precision) {
    char* const end = std::to_chars(first, last, value, style, precision).ptr;
    double parsed = 0;
    std::from_chars(first, end, parsed);
    if (rounded_to(type, parsed) == value) return {first, end};
  }
}

/// A finite float: the text before its point, the digits after it, and a power of ten.
struct Decimal {
  std::string whole;
  std::string fraction;
  int exponent = 0;
};

Decimal decimal_of(DType type, double value, bool scientific) {
  const std::string text = shortest(type, std::abs(value));
  const std::string sign = std::signbit(value) ? "-" : "";
  const int exponent = std::stoi(text.substr(text.find('e') + 1));
  std::string digits = text.substr(0, text.find('e'));
  std::erase(digits, '.');
  if (scientific) return {sign + digits[0], digits.substr(1), exponent};
  if (exponent < 0) return {sign + "0", std::string(-exponent - 1, '0') + digits};
  const std::size_t point = exponent + 1;
  if (digits.size() < point) digits.resize(point, '0');
  return {sign + digits.substr(0, point), digits.substr(point)};
}

std::string special_text(double value) {
  return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

std::string real_text(DType type, double value) {
  if (!std::isfinite(value)) return special_text(value);
  const double size = std::abs(value);
  if (size != 0 && (size < least_positional || size >= least_scientific(type, 1e16))) {
    return shortest(type, value);
  }
  const Decimal decimal = decimal_of(type, value, false);
  return decimal.whole + "." + (decimal.fraction.empty() ? "0" : decimal.fraction);
}

bool needs_exponents(DType type, const std::vector<double>& values) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const double value : values) {
    if (value == 0 || !std::isfinite(value)) continue;
    least = std::min(least, std::abs(value));
    most = std::max(most, std::abs(value));
  }
  return most >= least_scientific(type, 1e8) || least < rounded_to(type, least_positional) ||
         most / least > 1000;
}

/// Floats in one notation, with the same width after the point.
std::vector<std::string> real_cells(DType type, const std::vector<double>& values) {
  const bool scientific = needs_exponents(type, values);
  std::vector<Decimal> decimals;
  std::size_t places = 0;
  int exponent_digits = 2;
  for (const double value : values) {
    decimals.push_back(std::isfinite(value) ? decimal_of(type, value, scientific) : Decimal{});
    places = std::max(places, decimals.back().fraction.size());
    if (std::abs(decimals.back().exponent) >= 100) exponent_digits = 3;
  }
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Decimal& decimal = decimals[i];
    decimal.fraction.resize(places, scientific ? '0' : ' ');
    std::string cell = decimal.whole + "." + decimal.fraction;
    if (scientific) cell += formatted("e{:+0{}}", decimal.exponent, exponent_digits + 1);
    cells.push_back(std::isfinite(values[i]) ? cell : special_text(values[i]));
  }
  return cells;
}

void align_right(std::vector<std::string>& cells, std::size_t width = 0) {
  for (const std::string& cell : cells) width = std::max(width, cell.size());
  for (std::string& cell : cells) cell.insert(0, width - cell.size(), ' ');
}

std::string with_sign(const std::string& text) { return text.starts_with('-') ? text : "+" + text; }

/// The real parts line up, and so do the imaginary ones.
std::vector<std::string> complex_cells(DType part, const std::vector<double>& reals,
                                       const std::vector<double>& imaginaries) {
  std::vector<std::string> cells = real_cells(part, reals);
  std::vector<std::string> tails = real_cells(part, imaginaries);
  for (std::string& tail : tails) {
    tail = with_sign(tail);
    tail.insert(tail.find_last_not_of(' ') + 1, "j");
  }
  align_right(tails);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += tails[i];
  return cells;
}

std::string complex_text(DType part, const std::byte* bytes) {
  const auto brief = [&](double value) {
    const std::string text = real_text(part, value);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
  };
  const double real = real_at(part, bytes);
  const std::string tail = brief(real_at(part, bytes + size_of(part))) + "j";
  return real == 0 && !std::signbit(real) ? tail
                                          : formatted("({}{})", brief(real), with_sign(tail));
}

class ArrayPrinter {
 public:
  ArrayPrinter(DType type, std::span<const std::int64_t> shape, std::span<const std::byte> bytes,
               bool summarised)
      : shape_(shape), summarised_(summarised) {
    const DType part = part_type(type);
    std::vector<double> reals, imaginaries;
    for (const std::int64_t element : shown_elements()) {
      const std::byte* at = bytes.data() + element * size_of(type);
      if (is_real(part)) {
        reals.push_back(real_at(part, at));
        if (part != type) imaginaries.push_back(real_at(part, at + size_of(part)));
      } else {
        cells_.push_back(scalar_text(type, at));
      }
    }
    if (is_real(type)) cells_ = real_cells(type, reals);
    if (part != type) cells_ = complex_cells(part, reals, imaginaries);
    align_right(cells_, type == DType::boolean ? std::strlen("False") : 0);
  }

  /// The text of the next sub-array that starts at `axis`.
  std::string block(std::size_t axis) {
    if (axis + 1 == shape_.size()) return row();
    const std::string between =
        std::string(shape_.size() - axis - 1, '\n') + std::string(axis + 1, ' ');
    std::string text = "[";
    for (const std::int64_t index : shown_indices(axis)) {
      if (index != 0) text += between;
      text += index == gap ? "..." : block(axis + 1);
    }
    return text + "]";
  }

 private:
  static constexpr std::int64_t gap = -1;

  std::vector<std::int64_t> shown_indices(std::size_t axis) const {
    std::vector<std::int64_t> indices;
    for (std::int64_t index = 0; index < shape_[axis]; ++index) {
      if (summarised_ && index == edge_items && shape_[axis] > 2 * edge_items) {
        indices.push_back(gap);
        index = shape_[axis] - edge_items;
      }
      indices.push_back(index);
    }
    return indices;
  }

  std::vector<std::int64_t> shown_elements() const {
    std::vector<std::int64_t> elements = {0};
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      const std::vector<std::int64_t> indices = shown_indices(axis);
      for (const std::int64_t outer : std::exchange(elements, {})) {
        for (const std::int64_t index : indices) {
          if (index != gap) elements.push_back(outer * shape_[axis] + index);
        }
      }
    }
    return elements;
  }

  std::string row() {
    const std::size_t rank = shape_.size();
    std::string text = "[";
    std::size_t column = rank;
    for (const std::int64_t index : shown_indices(rank - 1)) {
      const std::string cell = index == gap ? "..." : cells_[next_cell_++];
      if (index != 0 && column + 1 + cell.size() + rank > line_width) {
        text.erase(text.find_last_not_of(' ') + 1);
        text += "\n" + std::string(rank, ' ');
        column = rank;
      } else if (index != 0) {
        text += ' ';
        ++column;
      }
      text += cell;
      column += cell.size();
    }
    return text + "]";
  }

  std::span<const std::int64_t> shape_;
  bool summarised_;
  std::vector<std::string> cells_;
  std::size_t next_cell_ = 0;
};

/// Each long axis cut down to its edges, and one element between them that stands for the gap.
Array edges_of(Array array) {
  for (int axis = 0; axis < array.ndim(); ++axis) {
    if (array.shape()[axis] <= 2 * edge_items + 1) continue;
    const auto part = [&](const Slice& slice) {
      std::vector<Index> indices(axis, Slice{});
      indices.emplace_back(slice);
      return array.subscript(indices);
    };
    array = concatenate({part({.stop = edge_items + 1}), part({.start = -edge_items})}, axis);
  }
  return array;
}

}  // namespace

std::string scalar_text(DType type, const std::byte* bytes) {
  switch (type) {
    case DType::boolean: return read<std::uint8_t>(bytes) != 0 ? "True" : "False";
    case DType::i8: return std::to_string(read<std::int8_t>(bytes));
    case DType::u8: return std::to_string(read<std::uint8_t>(bytes));
    case DType::i16: return std::to_string(read<std::int16_t>(bytes));
    case DType::u16: return std::to_string(read<std::uint16_t>(bytes));
    case DType::i32: return std::to_string(read<std::int32_t>(bytes));
    case DType::u32: return std::to_string(read<std::uint32_t>(bytes));
    case DType::i64: return std::to_string(read<std::int64_t>(bytes));
    case DType::u64: return std::to_string(read<std::uint64_t>(bytes));
    case DType::c64:
    case DType::c128: return complex_text(part_type(type), bytes);
    default: return real_text(type, real_at(type, bytes));
  }
}

std::string array_text(DType type, std::span<const std::int64_t> shape,
                       std::span<const std::byte> bytes) {
  if (shape.empty()) return scalar_text(type, bytes.data());
  if (bytes.empty()) return "[]";
  const bool summarised = bytes.size() / size_of(type) > most_shown_whole;
  return ArrayPrinter(type, shape, bytes, summarised).block(0);
}

std::string array_text(const Array& array) {
  const bool summarised = array.size() > most_shown_whole;
  const Array shown = summarised ? edges_of(array) : array;
  std::vector<std::byte> bytes(shown.size_bytes());
  shown.read_bytes(bytes);
  return summarised ? ArrayPrinter(shown.dtype(), shown.shape(), bytes, true).block(0)
                    : array_text(shown.dtype(), shown.shape(), bytes);
}

}  // namespace weft::arrays
