#include "device/image.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "compiler/ir/texture_types.hpp"
#include "device/access.hpp"

namespace weft::detail {
namespace {

using enum TextureDimension;

std::string description_of(const TextureOptions& options) {
  return options.label.empty() ? "the texture" : formatted("the texture '{}'", options.label);
}

/// Why no device has a texture of this shape; empty if one can.
std::string_view shape_fault(const TextureOptions& options) {
  const TextureDimension shape = options.dimension;
  if (options.width == 0 || options.height == 0 || options.depth == 0) return "no size can be 0";
  if (shape == d1 && (options.height != 1 || options.depth != 1 || options.levels > 1)) {
    return "a 1D texture has one row and one level";
  }
  if (shape == d2 && options.depth != 1) return "a 2D texture has one layer; ask for d2_array";
  if (ir::is_cube(shape) && options.width != options.height) return "a cube's faces are square";
  if (shape == cube && options.depth != 6) return "a cube has 6 layers";
  if (shape == cube_array && options.depth % 6 != 0) return "each cube has 6 layers";
  if (info_of(options.format).depth && (shape == d1 || shape == d3)) {
    return "a depth format cannot be 1D or 3D";
  }
  if (options.samples > 1 && (shape != d2 || options.levels > 1)) {
    return "a multisampled texture is 2D, with one level";
  }
  return {};
}

void require_within(const DeviceState& device, const hal::TextureLimits& limits,
                    const TextureOptions& options) {
  const bool is_3d = options.dimension == d3;
  const std::uint32_t side = is_3d ? limits.size_3d : limits.size;
  const std::uint32_t depth = is_3d ? limits.size_3d : limits.layers;
  if (options.width <= side && options.height <= side && options.depth <= depth) return;
  fail(ErrorCode::limit_exceeded,
       "texture: {} is {} by {} by {}, and the limit on {} is {} by {} by {}",
       description_of(options), options.width, options.height, options.depth, device.info.id, side,
       side, depth);
}

}  // namespace

bool View::overlaps(const View& other) const {
  if (&image != &other.image) return image.memory().block == other.image.memory().block;
  const hal::ViewRange &a = range, &b = other.range;
  return a.level < b.level + b.levels && b.level < a.level + a.levels &&
         a.layer < b.layer + b.layers && b.layer < a.layer + a.layers;
}

Image::Image(TextureOptions options, RawBuffer memory, std::unique_ptr<hal::Image> native,
             const FormatSupport& support)
    : options_(std::move(options)),
      owner_(std::move(memory)),
      memory_(Access::slice(owner_)),
      support_(support),
      natives_(std::make_shared<Natives>(Natives{std::move(native), {}})) {}

Image::~Image() { device().queue.retire(std::move(natives_)); }

std::string Image::description() const { return description_of(options_); }

void Image::require_live(std::string_view operation) const {
  if (!memory_.block->released) return;
  fail(ErrorCode::invalid_argument, "{}: {} was released", operation, description());
}

Texture Image::view(const hal::ViewRange& range) {
  hal::Textures& textures = textures_of(device());
  View* const found = device().queue.locked([&] {
    const auto known = std::ranges::find(views_, range, &View::range);
    if (known != views_.end()) return &*known;
    require_live("view");
    TextureOptions part = options_;
    part.width = hal::size_at(part.width, range.level);
    part.height = hal::size_at(part.height, range.level);
    part.depth = part.dimension == d3 ? hal::size_at(part.depth, range.level) : range.layers;
    part.dimension = range.dimension;
    part.levels = range.levels;
    const hal::View* made = natives_->views.emplace_back(textures.view(native(), range)).get();
    return &views_.emplace_back(View{*this, range, std::move(part), made});
  });
  return Access::handle<Texture>(std::shared_ptr<View>(shared_from_this(), found));
}

Texture Image::whole() {
  return view({.dimension = options_.dimension,
               .levels = options_.levels,
               .layers = options_.dimension == d3 ? 1 : options_.depth});
}

void Image::reset(bool zeroed) const {
  hal::Textures& textures = textures_of(device());
  Queue& queue = device().queue;
  queue.locked([&] {
    queue.use(std::array{memory_.use(true)});
    textures.reset(native(), zeroed);
  });
}

hal::Textures& textures_of(DeviceState& device) {
  return device.plain_textures ? *device.plain_textures : *device.queue.driver().textures();
}

const View& view_of(const Texture& texture, std::string_view operation) {
  if (!texture) fail(ErrorCode::invalid_argument, "{}: the handle refers to no texture", operation);
  return *Access::state(texture);
}

TextureOptions checked_options(DeviceState& device, TextureOptions options) {
  const hal::Textures& textures = textures_of(device);
  if (options.format == Format::none) {
    fail(ErrorCode::invalid_argument, "texture: {} has no format", description_of(options));
  }
  if (const std::string_view fault = shape_fault(options); !fault.empty()) {
    fail(ErrorCode::invalid_argument, "texture: {} is {} by {} by {}, but {}",
         description_of(options), options.width, options.height, options.depth, fault);
  }
  require_within(device, textures.limits(), options);
  const bool is_flat = options.dimension == d1 || options.samples > 1;
  const std::uint32_t longest =
      std::max({options.width, options.height, options.dimension == d3 ? options.depth : 1});
  const std::uint32_t most_levels = is_flat ? 1 : std::bit_width(longest);
  if (options.levels == all_levels) options.levels = most_levels;
  if (options.levels > most_levels) {
    fail(ErrorCode::invalid_argument, "texture: {} has {} levels, and its size allows {}",
         description_of(options), options.levels, most_levels);
  }
  const FormatSupport support = textures.support(options.format);
  if (!support.sampled) {
    fail(ErrorCode::unsupported, "texture: {} has no textures of {}", device.info.id,
         name_of(options.format));
  }
  if (!std::has_single_bit(options.samples) || (support.sample_counts & options.samples) == 0) {
    fail(ErrorCode::unsupported, "texture: {} has no textures of {} with {} samples",
         device.info.id, name_of(options.format), options.samples);
  }
  return options;
}

std::shared_ptr<Image> place_image(const TextureOptions& checked, RawBuffer memory) {
  const Slice slice = Access::slice(memory);
  DeviceState& device = slice.block->device;
  hal::Textures& textures = textures_of(device);
  std::unique_ptr<hal::Image> native = device.queue.locked([&] {
    device.queue.collect(16);
    return textures.image(checked, slice.range());
  });
  return std::make_shared<Image>(checked, std::move(memory), std::move(native),
                                 textures.support(checked.format));
}

std::string texture_mismatch(const View& view, const BindingInfo& variable) {
  const TextureInfo& wanted = variable.texture;
  const TextureOptions& options = view.options;
  const FormatInfo& format = info_of(options.format);
  const auto because = [&](std::string_view fact) {
    return formatted("the variable is {}, but {} {}", ir::name_of(wanted), view.image.description(),
                     fact);
  };
  if (wanted.dimension != options.dimension || wanted.multisampled != (options.samples > 1)) {
    return because("is a " + ir::family_name_of({.dimension = options.dimension,
                                                 .multisampled = options.samples > 1}));
  }
  const bool is_storage = wanted.kind == TextureKind::storage;
  if (wanted.scalar != (view.range.stencil ? DType::u32 : format.scalar) ||
      (wanted.kind == TextureKind::depth && !format.depth) ||
      (wanted.format != Format::none && wanted.format != options.format)) {
    return because(formatted("has the format {}", format.name));
  }
  if (is_storage && !view.image.support().storage) {
    return because(
        formatted("is {}, which {} cannot store to", format.name, view.image.device().info.id));
  }
  if (is_storage && options.levels > 1) {
    return because(formatted("has {} levels; pick one with `level`", options.levels));
  }
  return {};
}

}  // namespace weft::detail
