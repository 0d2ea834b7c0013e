#pragma once

#include <optional>

#include "array/graph/primitive.hpp"

// These queue work on `device`, for inputs that are not empty. The caller holds `lock_graph`.

namespace weft::arrays {

/// What a sort does.
struct SortPlan {
  std::optional<int> axis;  ///< Checked; nothing for all elements.
  bool descending = false;
  bool indices = false;  ///< Whether it gives where the elements came from, and not them.
};

/// Sorts `input` stably.
void launch_sort(const Device& device, const Placed& input, SortPlan plan, const RawBuffer& output);

/// Finds the place in `sorted` of each of `values`, which have its type.
void launch_search(const Device& device, const Placed& sorted, const Placed& values,
                   bool after_equals, const RawBuffer& output);

}  // namespace weft::arrays
