#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "array/evaluation/fusion.hpp"

// Maps and reductions that do not fit on their device. The caller holds `lock_graph`, and `program`
// is that of `storage`.

namespace weft::arrays::streaming {

using Sink = std::function<void(std::span<const std::byte>)>;

/// Whether `storage` should be computed in tiles. Pending leaves are not counted.
bool is_needed(const Program& program, const Storage& storage, const Device& device);

/// Gives `storage` its elements, which may end up on the host. No leaf is pending.
void evaluate(const Program& program, Storage& storage, const Device& device);

/// Passes the elements of an element-wise `storage` to `sink` in C order, and leaves it pending.
void read(const Program& program, const Storage& storage, const Device& device, const Sink& sink);

}  // namespace weft::arrays::streaming
