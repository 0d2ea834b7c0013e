#pragma once

#include <optional>

#include "backends/vulkan/commands.hpp"
#include "backends/vulkan/graphics.hpp"
#include "backends/vulkan/textures.hpp"
#include "hal/device.hpp"
#include "hal/surface.hpp"

namespace weft::vulkan {

/// One logical device, which is never closed. An allocation's handle points to a `Region`.
class Device final : public hal::Device, public hal::Presenting {
 public:
  Device(const Instance& instance, const Adapter& adapter);

  hal::Traits traits() const override;
  NativeHandles native() const override;
  hal::Textures* textures() override { return textures_ ? &*textures_ : nullptr; }
  hal::Graphics* graphics() override { return graphics_ ? &*graphics_ : nullptr; }
  std::unique_ptr<hal::Surface> surface(const NativeWindow& window) override;
  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override;
  void free(Memory memory, const hal::Allocation& allocation) override;
  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  hal::Compiled compile_native(const hal::NativeCode& native) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;
  hal::Encoder& queue() override { return queue_; }
  std::unique_ptr<hal::Recording> record() override;
  std::unique_ptr<hal::Timestamp> timestamp() override;
  bool copy_ahead(const hal::Range& destination, const hal::Range& source) override;
  hal::Ticket signal() override { return queue_.signal(); }
  hal::Ticket completed() override { return queue_.tickets().completed(); }
  void wait(hal::Ticket ticket) override { queue_.tickets().wait(ticket); }

 private:
  Context context_;
  Allocator allocator_{context_};
  CommandPool pool_{context_, allocator_};
  Queries queries_{context_};
  Stream queue_{pool_, context_.queues.front()};
  std::optional<Stream> ahead_;  ///< On the second queue, once it is needed.
  std::optional<Textures> textures_;
  std::optional<Graphics> graphics_;
};

}  // namespace weft::vulkan
