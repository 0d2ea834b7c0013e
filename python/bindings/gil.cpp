#include "gil.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace weft::python {
namespace {

struct Queue {
  std::mutex mutex;
  std::vector<std::function<void()>> tasks;
  std::atomic<bool> filled = false;
};

// Never destroyed, as a global array may be dropped after the interpreter has gone.
Queue& queue() {
  static auto* const instance = new Queue;
  return *instance;
}

int run_deferred(void* /*unused*/) noexcept {
  std::vector<std::function<void()>> tasks;
  {
    const std::lock_guard lock(queue().mutex);
    tasks.swap(queue().tasks);
    queue().filled = false;
  }
  for (const auto& task : tasks) {
    try {
      task();
    } catch (nb::python_error& error) {
      error.discard_as_unraisable("weft");
    }
  }
  return 0;
}

}  // namespace

void defer(std::function<void()> task) {
  if (Py_IsInitialized() == 0) return;
  {
    const std::lock_guard lock(queue().mutex);
    queue().tasks.push_back(std::move(task));
    if (queue().filled.exchange(true)) return;
  }
  // If Python's own queue is full, the next call into the library runs the tasks.
  Py_AddPendingCall(run_deferred, nullptr);
}

std::shared_ptr<PyObject> hold(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* held) { defer([held] { Py_DECREF(held); }); }};
}

Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // At exit Python ends a daemon thread by unwinding it, which from here would abort the process.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
  if (queue().filled) run_deferred(nullptr);
}

}  // namespace weft::python
