#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weft {

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace weft
