#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>
#include <vector>

#include "compiler/emit/spirv/spirv.hpp"

namespace weft {

/// What `spirv-val --target-env vulkan1.2` has against a module; empty if it is valid.
inline std::string spirv_faults(const std::vector<std::uint32_t>& words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  std::string faults;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { faults += message; });
  return tools.Validate(words) || !faults.empty() ? faults : "refused without a message";
}

/// A module's disassembly, with names.
inline std::string spirv_text(const std::vector<std::uint32_t>& words) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(words, &text);
  return text;
}

}  // namespace weft
