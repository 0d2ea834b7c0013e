#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "backends/metal/commands.hpp"
#include "backends/metal/pass.hpp"
#include "backends/metal/textures.hpp"
#include "hal/device.hpp"
#include "hal/surface.hpp"

namespace weft::metal {

/// An open GPU. Making one needs a `Pool`.
class Device final : public hal::Device, public hal::Presenting {
 public:
  explicit Device(Gpu gpu);

  hal::Traits traits() const override { return traits_of(gpu_.name); }
  NativeHandles native() const override;
  hal::Textures* textures() override { return &textures_; }
  hal::Graphics* graphics() override { return &graphics_; }
  std::unique_ptr<hal::Surface> surface(const NativeWindow& window) override;

  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override;
  void free(Memory memory, const hal::Allocation& allocation) override;

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;

  hal::Encoder& queue() override { return encoder_; }
  std::unique_ptr<hal::Timestamp> timestamp() override;
  hal::Ticket signal() override;
  hal::Ticket completed() override { return queue_.timeline().completed(); }
  void wait(hal::Ticket ticket) override { queue_.timeline().wait(ticket); }

 private:
  Gpu gpu_;
  Queue queue_{gpu_};
  Encoder encoder_{gpu_, queue_};
  Textures textures_{gpu_, queue_};
  Graphics graphics_{gpu_, queue_};
};

}  // namespace weft::metal
