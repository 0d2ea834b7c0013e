#include "hal/program.hpp"

namespace weft::hal {

bool Variant::in_buffer(std::size_t index) const {
  return index >= mask_bits || (buffer_mask >> index & 1) != 0;
}

}  // namespace weft::hal
