#include "backends/vulkan/graphics.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "backends/vulkan/pipeline.hpp"

namespace weft::vulkan {
namespace {

static_assert(sizeof(Draw) == sizeof(VkDrawIndirectCommand) &&
              sizeof(IndexedDraw) == sizeof(VkDrawIndexedIndirectCommand));

template <class Integer>
Integer saturated(double value) {
  using Range = std::numeric_limits<Integer>;
  return value > Range::min() ? static_cast<Integer>(std::min<double>(value, Range::max()))
                              : Range::min();
}

VkClearValue clear_value_of(const Image& image, const Color& color) {
  VkClearValue value{};
  if (image.format().aspects != VK_IMAGE_ASPECT_COLOR_BIT) {
    value.depthStencil = {static_cast<float>(color.r), saturated<std::uint8_t>(color.g)};
    return value;
  }
  const std::array channels = {color.r, color.g, color.b, color.a};
  if (image.scalar() == DType::u32) {
    std::ranges::transform(channels, value.color.uint32, saturated<std::uint32_t>);
  } else if (image.scalar() == DType::i32) {
    std::ranges::transform(channels, value.color.int32, saturated<std::int32_t>);
  } else {
    std::ranges::copy(channels, value.color.float32);
  }
  return value;
}

VkRenderingAttachmentInfoKHR attachment_of(const hal::Attachment& target) {
  const View& view = view_of(*target.view);
  VkRenderingAttachmentInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO_KHR,
      .imageView = view.for_passes(),
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp =
          target.load == Load::clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
      .storeOp = target.discard ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
      .clearValue = clear_value_of(view.image(), target.clear)};
  if (target.resolve == nullptr) return info;
  info.resolveMode = view.image().scalar() == DType::f32 ? VK_RESOLVE_MODE_AVERAGE_BIT
                                                         : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  info.resolveImageView = view_of(*target.resolve).for_passes();
  info.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return info;
}

/// The targets of one pass, in Vulkan's terms.
class Attachments {
 public:
  void assign(const hal::Targets& targets) {
    count_ = targets.colors.size();
    extent_ = {targets.width, targets.height};
    for (std::uint32_t i = 0; i < count_; ++i) {
      colors_.at(i) = attachment_of(targets.colors[i]);
      formats_.at(i) = view_of(*targets.colors[i].view).image().format().handle;
    }
    const bool has_depth = targets.depth.view != nullptr;
    const Image& image = view_of(*(has_depth ? targets.depth : targets.colors[0]).view).image();
    samples_ = image.samples();
    depth_format_ = has_depth ? image.format().handle : VK_FORMAT_UNDEFINED;
    has_stencil_ = (image.format().aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
    if (has_depth) depth_ = attachment_of(targets.depth);
  }

  /// What a secondary command buffer is told.
  VkCommandBufferInheritanceRenderingInfoKHR formats() const {
    return {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO_KHR,
            .colorAttachmentCount = count_,
            .pColorAttachmentFormats = formats_.data(),
            .depthAttachmentFormat = depth_format_,
            .stencilAttachmentFormat = has_stencil_ ? depth_format_ : VK_FORMAT_UNDEFINED,
            .rasterizationSamples = samples_};
  }

  VkRenderingInfoKHR rendering() const {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO_KHR,
            .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT_KHR,
            .renderArea = {.extent = extent_},
            .layerCount = 1,
            .colorAttachmentCount = count_,
            .pColorAttachments = colors_.data(),
            .pDepthAttachment = depth_format_ != VK_FORMAT_UNDEFINED ? &depth_ : nullptr,
            .pStencilAttachment = has_stencil_ ? &depth_ : nullptr};
  }

  std::uint64_t texels() const { return std::uint64_t{extent_.width} * extent_.height; }

 private:
  std::array<VkRenderingAttachmentInfoKHR, hal::most_color_targets> colors_{};
  std::array<VkFormat, hal::most_color_targets> formats_{};
  std::uint32_t count_ = 0;
  VkRenderingAttachmentInfoKHR depth_{};
  VkFormat depth_format_ = VK_FORMAT_UNDEFINED;
  bool has_stencil_ = false;
  VkSampleCountFlagBits samples_ = VK_SAMPLE_COUNT_1_BIT;
  VkExtent2D extent_{};
};

/// Writes draws straight into a list, each after those of its arguments that have changed.
class Pass final : public hal::Pass {
 public:
  Pass(const CommandPool& pool, Stream& stream, DrawLists& lists)
      : api_(pool.context.api), pool_(pool), stream_(stream), lists_(lists) {}

