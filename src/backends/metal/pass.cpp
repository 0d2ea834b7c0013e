#include "backends/metal/pass.hpp"

#include <utility>

#include "backends/metal/image.hpp"
#include "backends/metal/pipeline.hpp"
#include "base/texel_format.hpp"

namespace weft::metal {
namespace {

/// Open passes hold command buffers that never end by themselves, so they must not fill the queue.
constexpr std::uint32_t most_open_passes = Queue::capacity / 2;

static_assert(sizeof(Draw) == sizeof(MTL::DrawPrimitivesIndirectArguments));
static_assert(sizeof(IndexedDraw) == sizeof(MTL::DrawIndexedPrimitivesIndirectArguments));

void attach(MTL::RenderPassAttachmentDescriptor& target, const hal::Attachment& attachment) {
  const auto& view = static_cast<const View&>(*attachment.view);
  target.setTexture(view.image().texture());
  target.setLevel(view.range().level);
  target.setSlice(view.range().layer);
  target.setLoadAction(attachment.load == Load::clear ? MTL::LoadActionClear : MTL::LoadActionLoad);
  if (attachment.resolve == nullptr) {
    return target.setStoreAction(attachment.discard ? MTL::StoreActionDontCare
                                                    : MTL::StoreActionStore);
  }
  const auto& resolved = static_cast<const View&>(*attachment.resolve);
  target.setResolveTexture(resolved.image().texture());
  target.setResolveLevel(resolved.range().level);
  target.setResolveSlice(resolved.range().layer);
  target.setStoreAction(attachment.discard ? MTL::StoreActionMultisampleResolve
                                           : MTL::StoreActionStoreAndMultisampleResolve);
}

class StageTables final : public Tables {
 public:
  StageTables(const Queue& queue, const Ref<MTL::RenderCommandEncoder>& encoder, bool is_vertex)
      : Tables(queue.spare()), encoder_(encoder), is_vertex_(is_vertex) {}

 private:
  void set_buffer(const hal::Range& range, std::uint32_t slot) override {
    is_vertex_ ? encoder_->setVertexBuffer(buffer_of(range), range.offset, slot)
               : encoder_->setFragmentBuffer(buffer_of(range), range.offset, slot);
  }
  void set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) override {
    is_vertex_ ? encoder_->setVertexBytes(bytes, size, slot)
               : encoder_->setFragmentBytes(bytes, size, slot);
  }
  void set_view(const hal::View& view, std::uint32_t slot) override {
    is_vertex_ ? encoder_->setVertexTexture(texture_of(view).get(), slot)
               : encoder_->setFragmentTexture(texture_of(view).get(), slot);
  }
  void set_sampler(const hal::Sampler& sampler, std::uint32_t slot) override {
    is_vertex_ ? encoder_->setVertexSamplerState(state_of(sampler), slot)
               : encoder_->setFragmentSamplerState(state_of(sampler), slot);
  }
  std::uint64_t use_by_address(const hal::Range& range, bool writes) override {
    encoder_->useResource(buffer_of(range), usage_of(writes),
                          is_vertex_ ? MTL::RenderStageVertex : MTL::RenderStageFragment);
    return buffer_of(range)->gpuAddress() + range.offset;
  }

  const Ref<MTL::RenderCommandEncoder>& encoder_;
  bool is_vertex_;
};

// Setting state and drawing make no objects, so they need no `Pool`.
class Pass final : public hal::Pass {
 public:
  Pass(Queue& queue, std::atomic<std::uint32_t>& open_passes)
      : queue_(queue), open_passes_(open_passes) {}
  ~Pass() override {
    const Pool pool;
    end();
  }

  void begin(const hal::Targets& targets) override {
    const Pool pool;
    end();
    if (open_passes_ >= most_open_passes) {
      fail(ErrorCode::limit_exceeded, "begin_pass: Metal's limit of {} open passes is reached",
           most_open_passes);
    }
    const Ref<MTL::CommandBuffer> commands = queue_.new_commands();
    encoder_ = begin_rendering(*commands.get(), targets);
    commands_ = commands;
    ++open_passes_;
  }

  void set_pipeline(const hal::Pipeline& pipeline) override {
    pipeline_ = &static_cast<const Pipeline&>(pipeline);
    pipeline_->apply(*encoder_.get());
  }

  void set_argument(std::size_t index, const hal::Argument& argument) override {
    pipeline_->vertex().set_argument(vertex_, index, argument);
    pipeline_->fragment().set_argument(fragment_, index, argument);
  }

  void set_vertex_buffer(std::size_t index, const hal::Range& range) override {
    pipeline_->vertex().set_vertex_buffer(vertex_, index, range);
  }

