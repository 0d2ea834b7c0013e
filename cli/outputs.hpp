#pragma once

#include <string>
#include <vector>

#include "weft/array.hpp"

namespace weft::cli {

/// Fails if `path` cannot be written, so that a command finds out before it does its work.
void require_writable(const std::string& path);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::string& first, const std::string& second);

/// An array, and the `.npy` or `.png` file that it goes to.
struct Output {
  std::string path;
  Array array;
};

/// Saves each array. No file is put in place until all have been written.
void save_together(const std::vector<Output>& outputs);

/// The elements of `array` in C order.
std::vector<std::byte> bytes_of(const Array& array);

}  // namespace weft::cli
