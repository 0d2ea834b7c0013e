#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::check {

/// The interpreter as a back end: strict for `Backend::check`, robust for `Backend::cpu`.
std::unique_ptr<hal::Driver> make_driver(Backend backend);

}  // namespace weft::check
