#include "backends/metal/textures.hpp"

#include <algorithm>

#include "backends/metal/formats.hpp"
#include "backends/metal/pass.hpp"
#include "base/texel_format.hpp"
#include "compiler/ir/texture_types.hpp"

namespace weft::metal {
namespace {

/// At least one row of the widest texture.
constexpr std::uint64_t zero_bytes = 4 << 20;

const Image& image_of(const hal::Box& box) { return static_cast<const Image&>(*box.image); }

/// One layer or slice of a box, as blits name it.
struct Plane {
  Plane(const hal::Box& box, std::uint32_t number)
      : slice(image_of(box).is_3d() ? 0 : box.origin[2] + number),
        origin(box.origin[0], box.origin[1], image_of(box).is_3d() ? box.origin[2] + number : 0),
        size(box.size[0], box.size[1], 1) {}

  NS::UInteger slice;
  MTL::Origin origin;
  MTL::Size size;
};

/// How a box lies in a buffer.
struct Packing {
  explicit Packing(const hal::Box& box) {
    const FormatInfo& format = info_of(image_of(box).options().format);
    row_bytes = std::uint64_t{box.size[0]} * (box.stencil ? 1 : format.bytes);
    plane_bytes = row_bytes * box.size[1];
    if (!format.stencil) return;
    option =
        box.stencil ? MTL::BlitOptionStencilFromDepthStencil : MTL::BlitOptionDepthFromDepthStencil;
  }

  std::uint64_t row_bytes = 0;
  std::uint64_t plane_bytes = 0;
  MTL::BlitOption option = MTL::BlitOptionNone;
};

MTL::TextureUsage usage_for(const TextureOptions& options, const FormatSupport& support) {
  MTL::TextureUsage usage = MTL::TextureUsageShaderRead;
  if (support.storage && options.samples == 1) usage |= MTL::TextureUsageShaderWrite;
  if (options.dimension != TextureDimension::d1) usage |= MTL::TextureUsageRenderTarget;
  // Views that change only the shape or the sRGB curve need no such leave.
  if (info_of(options.format).stencil) usage |= MTL::TextureUsagePixelFormatView;
  return usage;
}

MTL::SamplerMinMagFilter texel_filter(Filter filter) {
  return filter == Filter::linear ? MTL::SamplerMinMagFilterLinear
                                  : MTL::SamplerMinMagFilterNearest;
}

MTL::SamplerAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return MTL::SamplerAddressModeClampToEdge;
  return wrap == Wrap::repeat ? MTL::SamplerAddressModeRepeat : MTL::SamplerAddressModeMirrorRepeat;
}

}  // namespace

FormatSupport Textures::support(Format format) const { return support_of(gpu_, format); }

std::unique_ptr<hal::Image> Textures::image(const TextureOptions& options,
                                            const hal::Range& /*memory*/) {
  const Pool pool;
  const bool is_3d = options.dimension == TextureDimension::d3;
  const auto descriptor = make<MTL::TextureDescriptor>();
  descriptor->setTextureType(texture_type(options.dimension, options.samples));
  descriptor->setPixelFormat(pixel_format(options.format));
  descriptor->setWidth(options.width);
  descriptor->setHeight(options.height);
  descriptor->setDepth(is_3d ? options.depth : 1);
  descriptor->setArrayLength(is_3d ? 1 : options.depth / (ir::is_cube(options.dimension) ? 6 : 1));
  descriptor->setMipmapLevelCount(options.levels);
  descriptor->setSampleCount(options.samples);
  descriptor->setStorageMode(MTL::StorageModePrivate);
  descriptor->setUsage(usage_for(options, support(options.format)));
  const auto texture = required(owned(gpu_.device->newTexture(descriptor.get())), "a texture");
  // A label that is not UTF-8 makes no string.
  if (const NS::String* label = string_of(options.label)) texture->setLabel(label);
  return std::make_unique<Image>(options, texture);
}

std::unique_ptr<hal::View> Textures::view(const hal::Image& image, const hal::ViewRange& range) {
  return std::make_unique<View>(static_cast<const Image&>(image), range);
}

