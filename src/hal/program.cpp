#include "hal/program.hpp"

#include "compiler/ir/module.hpp"

namespace weft::hal {

bool Variant::in_buffer(std::size_t index) const {
  return index >= mask_bits || (buffer_mask >> index & 1) != 0;
}

std::vector<bool> Variant::in_buffers(const ir::Module& module) const {
  std::vector<bool> all;
  for (const ir::Global& global : module.globals) {
    if (global.is_binding()) all.push_back(in_buffer(all.size()));
  }
  return all;
}

}  // namespace weft::hal
