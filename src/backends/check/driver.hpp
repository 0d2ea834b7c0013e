#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::check {

/// The strict interpreter as a back end.
std::unique_ptr<hal::Driver> make_driver();

}  // namespace weft::check
