#pragma once

#include "backends/cuda/api.hpp"
#include "backends/cuda/commands.hpp"
#include "backends/cuda/program.hpp"
#include "backends/cuda/timeline.hpp"
#include "hal/channel.hpp"
#include "hal/device.hpp"
#include "hal/sharing.hpp"

namespace weft::cuda {

/// One GPU, with a stream in its primary context. An allocation's handle is its address. The
/// compiler is left to a derived class.
class Device : public hal::Device, public hal::Streaming, public hal::Sharing {
 public:
  /// `device` is a `CUdevice`.
  Device(const Api& api, int device);

  NativeHandles native() const override;
  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override;
  void free(Memory memory, const hal::Allocation& allocation) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;
  hal::Encoder& queue() override { return queue_; }
  std::unique_ptr<hal::Recording> record() override;
  std::unique_ptr<hal::Timestamp> timestamp() override;
  bool copy_ahead(const hal::Range& destination, const hal::Range& source) override;
  hal::Ticket signal() override { return timeline_.signal(); }
  hal::Ticket completed() override { return timeline_.completed(); }
  void wait(hal::Ticket ticket) override { timeline_.wait(ticket); }
  std::unique_ptr<hal::Channel> open_channel() override;
  std::uint64_t free_bytes() override;

  void require_own(std::uint64_t address, std::uint64_t size) override;
  void follow(hal::Stream stream) override;
  void lead(hal::Stream stream) override;
  void wait_for_all_streams() override;

 protected:
  /// Loads fresh code.
  hal::Compiled compiled(const Code& code) const;

 private:
  /// Makes later commands in `second` wait for what is in `first`.
  void order(StreamHandle first, StreamHandle second);

  Context context_;
  int device_;
  Stream queue_{context_};
  Stream capture_{context_};
  Stream ahead_{context_};
  Timeline timeline_{context_, queue_.handle()};
  EventHandle ordering_ = nullptr;
};

}  // namespace weft::cuda
