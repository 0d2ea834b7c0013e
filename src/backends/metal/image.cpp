#include "backends/metal/image.hpp"

#include "backends/metal/formats.hpp"

namespace weft::metal {

MTL::TextureType texture_type(TextureDimension dimension, std::uint32_t samples) {
  static constexpr MTL::TextureType types[] = {MTL::TextureType1D,        MTL::TextureType2D,
                                               MTL::TextureType2DArray,   MTL::TextureTypeCube,
                                               MTL::TextureTypeCubeArray, MTL::TextureType3D};
  return samples > 1 ? MTL::TextureType2DMultisample : types[static_cast<std::size_t>(dimension)];
}

hal::ViewRange Image::whole() const {
  return {.dimension = options_.dimension,
          .levels = options_.levels,
          .layers = is_3d() ? 1 : options_.depth};
}

Ref<MTL::Texture> Image::part(const hal::ViewRange& range, Format format) const {
  if (range == whole() && format == options_.format) return kept(texture());
  MTL::Texture* view =
      texture()->newTextureView(range.stencil ? MTL::PixelFormatX32_Stencil8 : pixel_format(format),
                                texture_type(range.dimension, options_.samples),
                                {range.level, range.levels}, {range.layer, range.layers});
  return required(owned(view), "a view of a texture");
}

View::View(const Image& image, const hal::ViewRange& range) : image_(image), range_(range) {
  if (!image.is_frame()) texture_ = texture();
}

Ref<MTL::Texture> View::texture() const {
  if (texture_) return texture_;
  const Pool pool;
  return image_.part(range_, image_.options().format);
}

}  // namespace weft::metal
