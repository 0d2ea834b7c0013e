#include "backends/vulkan/stages.hpp"

#include <algorithm>
#include <utility>

#include "backends/vulkan/native.hpp"
#include "backends/vulkan/program.hpp"
#include "base/format.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::vulkan {
namespace {

bool is_runtime_sized(const Layout& layout) {
  const Layout& last = layout.kind == Layout::Kind::structure ? layout.parts.back() : layout;
  return last.kind == Layout::Kind::array && last.count == 0;
}

std::vector<emit::SpirvNeed> needs_of(const hal::PipelineCode& pipeline) {
  using enum emit::SpirvNeed::Kind;
  std::vector<emit::SpirvNeed> needs;
  for (const BindingInfo& argument : pipeline.arguments) {
    const Layout& layout = argument.layout;
    if (argument.kind == BindingKind::texture || argument.kind == BindingKind::sampler) {
      needs.push_back({handle});
    } else if (argument.kind == BindingKind::storage || pipeline.variant.in_buffer(needs.size())) {
      needs.push_back({.kind = address, .runtime_sized = is_runtime_sized(layout)});
    } else {
      needs.push_back({value, layout.size, layout.align});
    }
  }
  return needs;
}

/// Leaves out the outputs that no later stage or target takes, as the validation layer advises.
void drop_idle_outputs(hal::PipelineCode& pipeline, std::size_t index) {
  const auto is_taken = [&](std::uint32_t location) {
    if (index == 1) {
      return location < std::max<std::size_t>(pipeline.options.targets.size(),
                                              pipeline.options.alpha_to_coverage ? 1 : 0);
    }
    return pipeline.stages.size() > 1 &&
           std::ranges::any_of(pipeline.stages[1].reflection.inputs,
                               [&](const StageVariable& one) { return one.location == location; });
  };
  ir::Module& module = *pipeline.stages[index].module;
  constexpr std::size_t dropped = ~std::size_t{0};
  std::vector<std::size_t> numbers;
  for (StageVariable& output : std::exchange(module.outputs, {})) {
    const bool is_kept = !output.location || is_taken(*output.location);
    numbers.push_back(is_kept ? module.outputs.size() : dropped);
    if (is_kept) module.outputs.push_back(std::move(output));
  }
  passes::rewrite(module, [&](ir::Builder& /*builder*/, ir::Node& node) -> ir::Node* {
    if (node.op != ir::Op::stage_output) return &node;
    if (numbers[node.literals[0]] == dropped) return nullptr;
    node.literals[0] = numbers[node.literals[0]];
    return &node;
  });
}

/// Leaves room for the address of a list of values, if one could be used.
void plan_list(const Adapter& adapter, const hal::PipelineCode& pipeline, StageCode& code) {
  constexpr std::uint32_t address_bytes = 8;
  // The position, the size of a point and clip distances take up to four.
  const std::uint32_t locations = std::min(adapter.limits.maxVertexOutputComponents,
                                           adapter.limits.maxFragmentInputComponents) /
                                      4 -
                                  4;
  ListedValue list{.address_offset = code.constants.size};
  for (const StageVariable& output : pipeline.stages.front().reflection.outputs) {
    if (output.location) list.location = std::max(list.location, *output.location + 1);
  }
  // A subgroup may hold several draws of one command, whose values then differ within it.
  const auto has_subgroups = [](const hal::Stage& one) {
    return one.reflection.features.subgroups;
  };
  const VkPhysicalDeviceFeatures& core = adapter.features.core.features;
  if (!core.multiDrawIndirect || !core.drawIndirectFirstInstance ||
      !adapter.features.v11.shaderDrawParameters || list.location >= locations ||
      code.constants.size + address_bytes > adapter.spirv.max_push_constant_bytes ||
      std::ranges::none_of(code.constants.arguments, &emit::SpirvArgument::by_value) ||
      std::ranges::any_of(pipeline.stages, has_subgroups)) {
    return;
  }
  code.constants.size += address_bytes;
  code.list = list;
}

void emit_stages(const Demands& demands, hal::PipelineCode& pipeline, StageCode& code) {
  code.constants =
      emit::lay_out_block(needs_of(pipeline), pipeline.variant.long_arrays, demands.name);
  plan_list(demands.adapter, pipeline, code);
  code.slots = handle_slots(pipeline.arguments);
  for (std::size_t index = 0; index < pipeline.stages.size(); ++index) {
    const hal::Stage& stage = pipeline.stages[index];
    emit::SpirvOptions options = spirv_options(
        demands.adapter, {pipeline.variant, stage.unchecked, pipeline.options.compile.fast_math});
    emit::SpirvBlock& own = options.block.emplace(emit::SpirvBlock{.size = code.constants.size});
    for (const std::size_t argument : stage.arguments) {
      own.arguments.push_back(code.constants.arguments[argument]);
    }
    drop_idle_outputs(pipeline, index);
    emit::SpirvModule module = emit::spirv(*stage.module, options);
    demands.graphics_capabilities(module.words);
    code.constants_in_memory = module.block_in_memory;
    code.modules.push_back(std::move(module.words));
  }
}

void adapt_stages(const Demands& demands, hal::PipelineCode& pipeline, StageCode& code) {
  code.slots = foreign_slots(demands, pipeline.arguments);
  for (const hal::Stage& stage : pipeline.stages) {
    code.is_robust |= checks_bounds(stage.reflection, stage.unchecked);
    code.modules.push_back(adapted(demands, stage.spirv, pipeline.options.compile.file,
                                   stage.reflection, {.numbers = stage.arguments}));
  }
}

}  // namespace

StageCode compile_stages(const Demands& demands, hal::PipelineCode& pipeline) {
  StageCode code;
  const bool is_foreign = pipeline.stages.front().module == nullptr;
  for (std::size_t index = 0; index < pipeline.stages.size(); ++index) {
    const hal::Stage& stage = pipeline.stages[index];
    if ((stage.module == nullptr) != is_foreign) {
      fail(ErrorCode::unsupported,
           "pipeline '{}': a stage in GLSL or SPIR-V cannot be joined to one in WGSL or ZSL",
           demands.name);
    }
    demands.feature(!stage.reflection.features.subgroups ||
                        (demands.adapter.subgroup_stages & stage_flag(index)) != 0,
                    formatted("subgroups in '{}'", stage.reflection.entry));
    if (!stage.arguments.empty()) code.with_arguments |= stage_flag(index);
  }
  if (code.with_arguments == 0) code.with_arguments = stage_flag(0);
  is_foreign ? adapt_stages(demands, pipeline, code) : emit_stages(demands, pipeline, code);
  return code;
}

}  // namespace weft::vulkan
