#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/passes/tiles.hpp"

namespace weft::emit {

/// What the tensor cores of `architecture` (90 for sm_90) do. They take f32 only as tf32, which has
/// ten bits of fraction, and so only with `fast_math`.
passes::TileTarget cuda_tile_target(int architecture, bool fast_math = false);

/// Spells what `expand_tiles` leaves for that target.
class CudaTiles {
 public:
  explicit CudaTiles(const ir::Module& module);

  /// Whether the tensor cores read workgroup memory by themselves, which a barrier must allow for.
  bool has_workgroup_products() const { return has_workgroup_products_; }
  /// The expression for an operation of ir/tiles.hpp.
  std::string operation(const ir::Node& node, const std::vector<std::string>& operands);
  /// The functions that those expressions call, beyond the prelude's.
  const std::string& definitions() const { return definitions_; }

 private:
  std::string workgroup_product(const ir::Node& node);

  bool has_workgroup_products_ = false;
  std::set<std::string> defined_;
  std::string definitions_;
};

}  // namespace weft::emit
