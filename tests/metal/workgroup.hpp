#pragma once

#include <cstdint>
#include <functional>

namespace weft::metal::test {

/// Metal's limit.
constexpr std::uint64_t threadgroup_bytes = 32 * 1024;

/// Calls `invocation` for each index below `count`, and serves the calls of stand_in/host.h. If
/// they `cooperate`, each has a stack of its own, and they take turns. One thread uses it at a
/// time.
void run_workgroup(std::uint32_t count, bool cooperate,
                   const std::function<void(std::uint32_t)>& invocation);

/// Whether an invocation of the latest workgroup has discarded its fragment.
bool has_discarded();

}  // namespace weft::metal::test
