#pragma once

#include <string>

#include "weft/array.hpp"

namespace weft {

/// The array in a NumPy `.npy` file, or the only one in an `.npz` archive. The file is mapped
/// privately: writing to the array never changes it.
Array load(const std::string& path);

/// Evaluates `array` and writes it as a `.npy` file, which appears whole or not at all.
void save(const std::string& path, const Array& array);

}  // namespace weft
