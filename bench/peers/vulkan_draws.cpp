// The least that Vulkan needs for the sprites: push constants and a draw for each, through the
// driver's own entry points, in one primary command buffer whose pool is reset for each round.
// Weft's back end makes the pipeline and the target.

#include <cstring>

#include "backends/vulkan/pipeline.hpp"
#include "base/format.hpp"
#include "bench/peers/relay.hpp"
#include "bench/peers/sprites.hpp"
#include "bench/peers/vulkan_peer.hpp"
#include "cli/bench/row.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::benchmark {
namespace {

constexpr std::uint32_t side = sprite_target_side;

vulkan::Pipeline make_pipeline(const vulkan::Context& context, const vulkan::Textures& textures) {
  const std::string text(embedded_text(kernel_files(), "sprite.wgsl"));
  const PipelineOptions options{.targets = {{Format::rgba8unorm}},
                                .topology = Topology::triangle_strip};
  hal::PipelineCode code{options};
  for (const char* entry : {"place", "paint"}) {
    hal::Stage& stage = code.stages.emplace_back();
    stage.module = wgsl::translate({"sprite.wgsl", text}, entry);
    stage.reflection = reflect(*stage.module);
    stage.arguments = {0};
  }
  std::vector<BindingInfo> arguments = code.stages.front().reflection.bindings;
  code.arguments = arguments;
  const vulkan::Demands demands{context.adapter, "pipeline", "place"};
  return {context, textures, demands, code, compile_stages(demands, code)};
}

class Frame {
 public:
  Frame(const vulkan::Context& context, const vulkan::Pipeline& pipeline, VkImageView target)
      : api_(context.api),
        pipeline_(pipeline),
        target_(target),
        pool_(api_.device, api_.vkDestroyCommandPool) {
    const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = context.adapter.queue_family};
    vulkan::check(api_.vkCreateCommandPool(api_.device, &info, nullptr, &pool_.handle),
                  "make a command pool");
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = pool_.handle,
                                          .commandBufferCount = 1};
    vulkan::check(api_.vkAllocateCommandBuffers(api_.device, &one, &commands_),
                  "make a command buffer");
  }

  VkCommandBuffer record(std::span<const Sprite> sprites) const {
    begin();
    VkCommandBuffer commands = commands_;
    VkPipelineLayout layout = pipeline_.arguments().pipeline_layout();
    const VkShaderStageFlags stages = pipeline_.arguments().stages();
    const auto push = api_.vkCmdPushConstants;
    const auto draw = api_.vkCmdDraw;
    for (const Sprite& sprite : sprites) {
      push(commands, layout, stages, 0, sizeof sprite, &sprite);
      draw(commands, 4, 1, 0, 0);
    }
    api_.vkCmdEndRenderingKHR(commands);
    const VkMemoryBarrier drawn{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    api_.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &drawn, 0, nullptr, 0,
                              nullptr);
    vulkan::check(api_.vkEndCommandBuffer(commands), "record a pass");
    return commands;
  }

 private:
  void begin() const {
    api_.vkResetCommandPool(api_.device, pool_.handle, 0);
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    vulkan::check(api_.vkBeginCommandBuffer(commands_, &once), "start a pass");
    const VkRenderingAttachmentInfoKHR color{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO_KHR,
        .imageView = target_,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfoKHR pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO_KHR,
                                  .renderArea = {.extent = {side, side}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color};
    api_.vkCmdBeginRenderingKHR(commands_, &pass);
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle());
    const VkViewport y_upward{0, side, side, -float{side}, 0, 1};
    api_.vkCmdSetViewport(commands_, 0, 1, &y_upward);
    api_.vkCmdSetScissor(commands_, 0, 1, &pass.renderArea);
  }

  const vulkan::Api& api_;
  const vulkan::Pipeline& pipeline_;
  VkImageView target_;
  vulkan::Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace

void raw_draws(RawDevice& device, std::uint32_t count) {
  const AdapterInfo& info = device.context.adapter.info;
  if (!info.graphics) fail(ErrorCode::unsupported, "{} has no graphics", info.name);
  vulkan::Stream& stream = device.stream;
  vulkan::Textures textures(device.pool, stream);
  const auto target = textures.image(
      {.format = Format::rgba8unorm, .width = side, .height = side, .levels = 1}, {});
  const auto view = textures.view(*target, {});
  textures.reset(*target, false);
  stream.open().enter(vulkan::Debts::graphics);
  stream.tickets().wait(stream.signal());

  const vulkan::Pipeline pipeline = make_pipeline(device.context, textures);
  const Frame frame(device.context, pipeline, vulkan::view_of(*view).for_passes());
  const std::vector<Sprite> sprites = make_sprites(count);
  vulkan::Mark end;
  const double time =
      relay_milliseconds([&] { end = stream.submit(frame.record(sprites)); }, [&] { end.wait(); });

  std::vector<std::uint32_t> texels(std::size_t{side} * side);
  const hal::Allocation host = device.allocator.require(vulkan::Purpose::host, 4 * texels.size());
  textures.copy(hal::Range{host.handle, 0, host.size},
                hal::Box{.image = target.get(), .size = {side, side, 1}});
  stream.tickets().wait(stream.signal());
  std::memcpy(texels.data(), host.host, host.size);
  print_time("raw Vulkan", "draws", count, time, wrong_sprite_texels(texels, count) == 0);
}

}  // namespace weft::benchmark
