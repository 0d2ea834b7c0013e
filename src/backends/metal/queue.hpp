#pragma once

#include <cstdint>
#include <memory>

#include "backends/metal/api.hpp"
#include "backends/metal/timeline.hpp"

namespace weft::metal {

/// A device's queue, and the command buffer that is being filled. Metal orders encoders by the
/// resources that they use, so only commands within one encoder need barriers. Calls come from one
/// thread at a time, with a `Pool`, except where noted.
class Queue {
 public:
  explicit Queue(const Gpu& gpu);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// The most command buffers that can be open or running; making another waits for one to end.
  static constexpr std::uint32_t capacity = 1024;

  /// The encoder for one more command. It is good until the next call.
  MTL::ComputeCommandEncoder& compute();
  MTL::BlitCommandEncoder& blit();
  /// The command buffer for one more command, with no encoder open.
  MTL::CommandBuffer& commands();
  /// Makes later commands wait for earlier ones.
  void barrier();

  /// A command buffer to fill apart from the queue. Any thread may call it at any time.
  Ref<MTL::CommandBuffer> new_commands() const;
  /// Commits what has been queued.
  void submit();
  /// Commits what has been queued, and then `commands`.
  void submit(Ref<MTL::CommandBuffer> commands);
  std::unique_ptr<hal::Timestamp> timestamp();

  const MTL::CommandQueue* handle() const { return queue_.get(); }
  Timeline& timeline() { return timeline_; }
  /// A buffer whose contents do not matter.
  hal::Range spare() const;

 private:
  void count_command();
  void end_encoder();

  Ref<MTL::CommandQueue> queue_;
  Ref<MTL::Buffer> spare_;
  Ref<MTL::Event> event_;
  std::uint64_t events_ = 0;
  Timeline timeline_;
  Ref<MTL::CommandBuffer> commands_;
  Ref<MTL::ComputeCommandEncoder> compute_;
  Ref<MTL::BlitCommandEncoder> blit_;
  std::uint32_t count_ = 0;  ///< Of the commands in `commands_`.
};

}  // namespace weft::metal
