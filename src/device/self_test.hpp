#pragma once

#include "weft/device.hpp"

namespace weft::detail {

/// For a device that the user did not name. If its back end is not proven on hardware, it must pass
/// a short test, or this throws an error that says what went wrong. The verdict is kept on disk
/// until the driver or Weft changes.
void require_trusted(const Device& device);

}  // namespace weft::detail
