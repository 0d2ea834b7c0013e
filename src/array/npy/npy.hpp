#pragma once

#include "base/file.hpp"
#include "weft/array.hpp"

namespace weft::npy {

/// `save` without its commit, for a caller that puts several files in place together.
void write(AtomicFile& file, const Array& array);

}  // namespace weft::npy
