#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "compiler/emit/llvm/survey.hpp"

namespace weft::simd {

/// What is known where a loop starts.
struct LoopContext {
  /// The constant that a scalar from outside the loop is, or that a scalar variable holds.
  std::function<std::optional<ir::Bits>(const ir::Node&)> constant;
  /// Whether a variable is known to be in memory.
  std::function<bool(const ir::Node&)> in_memory;
};

/// The copies of a loop's body to write out, with the last one, which leaves; 0 to keep the loop.
/// A loop is unrolled if it is short, or if that keeps an array in registers. This is a forecast:
/// the loop may go on after so many.
std::uint32_t copies_to_unroll(const ir::Node& loop, const Survey& survey,
                               const LoopContext& context);

}  // namespace weft::simd
