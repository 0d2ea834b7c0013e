#pragma once

#include <functional>
#include <memory>

#include "module.hpp"

// The library's locks and Python's are never held in the opposite order: each call into the library
// gives up the GIL, and what the library asks of Python is put off until a thread has the GIL
// again.

namespace weft::python {

/// Runs `task` soon, with the GIL. Any thread may call it, whatever locks it holds.
void defer(std::function<void()> task);

/// A reference to `object` that any thread may drop.
std::shared_ptr<PyObject> hold(nb::handle object);

/// Gives up the GIL while it lives, and then runs what was deferred.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

/// The result of `work`, which runs without the GIL.
template <class Work>
auto unlocked(Work work) {
  const Unlocked guard;
  return work();
}

}  // namespace weft::python
