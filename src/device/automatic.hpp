#pragma once

// What is known about "auto" without opening a GPU, which takes longer than most small work.

namespace weft::detail {

/// Whether the user has left the default device to "auto".
bool default_is_automatic();

/// Leaves the default device to "auto", whatever `WEFT_DEVICE` says.
void make_default_automatic();

/// Whether `default_device` has opened its device already.
bool default_is_open();

/// Whether the `cpu` device runs machine code, rather than the interpreter.
bool cpu_is_compiled();

}  // namespace weft::detail
