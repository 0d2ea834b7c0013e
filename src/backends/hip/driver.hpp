#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::hip {

struct Runtime;

/// The HIP back end. Throws an `Error` that says why, if the runtime or hiprtc is unusable.
std::unique_ptr<hal::Driver> make_driver();
std::unique_ptr<hal::Driver> make_driver(const Runtime& runtime);

}  // namespace weft::hip
