#pragma once

namespace weft {

/// The most threads that work on the CPU uses, the calling one included. It is the last count that
/// was set; else `WEFT_THREADS`; else the processors that the process's affinity and quota allow.
unsigned thread_count();

/// Sets `thread_count`, from 1 to 1024. 0 goes back to the default. No result depends on it.
void set_thread_count(unsigned count);

}  // namespace weft
