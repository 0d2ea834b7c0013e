#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "graphics/pass/resources.hpp"
#include "hal/graphics.hpp"

namespace weft::detail {

/// The device of a pass's first target; an error if there is none.
DeviceState& device_of(std::span<const ColorTarget> colors, const DepthTarget& depth);

/// The textures that a pass draws to, checked against each other.
class PassTargets {
 public:
  /// Takes these in place of any earlier ones, and adds them to `resources`.
  void assign(std::span<const ColorTarget> colors, const DepthTarget& depth, Resources& resources);

  /// As a driver takes them. It points into this.
  hal::Targets lower() const;
  /// An error unless a pipeline, called `name`, was made for these formats and this many samples.
  void require_match(const PipelineOptions& pipeline, const std::string& name) const;
  /// An error unless these lie within the targets.
  void require_within(const Viewport& viewport) const;
  void require_within(const Scissor& scissor) const;

 private:
  const View& take(const Texture& texture, Resources& resources);
  void take_color(const ColorTarget& color, Resources& resources);
  void take_depth(const DepthTarget& depth, Resources& resources);
  void require_samples(const View& view) const;

  const View* first_ = nullptr;
  std::size_t count_ = 0;
  std::array<const View*, hal::most_color_targets> colors_{};
  const View* depth_ = nullptr;
  std::array<hal::Attachment, hal::most_color_targets> color_attachments_;
  hal::Attachment depth_attachment_;
};

}  // namespace weft::detail
