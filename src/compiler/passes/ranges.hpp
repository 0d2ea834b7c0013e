#pragma once

#include <unordered_set>

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// The `element`, `index`, `load_run` and `store_run` nodes whose own index is always in bounds,
/// by the ranges of integers and by the conditions that hold where the node stands. It finds most
/// after `scalarize` and `share_values`.
std::unordered_set<const ir::Node*> find_safe_indexing(const ir::Module& module);

}  // namespace weft::passes
