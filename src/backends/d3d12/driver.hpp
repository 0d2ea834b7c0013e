#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::d3d12 {

/// The Direct3D 12 back end. Its libraries are loaded when it is first asked for its devices.
std::unique_ptr<hal::Driver> make_driver();

}  // namespace weft::d3d12
