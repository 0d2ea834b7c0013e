#include "backends/vulkan/pipeline.hpp"

#include <algorithm>
#include <array>
#include <list>

#include "backends/vulkan/program.hpp"
#include "base/format.hpp"

namespace weft::vulkan {
namespace {

// `Topology`, `Cull`, `Winding`, `BlendOperation` and `StencilOperation` have Vulkan's order.

VkFormat format_of(const VertexAttribute& attribute) {
  // Those of 1 to 4 components, in `VertexType`'s order.
  // clang-format off
  constexpr auto formats = std::to_array<std::array<VkFormat, 4>>({
      {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
       VK_FORMAT_R32G32B32A32_SFLOAT},
      {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16_SFLOAT,
       VK_FORMAT_R16G16B16A16_SFLOAT},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
       VK_FORMAT_R32G32B32A32_UINT},
      {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT,
       VK_FORMAT_R32G32B32A32_SINT},
      {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16_UINT,
       VK_FORMAT_R16G16B16A16_UINT},
      {VK_FORMAT_R16_SINT, VK_FORMAT_R16G16_SINT, VK_FORMAT_R16G16B16_SINT,
       VK_FORMAT_R16G16B16A16_SINT},
      {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8_UINT, VK_FORMAT_R8G8B8A8_UINT},
      {VK_FORMAT_R8_SINT, VK_FORMAT_R8G8_SINT, VK_FORMAT_R8G8B8_SINT, VK_FORMAT_R8G8B8A8_SINT},
      {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16_UNORM,
       VK_FORMAT_R16G16B16A16_UNORM},
      {VK_FORMAT_R16_SNORM, VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16_SNORM,
       VK_FORMAT_R16G16B16A16_SNORM},
      {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_R8G8B8A8_UNORM},
      {VK_FORMAT_R8_SNORM, VK_FORMAT_R8G8_SNORM, VK_FORMAT_R8G8B8_SNORM, VK_FORMAT_R8G8B8A8_SNORM},
  });
  // clang-format on
  static_assert(formats.size() == static_cast<std::size_t>(VertexType::snorm8));
  return formats.at(static_cast<std::size_t>(attribute.type) - 1).at(attribute.components - 1);
}

/// Where the vertex stage's inputs come from.
struct VertexInput {
  VertexInput(const Context& context, const Demands& demands, const hal::PipelineCode& source) {
    const Adapter& adapter = context.adapter;
    const VkPhysicalDeviceLimits& limits = adapter.limits;
    for (const VertexBuffer& buffer : source.options.vertex_buffers) {
      const std::uint32_t stride = buffer.stride.value_or(0);
      demands.within(stride, limits.maxVertexInputBindingStride, "bytes in a vertex");
      demands.feature(stride % adapter.vertex_stride_alignment == 0,
                      formatted("the stride of {} bytes in '{}'", stride, buffer.name));
      for (const VertexAttribute& attribute : buffer.attributes) {
        add(context, demands, source.stages.front().reflection, attribute);
      }
      buffers.push_back(
          {static_cast<std::uint32_t>(buffers.size()), stride,
           buffer.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
    }
    demands.within(buffers.size(), limits.maxVertexInputBindings, "vertex buffers");
  }

  void add(const Context& context, const Demands& demands, const Reflection& stage,
           const VertexAttribute& attribute) {
    const VkPhysicalDeviceLimits& limits = context.adapter.limits;
    const auto input = std::ranges::find_if(stage.inputs, [&](const StageVariable& one) {
      return one.location && one.name == attribute.name;
    });
    if (input == stage.inputs.end()) return;
    const VkVertexInputAttributeDescription& added =
        attributes.emplace_back(VkVertexInputAttributeDescription{
            input->location.value_or(0), static_cast<std::uint32_t>(buffers.size()),
            format_of(attribute), attribute.offset.value_or(0)});
    demands.within(added.location + std::uint64_t{1}, limits.maxVertexInputAttributes,
                   "locations of vertex attributes");
    demands.within(added.offset, limits.maxVertexInputAttributeOffset,
                   "bytes before a vertex attribute");
    VkFormatProperties format{};
    context.instance.vkGetPhysicalDeviceFormatProperties(context.adapter.handle, added.format,
                                                         &format);
    demands.feature((format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0,
                    formatted("the vertex format of '{}'", attribute.name));
  }

  VkPipelineVertexInputStateCreateInfo state() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = static_cast<std::uint32_t>(buffers.size()),
            .pVertexBindingDescriptions = buffers.data(),
            .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
            .pVertexAttributeDescriptions = attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

VkBlendFactor factor_of(const Demands& demands, BlendFactor factor) {
  if (factor <= BlendFactor::one_minus_constant) return static_cast<VkBlendFactor>(factor);
  demands.feature(
      factor < BlendFactor::source1 || demands.adapter.features.core.features.dualSrcBlend,
      "blending from two sources");
  // Vulkan has two more here, for the constant's alpha.
  return static_cast<VkBlendFactor>(static_cast<int>(factor) + 2);
}

VkPipelineColorBlendAttachmentState blending_of(const Demands& demands, const ColorState& target) {
  const auto& [color, alpha] = target.blend;
  const auto [r, g, b, a] = target.write;
  return {.blendEnable = target.blend != Blend{},
          .srcColorBlendFactor = factor_of(demands, color.source),
          .dstColorBlendFactor = factor_of(demands, color.target),
          .colorBlendOp = static_cast<VkBlendOp>(color.operation),
          .srcAlphaBlendFactor = factor_of(demands, alpha.source),
          .dstAlphaBlendFactor = factor_of(demands, alpha.target),
          .alphaBlendOp = static_cast<VkBlendOp>(alpha.operation),
          .colorWriteMask = (r ? 1U : 0U) | (g ? 2U : 0U) | (b ? 4U : 0U) | (a ? 8U : 0U)};
}

/// The formats that a pipeline draws to, and how.
struct Output {
  Output(const Textures& textures, const Demands& demands, const PipelineOptions& options)
      : depth(textures.format(options.depth.format)) {
    const Adapter& adapter = demands.adapter;
    demands.within(options.targets.size(), adapter.limits.maxColorAttachments, "colour targets");
    for (const ColorState& target : options.targets) {
      colors.push_back(textures.format(target.format).handle);
      blends.push_back(blending_of(demands, target));
      demands.feature(adapter.features.core.features.independentBlend ||
                          (target.blend == options.targets.front().blend &&
                           blends.back().colorWriteMask == blends.front().colorWriteMask),
                      "a blend of its own for each target");
    }
  }

  bool has_stencil() const { return (depth.aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0; }

  VkPipelineRenderingCreateInfoKHR formats() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO_KHR,
            .colorAttachmentCount = static_cast<std::uint32_t>(colors.size()),
            .pColorAttachmentFormats = colors.data(),
            .depthAttachmentFormat = depth.handle,
            .stencilAttachmentFormat = has_stencil() ? depth.handle : VK_FORMAT_UNDEFINED};
  }

  VkPipelineColorBlendStateCreateInfo blending() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = static_cast<std::uint32_t>(blends.size()),
            .pAttachments = blends.data()};
  }

  VkPipelineDepthStencilStateCreateInfo tests(const PipelineOptions& options) const {
    const StencilState& stencil = options.stencil;
    const auto side = [&](const StencilFace& face) {
      return VkStencilOpState{.failOp = static_cast<VkStencilOp>(face.fail),
                              .passOp = static_cast<VkStencilOp>(face.pass),
                              .depthFailOp = static_cast<VkStencilOp>(face.depth_fail),
                              .compareOp = compare_op(face.compare),
                              .compareMask = stencil.read_mask,
                              .writeMask = stencil.write_mask};
    };
    const StencilFace back = stencil.back.value_or(stencil.front);
    const bool has_depth = depth.aspects != 0;
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = has_depth,
            .depthWriteEnable = has_depth && options.depth.write,
            .depthCompareOp = compare_op(options.depth.compare),
            .stencilTestEnable =
                has_stencil() && (stencil.front != StencilFace{} || back != StencilFace{}),
            .front = side(stencil.front),
            .back = side(back)};
  }

