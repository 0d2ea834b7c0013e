#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::simd {

/// The most scalars that a variable in registers may have.
constexpr std::uint64_t most_register_leaves = 256;

/// What a block does, with its nested blocks and the functions that it calls.
struct Summary {
  std::uint64_t weight = 0;  ///< Instructions.
  std::uint64_t leaves = 0;  ///< Of its largest variable outside loops that could be in registers.
  bool loops = false;
  bool barriers = false;
  bool subgroups = false;    ///< Whether it depends on the size of a subgroup.
  bool needs_lanes = false;  ///< Whether it must not run while no lane is active.
  bool writes_private = false;
  bool indexes = false;       ///< Whether it has a `register_indexed` node.
  std::uint32_t returns = 0;  ///< Not counting those of the functions that it calls.
};

/// A node's positions in its function. They rise in the order of the text.
struct Place {
  std::uint32_t start = 0;
  std::uint32_t first_end = 0;  ///< Of its first block.
  std::uint32_t end = 0;
  /// Of a variable: no use follows this, even by way of a loop.
  std::uint32_t last_use = 0;
  bool is_used = false;
};

/// The variable or value that `node` gives an index that is not a constant, if it could be in
/// registers were the index known. Otherwise null.
const ir::Node* register_indexed(const ir::Node& node);

/// What can be known of a lowered module before it is translated.
class Survey {
 public:
  explicit Survey(const ir::Module& module);

  const Place& place(const ir::Node& node) const { return places_[node.id]; }
  const Summary& summary(const ir::Block& block) const { return summaries_.at(&block); }

 private:
  const Summary& measure(const ir::Block& block);
  void find_uses(const ir::Block& block, std::vector<const ir::Node*>& loops);

  std::vector<Place> places_;
  std::unordered_map<const ir::Block*, Summary> summaries_;
  std::uint32_t position_ = 0;
};

}  // namespace weft::simd
