#pragma once

#include <string_view>

#include "array/evaluation/fusion.hpp"

// Where work runs and where elements lie. The caller holds `lock_graph`.

namespace weft::arrays {

/// The device for `program`: the one that its leaves are pinned to, else `preferred`, else the one
/// that holds most of their bytes, else none. It is an error if they are pinned to two.
Device device_for(const Program& program, const Device& preferred);

/// The same, with the default device in place of none.
Device device_or_default(const Program& program, const Device& preferred);

/// Memory on `device` for the elements of `storage`, with arbitrary contents. It is padded to
/// whole runs.
RawBuffer allocate_for(const Storage& storage, const Device& device);

/// Moves the elements of `storage`, which is not pending, to `device`.
void move_to(Storage& storage, const Device& device);

/// As `move_to`, but only for reading: host memory that `device` can use is left where it lies.
void lend_to(Storage& storage, const Device& device);

/// `lend_to` for every leaf that has elements.
void move_leaves(const Program& program, const Device& device);

/// An error about `operation` if `storage` is pinned to another device than `device`.
void require_free_for(std::string_view operation, const Storage& storage, const Device& device);

/// Makes `buffer`, which is on `device`, the memory of `storage`.
void settle(Storage& storage, const Device& device, RawBuffer buffer);

}  // namespace weft::arrays
