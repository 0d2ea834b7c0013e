#pragma once

#include "array/evaluation/fusion.hpp"

// The caller of these holds `lock_graph`. `preferred` may be no device; see `device_for`.

namespace weft::arrays {

/// Queues the work that gives `storage` its elements, if it is pending.
void evaluate(const StoragePtr& storage, const Device& preferred = {});

/// The same, when the host is about to read all of them.
void evaluate_to_read(const StoragePtr& storage);

/// Evaluates the pending leaves of `program`.
void evaluate_leaves(const Program& program, const Device& preferred);

/// Evaluates `storage`, and puts it on the default device if it is settled on none.
void make_resident(const StoragePtr& storage);

}  // namespace weft::arrays
