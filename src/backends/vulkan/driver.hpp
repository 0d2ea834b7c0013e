#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::vulkan {

struct Instance;

/// The Vulkan back end. Throws an `Error` that says why, if there is no loader or no driver.
std::unique_ptr<hal::Driver> make_driver();
std::unique_ptr<hal::Driver> make_driver(const Instance& instance);

}  // namespace weft::vulkan
