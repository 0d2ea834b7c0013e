#include "weft/texture.hpp"

#include <utility>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "compiler/ir/texture_types.hpp"
#include "device/access.hpp"
#include "device/image.hpp"

// Making textures, views and samplers. texture_copies.cpp moves texels.

namespace weft {
namespace {

using detail::Access;
using detail::DeviceState;
using detail::View;
using enum TextureDimension;

/// The count of a part that starts at `first` of `all`.
std::uint32_t count_of(const View& whole, std::string_view unit, std::uint32_t first,
                       std::optional<std::uint32_t> count, std::uint32_t all) {
  if (first < all && count != 0U && count.value_or(0) <= all - first) {
    return count.value_or(all - first);
  }
  fail(ErrorCode::invalid_argument, "view: {} has {} {}, and cannot give {} from number {}",
       whole.image.description(), all, unit, count.value_or(1), first);
}

bool can_be_seen_as(const TextureOptions& image, const hal::ViewRange& range) {
  const TextureDimension shape = range.dimension;
  if (image.dimension == d1 || image.dimension == d3 || image.samples > 1) {
    return shape == image.dimension;
  }
  if (!ir::is_cube(shape)) return shape == d2_array || (shape == d2 && range.layers == 1);
  return image.width == image.height && (shape == cube ? range.layers == 6 : range.layers % 6 == 0);
}

SamplerOptions filled_in(SamplerOptions options) {
  options.min_filter = options.min_filter.value_or(options.filter);
  options.mip_filter = options.mip_filter.value_or(options.filter);
  options.wrap_v = options.wrap_v.value_or(options.wrap);
  options.wrap_w = options.wrap_w.value_or(options.wrap);
  if (!(options.min_level >= 0) || !(options.min_level <= options.max_level)) {
    fail(ErrorCode::invalid_argument, "sampler: there are no levels from {} to {}",
         options.min_level, options.max_level);
  }
  if (options.anisotropy == 0) {
    fail(ErrorCode::invalid_argument, "sampler: the anisotropy is 0, and must be at least 1");
  }
  return options;
}

}  // namespace

Texture Device::texture(const TextureOptions& options) const {
  DeviceState& device = detail::state_of(*this, "texture");
  const TextureOptions checked = detail::checked_options(device, options);
  const std::uint64_t bytes =
      device.queue.guarded([&] { return detail::textures_of(device).bytes_for(checked); });
  const std::shared_ptr<detail::Image> image =
      detail::place_image(checked, detail::allocate(device, Memory::device, bytes, options.label));
  image->reset(true);
  return image->whole();
}

Sampler Device::sampler(const SamplerOptions& options) const {
  DeviceState& device = detail::state_of(*this, "sampler");
  hal::Textures& textures = detail::textures_of(device);
  auto sampler = std::make_shared<detail::SamplerState>(device, filled_in(options));
  device.queue.locked([&] {
    device.queue.collect(16);
    sampler->native = textures.sampler(sampler->options);
  });
  return Access::handle<Sampler>(std::move(sampler));
}

Sampler Device::sampler() const { return sampler({}); }

FormatSupport Device::support(Format format) const {
  DeviceState& device = detail::state_of(*this, "support");
  return info_of(format).channels == 0 ? FormatSupport{}
                                       : detail::textures_of(device).support(format);
}

const TextureOptions& Texture::options() const { return detail::view_of(*this, "options").options; }

Device Texture::device() const {
  return Access::handle<Device>(&detail::view_of(*this, "device").image.device());
}

Texture Texture::view(const ViewOptions& options) const {
  const View& whole = detail::view_of(*this, "view");
  const hal::ViewRange& all = whole.range;
  const hal::ViewRange part{
      .dimension = options.dimension.value_or(all.dimension),
      .level = all.level + options.level,
      .levels = count_of(whole, "levels", options.level, options.levels, all.levels),
      .layer = all.layer + options.layer,
      .layers = count_of(whole, "layers", options.layer, options.layers, all.layers),
      .stencil = all.stencil || options.stencil};
  if (!can_be_seen_as(whole.image.options(), part)) {
    fail(ErrorCode::invalid_argument, "view: {} layers of {}, which is {} by {}, are no {}",
         part.layers, whole.image.description(), width(), height(),
         ir::family_name_of({.dimension = part.dimension}));
  }
  if (part.stencil && !info_of(format()).stencil) {
    fail(ErrorCode::invalid_argument, "view: {} is {}, which has no stencil",
         whole.image.description(), name_of(format()));
  }
  return whole.image.view(part);
}

const SamplerOptions& Sampler::options() const {
  if (!*this) fail(ErrorCode::invalid_argument, "options: the handle refers to no sampler");
  return state_->options;
}

}  // namespace weft
