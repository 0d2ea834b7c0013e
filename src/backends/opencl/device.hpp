#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "backends/opencl/commands.hpp"

namespace weft::opencl {

/// A context with one device in it.
class Device final : public hal::Device {
 public:
  Device(const Api& api, const Adapter& adapter) : context_(api, adapter) {}

  hal::Traits traits() const override;
  NativeHandles native() const override;

  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override {
    return allocator_.allocate(memory, size);
  }
  void free(Memory /*memory*/, const hal::Allocation& allocation) override {
    allocator_.free(allocation);
  }

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;

  hal::Encoder& queue() override { return queue_; }
  std::unique_ptr<hal::Timestamp> timestamp() override;

  hal::Ticket signal() override { return queue_.timeline().signal(); }
  hal::Ticket completed() override { return queue_.timeline().completed(); }
  void wait(hal::Ticket ticket) override { queue_.timeline().wait(ticket); }

 private:
  Context context_;
  Allocator allocator_{context_};
  Queue queue_{context_, allocator_};
};

}  // namespace weft::opencl
