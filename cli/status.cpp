#include "cli/status.hpp"

#include <new>
#include <string_view>

#include "base/format.hpp"
#include "cli/console.hpp"

namespace weft::cli {
namespace {

/// Whether `message` starts with `file:line:column:`, which editors look for at a line's start.
bool is_located(std::string_view message) {
  std::string_view rest = message.substr(0, message.find('\n'));
  const auto skip_number = [&] {
    const std::size_t end = rest.find_first_not_of("0123456789");
    if (end == 0 || end == std::string_view::npos || rest[end] != ':') return false;
    rest.remove_prefix(end + 1);
    return true;
  };
  while (rest.find(':') != std::string_view::npos) {
    rest.remove_prefix(rest.find(':') + 1);
    const bool has_line = skip_number();
    if (has_line && skip_number()) return true;
  }
  return false;
}

}  // namespace

int report(const std::exception& error) {
  if (dynamic_cast<const UsageError*>(&error) != nullptr) {
    tell(formatted("weft: {}\nSee 'weft --help'.", error.what()));
    return status::usage;
  }
  const bool exhausted = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const std::string_view message = exhausted ? "out of host memory" : error.what();
  tell(formatted("{}{}", is_located(message) ? "" : "weft: ", message));
  const auto* known = dynamic_cast<const Error*>(&error);
  return known && known->code() == ErrorCode::device_not_found ? status::no_device : status::failed;
}

}  // namespace weft::cli
