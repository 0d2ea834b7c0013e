#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "backends/metal/queue.hpp"
#include "hal/graphics.hpp"

namespace weft::metal {

/// Opens an encoder on `targets`. Needs a `Pool`.
Ref<MTL::RenderCommandEncoder> begin_rendering(MTL::CommandBuffer& commands,
                                               const hal::Targets& targets);

/// Makes pipelines, and passes that each fill a command buffer of their own.
class Graphics final : public hal::Graphics {
 public:
  Graphics(const Gpu& gpu, Queue& queue) : gpu_(gpu), queue_(queue) {}

  std::unique_ptr<hal::Pipeline> compile(hal::PipelineCode code) override;
  std::unique_ptr<hal::Pass> pass() override;

 private:
  const Gpu& gpu_;
  Queue& queue_;
  std::atomic<std::uint32_t> open_passes_ = 0;
};

}  // namespace weft::metal
