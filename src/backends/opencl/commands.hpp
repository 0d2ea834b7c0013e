#pragma once

#include <cstdint>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/timeline.hpp"

namespace weft::opencl {

/// A device's queue, which runs in order and so needs no barriers.
class Queue final : public hal::Encoder {
 public:
  Queue(const Context& context, const Allocator& allocator);

  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;

  cl_command_queue handle() const { return queue_.get(); }
  Timeline& timeline() { return timeline_; }

 private:
  void send(cl_mem buffer, std::uint64_t offset, const hal::Range& from_host);
  void fetch(const hal::Range& to_host, cl_mem buffer, std::uint64_t offset);
  cl_mem before_reading(const hal::Range& range);
  void after_writing(const hal::Range& range);

  const Api& api_;
  const Allocator& allocator_;
  Owned<cl_command_queue> queue_;
  Timeline timeline_;
};

}  // namespace weft::opencl
