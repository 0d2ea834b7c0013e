#pragma once

#include <cstdint>

namespace weft::arrays {

/// The quotient of positive numbers, rounded up.
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

}  // namespace weft::arrays
