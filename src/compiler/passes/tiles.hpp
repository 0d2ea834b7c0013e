#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/ir/module.hpp"
#include "weft/adapter.hpp"

namespace weft::passes {

/// What a target does of the operations in ir/tiles.hpp. The defaults ask nothing of it.
struct TileTarget {
  /// How it holds a subgroup matrix whose shape its units take.
  enum class Holding : std::uint8_t {
    opaque,     ///< As a type of its own.
    fragments,  ///< As an array in each lane, in the layout of NVIDIA's `mma` instructions.
  };

  std::uint32_t lanes = 4;  ///< A power of two; no subgroup is smaller.
  MatrixUnits units;
  Holding holding = Holding::opaque;
  std::uint64_t workgroup_bytes = 0;  ///< The most that a kernel may use.
};

/// Replaces the operations of ir/tiles.hpp that `target` lacks with ordinary ones. Those that stay
/// need no further bounds checks: they are in bounds and aligned, or their variable is `unchecked`.
///
/// Matrices held as fragments become arrays. Only products stay, on f32 or f64 sums, and loads of
/// 16-bit components from workgroup memory, with literals[1] saying whether to transpose. An opaque
/// load or store with literals[1] set goes through memory that the other lanes of the subgroup use.
void expand_tiles(ir::Module& module, const TileTarget& target,
                  std::span<const std::string> unchecked = {});

/// Whether `pointer` is a whole variable that is among the `unchecked`.
bool is_trusted_variable(const ir::Node& pointer, std::span<const std::string> unchecked);

}  // namespace weft::passes
