#pragma once

#include <functional>

#include "device/block.hpp"
#include "device/kernel_state.hpp"

namespace weft::detail {

/// Has `dispatch` queue a kernel that prints or asserts, with a fresh log. Then waits for it,
/// delivers what it printed, and throws a `kernel_fault` if an assertion failed.
void run_with_log(const KernelState& kernel, const std::function<void(const Slice&)>& dispatch);

}  // namespace weft::detail
