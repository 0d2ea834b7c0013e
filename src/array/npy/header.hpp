#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "weft/array.hpp"

namespace weft::npy {

/// What the start of a `.npy` file says about the rest.
struct Header {
  DType dtype = DType::f32;
  Shape shape;
  bool fortran_order = false;
  bool swapped = false;  ///< Whether the byte order is the opposite of this machine's.
  std::size_t data_offset = 0;
  std::size_t data_bytes = 0;
};

/// The header of a file of `size` bytes, from its start. The size is checked to hold all the data
/// that the header describes. An error gives the cause, and leaves naming the file to the caller.
Header read_header(std::string_view file, std::size_t size);

/// All that comes before the elements of an array in C order, as NumPy itself writes it.
std::string write_header(DType dtype, const Shape& shape);

}  // namespace weft::npy
