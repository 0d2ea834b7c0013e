#include "base/process.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/console.hpp"
#include "base/system.hpp"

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

std::optional<std::string> system::user_cache_folder() {
  if (const auto base = environment("XDG_CACHE_HOME"); base && base->starts_with('/')) return base;
  if (const auto home = environment("HOME")) return *home + "/.cache";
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

void system::without_signals(const std::function<void()>& work) noexcept {
  sigset_t all, before;
  sigfillset(&all);
  for (const int fault : {SIGBUS, SIGSEGV, SIGILL, SIGFPE}) sigdelset(&all, fault);
  ::pthread_sigmask(SIG_BLOCK, &all, &before);
  work();
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

std::vector<std::string> start_console(int argc, const char* const* argv) {
  // A closed pipe or a file size limit then fails the write, which is reported and cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return {argv, argv + argc};
}

void set_environment(const char* name, const char* value) { ::setenv(name, value, 1); }

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) != 0; }

}  // namespace weft
