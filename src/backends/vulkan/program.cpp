#include "backends/vulkan/program.hpp"

#include <bit>
#include <cstring>

#include "backends/vulkan/memory.hpp"
#include "base/bytes.hpp"
#include "compiler/ir/collectives.hpp"
#include "compiler/reflect.hpp"

namespace weft::vulkan {
namespace {

/// An object of the driver's that is needed only while a pipeline is made.
template <class Handle>
class Temporary {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  Temporary(VkDevice device, Destroy destroy) : device_(device), destroy_(destroy) {}
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { destroy_(device_, handle, nullptr); }

  Handle handle = VK_NULL_HANDLE;

 private:
  VkDevice device_;
  Destroy destroy_;
};

VkPipeline create_pipeline(const Context& context, const Code& code, VkPipelineLayout layout,
                           VkPipelineCache cache) {
  const Api& api = context.api;
  const Adapter& adapter = context.adapter;
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = 4 * code.module.words.size(),
                                        .pCode = code.module.words.data()};
  Temporary<VkShaderModule> module(api.device, api.vkDestroyShaderModule);
  check(api.vkCreateShaderModule(api.device, &source, nullptr, &module.handle), "load a kernel");
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.handle,
                .pName = code.module.entry.c_str()},
      .layout = layout};
  const auto checks = adapter.has_strict_robustness
                          ? VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT
                          : VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT;
  VkPipelineRobustnessCreateInfoEXT robustness{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
      .storageBuffers = checks,
      .uniformBuffers = checks};
  if (code.is_robust && adapter.features.robustness.pipelineRobustness) chain(info, robustness);
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT width{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
      .requiredSubgroupSize = adapter.info.subgroup_size};
  // A kernel without subgroup operations is left to the width that the driver finds fastest.
  if (code.uses_subgroups) {
    const auto [x, y, z] = code.workgroup_size;
    if (x * y * z <= adapter.pinned_invocations) chain(info.stage, width);
    if (adapter.features.subgroups.computeFullSubgroups && x % width.requiredSubgroupSize == 0) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    }
  }
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(api.vkCreateComputePipelines(api.device, cache, 1, &info, nullptr, &pipeline),
        "compile a kernel");
  return pipeline;
}

/// Empty if the driver has nothing to give.
std::string contents_of(const Api& api, VkPipelineCache cache) {
  std::size_t size = 0;
  if (api.vkGetPipelineCacheData(api.device, cache, &size, nullptr) != VK_SUCCESS) return {};
  std::string data(size, '\0');
  if (api.vkGetPipelineCacheData(api.device, cache, &size, data.data()) != VK_SUCCESS) return {};
  data.resize(size);
  return data;
}

}  // namespace

std::string Code::to_bytes() const {
  ByteWriter writer;
  const std::string_view words(reinterpret_cast<const char*>(module.words.data()),
                               4 * module.words.size());
  writer(workgroup_size, uses_subgroups, pipeline_cache, words, module.entry, module.block_size,
         module.block_in_memory, module.arguments.size());
  for (const emit::SpirvArgument& place : module.arguments) {
    writer(place.by_value, place.offset, place.size, place.length_size, place.length_offset);
  }
  writer(is_robust, slots.has_value(), slots ? slots->size() : 0);
  for (const DescriptorSlot& slot : slots.value_or(std::vector<DescriptorSlot>())) {
    writer(slot.name, slot.kind, slot.is_table, slot.count, slot.value_size);
  }
  return writer.take();
}

Code Code::from_bytes(std::string_view bytes) {
  Code code;
  emit::SpirvModule& module = code.module;
  ByteReader reader(bytes);
  std::string words;
  std::size_t count = 0;
  reader(code.workgroup_size, code.uses_subgroups, code.pipeline_cache, words, module.entry,
         module.block_size, module.block_in_memory, count);
  module.words.resize(words.size() / 4);
  words.copy(reinterpret_cast<char*>(module.words.data()), 4 * module.words.size());
  while (module.arguments.size() < count) {
    emit::SpirvArgument& place = module.arguments.emplace_back();
    reader(place.by_value, place.offset, place.size, place.length_size, place.length_offset);
  }
  bool has_slots = false;
  reader(code.is_robust, has_slots, count);
  if (has_slots) code.slots.emplace();
  while (has_slots && code.slots->size() < count) {
    DescriptorSlot& slot = code.slots->emplace_back();
    reader(slot.name, slot.kind, slot.is_table, slot.count, slot.value_size);
  }
  return code;
}

Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options) {
  const Reflection kernel = reflect(module);
  emit::SpirvOptions spirv = adapter.spirv;
  spirv.unchecked = options.unchecked;
  spirv.fast_math = options.fast_math;
  spirv.long_arrays = options.variant.long_arrays;
  spirv.split_grid = options.variant.split_grid;
  spirv.aliased = options.variant.aliased;
  for (std::size_t index = 0; index < kernel.bindings.size(); ++index) {
    spirv.in_buffer.push_back(options.variant.in_buffer(index));
  }
  // Drivers fill subgroups in order along x, but may tile a workgroup that has more dimensions.
  const bool has_collectives_by_subgroup =
      adapter.info.features.subgroups && module.invocations() == module.workgroup_size[0] &&
      module.invocations() <= adapter.pinned_invocations && ir::collective_bytes(module) != 0;
  if (has_collectives_by_subgroup) spirv.subgroup_size = adapter.info.subgroup_size;
  return {.module = emit::spirv(module, spirv),
          .workgroup_size = kernel.workgroup_size,
          .uses_subgroups = kernel.features.subgroups || has_collectives_by_subgroup};
}

Program::Program(const Context& context, Code& code)
    : context_(context),
      places_(code.module.arguments),
      invocations_(code.workgroup_size[0] * code.workgroup_size[1] * code.workgroup_size[2]),
      block_size_(code.module.block_size),
      block_in_memory_(code.module.block_in_memory) {
  const Api& api = context.api;
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = code.pipeline_cache.size(),
                                       .pInitialData = code.pipeline_cache.data()};
  Temporary<VkPipelineCache> cache(api.device, api.vkDestroyPipelineCache);
  check(api.vkCreatePipelineCache(api.device, &info, nullptr, &cache.handle), "load a kernel");
  if (code.slots) {
    descriptors_ = std::make_unique<DescriptorLayout>(context, *code.slots);
    block_size_ = descriptors_->block_size();
  }
  pipeline_ = create_pipeline(
      context, code, code.slots ? descriptors_->pipeline_layout() : context.layout, cache.handle);
  if (code.pipeline_cache.empty()) code.pipeline_cache = contents_of(api, cache.handle);
}

Program::~Program() { context_.api.vkDestroyPipeline(context_.api.device, pipeline_, nullptr); }

void Program::pack(std::span<const hal::Argument> arguments, std::uint64_t nowhere,
                   std::byte* block) const {
  static_assert(std::endian::native == std::endian::little);
  if (descriptors_ != nullptr) return descriptors_->pack(arguments, block);
  const emit::SpirvArgument* place = places_.data();
  for (const hal::Argument& argument : arguments) {
    if (place->by_value) {
      std::memcpy(block + place->offset, argument.value, place->size);
    } else {
      const hal::Range& range = argument.buffer;
      const std::uint64_t address =
          range.size == 0 ? nowhere : region_of(range).address + range.offset;
      std::memcpy(block + place->offset, &address, 8);
      if (place->length_size == 4) std::memcpy(block + place->length_offset, &argument.length, 4);
      if (place->length_size == 8) std::memcpy(block + place->length_offset, &argument.length, 8);
    }
    ++place;
  }
}

}  // namespace weft::vulkan
