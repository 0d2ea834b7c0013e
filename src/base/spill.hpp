#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// Memory that a file stands behind, so that a pass over it need not keep it all resident.

namespace weft {

/// Memory with arbitrary contents, aligned for any scalar. A large amount is a nameless file in
/// `TMPDIR`, or else /var/tmp. An `out_of_memory` error if there is no room.
std::shared_ptr<std::byte> allocate_spill(std::uint64_t size);

/// Notes a mapping whose pages can all be read from its file again.
void note_clean_mapping(std::span<const std::byte> mapping);

/// Takes that back for the mapping that holds `address`, before it is written privately or
/// unmapped.
void note_dirty_mapping(const std::byte* address);

/// Lets the pages around `bytes` go from this process, if they are in such a mapping. Their
/// contents stay as they are.
void forget_pages(std::span<const std::byte> bytes);

}  // namespace weft
