#include "array/npy/header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <set>
#include <utility>

#include "array/graph/geometry.hpp"
#include "base/format.hpp"

namespace weft::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = std::endian::native == std::endian::little ? '>' : '<';

// NumPy has no bf16: the ml_dtypes package, which adds one, saves it as two opaque bytes.
constexpr auto type_codes = std::to_array<std::pair<std::string_view, DType>>({
    {"b1", DType::boolean},
    {"i1", DType::i8},
    {"u1", DType::u8},
    {"i2", DType::i16},
    {"u2", DType::u16},
    {"i4", DType::i32},
    {"u4", DType::u32},
    {"i8", DType::i64},
    {"u8", DType::u64},
    {"f2", DType::f16},
    {"V2", DType::bf16},
    {"f4", DType::f32},
    {"f8", DType::f64},
    {"c8", DType::c64},
    {"c16", DType::c128},
});

/// A short piece of a file that is safe to show on a terminal.
std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, 24));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown;
}

/// Reads the Python dictionary that a header holds.
class DictionaryReader {
 public:
  explicit DictionaryReader(std::string_view text) : rest_(text) {}

  Header read() {
    std::set<std::string_view> keys;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      expect(":");
      value_of(key);
      keys.insert(key);
      if (!accept(",") && !rest_.starts_with('}')) malformed("',' or '}'");
    }
    skip_blanks();
    if (!rest_.empty()) malformed("nothing more");
    for (const std::string_view key : {"descr", "fortran_order", "shape"}) {
      if (!keys.contains(key)) fail(ErrorCode::io, "its header has no '{}'", key);
    }
    return header_;
  }

 private:
  [[noreturn]] void malformed(std::string_view wanted) const {
    fail(ErrorCode::io, "its header is malformed: expected {} at \"{}\"", wanted, excerpt(rest_));
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view word) {
    skip_blanks();
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!accept(word)) malformed(formatted("'{}'", word));
  }

  std::string_view string() {
    accept("u");  // Python 2's mark of Unicode.
    const bool quoted = rest_.starts_with('\'') || rest_.starts_with('"');
    const std::size_t close = quoted ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (close == std::string_view::npos) malformed("a string");
    return std::exchange(rest_, rest_.substr(close + 1)).substr(1, close - 1);
  }

  void value_of(std::string_view key) {
    if (key == "descr") {
      element_type();
    } else if (key == "shape") {
      shape();
    } else if (key == "fortran_order") {
      header_.fortran_order = accept("True");
      if (!header_.fortran_order && !accept("False")) malformed("True or False");
    } else {
      fail(ErrorCode::io, "its header has the unknown key '{}'", excerpt(key));
    }
  }

  void element_type() {
    if (accept("[") || accept("(")) fail(ErrorCode::io, "structured elements are not supported");
    const std::string_view description = string();
    const std::string_view code = description.substr(description.find_first_of("<>|=") == 0);
    for (const auto& [known, dtype] : type_codes) {
      if (code != known) continue;
      header_.dtype = dtype;
      header_.swapped = size_of(dtype) > 1 && description.starts_with(foreign_order);
      return;
    }
    if (code.starts_with('O')) {
      fail(ErrorCode::io, "it holds pickled Python objects, which are never loaded");
    }
    fail(ErrorCode::io, "the element type '{}' is not supported", excerpt(description));
  }

  void shape() {
    header_.shape.clear();
    expect("(");
    while (!accept(")")) {
      if (header_.shape.size() == max_dimensions) {
        fail(ErrorCode::limit_exceeded, "its shape exceeds the limit of {} axes", max_dimensions);
      }
      header_.shape.push_back(length());
      if (!accept(",") && !rest_.starts_with(')')) malformed("',' or ')'");
    }
  }

  std::int64_t length() {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) {
      fail(ErrorCode::io, "a length in its shape overflows the limit of 63 bits");
    }
    if (error != std::errc()) malformed("a length");
    if (value < 0) fail(ErrorCode::io, "its shape has the negative length {}", value);
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2's mark of a long integer.
    return value;
  }

  std::string_view rest_;
  Header header_;
};

/// The lengths of an empty array must multiply without overflow too, for its strides' sake.
std::size_t bytes_of(const Header& header) {
  auto bytes = static_cast<std::int64_t>(size_of(header.dtype));
  for (const std::int64_t length : header.shape) {
    if (length > std::numeric_limits<std::int64_t>::max() / bytes) {
      fail(ErrorCode::io, "the size of its shape {} overflows the limit of 2^63 bytes",
           arrays::text_of(header.shape));
    }
    bytes *= std::max<std::int64_t>(length, 1);
  }
  return std::ranges::count(header.shape, 0) > 0 ? 0 : bytes;
}

void check_magic(std::string_view file) {
  if (file.empty()) fail(ErrorCode::io, "the file is empty");
  if (file.starts_with('\x80')) fail(ErrorCode::io, "it is a pickle, which is never loaded");
  if (!file.starts_with(magic)) fail(ErrorCode::io, "it is not a .npy file");
}

}  // namespace

Header read_header(std::string_view file, std::size_t size) {
  check_magic(file);
  std::string_view rest = file.substr(magic.size());
  const auto take = [&](std::size_t count) {
    if (rest.size() < count) fail(ErrorCode::io, "it is truncated inside its header");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  const auto little_endian = [&](std::size_t count) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < count; ++i) {
      value |= std::size_t{static_cast<unsigned char>(take(1)[0])} << (8 * i);
    }
    return value;
  };

  const std::size_t major = little_endian(1);
  const std::size_t minor = little_endian(1);
  if (major < 1 || major > 3 || minor != 0) {
    fail(ErrorCode::io, "its format version is {}.{}, not 1.0, 2.0 or 3.0", major, minor);
  }
  Header header = DictionaryReader(take(little_endian(major == 1 ? 2 : 4))).read();
  header.data_offset = file.size() - rest.size();
  header.data_bytes = bytes_of(header);
  if (size - header.data_offset < header.data_bytes) {
    fail(ErrorCode::io, "it is truncated: {} of shape {} takes {} bytes, but it holds only {}",
         name_of(header.dtype), arrays::text_of(header.shape), header.data_bytes,
         size - header.data_offset);
  }
  return header;
}

std::string write_header(DType dtype, const Shape& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = magic.size() + 4;
  // NumPy leaves room to rewrite the first length in place.
  constexpr std::size_t first_length_digits = 21;

  const auto code = std::ranges::find(type_codes, dtype, &decltype(type_codes)::value_type::second);
  std::string text =
      formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                size_of(dtype) == 1 ? '|' : native_order, code->first, arrays::text_of(shape));
  if (!shape.empty()) text.append(first_length_digits - std::to_string(shape[0]).size(), ' ');
  text.append(alignment - (preamble + text.size() + 1) % alignment, ' ');
  text += '\n';
  // The longest shape is far too short to need version 2's longer length field.
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() % 256),
                                          static_cast<char>(text.size() / 256)};
  return std::string(magic) + version_and_length + text;
}

}  // namespace weft::npy
