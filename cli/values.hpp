#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "weft/array.hpp"

// The words of the command line that have a syntax of their own. A fault in one is a `UsageError`.

namespace weft::cli {

/// `path.npy`, `path.png`, `path.npz` or `path.npz:member`.
struct FileValue {
  std::string path;
  std::optional<std::string> member{};
};

/// `f32[4,4]`.
struct ZerosValue {
  DType dtype = DType::f32;
  Shape shape;
};

/// `3`, or `1,2,3`.
struct NumbersValue {
  std::vector<Number> numbers;
  bool is_vector = false;  ///< Whether there was a comma.
};

/// One `NAME=VALUE`. Its file, if it has one, is not read yet.
struct Assignment {
  std::string name;
  std::variant<FileValue, ZerosValue, NumbersValue> value;
};

/// The two sides of `NAME=TEXT`; `form` is how a message spells what was expected.
std::pair<std::string, std::string> split_assignment(std::string_view word, std::string_view form);

/// Parses `NAME=VALUE` words, whose names must differ.
std::vector<Assignment> parse_assignments(const std::vector<std::string>& words);

/// The value as NumPy would take it: one number stays weak, and several are an i64 or f64 vector.
Operand operand_of(const Assignment& assignment);

/// `X[,Y[,Z]]`, given to `option`.
Extent parse_extent(std::string_view option, std::string_view text);

/// A count of bytes such as `4096`, `512M` or `1.5GiB`, given to `option`.
std::uint64_t parse_bytes(std::string_view option, std::string_view text);

}  // namespace weft::cli
