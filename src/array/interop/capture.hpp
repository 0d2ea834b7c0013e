#pragma once

#include <cstdint>

#include "array/graph/storage.hpp"

// An expression keeps the values that its inputs had when it was made, even where other code can
// write them unseen. The caller holds `lock_graph`.

namespace weft::arrays {

/// Whether `operation`, with `count` results, reads such memory and so has to be queued at once.
/// Where its result is much larger than that memory, it is made to read a copy instead.
bool capture_inputs(Operation& operation, std::int64_t count);

/// While it lives, the thread's operations capture nothing: it runs them itself before it returns.
class RunsAtOnce {
 public:
  RunsAtOnce();
  RunsAtOnce(const RunsAtOnce&) = delete;
  RunsAtOnce& operator=(const RunsAtOnce&) = delete;
  ~RunsAtOnce();
};

}  // namespace weft::arrays