  void begin(const hal::Targets& targets) override {
    if (held_.empty()) lists_.take(held_);
    DrawList& list = held_.front();
    check(api_.vkResetCommandPool(api_.device, list.pool.handle, 0), "start a pass");
    space_ = &list.space;
    space_->reset();
    commands_ = list.commands;
    draws_ = 0;
    attachments_.assign(targets);
    const VkCommandBufferInheritanceRenderingInfoKHR formats = attachments_.formats();
    const VkCommandBufferInheritanceInfo inherited{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .pNext = &formats};
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT |
                                                 VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                        .pInheritanceInfo = &inherited};
    check(api_.vkBeginCommandBuffer(commands_, &info), "start a pass");
    set_viewport(
        {.width = static_cast<float>(targets.width), .height = static_cast<float>(targets.height)});
    set_scissor({.width = targets.width, .height = targets.height});
    set_stencil_reference(0);
    set_blend_constant({});
  }

  void set_pipeline(const hal::Pipeline& pipeline) override {
    const auto& own = static_cast<const Pipeline&>(pipeline);
    if (block_.size() < own.arguments().size()) block_.resize(own.arguments().size());
    layout_ = &own.arguments();
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, own.handle());
    first_changed_ = 0;
    end_changed_ = layout_->constants_size();
    descriptors_changed_ = layout_->has_descriptors();
  }

  void set_argument(std::size_t index, const hal::Argument& argument) override {
    const Route& route = layout_->route(index);
    layout_->put(route, argument, pool_.patterns.address, block_.data());
    if (route.kind == Route::Kind::descriptor) {
      descriptors_changed_ = true;
      return;
    }
    note_changed(route.offset, route.size);
    if (route.length_size != 0) note_changed(route.second_offset, route.length_size);
  }

  void set_vertex_buffer(std::size_t index, const hal::Range& range) override {
    const auto [buffer, offset, size] = in_buffer(range);
    api_.vkCmdBindVertexBuffers2EXT(commands_, index, 1, &buffer, &offset, &size, nullptr);
  }

  void set_index_buffer(const hal::Range& range, std::uint32_t size) override {
    indices_ = in_buffer(range);
    index_type_ = size == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;
    bind_indices(indices_.offset);
  }

  // A negative height turns Vulkan's y upward.
  void set_viewport(const Viewport& viewport) override {
    const auto [x, y, width, height, min_depth, max_depth] = viewport;
    const VkViewport turned{x, y + height, width, -height, min_depth, max_depth};
    api_.vkCmdSetViewport(commands_, 0, 1, &turned);
  }

  void set_scissor(const Scissor& scissor) override {
    const VkRect2D area{
        {static_cast<std::int32_t>(scissor.x), static_cast<std::int32_t>(scissor.y)},
        {scissor.width, scissor.height}};
    api_.vkCmdSetScissor(commands_, 0, 1, &area);
  }

  void set_stencil_reference(std::uint8_t reference) override {
    api_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_FRONT_AND_BACK, reference);
  }

  void set_blend_constant(const Color& color) override {
    const std::array channels = {static_cast<float>(color.r), static_cast<float>(color.g),
                                 static_cast<float>(color.b), static_cast<float>(color.a)};
    api_.vkCmdSetBlendConstants(commands_, channels.data());
  }

  void draw(const Draw& draw) override {
    send_arguments();
    record(draw);
  }

  void draw_indexed(const IndexedDraw& draw) override {
    send_arguments();
    record(draw);
  }

  void draw_with(const Draw& draw, std::size_t index, std::span<const std::byte> value) override {
    send_value(index, value.data());
    record(draw);
  }

  void draw_indexed_with(const IndexedDraw& draw, std::size_t index,
                         std::span<const std::byte> value) override {
    send_value(index, value.data());
    record(draw);
  }

  void draw_indirect(const hal::Range& draws, bool indexed) override {
    send_arguments();
    const Adapter& adapter = pool_.context.adapter;
    const std::uint64_t most =
        adapter.features.core.features.multiDrawIndirect ? adapter.limits.maxDrawIndirectCount : 1;
    const std::uint32_t stride = indexed ? sizeof(IndexedDraw) : sizeof(Draw);
    const auto [buffer, offset, size] = in_buffer(draws);
    const bool is_shifted = indexed && adapter.spirv.is_llvmpipe;
    if (is_shifted) bind_indices(0);
    const auto command = indexed ? api_.vkCmdDrawIndexedIndirect : api_.vkCmdDrawIndirect;
    for (std::uint64_t first = 0; first < size / stride; first += most, ++draws_) {
      command(commands_, buffer, offset + first * stride, std::min(most, size / stride - first),
              stride);
    }
    if (is_shifted) bind_indices(indices_.offset);
  }

  // In an indirect draw, lavapipe 22 ignores the offset that the indices are bound at.
  std::uint32_t indirect_index_shift(const hal::Range& range, std::uint32_t size) const override {
    return pool_.context.adapter.spirv.is_llvmpipe ? in_buffer(range).offset / size : 0;
  }

  void submit() override {
    check(api_.vkEndCommandBuffer(commands_), "record a pass");
    stream_.open().render(attachments_.rendering(), commands_);
    held_.front().draws = draws_;
    lists_.give(held_);
    stream_.count(1 + draws_ + (attachments_.texels() >> 16));
  }

 private:
  using Route = ArgumentLayout::Route;

  // Only changes that touch are pushed as one, since the bytes between two may be out of date.
  void note_changed(std::uint32_t offset, std::uint32_t size) {
    const std::uint32_t first = offset & ~3U, end = (offset + size + 3) & ~3U;
    if ((first > end_changed_ || end < first_changed_) && !layout_->constants_in_memory()) {
      send_constants();
    }
    first_changed_ = end_changed_ == 0 ? first : std::min(first_changed_, first);
    end_changed_ = std::max(end_changed_, end);
  }

  void bind_indices(VkDeviceSize offset) const {
    api_.vkCmdBindIndexBuffer(commands_, indices_.buffer, offset, index_type_);
  }

  void send_constants() {
    if (end_changed_ == 0) return;
    space_->push_constants(commands_, *layout_, block_.data(), first_changed_, end_changed_);
    end_changed_ = 0;
  }

  void send_arguments() {
    send_constants();
    if (!descriptors_changed_) return;
    space_->bind_descriptors(commands_, *layout_, block_.data());
    descriptors_changed_ = false;
  }

  void send_value(std::size_t index, const std::byte* value) {
    const Route& route = layout_->route(index);
    if (route.is_pushed_alone) [[likely]] {
      return api_.vkCmdPushConstants(commands_, layout_->pipeline_layout(), layout_->stages(),
                                     route.offset, route.size, value + route.skipped);
    }
    set_argument(index, {.value = value});
    send_arguments();
  }

  void record(const Draw& draw) {
    ++draws_;
    api_.vkCmdDraw(commands_, draw.vertices, draw.instances, draw.first_vertex,
                   draw.first_instance);
  }

  void record(const IndexedDraw& draw) {
    ++draws_;
    api_.vkCmdDrawIndexed(commands_, draw.indices, draw.instances, draw.first_index,
                          draw.base_vertex, draw.first_instance);
  }

  const Api& api_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  const ArgumentLayout* layout_ = nullptr;
  std::uint64_t draws_ = 0;
  std::vector<std::byte> block_;
  std::uint32_t first_changed_ = 0, end_changed_ = 0;  ///< Of its constants; none if the end is 0.
  bool descriptors_changed_ = false;
  VkDescriptorBufferInfo indices_{};
  VkIndexType index_type_ = VK_INDEX_TYPE_UINT32;
  ArgumentSpace* space_ = nullptr;
  const CommandPool& pool_;
  Stream& stream_;
  DrawLists& lists_;
  DrawLists::Held held_;
  Attachments attachments_;
};

}  // namespace

std::unique_ptr<hal::Pipeline> Graphics::compile(hal::PipelineCode code) {
  const Demands demands{pool_.context.adapter, "pipeline", code.stages.front().reflection.entry};
  const StageCode stages = compile_stages(demands, code);
  auto pipeline = std::make_unique<Pipeline>(pool_.context, textures_, demands, code, stages);
  require_no_validation_message();
  return pipeline;
}

std::unique_ptr<hal::Pass> Graphics::pass() {
  return std::make_unique<Pass>(pool_, stream_, lists_);
}

}  // namespace weft::vulkan
