#pragma once

#include <memory>

#include "backends/vulkan/textures.hpp"
#include "hal/surface.hpp"

namespace weft::vulkan {

/// As `hal::Presenting::surface`, for a device that has swapchains.
std::unique_ptr<hal::Surface> make_surface(const Context& context, Textures& textures,
                                           Stream& stream, const NativeWindow& window);

}  // namespace weft::vulkan
