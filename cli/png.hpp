#pragma once

#include <string>
#include <string_view>

#include "weft/array.hpp"

namespace weft::cli {

/// Whether `path` ends in `.png`, in either case.
bool is_png_path(std::string_view path);

/// The samples of a PNG file as they are stored, in u8 or u16: of shape (height, width) if it is
/// grey, and otherwise (height, width, channels).
Array load_png(const std::string& path);

/// The PNG file for an array of such a shape, which is to be saved as `path`. Other types than u8
/// and u16 become 8-bit levels, as docs/command.md says.
std::string encode_png(const Array& array, const std::string& path);

}  // namespace weft::cli
