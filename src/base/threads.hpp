#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "weft/threads.hpp"

namespace weft {

/// Calls `work(first, end)` for ranges that make up 0 to `count`, on up to `thread_count` threads,
/// the calling one among them. Ranges start in rising order, and all but the last have a multiple
/// of `grain` items. If a call throws, some ranges are left out and the error is thrown from here.
void parallel_for(std::uint64_t count, std::uint64_t grain,
                  const std::function<void(std::uint64_t first, std::uint64_t end)>& work);

/// `memmove`, on several threads if that pays.
void move_bytes(std::byte* destination, const std::byte* source, std::uint64_t size);

/// The processors' worth of time, rounded up, that the process's control groups allow; nothing if
/// they set no limit. `root` goes before the paths in /proc and /sys.
std::optional<unsigned> processor_quota(const std::string& root = "");

}  // namespace weft
