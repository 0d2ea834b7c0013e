#define FMT_HEADER_ONLY
#include "base/format.hpp"

#include <fmt/format.h>

namespace weft {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

void fail_with(ErrorCode code, fmt::string_view pattern, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(pattern, arguments));
}

}  // namespace weft
