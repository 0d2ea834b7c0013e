#include "base/process.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace weft {

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::uint32_t fork_generation() {
  static std::atomic<std::uint32_t> generation = 0;
  [[maybe_unused]] static const int registered =
      ::pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation.load(std::memory_order_relaxed);
}

void around_fork(void (*before)(), void (*after)()) { ::pthread_atfork(before, after, after); }

std::optional<std::string> cache_folder() {
  if (const auto use = environment("WEFT_CACHE"); use == "off" || use == "0") return std::nullopt;
  if (auto folder = environment("WEFT_CACHE_DIR")) return folder;
  if (const auto base = environment("XDG_CACHE_HOME"); base && base->starts_with('/')) {
    return *base + "/weft";
  }
  if (const auto home = environment("HOME")) return *home + "/.cache/weft";
  return std::nullopt;
}

std::uint64_t host_memory_bytes() {
  return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
}

bool may_have_gpu() {
#ifdef __linux__
  const auto nodes = {"/dev/dri",      "/dev/nvidiactl", "/dev/dxg",    "/dev/nvmap",
                      "/dev/kgsl-3d0", "/dev/mali0",     "/dev/galcore"};
  return std::any_of(nodes.begin(), nodes.end(),
                     [](const char* node) { return ::access(node, F_OK) == 0; });
#else
  return true;
#endif
}

unsigned host_threads() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1L, ::sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace weft
