#pragma once

#include "backends/metal/portable/stage.hpp"
#include "backends/metal/program.hpp"
#include "hal/graphics.hpp"

namespace weft::metal {

/// A render pipeline, with the state that Metal keeps in the encoder instead.
class Pipeline final : public hal::Pipeline {
 public:
  Pipeline(const Gpu& gpu, hal::PipelineCode& code);

  /// Sets all of it in `encoder`.
  void apply(MTL::RenderCommandEncoder& encoder) const;

  const Stage& vertex() const { return vertex_; }
  /// Has no bindings if there is no such stage.
  const Stage& fragment() const { return fragment_; }
  MTL::PrimitiveType primitive() const { return primitive_; }

 private:
  Stage vertex_, fragment_;
  Ref<MTL::RenderPipelineState> state_;
  Ref<MTL::DepthStencilState> depth_stencil_;
  MTL::PrimitiveType primitive_;
  Cull cull_;
  Winding front_;
  DepthState depth_;
};

}  // namespace weft::metal
