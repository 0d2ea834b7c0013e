#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "hal/device.hpp"
#include "hal/textures.hpp"

// Textures for a driver that has none. Their texels lie in its buffers, and their kernels have been
// through `lower_textures`.

namespace weft::detail {

/// Textures that use only the commands of `driver`.
std::shared_ptr<hal::Textures> make_plain_textures(hal::Device& driver);

/// Turns the views and samplers of such textures into the buffers and values that a lowered kernel
/// takes. The values point into the views and samplers.
void expand_plain_textures(std::vector<hal::Argument>& arguments);

/// What those values take of the `room` for a kernel's arguments; an error if there are too many.
std::uint64_t plain_texture_room(const Reflection& kernel, std::uint64_t room);

}  // namespace weft::detail
