#include "backends/vulkan/program.hpp"

#include "base/bytes.hpp"
#include "compiler/ir/collectives.hpp"
#include "compiler/reflect.hpp"

namespace weft::vulkan {
namespace {

VkPipeline create_pipeline(const Context& context, const Code& code, VkPipelineLayout layout,
                           VkPipelineCache cache) {
  const Api& api = context.api;
  const Adapter& adapter = context.adapter;
  Owned<VkShaderModule> module(api.device, api.vkDestroyShaderModule);
  load_module(api, code.module.words, module);
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.handle,
                .pName = code.module.entry.c_str()},
      .layout = layout};
  VkPipelineRobustnessCreateInfoEXT robustness{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
      .storageBuffers = bounds_checks(adapter),
      .uniformBuffers = bounds_checks(adapter)};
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
  writer(is_robust, !slots.empty(), slots.size());
  for (const Slot& slot : slots) {
    writer(slot.name, slot.type, slot.is_table, slot.count, slot.value_size, slot.first_byte);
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
  while (has_slots && code.slots.size() < count) {
    Slot& slot = code.slots.emplace_back();
    reader(slot.name, slot.type, slot.is_table, slot.count, slot.value_size, slot.first_byte);
  }
  return code;
}

emit::SpirvOptions spirv_options(const Adapter& adapter, const hal::ProgramOptions& options) {
  emit::SpirvOptions spirv = adapter.spirv;
  spirv.unchecked = options.unchecked;
  spirv.fast_math = options.fast_math;
  spirv.long_arrays = options.variant.long_arrays;
  spirv.split_grid = options.variant.split_grid;
  spirv.aliased = options.variant.aliased;
  return spirv;
}

VkPipelineRobustnessBufferBehaviorEXT bounds_checks(const Adapter& adapter) {
  return adapter.has_strict_robustness
             ? VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT
             : VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT;
}

void load_module(const Api& api, const std::vector<std::uint32_t>& words,
                 Owned<VkShaderModule>& module) {
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = 4 * words.size(),
                                        .pCode = words.data()};
  check(api.vkCreateShaderModule(api.device, &source, nullptr, &module.handle), "load a shader");
}

Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options) {
  const Reflection kernel = reflect(module);
  emit::SpirvOptions spirv = spirv_options(adapter, options);
  spirv.in_buffer = options.variant.in_buffers(module);
  // Drivers fill subgroups in order along x, but may tile a workgroup that has more dimensions.
  const bool has_collectives_by_subgroup =
      adapter.info.features.subgroups && module.invocations() == module.workgroup_size[0] &&
      module.invocations() <= adapter.pinned_invocations && ir::collective_bytes(module) != 0;
  if (has_collectives_by_subgroup) spirv.subgroup_size = adapter.info.subgroup_size;
  return {.module = emit::spirv(module, spirv),
          .workgroup_size = kernel.workgroup_size,
          .uses_subgroups = kernel.features.subgroups || has_collectives_by_subgroup,
          .slots = handle_slots(kernel.bindings)};
}

Program::Program(const Context& context, Code& code)
    : arguments_(context, {context.adapter, "kernel", code.module.entry},
                 VK_SHADER_STAGE_COMPUTE_BIT, {code.module.arguments, code.module.block_size},
                 code.module.block_in_memory, code.slots),
      pipeline_(context.api.device, context.api.vkDestroyPipeline),
      invocations_(code.workgroup_size[0] * code.workgroup_size[1] * code.workgroup_size[2]) {
  Demands{context.adapter, "kernel", code.module.entry}.graphics_capabilities(code.module.words);
  const Api& api = context.api;
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = code.pipeline_cache.size(),
                                       .pInitialData = code.pipeline_cache.data()};
  Owned<VkPipelineCache> cache(api.device, api.vkDestroyPipelineCache);
  check(api.vkCreatePipelineCache(api.device, &info, nullptr, &cache.handle), "load a kernel");
  pipeline_.handle = create_pipeline(context, code, arguments_.pipeline_layout(), cache.handle);
  if (code.pipeline_cache.empty()) code.pipeline_cache = contents_of(api, cache.handle);
}

}  // namespace weft::vulkan
