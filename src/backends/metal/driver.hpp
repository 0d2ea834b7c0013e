#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::metal {

/// The Metal back end. Throws an `Error` that says why, if the system is too old for it.
std::unique_ptr<hal::Driver> make_driver();

}  // namespace weft::metal
