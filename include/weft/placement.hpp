#pragma once

#include <functional>
#include <string_view>

#include "weft/device.hpp"

namespace weft {

/// Told on which device an expression is about to run, and why.
using PlacementHandler = std::function<void(const Device& device, std::string_view reason)>;

/// Sets the function to call whenever "auto" chooses a device for arrays that are in the host's
/// memory; an empty one undoes that. It runs while other threads are kept from using arrays.
void set_placement_handler(PlacementHandler handler);

}  // namespace weft
