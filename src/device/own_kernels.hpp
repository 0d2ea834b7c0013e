#pragma once

#include <span>

#include "base/embedded.hpp"

namespace weft::detail {

/// The .wgsl files of this folder.
std::span<const EmbeddedFile> device_kernels();

}  // namespace weft::detail
