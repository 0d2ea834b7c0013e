#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "weft/device.hpp"

namespace weft::detail {

/// A buffer that is `size` bytes of the host's own memory, and keeps them alive; none if `device`
/// cannot use them where they lie. Nothing may write to it or release it, so it is not for users.
RawBuffer borrow(const Device& device, std::shared_ptr<const std::byte> bytes, std::uint64_t size);

/// The same, for memory that kernels may write and that the caller keeps alive.
RawBuffer borrow_writable(const Device& device, std::span<std::byte> bytes);

}  // namespace weft::detail
