#include "compiler/emit/spirv/textures.hpp"

#include <algorithm>
#include <iterator>

#include "compiler/ir/texture.hpp"

namespace weft::spirv {
namespace {

using namespace ir;
using enum TextureArgument;

// In `TexelFormat`'s order. SPIR-V has no name for bgra8unorm, so the view's format decides.
// clang-format off
constexpr spv::ImageFormat formats[] = {
    spv::ImageFormatUnknown,
    spv::ImageFormatR8, spv::ImageFormatR8Snorm, spv::ImageFormatR8ui, spv::ImageFormatR8i,
    spv::ImageFormatRg8, spv::ImageFormatRg8Snorm, spv::ImageFormatRg8ui, spv::ImageFormatRg8i,
    spv::ImageFormatRgba8, spv::ImageFormatRgba8Snorm, spv::ImageFormatRgba8ui,
    spv::ImageFormatRgba8i,
    spv::ImageFormatR16, spv::ImageFormatR16Snorm, spv::ImageFormatR16ui, spv::ImageFormatR16i,
    spv::ImageFormatR16f,
    spv::ImageFormatRg16, spv::ImageFormatRg16Snorm, spv::ImageFormatRg16ui, spv::ImageFormatRg16i,
    spv::ImageFormatRg16f,
    spv::ImageFormatRgba16, spv::ImageFormatRgba16Snorm, spv::ImageFormatRgba16ui,
    spv::ImageFormatRgba16i, spv::ImageFormatRgba16f,
    spv::ImageFormatR32ui, spv::ImageFormatR32i, spv::ImageFormatR32f,
    spv::ImageFormatRg32ui, spv::ImageFormatRg32i, spv::ImageFormatRg32f,
    spv::ImageFormatRgba32ui, spv::ImageFormatRgba32i, spv::ImageFormatRgba32f,
    spv::ImageFormatUnknown, spv::ImageFormatRgb10A2, spv::ImageFormatRgb10a2ui,
    spv::ImageFormatR11fG11fB10f};

// Those that need no capability.
constexpr spv::ImageFormat core_formats[] = {
    spv::ImageFormatUnknown, spv::ImageFormatRgba8, spv::ImageFormatRgba8Snorm,
    spv::ImageFormatRgba8ui, spv::ImageFormatRgba8i, spv::ImageFormatRgba16ui,
    spv::ImageFormatRgba16i, spv::ImageFormatRgba16f, spv::ImageFormatR32ui, spv::ImageFormatR32i,
    spv::ImageFormatR32f, spv::ImageFormatRgba32ui, spv::ImageFormatRgba32i,
    spv::ImageFormatRgba32f};
// clang-format on
static_assert(std::size(formats) == static_cast<std::size_t>(TexelFormat::rg11b10ufloat) + 1);

spv::Dim dim_of(TextureDimension shape) {
  if (shape == TextureDimension::d1) return spv::Dim1D;
  if (shape == TextureDimension::d3) return spv::Dim3D;
  return is_cube(shape) ? spv::DimCube : spv::Dim2D;
}

// Whether a handle is an element of a binding array that invocations may choose differently.
bool varies(const Node* handle) {
  return handle != nullptr && handle->op == Op::element && !handle->operands[1]->is_constant();
}

class TextureWriter {
 public:
  TextureWriter(Code& code, const Node& node, const Words& operands)
      : code_(code), types_(code.types), node_(node), call_(node), info_(call_.info()) {
    for (std::size_t i = 0; i < operands.size(); ++i) ids_[node.literals[i]] = operands[i];
    for (const TextureArgument handle : {texture, sampler}) {
      if (varies(call_[handle])) code.encoder.decorate(id(handle), spv::DecorationNonUniform);
    }
  }

  Id write() {
    if (node_.op >= Op::texture_size) code_.encoder.require(spv::CapabilityImageQuery);
    switch (node_.op) {
      case Op::texture_sample: return write_sample();
      case Op::texture_gather: return write_gather();
      case Op::texture_load: return write_load();
      case Op::texture_store: write_store(); return 0;
      case Op::texture_levels:
        return code_.value(spv::OpImageQueryLevels, Scalar::u32, {id(texture)});
      case Op::texture_samples:
        return code_.value(spv::OpImageQuerySamples, Scalar::u32, {id(texture)});
      default: return write_size();
    }
  }

 private:
  Id id(TextureArgument which) const { return ids_[static_cast<std::size_t>(which)]; }
  Id texel_type() { return types_.vector(static_cast<Scalar>(info_.scalar), 4); }

  // SPIR-V takes the layer as a last coordinate, which Vulkan rounds and clamps when it is a float.
  Id place() {
    if (!call_.has(layer)) return id(coordinates);
    const Type& type = *call_[coordinates]->type;
    const Id last = type.scalar == Scalar::u32
                        ? id(layer)
                        : code_.value(spv::OpConvertUToF, Scalar::f32, {id(layer)});
    return code_.value(spv::OpCompositeConstruct, types_.vector(type.scalar, type.width() + 1),
                       {id(coordinates), last});
  }

  Id sampled_image() {
    const Id image_type = types_.plain(*call_[texture]->type->element);
    const Id both =
        code_.value(spv::OpSampledImage, code_.encoder.type(spv::OpTypeSampledImage, {image_type}),
                    {id(texture), id(sampler)});
    if (varies(call_[texture]) || varies(call_[sampler])) {
      code_.encoder.decorate(both, spv::DecorationNonUniform);
    }
    return both;
  }

