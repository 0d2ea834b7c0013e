#pragma once

#include <memory>
#include <string_view>

#include "hal/device.hpp"

namespace weft::cpu {

/// Tells the user something that is not an error.
using Notify = void (*)(std::string_view message);

/// The host's processor as a back end.
std::unique_ptr<hal::Driver> make_driver(Notify notify);

/// Whether kernels can be compiled to machine code here. It is quick.
bool compiles();

}  // namespace weft::cpu