  const DeviceFormat& depth;
  std::vector<VkFormat> colors;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
};

VkPipelineInputAssemblyStateCreateInfo assembly_of(Topology topology) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
          .topology = static_cast<VkPrimitiveTopology>(topology),
          .primitiveRestartEnable =
              topology == Topology::line_strip || topology == Topology::triangle_strip};
}

VkPipelineRasterizationStateCreateInfo rasterization_of(const PipelineOptions& options) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .cullMode = static_cast<VkCullModeFlags>(options.cull),
          .frontFace = static_cast<VkFrontFace>(options.front),
          .depthBiasEnable = options.depth.bias != 0 || options.depth.slope_bias != 0,
          .depthBiasConstantFactor = options.depth.bias,
          .depthBiasSlopeFactor = options.depth.slope_bias,
          .lineWidth = 1};
}

void require_stages(const Demands& demands, const hal::PipelineCode& source) {
  const VkPhysicalDeviceLimits& limits = demands.adapter.limits;
  const VkPhysicalDeviceFeatures& core = demands.adapter.features.core.features;
  for (std::size_t index = 0; index < source.stages.size(); ++index) {
    const Reflection& stage = source.stages[index].reflection;
    for (const StageVariable& passed : index == 0 ? stage.outputs : stage.inputs) {
      // The position counts as one.
      demands.within(
          passed.location.value_or(0) + std::uint64_t{1},
          std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4 - 1,
          "locations between its stages");
    }
    demands.feature(std::ranges::none_of(stage.bindings, &BindingInfo::writes) ||
                        (index == 0 ? core.vertexPipelineStoresAndAtomics
                                    : core.fragmentStoresAndAtomics) != VK_FALSE,
                    formatted("stores in '{}'", stage.entry));
  }
}

