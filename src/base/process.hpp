#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace weft {

/// An environment variable; nothing if it is unset or empty.
std::optional<std::string> environment(const char* name);

/// A number that changes in the child of a fork, and costs one load to read. State that must not
/// cross a fork remembers it.
std::uint32_t fork_generation();

/// Calls `before` ahead of each fork, and `after` in both processes once it is done.
void around_fork(void (*before)(), void (*after)());

/// Where Weft keeps its caches: `WEFT_CACHE_DIR`, else `weft` in the user's cache folder. Nothing
/// if `WEFT_CACHE` is `off` or `0`, or if the user has no such folder. It may not exist yet.
std::optional<std::string> cache_folder();

/// The bytes of memory that this process can hope to use.
std::uint64_t host_memory_bytes();

/// False if this process certainly cannot reach a GPU. It loads no driver, so it is quick.
bool may_have_gpu();

/// The number of processors that this process may run on.
unsigned host_threads();

}  // namespace weft
