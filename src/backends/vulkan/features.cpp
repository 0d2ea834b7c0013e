#include "backends/vulkan/features.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"

namespace weft::vulkan {

void link(DeviceFeatures& features, const std::vector<const char*>& extensions) {
  features.core.pNext = nullptr;
  chain(features.core, features.v11);
  chain(features.core, features.v12);
  const auto chain_for = [&](std::string_view extension, auto& part) {
    if (std::ranges::count(extensions, extension) > 0) chain(features.core, part);
  };
  chain_for(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, features.float_atomics);
  chain_for(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, features.subgroups);
  chain_for(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME, features.robustness);
  chain_for(VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME, features.rendering);
  chain_for(VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME, features.dynamic_state);
  chain_for(VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME, features.demote);
  chain_for(portability_extension, features.portability);
  chain_for(matrix_extension, features.matrices);
  chain_for(bf16_extension, features.bf16);
}

DeviceFeatures used_of(const DeviceFeatures& offered) {
  DeviceFeatures used{.float_atomics = offered.float_atomics, .subgroups = offered.subgroups};
  used.float_atomics.pNext = used.subgroups.pNext = nullptr;
  used.v12.vulkanMemoryModel = offered.v12.vulkanMemoryModel;
  used.v12.vulkanMemoryModelDeviceScope =
      used.v12.vulkanMemoryModel & offered.v12.vulkanMemoryModelDeviceScope;
  used.matrices.matrices = used.v12.vulkanMemoryModel & offered.matrices.matrices;
  used.bf16 = {.type = offered.bf16.type, .matrices = offered.bf16.matrices};
  used.robustness.pipelineRobustness = offered.robustness.pipelineRobustness;
  used.portability.flags = offered.portability.flags;
  using Core = VkPhysicalDeviceFeatures;
  for (const auto flag : {&Core::shaderFloat64, &Core::shaderInt64, &Core::shaderInt16,
                          &Core::sparseBinding, &Core::shaderStorageBufferArrayDynamicIndexing,
                          &Core::shaderUniformBufferArrayDynamicIndexing}) {
    used.core.features.*flag = offered.core.features.*flag;
  }
  using V11 = VkPhysicalDeviceVulkan11Features;
  for (const auto flag :
       {&V11::storageBuffer16BitAccess, &V11::uniformAndStorageBuffer16BitAccess,
        &V11::storagePushConstant16, &V11::variablePointersStorageBuffer, &V11::variablePointers}) {
    used.v11.*flag = offered.v11.*flag;
  }
  using V12 = VkPhysicalDeviceVulkan12Features;
  for (const auto flag :
       {&V12::storageBuffer8BitAccess, &V12::uniformAndStorageBuffer8BitAccess,
        &V12::storagePushConstant8, &V12::shaderBufferInt64Atomics, &V12::shaderSharedInt64Atomics,
        &V12::shaderFloat16, &V12::shaderInt8, &V12::scalarBlockLayout,
        &V12::uniformBufferStandardLayout, &V12::shaderSubgroupExtendedTypes,
        &V12::subgroupBroadcastDynamicId, &V12::timelineSemaphore, &V12::bufferDeviceAddress,
        &V12::shaderStorageBufferArrayNonUniformIndexing,
        &V12::shaderUniformBufferArrayNonUniformIndexing}) {
    used.v12.*flag = offered.v12.*flag;
  }
  return used;
}

void add_graphics(DeviceFeatures& used, const DeviceFeatures& offered) {
  used.rendering.dynamicRendering = used.dynamic_state.extendedDynamicState = VK_TRUE;
  used.demote.shaderDemoteToHelperInvocation = offered.demote.shaderDemoteToHelperInvocation;
  using Core = VkPhysicalDeviceFeatures;
  for (const auto flag :
       {&Core::fullDrawIndexUint32, &Core::imageCubeArray, &Core::independentBlend,
        &Core::geometryShader, &Core::sampleRateShading, &Core::dualSrcBlend,
        &Core::multiDrawIndirect, &Core::drawIndirectFirstInstance, &Core::samplerAnisotropy,
        &Core::largePoints, &Core::vertexPipelineStoresAndAtomics, &Core::fragmentStoresAndAtomics,
        &Core::shaderImageGatherExtended, &Core::shaderStorageImageExtendedFormats,
        &Core::shaderStorageImageReadWithoutFormat, &Core::shaderStorageImageWriteWithoutFormat,
        &Core::shaderClipDistance, &Core::shaderCullDistance}) {
    used.core.features.*flag = offered.core.features.*flag;
  }
  used.v11.shaderDrawParameters = offered.v11.shaderDrawParameters;
  // An index may lie past its vertex buffer. Where one pipeline cannot ask for that to be safe, the
  // whole device must, which costs nothing in kernels that take addresses.
  used.core.features.robustBufferAccess =
      offered.core.features.robustBufferAccess && !used.robustness.pipelineRobustness;
}

void require_features(const DeviceFeatures& features, std::string_view name) {
  const auto needs = std::to_array<std::pair<VkBool32, std::string_view>>({
      {features.v12.timelineSemaphore, "timelineSemaphore"},
      {features.v12.bufferDeviceAddress, "bufferDeviceAddress"},
      {features.v12.scalarBlockLayout, "scalarBlockLayout"},
      {features.core.features.shaderInt64, "shaderInt64"},
  });
  for (const auto& [present, feature] : needs) {
    if (present == VK_FALSE) fail(ErrorCode::unsupported, "{} lacks {}", name, feature);
  }
}

}  // namespace weft::vulkan
