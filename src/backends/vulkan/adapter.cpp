#include "backends/vulkan/adapter.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "hal/vendors.hpp"

namespace weft::vulkan {
namespace {

/// The extensions that a device offers.
class Extensions {
 public:
  Extensions(const Instance& instance, VkPhysicalDevice device)
      : all_(enumerate<VkExtensionProperties>(instance.vkEnumerateDeviceExtensionProperties, device,
                                              nullptr)) {}
  bool has(std::string_view name) const {
    return std::any_of(all_.begin(), all_.end(),
                       [&](const auto& one) { return one.extensionName == name; });
  }

 private:
  std::vector<VkExtensionProperties> all_;
};

/// Those of an absent extension are zeros.
struct Properties {
  Properties(const Instance& instance, VkPhysicalDevice device, const Extensions& extensions) {
    chain(all, v11);
    chain(all, v12);
    if (extensions.has(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(all, subgroups);
    if (extensions.has(VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) chain(all, buffers);
    if (extensions.has(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) chain(all, nvidia);
    if (extensions.has(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) chain(all, amd);
    if (extensions.has(portability_extension)) chain(all, portability);
    instance.vkGetPhysicalDeviceProperties2(device, &all);
  }

  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills in its id.
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
  VkPhysicalDeviceMaintenance4PropertiesKHR buffers{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD amd{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
  /// `VkPhysicalDevicePortabilitySubsetPropertiesKHR`.
  struct {
    VkStructureType sType = static_cast<VkStructureType>(1000163001);
    void* pNext = nullptr;
    std::uint32_t vertex_stride_alignment = 0;
  } portability;
};

/// Prefers a family that draws if the device can, then one with timestamps and sparse binding.
void choose_queue_family(const Instance& instance, bool can_draw, Adapter& adapter) {
  const auto rank = [&](const VkQueueFamilyProperties& family) {
    const auto has = [&](VkQueueFlags flag) { return (family.queueFlags & flag) != 0; };
    return std::array{has(VK_QUEUE_COMPUTE_BIT), can_draw && has(VK_QUEUE_GRAPHICS_BIT),
                      family.timestampValidBits > 0, has(VK_QUEUE_SPARSE_BINDING_BIT),
                      !has(VK_QUEUE_GRAPHICS_BIT)};
  };
  const auto families = enumerate<VkQueueFamilyProperties>(
      instance.vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  const auto best = std::max_element(families.begin(), families.end(),
                                     [&](auto& a, auto& b) { return rank(a) < rank(b); });
  if (best == families.end() || !rank(*best)[0]) {
    fail(ErrorCode::unsupported, "{} has no compute queue", adapter.info.name);
  }
  adapter.queue_family = best - families.begin();
  adapter.queues = *best;
  adapter.info.graphics = rank(*best)[1];
}

DeviceKind kind_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return DeviceKind::software;
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? DeviceKind::discrete_gpu
                                                      : DeviceKind::integrated_gpu;
}

std::string vendor_of(std::uint32_t id) {
  const std::string_view name = hal::vendor_name(id);
  return name.empty() ? formatted("vendor {:#x}", id) : std::string(name);
}

std::uint32_t compute_units_of(const Properties& properties, DeviceKind kind) {
  if (properties.nvidia.shaderSMCount > 0) return properties.nvidia.shaderSMCount;
  if (properties.amd.activeComputeUnitCount > 0) return properties.amd.activeComputeUnitCount;
  // Other vendors do not say. Too high a guess only splits reductions more finely than need be.
  return kind == DeviceKind::software ? host_threads() : 32;
}

Features features_of(const DeviceFeatures& features, const Properties& properties) {
  constexpr VkSubgroupFeatureFlags operations =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
      VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
      VK_SUBGROUP_FEATURE_QUAD_BIT;
  const VkPhysicalDeviceFeatures& core = features.core.features;
  const VkPhysicalDeviceVulkan12Features& v12 = features.v12;
  const bool int16 = core.shaderInt16 && features.v11.storageBuffer16BitAccess;
  const bool atomic_int64 = v12.shaderBufferInt64Atomics && v12.shaderSharedInt64Atomics;
  return {.f16 = v12.shaderFloat16 && int16,
          .bf16 = int16,
          .f64 = core.shaderFloat64 != VK_FALSE,
          .int8 = v12.shaderInt8 && v12.storageBuffer8BitAccess,
          .int16 = int16,
          .int64 = true,
          .subgroups = (properties.v11.subgroupSupportedOperations & operations) == operations &&
                       (properties.v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0,
          .atomic_int64 = atomic_int64,
          .atomic_f32 = true,
          .atomic_f64 = atomic_int64 && core.shaderFloat64};
}

/// The widths for which a module may ask to keep subnormals, given which must agree.
emit::SpirvFloatWidths subnormals_of(const VkPhysicalDeviceVulkan12Properties& v12) {
  emit::SpirvFloatWidths widths{.f16 = v12.shaderDenormPreserveFloat16 != VK_FALSE,
                                .f32 = v12.shaderDenormPreserveFloat32 != VK_FALSE,
                                .f64 = v12.shaderDenormPreserveFloat64 != VK_FALSE};
  if (v12.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL) return widths;
  widths.f16 = widths.f64 = widths.f16 && widths.f64;
  if (v12.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) {
    widths.f16 = widths.f32 = widths.f64 = widths.f32 && widths.f64;
  }
  return widths;
}

emit::SpirvOptions spirv_options_of(const DeviceFeatures& features, const Properties& properties) {
  const auto& atomics = features.float_atomics;
  const VkPhysicalDeviceVulkan12Properties& v12 = properties.v12;
  emit::SpirvOptions options{.arguments = emit::SpirvArguments::addresses};
  options.max_push_constant_bytes =
      std::min(properties.all.properties.limits.maxPushConstantsSize, 4096U);
  options.storage_atomics = {
      .add_f32 = atomics.shaderBufferFloat32Atomics && atomics.shaderBufferFloat32AtomicAdd,
      .add_f64 = atomics.shaderBufferFloat64Atomics && atomics.shaderBufferFloat64AtomicAdd};
  options.workgroup_atomics = {
      .add_f32 = atomics.shaderSharedFloat32Atomics && atomics.shaderSharedFloat32AtomicAdd,
      .add_f64 = atomics.shaderSharedFloat64Atomics && atomics.shaderSharedFloat64AtomicAdd};
  options.preserves_specials = {.f16 = v12.shaderSignedZeroInfNanPreserveFloat16 != VK_FALSE,
                                .f32 = v12.shaderSignedZeroInfNanPreserveFloat32 != VK_FALSE,
                                .f64 = v12.shaderSignedZeroInfNanPreserveFloat64 != VK_FALSE};
  options.preserves_subnormals = subnormals_of(v12);
  if (v12.shaderRoundingModeRTEFloat16 && v12.shaderRoundingModeRTEFloat32 &&
      v12.shaderRoundingModeRTEFloat64) {
    options.rounds_to_nearest = {.f16 = true, .f32 = true, .f64 = true};
  }
  options.approximates_division =
      properties.all.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  options.is_llvmpipe = v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  return options;
}

void describe_memory(const Instance& instance, const Properties& properties, Adapter& adapter) {
  const VkPhysicalDeviceLimits& limits = properties.all.properties.limits;
  AdapterInfo& info = adapter.info;
  instance.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  for (const auto& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
    info.memory_bytes = std::max<std::uint64_t>(info.memory_bytes, heap.size);
  }
  const std::uint64_t stated = properties.buffers.maxBufferSize;
  const std::uint64_t buffer = stated > 0 ? stated : properties.v11.maxMemoryAllocationSize;
  // Rounded down, so that a driver's padding cannot take a buffer past the limit.
  adapter.allocation_bytes =
      std::min<std::uint64_t>(buffer, properties.v11.maxMemoryAllocationSize) >> 21 << 21;
  adapter.allocation_count = limits.maxMemoryAllocationCount;
  adapter.shares_memory = info.kind != DeviceKind::discrete_gpu;
  const bool sparse = adapter.features.core.features.sparseBinding &&
                      (adapter.queues.queueFlags & VK_QUEUE_SPARSE_BINDING_BIT) != 0;
  const std::uint64_t joined = std::min<std::uint64_t>(buffer, limits.sparseAddressSpaceSize);
  info.limits.buffer_bytes =
      std::min(info.memory_bytes, std::max(adapter.allocation_bytes, sparse ? joined : 0));
}

void describe_kernels(const Properties& properties, Adapter& adapter) {
  const VkPhysicalDeviceProperties& core = properties.all.properties;
  AdapterInfo& info = adapter.info;
  adapter.spirv = spirv_options_of(adapter.features, properties);
  adapter.code_identity = formatted(
      "vulkan {} {} {} {} {}", info.name, info.driver, core.driverVersion,
      properties.v11.subgroupSize, hash_of(std::as_bytes(std::span(core.pipelineCacheUUID))).hex());
  info.features = features_of(adapter.features, properties);
  adapter.limits = core.limits;
  adapter.subgroup_operations = properties.v11.subgroupSupportedOperations;
  adapter.subgroup_stages = properties.v11.subgroupSupportedStages;
  adapter.vertex_stride_alignment = std::max(properties.portability.vertex_stride_alignment, 1U);
  info.subnormals = adapter.spirv.preserves_subnormals.f32;
  info.subgroup_size = properties.v11.subgroupSize;
  if (adapter.features.subgroups.subgroupSizeControl &&
      (properties.subgroups.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
    adapter.pinned_invocations =
        std::min(properties.subgroups.maxComputeWorkgroupSubgroups, 1U << 16) * info.subgroup_size;
  }
  if (properties.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) info.limits.loop_iterations = 65535;
  info.limits.workgroup_bytes = core.limits.maxComputeSharedMemorySize;
  info.limits.workgroup_invocations = core.limits.maxComputeWorkGroupInvocations;
  info.limits.workgroup_size = std::to_array(core.limits.maxComputeWorkGroupSize);
  info.limits.dispatch_groups = std::to_array(core.limits.maxComputeWorkGroupCount);
}

// Both the units and the fallback divide a matrix by the subgroup's width, so it must be known.
void describe_matrices(const Instance& instance, Adapter& adapter) {
  AdapterInfo& info = adapter.info;
  if (adapter.pinned_invocations < info.limits.workgroup_invocations) return;
  if (adapter.features.matrices.matrices != VK_FALSE) {
    info.matrix_units.shapes =
        matrix_shapes(instance, adapter.handle, adapter.features.bf16.matrices != VK_FALSE);
  }
  adapter.spirv.tiles = {.lanes = info.subgroup_size,
                         .units = info.matrix_units,
                         .workgroup_bytes = info.limits.workgroup_bytes};
}

}  // namespace

Adapter describe(const Instance& instance, VkPhysicalDevice device) {
  VkPhysicalDeviceProperties core{};
  instance.vkGetPhysicalDeviceProperties(device, &core);
  Adapter adapter{.handle = device,
                  .info = {.backend = Backend::vulkan,
                           .kind = kind_of(core.deviceType),
                           .name = core.deviceName,
                           .vendor = vendor_of(core.vendorID)},
                  .tick_nanoseconds = core.limits.timestampPeriod};
  AdapterInfo& info = adapter.info;
  const std::string version = formatted("Vulkan {}.{}", VK_API_VERSION_MAJOR(core.apiVersion),
                                        VK_API_VERSION_MINOR(core.apiVersion));
  if (core.apiVersion < VK_API_VERSION_1_2) {
    fail(ErrorCode::unsupported, "{} has {}, and 1.2 or later is needed", info.name, version);
  }

  const Extensions extensions(instance, device);
  // A device that offers the portability subset must be told that it is understood.
  for (const char* name :
       {portability_extension, VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME,
        VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
        matrix_extension, bf16_extension, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
        VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME,
        VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME}) {
    if (extensions.has(name)) adapter.extensions.push_back(name);
  }
  DeviceFeatures offered;
  link(offered, adapter.extensions);
  VkPhysicalDeviceRobustness2FeaturesEXT strict{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  if (extensions.has(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME)) chain(offered.core, strict);
  instance.vkGetPhysicalDeviceFeatures2(device, &offered.core);
  adapter.has_strict_robustness = strict.robustBufferAccess2 != VK_FALSE;
  require_features(offered, info.name);
  adapter.features = used_of(offered);
  const bool can_draw = offered.rendering.dynamicRendering &&
                        offered.dynamic_state.extendedDynamicState &&
                        environment("WEFT_VULKAN_COMPUTE_ONLY") != "1";
  choose_queue_family(instance, can_draw, adapter);
  if (info.graphics) add_graphics(adapter.features, offered);
  adapter.has_swapchains = info.graphics && instance.vkDestroySurfaceKHR != nullptr &&
                           extensions.has(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (adapter.has_swapchains) adapter.extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

  const Properties properties(instance, device, extensions);
  info.driver =
      formatted("{}, {} {}", version, properties.v12.driverName, properties.v12.driverInfo);
  info.compute_units = compute_units_of(properties, info.kind);
  describe_memory(instance, properties, adapter);
  describe_kernels(properties, adapter);
  describe_matrices(instance, adapter);
  return adapter;
}

}  // namespace weft::vulkan
