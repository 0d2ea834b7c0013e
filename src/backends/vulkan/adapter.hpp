#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "backends/vulkan/api.hpp"
#include "backends/vulkan/matrices.hpp"
#include "compiler/emit/spirv/spirv.hpp"
#include "weft/adapter.hpp"

namespace weft::vulkan {

/// `VkPhysicalDevicePortabilitySubsetFeaturesKHR`, which the headers keep among their beta parts.
struct PortabilityFeatures {
  VkStructureType sType = static_cast<VkStructureType>(1000163000);
  void* pNext = nullptr;
  std::array<VkBool32, 15> flags{};
};

/// The features that Weft turns on where a device has them. No `pNext` is kept in it.
struct DeviceFeatures {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT};
  VkPhysicalDevicePipelineRobustnessFeaturesEXT robustness{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT};
  VkPhysicalDeviceDynamicRenderingFeaturesKHR rendering{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES_KHR};
  VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic_state{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeaturesEXT demote{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES_EXT};
  PortabilityFeatures portability;
  MatrixFeatures matrices;
  Bf16Features bf16;
};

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

/// An open device, which lasts as long as the process.
struct Context {
  Context(const Instance& owner, Adapter described);

  Instance instance;
  Adapter adapter;
  Api api;
  VkPipelineLayout layout = VK_NULL_HANDLE;  ///< Of most kernels: push constants alone.
  std::vector<VkQueue> queues;               ///< One, or two where the family has them.
};

}  // namespace weft::vulkan
