#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "weft/external.hpp"

// Buffers whose memory other code uses too.

namespace weft::detail {

/// Whether other code can use the memory of `device` by its addresses.
bool can_share(const Device& device);

/// A buffer that is `size` bytes of other code's memory at `data`, and holds `owner` until Weft is
/// done with them. Errors start with `operation`.
RawBuffer import_bytes(std::string_view operation, const Device& device, void* data,
                       std::uint64_t size, std::shared_ptr<const void> owner, bool read_only,
                       const Sharing& sharing);

/// Readies `buffer` for other code, which may use it while it holds the result. Dropping that calls
/// no driver.
std::shared_ptr<const void> lend_out(const RawBuffer& buffer, const Sharing& sharing);

/// Whether other code may change the memory of `buffer` at any time.
bool may_change(const RawBuffer& buffer);

/// Whether the memory of `buffer` was imported as read-only.
bool is_read_only(const RawBuffer& buffer);

}  // namespace weft::detail