  // The image, the place, the reference or component, and then the optional operands by their bits.
  Words operands() {
    static constexpr std::pair<TextureArgument, std::uint32_t> optional[] = {
        {bias, spv::ImageOperandsBiasMask},          {level, spv::ImageOperandsLodMask},
        {ddx, spv::ImageOperandsGradMask},           {ddy, spv::ImageOperandsGradMask},
        {offset, spv::ImageOperandsConstOffsetMask}, {sample, spv::ImageOperandsSampleMask}};
    const Id where = place();
    Words words{call_.has(sampler) ? sampled_image() : id(texture), where};
    for (const TextureArgument third : {reference, component, texel}) {
      if (call_.has(third)) words.push_back(id(third));
    }
    const std::size_t mask = words.size();
    words.push_back(0);
    for (const auto& [argument, bit] : optional) {
      if (!call_.has(argument)) continue;
      words[mask] |= bit;
      words.push_back(id(argument));
    }
    if (words[mask] == 0) words.pop_back();
    return words;
  }

  // A depth is the first of four channels.
  Id read(spv::Op op) {
    const Id channels = code_.value(op, texel_type(), operands());
    if (!node_.type->is_scalar()) return channels;
    return code_.value(spv::OpCompositeExtract, Scalar::f32, {channels, 0});
  }

  Id write_sample() {
    const bool is_implicit = takes_derivatives(node_);
    if (!call_.has(reference)) {
      return read(is_implicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod);
    }
    return code_.value(
        is_implicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod,
        Scalar::f32, operands());
  }

  Id write_gather() {
    return read(call_.has(reference) ? spv::OpImageDrefGather : spv::OpImageGather);
  }

  Id write_load() {
    if (info_.format == TexelFormat::bgra8unorm) {
      code_.encoder.require(spv::CapabilityStorageImageReadWithoutFormat);
    }
    return read(info_.kind == TextureKind::storage ? spv::OpImageRead : spv::OpImageFetch);
  }

  void write_store() {
    if (info_.format == TexelFormat::bgra8unorm) {
      code_.encoder.require(spv::CapabilityStorageImageWriteWithoutFormat);
    }
    code_.statement(spv::OpImageWrite, operands());
  }

  // The layers of an arrayed texture come after its size.
  Id write_size() {
    const std::uint32_t width = size_width(info_.dimension);
    const bool has_layers = is_arrayed(info_.dimension);
    const Id type = types_.vector(Scalar::u32, width + (has_layers ? 1 : 0));
    const Id all = has_levels(info_)
                       ? code_.value(spv::OpImageQuerySizeLod, type,
                                     {id(texture), call_.has(level) ? id(level) : types_.u32(0)})
                       : code_.value(spv::OpImageQuerySize, type, {id(texture)});
    if (node_.op == Op::texture_layers) {
      return code_.value(spv::OpCompositeExtract, Scalar::u32, {all, width});
    }
    if (!has_layers) return all;
    return code_.value(spv::OpVectorShuffle, types_.plain(*node_.type), {all, all, 0, 1});
  }

  Code& code_;
  TypeTable& types_;
  const Node& node_;
  const TextureCall call_;
  const TextureInfo& info_;
  std::array<Id, texture_argument_count> ids_{};
};

}  // namespace

TexelFormat texel_format_of(spv::ImageFormat format) {
  const auto* found = std::ranges::find(formats, format);
  return found == std::end(formats) ? TexelFormat::none
                                    : static_cast<TexelFormat>(found - std::begin(formats));
}

Id declare_image(Encoder& encoder, TypeTable& types, const TextureInfo& info) {
  const bool is_storage = info.kind == TextureKind::storage;
  const spv::ImageFormat format = formats[static_cast<std::size_t>(info.format)];
  if (std::ranges::count(core_formats, format) == 0) {
    encoder.require(spv::CapabilityStorageImageExtendedFormats);
  }
  if (info.dimension == TextureDimension::d1) {
    encoder.require(is_storage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  }
  if (info.dimension == TextureDimension::cube_array) {
    encoder.require(spv::CapabilitySampledCubeArray);
  }
  const auto flag = [](bool holds) { return holds ? 1U : 0U; };
  return encoder.type(spv::OpTypeImage,
                      {types.scalar(static_cast<Scalar>(info.scalar)), dim_of(info.dimension),
                       flag(info.kind == TextureKind::depth), flag(is_arrayed(info.dimension)),
                       flag(info.multisampled), is_storage ? 2U : 1U, format});
}

Id write_texture(Code& code, const Node& node, const Words& operands) {
  return TextureWriter(code, node, operands).write();
}

Id write_derivative(Code& code, const Node& node, Id operand) {
  static constexpr spv::Op instructions[] = {spv::OpDPdx,   spv::OpDPdxCoarse,   spv::OpDPdxFine,
                                             spv::OpDPdy,   spv::OpDPdyCoarse,   spv::OpDPdyFine,
                                             spv::OpFwidth, spv::OpFwidthCoarse, spv::OpFwidthFine};
  const int number = static_cast<int>(node.op) - static_cast<int>(Op::dpdx);
  if (number % 3 != 0) code.encoder.require(spv::CapabilityDerivativeControl);
  return code.value(instructions[number], code.types.plain(*node.type), {operand});
}

}  // namespace weft::spirv
