#pragma once

#include <memory>
#include <optional>

#include "backends/d3d12/commands.hpp"
#include "hal/device.hpp"

namespace weft::d3d12 {

/// An open device, with one compute queue.
class Device final : public hal::Device {
 public:
  explicit Device(Adapter adapter);

  hal::Traits traits() const override;
  NativeHandles native() const override;

  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override;
  void free(Memory memory, const hal::Allocation& allocation) override;

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;

  hal::Encoder& queue() override { return commands_; }
  std::unique_ptr<hal::Timestamp> timestamp() override { return commands_.timestamp(); }

  hal::Ticket signal() override;
  hal::Ticket completed() override { return tickets_.completed(); }
  void wait(hal::Ticket ticket) override { tickets_.wait(ticket); }

 private:
  Adapter adapter_;
  ComPtr<ID3D12Device> device_;
  Fence tickets_;
  Commands commands_;
};

}  // namespace weft::d3d12
