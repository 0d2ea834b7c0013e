#pragma once

// Only fmt's light header is included, and format.cpp holds the one copy of its implementation,
// so that builds stay quick and no shared library is needed at run time.
#ifndef FMT_ASSERT
#define FMT_ASSERT(condition, message) ((void)0)
#endif
#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <string>

#include "weft/error.hpp"

namespace weft {

/// The type-erased body of `formatted`.
std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`, under a name that cannot collide with `std::format`.
template <class... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

/// The type-erased body of `fail`.
[[noreturn]] void fail_with(ErrorCode code, fmt::string_view pattern, fmt::format_args arguments);

/// Throws an `Error` with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> pattern,
                       Arguments&&... arguments) {
  fail_with(code, pattern, fmt::make_format_args(arguments...));
}

}  // namespace weft
