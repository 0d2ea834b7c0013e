#pragma once

#include <memory>

#include "backends/vulkan/draw_lists.hpp"
#include "backends/vulkan/textures.hpp"
#include "hal/graphics.hpp"

namespace weft::vulkan {

/// Makes pipelines and passes.
class Graphics final : public hal::Graphics {
 public:
  Graphics(const CommandPool& pool, Stream& stream, const Textures& textures)
      : pool_(pool), stream_(stream), textures_(textures) {}

  std::unique_ptr<hal::Pipeline> compile(hal::PipelineCode code) override;
  std::unique_ptr<hal::Pass> pass() override;

 private:
  const CommandPool& pool_;
  Stream& stream_;
  const Textures& textures_;
  DrawLists lists_{pool_, stream_};
};

}  // namespace weft::vulkan
