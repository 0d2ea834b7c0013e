#pragma once

#include "weft/array.hpp"

// An array's device, for callers that must name one before the array is evaluated.

namespace weft::arrays {

/// The device that `array`, or else something that it is computed from, is settled on. A pinned
/// one comes first. None if all of that is still free to move.
Device settled_device_of(const Array& array);

/// That device, or else the default one.
Device expected_device(const Array& array);

/// A copy that is pinned to `device`. An `array` that is settled elsewhere stays there.
Array copy_on(const Array& array, const Device& device);

/// `array` itself if it is on `device`, and otherwise `copy_on`.
Array to_device(const Array& array, const Device& device);

}  // namespace weft::arrays
