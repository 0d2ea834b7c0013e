#pragma once

#include "array/evaluation/fusion.hpp"
#include "array/streaming/stream.hpp"

// The caller of these holds `lock_graph`. `preferred` may be no device; see `device_for`.

namespace weft::arrays {

/// Queues the work that gives `storage` its elements, if it is pending.
void evaluate(const StoragePtr& storage, const Device& preferred = {});

/// The same, when the host is about to read all of them.
void evaluate_to_read(const StoragePtr& storage);

/// If `storage` is pending, element-wise and too large for its device, passes its elements to
/// `sink` in C order and leaves it pending. Otherwise it gives false.
bool read_if_large(const StoragePtr& storage, const streaming::Sink& sink);

/// Evaluates the pending leaves of `program`.
void evaluate_leaves(const Program& program, const Device& preferred);

/// Evaluates `storage`, and puts it on the default device if it is settled on none.
void make_resident(const StoragePtr& storage);

}  // namespace weft::arrays
