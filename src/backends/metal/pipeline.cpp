#include "backends/metal/pipeline.hpp"

#include <cstddef>

#include "backends/metal/formats.hpp"
#include "base/texel_format.hpp"

namespace weft::metal {
namespace {

using namespace MTL;

template <class Native, std::size_t Count, class Enum>
Native lookup(const Native (&natives)[Count], Enum value) {
  return natives[static_cast<std::size_t>(value)];
}

// Each in the order of Weft's enumeration.
// clang-format off
constexpr MTL::BlendFactor blend_factors[] = {
    BlendFactorZero, BlendFactorOne,
    BlendFactorSourceColor, BlendFactorOneMinusSourceColor,
    BlendFactorDestinationColor, BlendFactorOneMinusDestinationColor,
    BlendFactorSourceAlpha, BlendFactorOneMinusSourceAlpha,
    BlendFactorDestinationAlpha, BlendFactorOneMinusDestinationAlpha,
    BlendFactorBlendColor, BlendFactorOneMinusBlendColor, BlendFactorSourceAlphaSaturated,
    BlendFactorSource1Color, BlendFactorOneMinusSource1Color,
    BlendFactorSource1Alpha, BlendFactorOneMinusSource1Alpha};
constexpr MTL::BlendOperation blend_operations[] = {
    BlendOperationAdd, BlendOperationSubtract, BlendOperationReverseSubtract, BlendOperationMin,
    BlendOperationMax};
constexpr MTL::StencilOperation stencil_operations[] = {
    StencilOperationKeep, StencilOperationZero, StencilOperationReplace,
    StencilOperationIncrementClamp, StencilOperationDecrementClamp, StencilOperationInvert,
    StencilOperationIncrementWrap, StencilOperationDecrementWrap};
constexpr PrimitiveType primitives[] = {
    PrimitiveTypePoint, PrimitiveTypeLine, PrimitiveTypeLineStrip, PrimitiveTypeTriangle,
    PrimitiveTypeTriangleStrip};
constexpr CullMode cull_modes[] = {CullModeNone, CullModeFront, CullModeBack};
constexpr MTL::Winding windings[] = {WindingCounterClockwise, WindingClockwise};
// clang-format on

void describe_target(RenderPipelineColorAttachmentDescriptor& target, const ColorState& state) {
  const auto& [color, alpha] = state.blend;
  target.setPixelFormat(pixel_format(state.format));
  target.setBlendingEnabled(state.blend != Blend{});
  target.setSourceRGBBlendFactor(lookup(blend_factors, color.source));
  target.setDestinationRGBBlendFactor(lookup(blend_factors, color.target));
  target.setRgbBlendOperation(lookup(blend_operations, color.operation));
  target.setSourceAlphaBlendFactor(lookup(blend_factors, alpha.source));
  target.setDestinationAlphaBlendFactor(lookup(blend_factors, alpha.target));
  target.setAlphaBlendOperation(lookup(blend_operations, alpha.operation));
  ColorWriteMask mask = ColorWriteMaskNone;
  if (state.write.r) mask |= ColorWriteMaskRed;
  if (state.write.g) mask |= ColorWriteMaskGreen;
  if (state.write.b) mask |= ColorWriteMaskBlue;
  if (state.write.a) mask |= ColorWriteMaskAlpha;
  target.setWriteMask(mask);
}

void describe_targets(RenderPipelineDescriptor& descriptor, const PipelineOptions& options) {
  for (std::size_t i = 0; i < options.targets.size(); ++i) {
    describe_target(*descriptor.colorAttachments()->object(i), options.targets[i]);
  }
  const PixelFormat depth = pixel_format(options.depth.format);
  descriptor.setDepthAttachmentPixelFormat(depth);
  if (info_of(options.depth.format).stencil) descriptor.setStencilAttachmentPixelFormat(depth);
  descriptor.setRasterSampleCount(options.samples);
  descriptor.setAlphaToCoverageEnabled(options.alpha_to_coverage);
}

Ref<StencilDescriptor> describe_face(const StencilFace& face, const StencilState& state) {
  auto descriptor = make<StencilDescriptor>();
  descriptor->setStencilCompareFunction(compare_function(face.compare));
  descriptor->setDepthStencilPassOperation(lookup(stencil_operations, face.pass));
  descriptor->setStencilFailureOperation(lookup(stencil_operations, face.fail));
  descriptor->setDepthFailureOperation(lookup(stencil_operations, face.depth_fail));
  descriptor->setReadMask(state.read_mask);
  descriptor->setWriteMask(state.write_mask);
  return descriptor;
}

// A test must be left off where there is no target for it.
Ref<DepthStencilState> depth_stencil_for(const Gpu& gpu, const PipelineOptions& options) {
  const FormatInfo& format = info_of(options.depth.format);
  const auto descriptor = make<DepthStencilDescriptor>();
  if (format.depth) {
    descriptor->setDepthCompareFunction(compare_function(options.depth.compare));
    descriptor->setDepthWriteEnabled(options.depth.write);
  }
  if (format.stencil) {
    const StencilState& stencil = options.stencil;
    descriptor->setFrontFaceStencil(describe_face(stencil.front, stencil).get());
    descriptor->setBackFaceStencil(describe_face(*stencil.back, stencil).get());
  }
  return required(owned(gpu.device->newDepthStencilState(descriptor.get())), "a depth test");
}

}  // namespace

Pipeline::Pipeline(const Gpu& gpu, hal::PipelineCode& code)
    : primitive_(lookup(primitives, code.options.topology)),
      cull_(code.options.cull),
      front_(code.options.front),
      depth_(code.options.depth) {
  const Pool pool;
  const auto descriptor = make<RenderPipelineDescriptor>();
  require_access(gpu, code.arguments);
  descriptor->setVertexFunction(compile(gpu, vertex_.translate(code, code.stages.front())).get());
  if (code.stages.size() > 1) {
    descriptor->setFragmentFunction(
        compile(gpu, fragment_.translate(code, code.stages.back())).get());
  }
  describe_targets(*descriptor.get(), code.options);
  NS::Error* error = nullptr;
  state_ = owned(gpu.device->newRenderPipelineState(descriptor.get(), &error));
  if (!state_) {
    fail(ErrorCode::unsupported, "Metal cannot draw with '{}': {}", code.options.vertex,
         text_of(error));
  }
  depth_stencil_ = depth_stencil_for(gpu, code.options);
}

void Pipeline::apply(RenderCommandEncoder& encoder) const {
  encoder.setRenderPipelineState(state_.get());
  encoder.setDepthStencilState(depth_stencil_.get());
  encoder.setCullMode(lookup(cull_modes, cull_));
  encoder.setFrontFacingWinding(lookup(windings, front_));
  encoder.setDepthBias(depth_.bias, depth_.slope_bias, 0);
}

}  // namespace weft::metal
