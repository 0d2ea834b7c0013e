#include "array/graph/lock.hpp"

#include <cstdint>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::arrays {
namespace {

thread_local bool is_deputy = false;

// The child of a fork has only the thread that forked. If another held the lock, it stays held and
// the graph may be half changed.
struct GraphLock {
  std::recursive_mutex mutex;
  std::uint32_t generation = fork_generation();
  bool abandoned = false;
};

GraphLock& graph_lock();

void note_fork() {
  GraphLock& lock = graph_lock();
  if (lock.generation == fork_generation()) return;  // In the parent.
  lock.generation = fork_generation();
  lock.abandoned = !std::unique_lock(lock.mutex, std::try_to_lock).owns_lock();
}

// Never destroyed, as a global array may be used after `main` has returned.
GraphLock& graph_lock() {
  static GraphLock* const lock = [] {
    auto* made = new GraphLock;
    around_fork([] {}, note_fork);
    return made;
  }();
  return *lock;
}

}  // namespace

Deputy::Deputy(std::mutex& turn) : turn_(turn) { is_deputy = true; }

Deputy::~Deputy() { is_deputy = false; }

std::unique_lock<std::recursive_mutex> lock_graph() {
  if (is_deputy) return {};
  GraphLock& lock = graph_lock();
  if (lock.abandoned) {
    fail(ErrorCode::device_lost,
         "arrays cannot be used here: this process was forked while a thread was using them");
  }
  return std::unique_lock(lock.mutex);
}

}  // namespace weft::arrays
