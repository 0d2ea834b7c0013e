#pragma once

#include <exception>
#include <stdexcept>

namespace weft::cli {

/// The exit statuses, on which scripts depend.
namespace status {
constexpr int done = 0;
constexpr int failed = 1;     ///< The input, the kernel, the configuration or the run is at fault.
constexpr int usage = 2;      ///< The command line is at fault.
constexpr int no_device = 3;  ///< The device asked for is not there.
}  // namespace status

/// A fault that shows in the command line alone, before any file is read.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Tells the user of `error`, and returns the exit status that it calls for.
int report(const std::exception& error);

}  // namespace weft::cli
