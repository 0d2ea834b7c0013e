#pragma once

#include "array/evaluation/fusion.hpp"

// The caller of these holds `lock_graph`. `preferred` may be no device; see `device_for`.

namespace weft::arrays {

/// Queues the work that gives `storage` its elements, if it is pending.
void evaluate(const StoragePtr& storage, const Device& preferred = {});

/// Evaluates the pending leaves of `program`.
void evaluate_leaves(const Program& program, const Device& preferred);

/// Evaluates `storage`, and puts it on the default device if it is on none.
void make_resident(const StoragePtr& storage);

}  // namespace weft::arrays
