#include "backends/vulkan/graphics.hpp"

#include <algorithm>
#include <array>

#include "backends/vulkan/attachments.hpp"
#include "backends/vulkan/draw_run.hpp"
#include "backends/vulkan/pipeline.hpp"

namespace weft::vulkan {
namespace {

static_assert(sizeof(Draw) == sizeof(VkDrawIndirectCommand) &&
              sizeof(IndexedDraw) == sizeof(VkDrawIndexedIndirectCommand));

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
    run_.reset({});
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
    end_run();
    const auto& own = static_cast<const Pipeline&>(pipeline);
    if (block_.size() < own.arguments().size()) block_.resize(own.arguments().size());
    pipeline_ = &own;
    layout_ = &own.arguments();
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, own.handle());
    first_changed_ = 0;
    end_changed_ = layout_->constants_size();
    descriptors_changed_ = layout_->has_descriptors();
  }

  void set_argument(std::size_t index, const hal::Argument& argument) override {
    end_run();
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
    end_run();
    const auto [buffer, offset, size] = in_buffer(range);
    api_.vkCmdBindVertexBuffers2EXT(commands_, index, 1, &buffer, &offset, &size, nullptr);
  }

  void set_index_buffer(const hal::Range& range, std::uint32_t size) override {
    end_run();
    indices_ = in_buffer(range);
    index_type_ = size == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;
    bind_indices(indices_.offset);
  }

  // A negative height turns Vulkan's y upward.
  void set_viewport(const Viewport& viewport) override {
    end_run();
    const auto [x, y, width, height, min_depth, max_depth] = viewport;
    const VkViewport turned{x, y + height, width, -height, min_depth, max_depth};
    api_.vkCmdSetViewport(commands_, 0, 1, &turned);
  }

  void set_scissor(const Scissor& scissor) override {
    end_run();
    const VkRect2D area{
        {static_cast<std::int32_t>(scissor.x), static_cast<std::int32_t>(scissor.y)},
        {scissor.width, scissor.height}};
    api_.vkCmdSetScissor(commands_, 0, 1, &area);
  }

  void set_stencil_reference(std::uint8_t reference) override {
    end_run();
    api_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_FRONT_AND_BACK, reference);
  }

  void set_blend_constant(const Color& color) override {
    end_run();
    const std::array channels = {static_cast<float>(color.r), static_cast<float>(color.g),
                                 static_cast<float>(color.b), static_cast<float>(color.a)};
    api_.vkCmdSetBlendConstants(commands_, channels.data());
  }

  void draw(const Draw& draw) override {
    end_run();
    send_arguments();
    record(draw);
  }

  void draw_indexed(const IndexedDraw& draw) override {
    end_run();
    send_arguments();
    record(draw);
  }

  void draw_with(const Draw& draw, std::size_t index, std::span<const std::byte> value) override {
    add_to_run(draw, index, value.data());
  }

  void draw_indexed_with(const IndexedDraw& draw, std::size_t index,
                         std::span<const std::byte> value) override {
    add_to_run(draw, index, value.data());
  }

  void draw_indirect(const hal::Range& draws, bool indexed) override {
    end_run();
    send_arguments();
    const std::uint32_t stride = indexed ? sizeof(IndexedDraw) : sizeof(Draw);
    record_indirect(in_buffer(draws), draws.size / stride, stride, indexed);
  }

  // In an indirect draw, lavapipe 22 ignores the offset that the indices are bound at.
  std::uint32_t indirect_index_shift(const hal::Range& range, std::uint32_t size) const override {
    return pool_.context.adapter.spirv.is_llvmpipe ? in_buffer(range).offset / size : 0;
  }

  void submit() override {
    end_run();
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

  void push(std::uint32_t offset, std::uint32_t size, const void* bytes) const {
    api_.vkCmdPushConstants(commands_, layout_->pipeline_layout(), layout_->stages(), offset, size,
                            bytes);
  }

  template <class Command>
  void add_to_run(const Command& draw, std::size_t index, const std::byte* value) {
    const DrawRun::Kind kind = DrawRun::kind_of<Command>(index);
    if (run_.has_room() && run_.kind() == kind) return run_.add(draw, value);
    add_to_run_slowly(draw, kind, value);
  }

  template <class Command>
  [[gnu::noinline]] void add_to_run_slowly(const Command& draw, DrawRun::Kind kind,
                                           const std::byte* value) {
    if (run_.kind() != kind) end_run(kind);
    const Route& route = layout_->route(kind.argument);
    if (!route.is_pushed_alone) {
      set_argument(kind.argument, {.value = value});
      send_arguments();
    } else if (run_.count() && start_list(route)) {
      return run_.add(draw, value);
    } else {
      push(route.offset, route.size, value + route.skipped);
    }
    record(draw);
  }

  /// Ends any list of the run, and starts its next if it can have one.
  bool start_list(const Route& route) {
    const DrawRun::Kind kind = run_.kind();
    if (run_.is_listing()) end_list();
    VkPipeline listing = pipeline_->listing(kind.argument, kind.stride(route.size));
    if (listing == VK_NULL_HANDLE) {
      run_.reset(kind);
      return false;
    }
    const bool is_shifted = kind.is_indexed() && pool_.context.adapter.spirv.is_llvmpipe;
    const std::uint32_t index_size = index_type_ == VK_INDEX_TYPE_UINT16 ? 2 : 4;
    run_.start(*space_, route.size, is_shifted ? indices_.offset / index_size : 0);
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, listing);
    return true;
  }

  /// Draws the list, and leaves things as its draws would have one by one.
  void end_list() {
    const DrawRun::Kind kind = run_.kind();
    const hal::Range list = run_.finish(*space_);
    const std::uint64_t address = region_of(list).address + list.offset;
    push(pipeline_->list_address_offset(), sizeof address, &address);
    VkDescriptorBufferInfo draws = in_buffer(list);
    draws.offset += run_.stride() - kind.draw_bytes;
    const std::uint64_t count = list.size / run_.stride();
    record_indirect(draws, count, run_.stride(), kind.is_indexed());
    draws_ += count;
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_->handle());
    const Route& route = layout_->route(kind.argument);
    push(route.offset, route.size, run_.latest());
  }

  /// Comes before anything else is recorded.
  void end_run(const DrawRun::Kind& next = {}) {
    if (run_.is_listing()) end_list();
    run_.reset(next);
  }

  void record_indirect(const VkDescriptorBufferInfo& draws, std::uint64_t count,
                       std::uint32_t stride, bool indexed) {
    const Adapter& adapter = pool_.context.adapter;
    const std::uint64_t most =
        adapter.features.core.features.multiDrawIndirect ? adapter.limits.maxDrawIndirectCount : 1;
    const bool is_shifted = indexed && adapter.spirv.is_llvmpipe;
    if (is_shifted) bind_indices(0);
    const auto command = indexed ? api_.vkCmdDrawIndexedIndirect : api_.vkCmdDrawIndirect;
    for (std::uint64_t first = 0; first < count; first += most, ++draws_) {
      command(commands_, draws.buffer, draws.offset + first * stride, std::min(most, count - first),
              stride);
    }
    if (is_shifted) bind_indices(indices_.offset);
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
  DrawRun run_;
  const Pipeline* pipeline_ = nullptr;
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
  auto pipeline = std::make_unique<Pipeline>(pool_.context, textures_, demands, code,
                                             compile_stages(demands, code));
  require_no_validation_message();
  return pipeline;
}

std::unique_ptr<hal::Pass> Graphics::pass() {
  return std::make_unique<Pass>(pool_, stream_, lists_);
}

}  // namespace weft::vulkan