  void set_index_buffer(const hal::Range& range, std::uint32_t size) override {
    indices_ = range;
    index_bytes_ = size;
  }

  void set_viewport(const Viewport& viewport) override {
    encoder_->setViewport({viewport.x, viewport.y, viewport.width, viewport.height,
                           viewport.min_depth, viewport.max_depth});
  }
  void set_scissor(const Scissor& scissor) override {
    encoder_->setScissorRect({scissor.x, scissor.y, scissor.width, scissor.height});
  }
  void set_stencil_reference(std::uint8_t reference) override {
    encoder_->setStencilReferenceValue(reference);
  }
  void set_blend_constant(const Color& color) override {
    encoder_->setBlendColor(static_cast<float>(color.r), static_cast<float>(color.g),
                            static_cast<float>(color.b), static_cast<float>(color.a));
  }

  void draw(const Draw& draw) override {
    if (draw.vertices == 0 || draw.instances == 0) return;
    flush();
    encoder_->drawPrimitives(pipeline_->primitive(), draw.first_vertex, draw.vertices,
                             draw.instances, draw.first_instance);
  }

  void draw_indexed(const IndexedDraw& draw) override {
    if (draw.indices == 0 || draw.instances == 0) return;
    flush();
    encoder_->drawIndexedPrimitives(
        pipeline_->primitive(), draw.indices, index_type(), buffer_of(indices_),
        indices_.offset + std::uint64_t{draw.first_index} * index_bytes_, draw.instances,
        draw.base_vertex, draw.first_instance);
  }

  void draw_indirect(const hal::Range& draws, bool indexed) override {
    flush();
    const std::uint64_t step = indexed ? sizeof(IndexedDraw) : sizeof(Draw);
    for (std::uint64_t at = draws.offset; at + step <= draws.offset + draws.size; at += step) {
      if (indexed) {
        encoder_->drawIndexedPrimitives(pipeline_->primitive(), index_type(), buffer_of(indices_),
                                        indices_.offset, buffer_of(draws), at);
      } else {
        encoder_->drawPrimitives(pipeline_->primitive(), buffer_of(draws), at);
      }
    }
  }

  void submit() override {
    const Pool pool;
    queue_.submit(end());
  }

 private:
  MTL::IndexType index_type() const {
    return index_bytes_ == 2 ? MTL::IndexTypeUInt16 : MTL::IndexTypeUInt32;
  }

  void flush() {
    vertex_.flush(pipeline_->vertex().signature());
    fragment_.flush(pipeline_->fragment().signature());
  }

  /// An encoder must end before it is released, even if its commands are dropped.
  Ref<MTL::CommandBuffer> end() {
    if (!encoder_) return {};
    encoder_->endEncoding();
    encoder_.reset();
    --open_passes_;
    return std::exchange(commands_, {});
  }

  Queue& queue_;
  std::atomic<std::uint32_t>& open_passes_;
  Ref<MTL::CommandBuffer> commands_;
  Ref<MTL::RenderCommandEncoder> encoder_;
  StageTables vertex_{queue_, encoder_, true};
  StageTables fragment_{queue_, encoder_, false};
  const Pipeline* pipeline_ = nullptr;
  hal::Range indices_;
  std::uint32_t index_bytes_ = 0;
};

}  // namespace

Ref<MTL::RenderCommandEncoder> begin_rendering(MTL::CommandBuffer& commands,
                                               const hal::Targets& targets) {
  const auto descriptor = make<MTL::RenderPassDescriptor>();
  for (std::size_t i = 0; i < targets.colors.size(); ++i) {
    MTL::RenderPassColorAttachmentDescriptor& target = *descriptor->colorAttachments()->object(i);
    attach(target, targets.colors[i]);
    const Color& clear = targets.colors[i].clear;
    target.setClearColor(MTL::ClearColor(clear.r, clear.g, clear.b, clear.a));
  }
  if (const auto* view = static_cast<const View*>(targets.depth.view)) {
    attach(*descriptor->depthAttachment(), targets.depth);
    descriptor->depthAttachment()->setClearDepth(targets.depth.clear.r);
    if (info_of(view->image().options().format).stencil) {
      attach(*descriptor->stencilAttachment(), targets.depth);
      descriptor->stencilAttachment()->setClearStencil(
          static_cast<std::uint32_t>(targets.depth.clear.g));
    }
  }
  return required(kept(commands.renderCommandEncoder(descriptor.get())), "an encoder");
}

std::unique_ptr<hal::Pipeline> Graphics::compile(hal::PipelineCode code) {
  return std::make_unique<Pipeline>(gpu_, code);
}

std::unique_ptr<hal::Pass> Graphics::pass() { return std::make_unique<Pass>(queue_, open_passes_); }

}  // namespace weft::metal
