#pragma once

#include <stdexcept>
#include <string>

namespace weft {

/// What kind of thing went wrong.
enum class ErrorCode {
  invalid_argument,  ///< A shape, type, name, value or handle does not fit the operation.
  invalid_source,    ///< Source text is wrong; the message starts with `file:line:column:`.
  limit_exceeded,    ///< Input is larger or deeper than a stated limit.
  unsupported,       ///< The device, or this build, lacks a feature that the work needs.
  device_not_found,  ///< The device asked for is not there.
  out_of_memory,     ///< An allocation failed; the device stays usable.
  device_lost,       ///< The device can run nothing more in this process.
  kernel_fault,      ///< A kernel raced, strayed out of bounds or failed an assertion.
  io,                ///< A file cannot be read or written, or is not in the expected format.
  internal,          ///< A bug in Weft.
  cancelled,         ///< The caller stopped the work before its end.
};

/// The one exception type that Weft throws. Its message names the operation and the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// The kind of failure, for programs that react to it.
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace weft
