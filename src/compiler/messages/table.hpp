#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "compiler/ir/type.hpp"

// A kernel's `print` and `assert` calls write records to a log, which is an array of u32:
//
//   `used_word`      how many words of prints were asked for, which may be more than there is room
//   `failed_word`    1 once an assertion has failed
//   `failure_word`   the record of the first that failed
//   `prints_word`    the records of prints, up to a 0 if one did not fit
//
// A record is the message's number from 1, the workgroup's id, the invocation's index, and then
// one word for each scalar, or two for one of 64 bits. Only the first two words must start as 0.

namespace weft::messages {

constexpr std::uint32_t used_word = 0;
constexpr std::uint32_t failed_word = 1;
constexpr std::uint32_t failure_word = 2;
constexpr std::uint32_t prints_word = 1024;
constexpr std::uint32_t print_room = 1 << 20;  ///< In words.
constexpr std::uint32_t record_head = 5;       ///< The words before the scalars.

/// A scalar in a message, with the text that comes before it.
struct Field {
  std::string before;
  ir::Scalar scalar = ir::Scalar::u32;  ///< A 16-bit float is recorded as an f32.
  bool hexadecimal = false;
};

/// One `print` or `assert` of a kernel.
struct Message {
  std::vector<Field> fields;
  std::string end;    ///< The text after the last field.
  Location location;  ///< Of an assertion.
};

/// All that it takes to turn a kernel's log into text.
struct Table {
  std::vector<Message> messages;
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  std::uint32_t log_words = 0;  ///< 0 if there are no messages.

  /// For the kernel cache. An empty table has no bytes.
  std::string to_bytes() const;
  static Table from_bytes(std::string_view bytes);

  /// The lines of the print records in `words`, by workgroup, then by invocation, then by time.
  std::vector<std::string> printed_lines(std::span<const std::uint32_t> words) const;
  /// The located message for the failed assertion whose record starts `words`.
  std::string failure(const Source& source, std::span<const std::uint32_t> words) const;
};

}  // namespace weft::messages
