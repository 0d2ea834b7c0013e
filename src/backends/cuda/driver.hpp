#pragma once

#include <memory>

#include "backends/cuda/api.hpp"
#include "hal/device.hpp"

namespace weft::cuda {

/// The CUDA back end. Throws an `Error` that says why, if the driver or NVRTC is unusable.
std::unique_ptr<hal::Driver> make_driver(const Api& api = load_api());

}  // namespace weft::cuda
