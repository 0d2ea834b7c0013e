#pragma once

#include <string_view>

#include "weft/device.hpp"

namespace weft::cli {

/// Runs the conformance cases whose names contain `filter` on `device`, prints a line for each
/// that fails or is skipped and then the totals, and returns the exit status.
int conform(const Device& device, std::string_view filter);

}  // namespace weft::cli
