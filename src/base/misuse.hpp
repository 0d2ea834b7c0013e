#pragma once

#include <cstdint>
#include <string>

#include "base/format.hpp"

namespace weft {

/// The kinds of `invalid_argument` for which other languages have exceptions of their own.
enum class Misuse : std::uint8_t {
  type,      ///< A value of the wrong type.
  index,     ///< A subscript that does not fit its array.
  axis,      ///< An axis that the array lacks.
  overflow,  ///< A number that its type cannot hold.
};

/// An `invalid_argument` error that knows its kind.
class MisuseError : public Error {
 public:
  MisuseError(Misuse kind, const std::string& message)
      : Error(ErrorCode::invalid_argument, message), kind_(kind) {}

  Misuse kind() const { return kind_; }

 private:
  Misuse kind_;
};

/// Throws a `MisuseError` with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(Misuse kind, fmt::format_string<Arguments...> pattern,
                       Arguments&&... arguments) {
  throw MisuseError(kind, format_arguments(pattern, fmt::make_format_args(arguments...)));
}

}  // namespace weft