std::unique_ptr<hal::Sampler> Textures::sampler(const SamplerOptions& options) {
  const Pool pool;
  const auto descriptor = make<MTL::SamplerDescriptor>();
  descriptor->setMagFilter(texel_filter(options.filter));
  descriptor->setMinFilter(texel_filter(*options.min_filter));
  descriptor->setMipFilter(options.mip_filter == Filter::linear ? MTL::SamplerMipFilterLinear
                                                                : MTL::SamplerMipFilterNearest);
  descriptor->setSAddressMode(address_mode(options.wrap));
  descriptor->setTAddressMode(address_mode(*options.wrap_v));
  descriptor->setRAddressMode(address_mode(*options.wrap_w));
  descriptor->setLodMinClamp(options.min_level);
  descriptor->setLodMaxClamp(options.max_level);
  descriptor->setMaxAnisotropy(std::clamp(options.anisotropy, 1U, 16U));
  if (options.compare) descriptor->setCompareFunction(compare_function(*options.compare));
  auto sampler = std::make_unique<Sampler>();
  sampler->state = required(owned(gpu_.device->newSamplerState(descriptor.get())), "a sampler");
  return sampler;
}

// Unlike a buffer, a new texture holds anything. Blits cannot write samples, nor all of a depth.
void Textures::reset(const hal::Image& image, bool zeroed) {
  if (!zeroed) return;
  const auto& own = static_cast<const Image&>(image);
  const TextureOptions& options = own.options();
  const bool is_drawn = options.samples > 1 || info_of(options.format).depth;
  for (std::uint32_t level = 0; level < options.levels; ++level) {
    const std::uint32_t planes = own.is_3d() ? hal::size_at(options.depth, level) : options.depth;
    for (std::uint32_t z = 0; z < planes; ++z) {
      const Pool pool;
      is_drawn ? clear_in_pass(own, level, z) : copy_zeros(own, level, z);
    }
  }
}

void Textures::copy_zeros(const Image& image, std::uint32_t level, std::uint32_t z) {
  if (!zeros_) {
    zeros_ = required(owned(gpu_.device->newBuffer(zero_bytes, MTL::ResourceStorageModePrivate)),
                      "a buffer");
  }
  const TextureOptions& options = image.options();
  const std::uint32_t width = hal::size_at(options.width, level);
  const std::uint32_t height = hal::size_at(options.height, level);
  const auto rows = static_cast<std::uint32_t>(zero_bytes / width / info_of(options.format).bytes);
  for (std::uint32_t y = 0; y < height; y += rows) {
    copy(hal::Box{&image, level, {0, y, z}, {width, std::min(rows, height - y), 1}},
         range_of(zeros_, zero_bytes));
  }
}

void Textures::clear_in_pass(const Image& image, std::uint32_t level, std::uint32_t layer) {
  const View view(image, {.level = level, .layer = layer});
  const hal::Attachment cleared{.view = &view};
  const hal::Targets targets = info_of(image.options().format).depth
                                   ? hal::Targets{.depth = cleared}
                                   : hal::Targets{.colors = {&cleared, 1}};
  begin_rendering(queue_.commands(), targets)->endEncoding();
}

// The bytes from one image to the next must be 0 where a blit has one image.
void Textures::copy(const hal::Box& destination, const hal::Range& source) {
  const Pool pool;
  const Packing packing(destination);
  for (std::uint32_t z = 0; z < destination.size[2]; ++z) {
    const Plane to(destination, z);
    queue_.blit().copyFromBuffer(buffer_of(source), source.offset + z * packing.plane_bytes,
                                 packing.row_bytes, 0, to.size, image_of(destination).texture(),
                                 to.slice, destination.level, to.origin, packing.option);
  }
}

void Textures::copy(const hal::Range& destination, const hal::Box& source) {
  const Pool pool;
  const Packing packing(source);
  for (std::uint32_t z = 0; z < source.size[2]; ++z) {
    const Plane from(source, z);
    queue_.blit().copyFromTexture(image_of(source).texture(), from.slice, source.level, from.origin,
                                  from.size, buffer_of(destination),
                                  destination.offset + z * packing.plane_bytes, packing.row_bytes,
                                  0, packing.option);
  }
}

void Textures::copy(const hal::Box& destination, const hal::Box& source) {
  const Pool pool;
  const Image &written = image_of(destination), &read = image_of(source);
  // A blit wants one format on both sides, sRGB or not.
  const Ref<MTL::Texture> alike = read.part(read.whole(), written.options().format);
  for (std::uint32_t z = 0; z < source.size[2]; ++z) {
    const Plane to(destination, z), from(source, z);
    queue_.blit().copyFromTexture(alike.get(), from.slice, source.level, from.origin, from.size,
                                  written.texture(), to.slice, destination.level, to.origin);
  }
}

void Textures::make_mips(const hal::Image& image, const hal::ViewRange& range) {
  const Pool pool;
  const auto& own = static_cast<const Image&>(image);
  queue_.blit().generateMipmaps(own.part(range, own.options().format).get());
}

}  // namespace weft::metal
