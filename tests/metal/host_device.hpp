#pragma once

#include "backends/metal/portable/code.hpp"
#include "weft/device.hpp"

namespace weft::metal::test {

/// A device made of the driver's portable part, on which kernels run as `HostShader`s.
Device host_device(Subgroups subgroups);

}  // namespace weft::metal::test
