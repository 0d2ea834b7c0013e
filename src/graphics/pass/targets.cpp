#include "graphics/pass/targets.hpp"

#include <cmath>
#include <string_view>

#include "base/format.hpp"
#include "base/texel_format.hpp"

namespace weft::detail {
namespace {

[[noreturn]] void refuse(const View& view, std::string_view fact,
                         ErrorCode code = ErrorCode::invalid_argument) {
  fail(code, "begin_pass: {} {}", view.image.description(), fact);
}

void require_drawable(const View& view) {
  const TextureOptions& options = view.options;
  const TextureDimension shape = view.image.options().dimension;
  if (shape == TextureDimension::d1 || shape == TextureDimension::d3) {
    refuse(view, "is 1D or 3D, and cannot be drawn to", ErrorCode::unsupported);
  }
  if (options.levels > 1) {
    refuse(view, formatted("has {} levels; pick one with `level`", options.levels));
  }
  if (options.dimension != TextureDimension::d2) refuse(view, "has layers; pick one with `layer`");
  if (view.range.stencil) refuse(view, "is seen as a stencil alone; draw to the whole of it");
  if (view.image.support().target) return;
  refuse(view,
         formatted("is {}, which {} cannot draw to", name_of(options.format),
                   view.image.device().info.id),
         ErrorCode::unsupported);
}

void require_clear(const View& view, const Color& color) {
  const FormatInfo& format = info_of(view.options.format);
  if (format.scalar == DType::f32) return;
  const std::array channels{color.r, color.g, color.b, color.a};
  const int bits = static_cast<int>(8 * format.bytes / format.channels);
  for (std::uint32_t index = 0; index < channels.size(); ++index) {
    const int width = view.options.format == Format::rgb10a2uint ? (index < 3 ? 10 : 2)
                      : index < format.channels                  ? bits
                                                                 : 32;
    const double value = channels[index], count = std::ldexp(1.0, width);
    const double least = format.scalar == DType::i32 ? -count / 2 : 0;
    if (value == std::trunc(value) && value >= least && value < least + count) continue;
    refuse(view, formatted("is {}, and cannot be cleared to {}", format.name, value));
  }
}

}  // namespace

DeviceState& device_of(std::span<const ColorTarget> colors, const DepthTarget& depth) {
  if (colors.empty() && !depth.texture) {
    fail(ErrorCode::invalid_argument, "begin_pass: there is no target");
  }
  return view_of(colors.empty() ? depth.texture : colors[0].texture, "begin_pass").image.device();
}

const View& PassTargets::take(const Texture& texture, Resources& resources) {
  const View& view = view_of(texture, "begin_pass");
  if (first_ == nullptr) first_ = &view;
  const TextureOptions &own = view.options, &first = first_->options;
  if (&view.image.device() != &first_->image.device()) {
    refuse(view, formatted("is on {}, and the first target on {}", view.image.device().info.id,
                           first_->image.device().info.id));
  }
  view.image.require_live("begin_pass");
  require_drawable(view);
  if (own.width != first.width || own.height != first.height) {
    refuse(view, formatted("is {} by {}, and the first target {} by {}", own.width, own.height,
                           first.width, first.height));
  }
  if (resources.add({view.image.memory(), &view, Role::target}) != nullptr) {
    refuse(view, "is a target twice");
  }
  return view;
}

void PassTargets::require_samples(const View& view) const {
  if (view.options.samples == first_->options.samples) return;
  refuse(view, formatted("has {} samples, and the first target {}", view.options.samples,
                         first_->options.samples));
}

void PassTargets::take_color(const ColorTarget& color, Resources& resources) {
  const View& view = take(color.texture, resources);
  const FormatInfo& format = info_of(view.options.format);
  if (format.depth) refuse(view, formatted("is {}, and is given as a colour", format.name));
  require_samples(view);
  const bool clears = color.load == Load::clear;
  if (clears) require_clear(view, color.clear);
  colors_[count_] = &view;
  hal::Attachment& attachment = color_attachments_[count_++];
  attachment = {view.native, nullptr, clears ? color.clear : Color(), color.load, color.discard};
  if (!color.resolve) return;
  if (view.options.samples == 1 || format.scalar != DType::f32) {
    refuse(view, "cannot be resolved: that takes several samples, which are not integers");
  }
  const View& mean = take(color.resolve, resources);
  if (mean.options.samples != 1 || mean.options.format != view.options.format) {
    refuse(mean, formatted("needs one sample and the format {}, to be resolved to", format.name));
  }
  attachment.resolve = mean.native;
}

void PassTargets::take_depth(const DepthTarget& depth, Resources& resources) {
  const View& view = take(depth.texture, resources);
  const FormatInfo& format = info_of(view.options.format);
  if (!format.depth) refuse(view, formatted("is {}, and is given as the depth", format.name));
  require_samples(view);
  if (!(depth.clear >= 0 && depth.clear <= 1)) {
    refuse(view, formatted("cannot be cleared to {}; depths are from 0 to 1", depth.clear));
  }
  depth_ = &view;
  depth_attachment_ = {.view = view.native,
                       .clear = {depth.clear, static_cast<double>(depth.clear_stencil)},
                       .load = depth.load,
                       .discard = depth.discard};
}

void PassTargets::assign(std::span<const ColorTarget> colors, const DepthTarget& depth,
                         Resources& resources) {
  if (colors.size() > hal::most_color_targets) {
    fail(ErrorCode::limit_exceeded, "begin_pass: there are {} colour targets, and the limit is {}",
         colors.size(), hal::most_color_targets);
  }
  first_ = depth_ = nullptr;
  count_ = 0;
  depth_attachment_ = {};
  for (const ColorTarget& color : colors) take_color(color, resources);
  if (depth.texture) take_depth(depth, resources);
}

hal::Targets PassTargets::lower() const {
  return {std::span(color_attachments_).first(count_), depth_attachment_, first_->options.width,
          first_->options.height};
}

void PassTargets::require_match(const PipelineOptions& pipeline, const std::string& name) const {
  const auto require_format = [&](Format format, const View* view, std::size_t location) {
    if (format == (view == nullptr ? Format::none : view->options.format)) return;
    fail(ErrorCode::invalid_argument, "use: the format of {} is {} in pipeline '{}', but {}",
         location < count_ ? formatted("target {}", location) : "the depth", name_of(format), name,
         view == nullptr
             ? "the pass has no depth target"
             : formatted("{} is {}", view->image.description(), name_of(view->options.format)));
  };
  if (pipeline.targets.size() != count_) {
    fail(ErrorCode::invalid_argument, "use: pipeline '{}' has {} colour targets, and the pass {}",
         name, pipeline.targets.size(), count_);
  }
  for (std::size_t location = 0; location < count_; ++location) {
    require_format(pipeline.targets[location].format, colors_[location], location);
  }
  require_format(pipeline.depth.format, depth_, count_);
  if (pipeline.samples == first_->options.samples) return;
  fail(ErrorCode::invalid_argument, "use: pipeline '{}' has {} samples, and {} has {}", name,
       pipeline.samples, first_->image.description(), first_->options.samples);
}

void PassTargets::require_within(const Viewport& viewport) const {
  const auto [x, y, width, height, min_depth, max_depth] = viewport;
  const TextureOptions& size = first_->options;
  if (!(x >= 0 && y >= 0 && width > 0 && height > 0 &&
        x + width <= static_cast<float>(size.width) &&
        y + height <= static_cast<float>(size.height))) {
    fail(ErrorCode::invalid_argument,
         "set_viewport: {} by {} at ({}, {}) is not an area within the targets, of {} by {}", width,
         height, x, y, size.width, size.height);
  }
  if (min_depth >= 0 && min_depth <= max_depth && max_depth <= 1) return;
  fail(ErrorCode::invalid_argument, "set_viewport: the depths {} to {} are not a part of 0 to 1",
       min_depth, max_depth);
}

void PassTargets::require_within(const Scissor& scissor) const {
  const auto [x, y, width, height] = scissor;
  const TextureOptions& size = first_->options;
  if (std::uint64_t{x} + width <= size.width && std::uint64_t{y} + height <= size.height) return;
  fail(ErrorCode::invalid_argument,
       "set_scissor: {} by {} at ({}, {}) is not within the targets, of {} by {}", width, height, x,
       y, size.width, size.height);
}

}  // namespace weft::detail
