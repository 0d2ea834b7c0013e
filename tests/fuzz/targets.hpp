#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::fuzz {

/// One of Weft's parsers, with what makes use of its result.
struct Target {
  std::string_view name;
  void (*read)(std::string_view input);
  std::vector<std::string> (*seeds)();

  /// Whether `input` was taken, and not refused with an `Error`. Throws `std::logic_error` where
  /// Weft is at fault: an internal error, or a result that is not valid.
  bool takes(std::string_view input) const;
};

std::span<const Target> targets();

}  // namespace weft::fuzz
