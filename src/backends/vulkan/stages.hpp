#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backends/vulkan/arguments.hpp"
#include "backends/vulkan/listed_value.hpp"
#include "hal/graphics.hpp"

namespace weft::vulkan {

/// The SPIR-V of a pipeline's stages, which take one list of arguments.
struct StageCode {
  std::vector<std::vector<std::uint32_t>> modules;  ///< One for each stage.
  VkShaderStageFlags with_arguments = 0;            ///< The stages that take any; at least one.
  emit::SpirvBlock constants;
  bool constants_in_memory = false;
  std::vector<Slot> slots;
  bool is_robust = false;  ///< As in a kernel's `Code`.
  /// Its address and location, if the stages could take a value from a list.
  std::optional<ListedValue> list;
};

/// The flag of stage number `index`.
inline VkShaderStageFlagBits stage_flag(std::size_t index) {
  return index == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
}

/// Refuses stages that need more than the device has.
StageCode compile_stages(const Demands& demands, hal::PipelineCode& pipeline);

}  // namespace weft::vulkan
