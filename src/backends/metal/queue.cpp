#include "backends/metal/queue.hpp"

#include <utility>

namespace weft::metal {
namespace {

/// The GPU starts on this many commands while the host queues more.
constexpr std::uint32_t commands_per_buffer = 128;

/// Metal's validation wants room for one element even behind an array of none.
constexpr std::uint64_t spare_bytes = 1 << 16;

}  // namespace

Queue::Queue(const Gpu& gpu)
    : queue_(required(owned(gpu.device->newCommandQueue(capacity)), "a queue")),
      spare_(required(owned(gpu.device->newBuffer(spare_bytes, MTL::ResourceStorageModePrivate)),
                      "a buffer")),
      event_(required(owned(gpu.device->newEvent()), "an event")) {}

// An encoder must end before it is released.
Queue::~Queue() {
  const Pool pool;
  end_encoder();
}

Ref<MTL::CommandBuffer> Queue::new_commands() const {
  return required(kept(queue_->commandBuffer()), "a command buffer");
}

hal::Range Queue::spare() const { return range_of(spare_, spare_bytes); }

void Queue::count_command() {
  if (count_ == commands_per_buffer) submit();
  if (!commands_) commands_ = new_commands();
  ++count_;
}

void Queue::end_encoder() {
  if (compute_) compute_->endEncoding();
  if (blit_) blit_->endEncoding();
  compute_.reset();
  blit_.reset();
}

MTL::ComputeCommandEncoder& Queue::compute() {
  count_command();
  if (!compute_) {
    end_encoder();
    compute_ =
        required(kept(commands_->computeCommandEncoder(MTL::DispatchTypeConcurrent)), "an encoder");
  }
  return *compute_.get();
}

MTL::BlitCommandEncoder& Queue::blit() {
  count_command();
  if (!blit_) {
    end_encoder();
    blit_ = required(kept(commands_->blitCommandEncoder()), "an encoder");
  }
  return *blit_.get();
}

MTL::CommandBuffer& Queue::commands() {
  count_command();
  end_encoder();
  return *commands_.get();
}

void Queue::barrier() {
  if (!compute_) return end_encoder();
  compute_->memoryBarrier(MTL::BarrierScopeBuffers | MTL::BarrierScopeTextures);
}

void Queue::submit() {
  if (!commands_) return;
  end_encoder();
  count_ = 0;
  timeline_.commit(std::exchange(commands_, {}));
}

void Queue::submit(Ref<MTL::CommandBuffer> commands) {
  submit();
  timeline_.commit(std::move(commands));
}

// Metal times only command buffers that hold some work. The event keeps that work, a small fill,
// behind all that is queued.
std::unique_ptr<hal::Timestamp> Queue::timestamp() {
  MTL::CommandBuffer& marked = commands();
  marked.encodeSignalEvent(event_.get(), ++events_);
  marked.encodeWait(event_.get(), events_);
  blit().fillBuffer(spare_.get(), {0, 4}, 0);
  auto timestamp = std::make_unique<Timestamp>(commands_);
  submit();
  return timestamp;
}

}  // namespace weft::metal
