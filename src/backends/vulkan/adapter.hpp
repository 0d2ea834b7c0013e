#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/vulkan/api.hpp"
#include "backends/vulkan/features.hpp"
#include "compiler/emit/spirv/spirv.hpp"
#include "weft/adapter.hpp"

namespace weft::vulkan {

/// What Weft knows of a physical device, and has decided about it.
struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  AdapterInfo info;
  std::string code_identity;
  std::vector<const char*> extensions;  ///< To be enabled.
  DeviceFeatures features;              ///< To be enabled.
  emit::SpirvOptions spirv;             ///< The options that depend on the device alone.
  /// The largest workgroup whose subgroups can be pinned to `info.subgroup_size`; 0 if none can.
  std::uint32_t pinned_invocations = 0;

  // For modules that Weft did not emit.
  VkPhysicalDeviceLimits limits{};
  VkSubgroupFeatureFlags subgroup_operations = 0;
  bool has_strict_robustness = false;  ///< Whether a stray load can be made to give zero.

  VkShaderStageFlags subgroup_stages = 0;
  std::uint32_t vertex_stride_alignment = 1;
  bool has_swapchains = false;

  std::uint32_t queue_family = 0;
  VkQueueFamilyProperties queues{};
  double tick_nanoseconds = 0;

  VkPhysicalDeviceMemoryProperties memory{};
  std::uint64_t allocation_bytes = 0;  ///< The most in one `VkDeviceMemory`.
  std::uint32_t allocation_count = 0;  ///< The most of those at once.
  bool shares_memory = false;          ///< Whether device memory is the host's own.
};

/// Throws an `unsupported` error that names the device and says why, if Weft cannot use it.
Adapter describe(const Instance& instance, VkPhysicalDevice device);

}  // namespace weft::vulkan
