#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "weft/device.hpp"

namespace weft::jobs {

/// One lane's pinned memory, in numbered slots. A batch's downloads reuse the slots of its uploads,
/// since pinning is slow and the memory is then still in the cache.
class Staging {
 public:
  explicit Staging(Device device) : device_(device) {}

  /// `size` bytes with arbitrary contents.
  RawBuffer slot(std::size_t number, std::uint64_t size);

 private:
  Device device_;
  std::vector<RawBuffer> slots_;
};

/// The memory of a pinned buffer, without waiting for anything.
std::byte* host_memory(const RawBuffer& buffer);

/// `memcpy` that goes past the caches, for much data that the host will not read soon.
void copy_past_cache(std::byte* destination, const std::byte* source, std::uint64_t size);

}  // namespace weft::jobs
