#pragma once

#include <string>
#include <string_view>

namespace weft::arrays::fourier {

/// A WGSL function `name` that gives the forward transform of an `array<Complex, radix>`, in
/// straight-line code with constant factors.
std::string butterfly_source(std::string_view name, int radix);

}  // namespace weft::arrays::fourier
