#pragma once

#include "backends/cuda/api.hpp"
#include "hal/channel.hpp"

namespace weft::cuda {

/// A stream of its own, so that the copy engines work in both directions while kernels run.
class Channel final : public hal::Channel {
 public:
  Channel(const Context& context, StreamHandle queue);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() override;

  void copy(const hal::Range& destination, const hal::Range& source) override;
  void wait() override { wait_for(stream_); }
  void wait_for_queue() override { wait_for(queue_); }

 private:
  void wait_for(StreamHandle stream);

  const Context& context_;
  StreamHandle queue_;
  StreamHandle stream_ = nullptr;
  EventHandle event_ = nullptr;
};

}  // namespace weft::cuda
