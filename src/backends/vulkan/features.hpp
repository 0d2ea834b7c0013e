#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "backends/vulkan/api.hpp"
#include "backends/vulkan/matrices.hpp"

// Which of a device's optional features Weft turns on.

namespace weft::vulkan {

inline constexpr const char* portability_extension = "VK_KHR_portability_subset";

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

/// Chains the structures that the enabled `extensions` allow.
void link(DeviceFeatures& features, const std::vector<const char*>& extensions);

/// An `unsupported` error if the device called `name` lacks a feature that Weft cannot do without.
void require_features(const DeviceFeatures& features, std::string_view name);

/// Those that kernels use. The rest stay off: some, such as robust access, slow every kernel.
DeviceFeatures used_of(const DeviceFeatures& offered);

/// Adds those that drawing uses.
void add_graphics(DeviceFeatures& used, const DeviceFeatures& offered);

}  // namespace weft::vulkan
