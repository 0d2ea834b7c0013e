#pragma once

namespace weft {

/// Keeps each `parallel_for` that the calling thread starts to `count` threads; 0 lifts the limit.
void limit_own_threads(unsigned count);

}  // namespace weft
