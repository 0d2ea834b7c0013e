#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array.hpp"

// NumPy's `.npz` archives, compressed or not, of any size. An array that is not compressed is
// mapped privately, as by `load`. Each array's checksum is verified when it is loaded.

namespace weft {

/// Arrays by name.
using NamedArrays = std::map<std::string, Array, std::less<>>;

/// Every array in an archive.
NamedArrays load_npz(const std::string& path);
/// One of them; the others are not read.
Array load_npz(const std::string& path, std::string_view name);
/// Their names, in the archive's order.
std::vector<std::string> npz_names(const std::string& path);

/// How to write an archive.
struct NpzOptions {
  bool compressed = false;  ///< Whether to deflate the arrays, as `numpy.savez_compressed` does.
};

/// Evaluates `arrays` and writes them as an archive, which appears whole or not at all.
void save_npz(const std::string& path, const NamedArrays& arrays, const NpzOptions& options = {});

}  // namespace weft
