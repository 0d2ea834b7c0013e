#include "backends/vulkan/capabilities.hpp"

#include <optional>
#include <spirv/unified1/spirv.hpp>

#include "base/format.hpp"
#include "compiler/foreign/tools.hpp"

namespace weft::vulkan {
namespace {

bool is_any(const emit::SpirvFloatWidths& widths) { return widths.f16 || widths.f32 || widths.f64; }

/// Nothing unless `capability` is one of those for textures and drawing that a device may lack.
std::optional<bool> has_for_graphics(const Adapter& adapter, std::uint32_t capability) {
  const VkPhysicalDeviceFeatures& core = adapter.features.core.features;
  switch (capability) {
    case spv::CapabilityGeometry: return core.geometryShader;
    case spv::CapabilityClipDistance: return core.shaderClipDistance;
    case spv::CapabilityCullDistance: return core.shaderCullDistance;
    case spv::CapabilitySampleRateShading:
    case spv::CapabilityInterpolationFunction: return core.sampleRateShading;
    case spv::CapabilityImageCubeArray:
    case spv::CapabilitySampledCubeArray: return core.imageCubeArray;
    case spv::CapabilityImageGatherExtended: return core.shaderImageGatherExtended;
    case spv::CapabilityStorageImageReadWithoutFormat:
      return core.shaderStorageImageReadWithoutFormat;
    case spv::CapabilityStorageImageWriteWithoutFormat:
      return core.shaderStorageImageWriteWithoutFormat;
    case spv::CapabilityDrawParameters: return adapter.features.v11.shaderDrawParameters;
    case spv::CapabilityDemoteToHelperInvocationEXT:
      return adapter.features.demote.shaderDemoteToHelperInvocation;
    default: return std::nullopt;
  }
}

bool has_capability(const Adapter& adapter, std::uint32_t capability) {
  if (const std::optional<bool> has = has_for_graphics(adapter, capability)) return *has;
  const VkPhysicalDeviceFeatures& core = adapter.features.core.features;
  const auto& v11 = adapter.features.v11;
  const auto& v12 = adapter.features.v12;
  const auto& atomics = adapter.features.float_atomics;
  if (capability >= spv::CapabilityGroupNonUniform &&
      capability <= spv::CapabilityGroupNonUniformQuad) {
    // Vulkan's flags are in the order of the capabilities.
    return (adapter.subgroup_operations >> (capability - spv::CapabilityGroupNonUniform) & 1) != 0;
  }
  switch (capability) {
    case spv::CapabilityMatrix:
    case spv::CapabilityShader:
    case spv::CapabilitySampled1D:
    case spv::CapabilityImage1D:
    case spv::CapabilitySampledBuffer:
    case spv::CapabilityImageBuffer:
    case spv::CapabilityImageQuery:
    case spv::CapabilityDerivativeControl:
    case spv::CapabilityStorageImageExtendedFormats:
    case spv::CapabilityDeviceGroup:
    case spv::CapabilityShaderNonUniform:
    case spv::CapabilityInt64:
    case spv::CapabilityPhysicalStorageBufferAddresses: return true;
    case spv::CapabilityFloat16: return v12.shaderFloat16;
    case spv::CapabilityFloat64: return core.shaderFloat64;
    case spv::CapabilityInt8: return v12.shaderInt8;
    case spv::CapabilityInt16: return core.shaderInt16;
    case spv::CapabilityInt64Atomics: return v12.shaderBufferInt64Atomics;
    case spv::CapabilityAtomicFloat32AddEXT: return atomics.shaderBufferFloat32AtomicAdd;
    case spv::CapabilityAtomicFloat64AddEXT: return atomics.shaderBufferFloat64AtomicAdd;
    case spv::CapabilityStorageBuffer16BitAccess: return v11.storageBuffer16BitAccess;
    case spv::CapabilityStorageUniform16: return v11.uniformAndStorageBuffer16BitAccess;
    case spv::CapabilityStoragePushConstant16: return v11.storagePushConstant16;
    case spv::CapabilityStorageBuffer8BitAccess: return v12.storageBuffer8BitAccess;
    case spv::CapabilityUniformAndStorageBuffer8BitAccess:
      return v12.uniformAndStorageBuffer8BitAccess;
    case spv::CapabilityStoragePushConstant8: return v12.storagePushConstant8;
    case spv::CapabilityVariablePointersStorageBuffer: return v11.variablePointersStorageBuffer;
    case spv::CapabilityVariablePointers: return v11.variablePointers;
    case spv::CapabilityVulkanMemoryModel: return v12.vulkanMemoryModel;
    case spv::CapabilityVulkanMemoryModelDeviceScope: return v12.vulkanMemoryModelDeviceScope;
    case spv::CapabilityStorageBufferArrayDynamicIndexing:
      return core.shaderStorageBufferArrayDynamicIndexing;
    case spv::CapabilityUniformBufferArrayDynamicIndexing:
      return core.shaderUniformBufferArrayDynamicIndexing;
    case spv::CapabilityStorageBufferArrayNonUniformIndexing:
      return v12.shaderStorageBufferArrayNonUniformIndexing;
    case spv::CapabilityUniformBufferArrayNonUniformIndexing:
      return v12.shaderUniformBufferArrayNonUniformIndexing;
    case spv::CapabilitySignedZeroInfNanPreserve: return is_any(adapter.spirv.preserves_specials);
    case spv::CapabilityDenormPreserve: return is_any(adapter.spirv.preserves_subnormals);
    case spv::CapabilityRoundingModeRTE: return is_any(adapter.spirv.rounds_to_nearest);
    default: return false;
  }
}

}  // namespace

void Demands::capability(std::uint32_t needed) const {
  if (has_capability(adapter, needed)) return;
  fail(ErrorCode::unsupported, "{} '{}' needs SPIR-V's capability {}, which Weft lacks on {}", noun,
       name, foreign::capability_name(needed), adapter.info.name);
}

void Demands::graphics_capabilities(std::span<const std::uint32_t> words) const {
  constexpr std::uint32_t header_words = 5,
                          declaration = 2 << spv::WordCountShift | spv::OpCapability;
  for (std::size_t at = header_words; at + 1 < words.size() && words[at] == declaration; at += 2) {
    if (has_for_graphics(adapter, words[at + 1]).has_value()) capability(words[at + 1]);
  }
}

void Demands::within(std::uint64_t amount, std::uint64_t limit, std::string_view what) const {
  if (amount <= limit) return;
  fail(ErrorCode::limit_exceeded, "{} '{}' has {} {}, and the limit on {} is {}", noun, name,
       amount, what, adapter.info.name, limit);
}

void Demands::feature(bool is_present, std::string_view what) const {
  if (is_present) return;
  fail(ErrorCode::unsupported, "{} '{}' needs {}, which {} lacks", noun, name, what,
       adapter.info.name);
}

}  // namespace weft::vulkan
