#include "jobs/staging.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "device/access.hpp"

namespace weft::jobs {

RawBuffer Staging::slot(std::size_t number, std::uint64_t size) {
  if (number >= slots_.size()) slots_.resize(number + 1);
  RawBuffer& slot = slots_[number];
  if (!slot || slot.size_bytes() < size) {
    slot = {};
    // Powers of two, so that a slot seldom grows and the pool can use it for the next job.
    const std::uint64_t room =
        size > 64 << 20 ? size : std::bit_ceil(std::max<std::uint64_t>(size, 4096));
    slot = device_.allocate(room, {.memory = Memory::readback, .label = "batch", .zeroed = false});
  }
  return slot.slice_bytes(0, size);
}

std::byte* host_memory(const RawBuffer& buffer) { return detail::Access::slice(buffer).host(); }

void copy_past_cache(std::byte* destination, const std::byte* source, std::uint64_t size) {
  if (size == 0) return;
  std::uint64_t done = 0;
#ifdef __SSE2__
  if (size >= 1 << 20) {
    done = -reinterpret_cast<std::uintptr_t>(destination) % 64;
    std::memcpy(destination, source, done);
    // Four pages side by side, since a hardware prefetcher stops at the end of each.
    constexpr std::uint64_t page = 4096, pages = 4;
    for (; done + pages * page <= size; done += pages * page) {
      for (std::uint64_t line = done; line < done + page; line += 64) {
        for (std::uint64_t at = line; at < line + pages * page; at += page) {
          const auto* from = reinterpret_cast<const __m128i*>(source + at);
          auto* to = reinterpret_cast<__m128i*>(destination + at);
          const __m128i a = _mm_loadu_si128(from), b = _mm_loadu_si128(from + 1);
          const __m128i c = _mm_loadu_si128(from + 2), d = _mm_loadu_si128(from + 3);
          _mm_stream_si128(to, a);
          _mm_stream_si128(to + 1, b);
          _mm_stream_si128(to + 2, c);
          _mm_stream_si128(to + 3, d);
        }
      }
    }
    _mm_sfence();
  }
#endif
  std::memcpy(destination + done, source + done, size - done);
}

}  // namespace weft::jobs