/// The modules of a pipeline's stages, which are needed only while it is made.
struct Shaders {
  Shaders(const Api& api, const std::vector<std::vector<std::uint32_t>>& code,
          const std::array<std::string, 2>& entries) {
    for (std::size_t index = 0; index < code.size(); ++index) {
      load_module(api, code[index], modules.emplace_back(api.device, api.vkDestroyShaderModule));
      stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                        .stage = stage_flag(index),
                        .module = modules.back().handle,
                        .pName = entries.at(index).c_str()});
    }
  }

  std::list<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
};

constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};

constexpr std::array set_by_passes = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_STENCIL_REFERENCE,
                                      VK_DYNAMIC_STATE_BLEND_CONSTANTS};
constexpr VkPipelineDynamicStateCreateInfo dynamic_state{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = static_cast<std::uint32_t>(set_by_passes.size()),
    .pDynamicStates = set_by_passes.data()};

}  // namespace

struct Pipeline::FixedState {
  FixedState(const Context& context, const Textures& textures, const Demands& demands,
             const hal::PipelineCode& source)
      : entries{source.stages.front().reflection.entry, source.stages.back().reflection.entry},
        input(context, demands, source),
        output(textures, demands, source.options),
        assembly(assembly_of(source.options.topology)),
        rasterization(rasterization_of(source.options)),
        samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = static_cast<VkSampleCountFlagBits>(source.options.samples),
                .alphaToCoverageEnable = source.options.alpha_to_coverage},
        tests(output.tests(source.options)) {}

  std::array<std::string, 2> entries;
  VertexInput input;
  Output output;
  VkPipelineInputAssemblyStateCreateInfo assembly;
  VkPipelineRasterizationStateCreateInfo rasterization;
  VkPipelineMultisampleStateCreateInfo samples;
  VkPipelineDepthStencilStateCreateInfo tests;
};

Pipeline::Pipeline(const Context& context, const Textures& textures, const Demands& demands,
                   const hal::PipelineCode& source, StageCode code)
    : context_(context),
      code_(std::move(code)),
      arguments_(context, demands, code_.with_arguments, code_.constants, code_.constants_in_memory,
                 code_.slots),
      fixed_(std::make_unique<FixedState>(context, textures, demands, source)),
      pipeline_(context.api.device, context.api.vkDestroyPipeline) {
  require_stages(demands, source);
  pipeline_.handle = create(code_.modules);
}

Pipeline::~Pipeline() = default;

VkPipeline Pipeline::listing(std::uint32_t argument, std::uint32_t stride) const {
  if (!code_.list) return VK_NULL_HANDLE;
  const Api& api = context_.api;
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] =
      listing_.try_emplace({argument, stride}, api.device, api.vkDestroyPipeline);
  if (!is_new) return known->second.handle;
  ListedValue value = *code_.list;
  value.offset = arguments_.route(argument).offset;
  value.size = arguments_.route(argument).size;
  value.stride = stride;
  try {
    known->second.handle = create(read_from_list(code_.modules, value));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
  }
  return known->second.handle;
}

VkPipeline Pipeline::create(const std::vector<std::vector<std::uint32_t>>& modules) const {
  const auto& [entries, input, output, assembly, rasterization, samples, tests] = *fixed_;
  const Api& api = context_.api;
  const Shaders shaders(api, modules, entries);
  const auto vertices = input.state();
  const auto blending = output.blending();
  const auto formats = output.formats();
  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .pNext = &formats,
                                    .stageCount = static_cast<std::uint32_t>(shaders.stages.size()),
                                    .pStages = shaders.stages.data(),
                                    .pVertexInputState = &vertices,
                                    .pInputAssemblyState = &assembly,
                                    .pViewportState = &one_viewport,
                                    .pRasterizationState = &rasterization,
                                    .pMultisampleState = &samples,
                                    .pDepthStencilState = &tests,
                                    .pColorBlendState = &blending,
                                    .pDynamicState = &dynamic_state,
                                    .layout = arguments_.pipeline_layout()};
  VkPipelineRobustnessCreateInfoEXT robustness{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
      .vertexInputs = bounds_checks(context_.adapter)};
  if (code_.is_robust) {
    robustness.storageBuffers = robustness.uniformBuffers = robustness.vertexInputs;
  }
  if (context_.adapter.features.robustness.pipelineRobustness) chain(info, robustness);
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(api.vkCreateGraphicsPipelines(api.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile a pipeline");
  return pipeline;
}

}  // namespace weft::vulkan
