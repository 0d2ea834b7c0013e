#pragma once

#include <memory>

#include "backends/metal/queue.hpp"
#include "hal/surface.hpp"

namespace weft::metal {

/// Shows frames through a `CAMetalLayer`. Any other window is an `unsupported` error.
std::unique_ptr<hal::Surface> make_surface(const Gpu& gpu, Queue& queue,
                                           const NativeWindow& window);

}  // namespace weft::metal
