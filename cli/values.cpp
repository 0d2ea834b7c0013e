#include "cli/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "array/expression/value.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "cli/png.hpp"
#include "cli/status.hpp"
#include "weft/npy.hpp"
#include "weft/npz.hpp"
#include "weft/ops.hpp"

namespace weft::cli {
namespace {

/// The parts of `text` between commas, without spaces around them. The last comma is optional.
std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    items.push_back(item);
  }
  return items;
}

template <class T, class... Base>
std::optional<T> parse_whole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Number> parse_number(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const int base = text.starts_with("0x") && !text.starts_with("0x-") ? 16 : 10;
  const std::string_view digits = text.substr(base == 16 ? 2 : 0);
  if (const auto value = parse_whole<std::int64_t>(digits, base)) return *value;
  if (const auto value = parse_whole<std::uint64_t>(digits, base)) return *value;
  // An integer too long for 64 bits must not quietly become a float.
  if (text.find_first_not_of("-0123456789") == std::string_view::npos) return std::nullopt;
  if (const auto value = parse_whole<double>(text)) return *value;
  return std::nullopt;
}

std::optional<NumbersValue> parse_numbers(std::string_view text) {
  NumbersValue value{.is_vector = text.find(',') != std::string_view::npos};
  for (const std::string_view item : split_list(text)) {
    const std::optional<Number> number = parse_number(item);
    if (!number) return std::nullopt;
    value.numbers.push_back(*number);
  }
  return value;
}

std::optional<Shape> parse_counts(std::string_view text) {
  Shape counts;
  for (const std::string_view item : split_list(text)) {
    const std::optional<std::int64_t> count = parse_whole<std::int64_t>(item);
    if (!count || *count < 0) return std::nullopt;
    counts.push_back(*count);
  }
  return counts;
}

ZerosValue parse_zeros(std::string_view word, std::string_view text) {
  const std::size_t open = text.find('[');
  const std::optional<DType> dtype = expression::dtype_named(text.substr(0, open));
  if (!dtype) {
    std::vector<std::string_view> known;
    for (int type = 0; type <= static_cast<int>(DType::c128); ++type) {
      known.push_back(name_of(static_cast<DType>(type)));
    }
    throw UsageError(
        formatted("{}: '{}' is not a type; there are bool, i8 to i64, u8 to u64, f16, bf16, f32, "
                  "f64, c64 and c128{}",
                  word, text.substr(0, open), did_you_mean(text.substr(0, open), known)));
  }
  const std::optional<Shape> shape = parse_counts(text.substr(open + 1, text.size() - open - 2));
  if (!shape || !text.ends_with(']')) {
    throw UsageError(formatted("{}: a shape is counts below 2^63, as in f32[4,4]", word));
  }
  return {*dtype, *shape};
}

Assignment parse_assignment(std::string_view word) {
  const auto [name, text] = split_assignment(word, "NAME=VALUE");
  if (const std::size_t mark = text.rfind(".npz:"); mark != std::string::npos) {
    return {name, FileValue{text.substr(0, mark + 4), text.substr(mark + 5)}};
  }
  if (text.ends_with(".npy") || text.ends_with(".npz") || text.ends_with(".wgsl") ||
      is_png_path(text) || text.find('/') != std::string::npos)
    return {name, FileValue{text}};
  if (text.find('[') != std::string::npos) return {name, parse_zeros(word, text)};
  if (std::optional<NumbersValue> numbers = parse_numbers(text)) return {name, std::move(*numbers)};
  if (text.find_first_of("0123456789+-.,") == 0) {
    throw UsageError(
        formatted("{}: expected numbers that fit in 64 bits, such as -2.5 or 1,2,3", word));
  }
  return {name, FileValue{text}};
}

Array array_in(const FileValue& file, const std::string& variable) {
  if (file.member) return load_npz(file.path, *file.member);
  if (is_png_path(file.path)) return load_png(file.path);
  const bool named =
      file.path.ends_with(".npz") && std::ranges::count(npz_names(file.path), variable) > 0;
  return named ? load_npz(file.path, variable) : load(file.path);
}

}  // namespace

std::pair<std::string, std::string> split_assignment(std::string_view word, std::string_view form) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == word.size()) {
    throw UsageError(formatted("expected {}, found '{}'", form, word));
  }
  return {std::string(word.substr(0, equals)), std::string(word.substr(equals + 1))};
}

std::vector<Assignment> parse_assignments(const std::vector<std::string>& words) {
  std::vector<Assignment> assignments;
  for (const std::string& word : words) {
    Assignment assignment = parse_assignment(word);
    if (std::ranges::count(assignments, assignment.name, &Assignment::name) > 0) {
      throw UsageError(formatted("'{}' is given a value twice", assignment.name));
    }
    assignments.push_back(std::move(assignment));
  }
  return assignments;
}

Operand operand_of(const Assignment& assignment) {
  if (const auto* file = std::get_if<FileValue>(&assignment.value))
    return array_in(*file, assignment.name);
  if (const auto* blank = std::get_if<ZerosValue>(&assignment.value)) {
    return zeros(blank->shape, blank->dtype);
  }
  const auto& [numbers, is_vector] = std::get<NumbersValue>(assignment.value);
  if (!is_vector) return numbers[0];
  expression::Sequence list;
  for (const Number number : numbers) list.items.push_back({expression::scalar_of(number)});
  return expression::to_operand({std::move(list)}, assignment.name);
}

Extent parse_extent(std::string_view option, std::string_view text) {
  std::optional<Shape> counts = parse_counts(text);
  if (!counts || counts->empty() || counts->size() > 3 || text.ends_with(',')) {
    throw UsageError(
        formatted("{} takes one to three counts below 2^63, as X,Y,Z, not '{}'", option, text));
  }
  counts->resize(3, 1);
  return {(*counts)[0], (*counts)[1], (*counts)[2]};
}

std::uint64_t parse_bytes(std::string_view option, std::string_view text) {
  std::string digits(text);
  for (char& c : digits) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (digits.ends_with('B')) digits.resize(digits.size() - (digits.ends_with("IB") ? 2 : 1));
  int shift = 0;
  if (const std::size_t unit = std::string_view("KMGT").find(digits.empty() ? ' ' : digits.back());
      unit != std::string_view::npos) {
    shift = 10 * static_cast<int>(unit + 1);
    digits.pop_back();
  }
  const double bytes = std::ldexp(parse_whole<double>(digits).value_or(-1), shift);
  if (!(bytes >= 0 && bytes < std::ldexp(1.0, 64))) {
    throw UsageError(formatted("{} takes bytes, such as 4096, 512M or 2G, not '{}'", option, text));
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace weft::cli
