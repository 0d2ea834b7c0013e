#pragma once

#include <memory>

#include "hal/device.hpp"

namespace weft::opencl {

struct Api;

/// Starts OpenCL; an `unsupported` error if there is no loader.
std::unique_ptr<hal::Driver> make_driver();
/// The same, with entry points that are loaded already.
std::unique_ptr<hal::Driver> make_driver(const Api& api);

}  // namespace weft::opencl
