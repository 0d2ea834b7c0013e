#include "backends/vulkan/native.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "base/format.hpp"
#include "compiler/foreign/adapt.hpp"

namespace weft::vulkan {
namespace {

/// The largest uniform that the device layer passes as a value.
constexpr std::uint64_t most_value_bytes = 4096;

bool is_any(const emit::SpirvFloatWidths& widths) { return widths.f16 || widths.f32 || widths.f64; }

bool has_capability(const Adapter& adapter, std::uint32_t capability) {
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

void require_capability(const Adapter& adapter, const Reflection& kernel, std::uint32_t needed) {
  if (has_capability(adapter, needed)) return;
  fail(ErrorCode::unsupported, "kernel '{}' needs SPIR-V's capability {}, which Weft lacks on {}",
       kernel.entry, foreign::capability_name(needed), adapter.info.name);
}

void require_within(const Adapter& adapter, const Reflection& kernel, std::uint64_t amount,
                    std::uint64_t limit, std::string_view what) {
  if (amount <= limit) return;
  fail(ErrorCode::limit_exceeded, "kernel '{}' has {} {}, and the limit on {} is {}", kernel.entry,
       amount, what, adapter.info.name, limit);
}

/// Also raises each binding's alignment to a descriptor's.
std::vector<DescriptorSlot> slots_of(const Adapter& adapter, Reflection& kernel, bool split_grid) {
  const VkPhysicalDeviceLimits& limits = adapter.limits;
  std::vector<DescriptorSlot> slots;
  std::uint64_t storage = 0, uniforms = split_grid ? 1 : 0;
  for (BindingInfo& binding : kernel.bindings) {
    const std::uint64_t size = binding.layout.size;
    DescriptorSlot slot{binding.name, binding.kind, binding.array_count.has_value(),
                        binding.array_count.value_or(1)};
    const bool is_storage = binding.kind == BindingKind::storage;
    if (!is_storage && size <= most_value_bytes) slot.value_size = (size + 15) / 16 * 16;
    (is_storage ? storage : uniforms) += slot.descriptors();
    if (binding.kind == BindingKind::immediate) {
      require_within(adapter, kernel, size, adapter.spirv.max_push_constant_bytes,
                     "bytes of push constants");
    } else if (is_storage) {
      binding.alignment = std::max(binding.alignment, limits.minStorageBufferOffsetAlignment);
    } else {
      require_within(adapter, kernel, size, limits.maxUniformBufferRange, "bytes in a uniform");
      binding.alignment = std::max(binding.alignment, limits.minUniformBufferOffsetAlignment);
    }
    if (slot.is_table) {
      require_capability(adapter, kernel,
                         is_storage ? spv::CapabilityStorageBufferArrayDynamicIndexing
                                    : spv::CapabilityUniformBufferArrayDynamicIndexing);
    }
    slots.push_back(std::move(slot));
  }
  if (split_grid) slots.push_back({.kind = BindingKind::uniform, .value_size = 32});
  require_within(adapter, kernel, storage, limits.maxPerStageDescriptorStorageBuffers,
                 "storage buffers, counting a spare one for each table");
  require_within(adapter, kernel, uniforms, limits.maxPerStageDescriptorUniformBuffers,
                 "uniform buffers");
  return slots;
}

bool checks_bounds(const hal::NativeCode& native) {
  return std::ranges::any_of(native.reflection.bindings, [&](const BindingInfo& binding) {
    return binding.kind == BindingKind::storage &&
           std::ranges::count(native.options.unchecked, binding.name) == 0;
  });
}

Code compile_spirv(const Adapter& adapter, const hal::NativeCode& native) {
  Reflection& kernel = native.reflection;
  Code code{.module = {.entry = kernel.entry},
            .workgroup_size = kernel.workgroup_size,
            .uses_subgroups = kernel.features.subgroups};
  code.slots = slots_of(adapter, kernel, native.split_grid);
  code.is_robust = checks_bounds(native);
  foreign::Adapted adapted = foreign::adapt(
      {native.words.begin(), native.words.end()}, native.source.file, kernel,
      {.split_grid = native.split_grid,
       .drops_non_uniform = adapter.spirv.is_llvmpipe &&
                            !adapter.features.v12.shaderStorageBufferArrayNonUniformIndexing});
  for (const std::uint32_t needed : adapted.capabilities)
    require_capability(adapter, kernel, needed);
  code.module.words = std::move(adapted.words);
  return code;
}

}  // namespace

std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile) {
  const bool is_llvmpipe = profile == "llvmpipe";
  Adapter least;
  least.spirv.arguments = emit::SpirvArguments::addresses;
  least.spirv.approximates_division = !is_llvmpipe;
  least.spirv.is_llvmpipe = is_llvmpipe;
  return compile(least, module, options).to_bytes();
}

std::optional<Code> compile_native(const Adapter& adapter, const hal::NativeCode& native) {
  if (native.form == hal::NativeCode::Form::spirv) return compile_spirv(adapter, native);
  const emit::SpirvOptions& own = adapter.spirv;
  const bool fits = own.is_llvmpipe ? native.profile == "llvmpipe"
                                    : own.approximates_division && native.profile == "vulkan";
  if (!fits) return std::nullopt;
  Code code = Code::from_bytes(native.bytes);
  if (!native.options.fast_math) {
    code.module.words = foreign::with_float_controls(code.module.words, own);
  }
  return code;
}

}  // namespace weft::vulkan
