#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/kernel_options.hpp"
#include "weft/reflection.hpp"
#include "weft/texture.hpp"

// Render pipelines. As in WebGPU, clip space has y upward and depth from 0 to 1, and a texture's
// first row is its top.

namespace weft {

namespace detail {
class PipelineState;
}

/// What a term of a blend is multiplied by. The source is the fragment's colour.
enum class BlendFactor : std::uint8_t {
  zero,
  one,
  source,
  one_minus_source,
  target,
  one_minus_target,
  source_alpha,
  one_minus_source_alpha,
  target_alpha,
  one_minus_target_alpha,
  constant,  ///< From `RenderPass::set_blend_constant`.
  one_minus_constant,
  source_alpha_saturated,
  source1,  ///< The output with `@blend_src(1)`.
  one_minus_source1,
  source1_alpha,
  one_minus_source1_alpha,
};

/// How the two terms of a blend are joined. `min` and `max` ignore the factors.
enum class BlendOperation : std::uint8_t { add, subtract, reverse_subtract, min, max };

/// `source * fragment`, joined with `target * texel`.
struct BlendTerms {
  BlendFactor source = BlendFactor::one;
  BlendFactor target = BlendFactor::zero;
  BlendOperation operation = BlendOperation::add;

  bool operator==(const BlendTerms&) const = default;
};

/// How a fragment is mixed with the texel under it. The default replaces the texel.
struct Blend {
  BlendTerms color;
  BlendTerms alpha;

  bool operator==(const Blend&) const = default;
  /// The fragment over the texel, as far as its alpha says.
  static constexpr Blend over() {
    return {{BlendFactor::source_alpha, BlendFactor::one_minus_source_alpha},
            {BlendFactor::one, BlendFactor::one_minus_source_alpha}};
  }
  /// The same, for colours that are already multiplied by their alpha.
  static constexpr Blend premultiplied() { return {over().alpha, over().alpha}; }
  /// The sum of the two.
  static constexpr Blend additive() {
    return {{BlendFactor::one, BlendFactor::one}, {BlendFactor::one, BlendFactor::one}};
  }
};

/// The channels that a pipeline writes.
struct WriteMask {
  bool r = true, g = true, b = true, a = true;
};

/// What the fragment stage's output at one location is drawn to.
struct ColorState {
  Format format = Format::rgba8unorm;
  Blend blend;
  WriteMask write;
};

/// The depth target, if there is one, and its test.
struct DepthState {
  Format format = Format::none;
  Compare compare = Compare::less;
  bool write = true;
  float bias = 0;        ///< Added to each depth, in the format's smallest steps.
  float slope_bias = 0;  ///< Added too, times the triangle's slope in depth.
};

/// What becomes of a stencil value.
enum class StencilOperation : std::uint8_t {
  keep,
  zero,
  replace,  ///< By the value from `RenderPass::set_stencil_reference`.
  increment_clamp,
  decrement_clamp,
  invert,
  increment_wrap,
  decrement_wrap,
};

/// The stencil test for one side of triangles: the reference against the stored value.
struct StencilFace {
  Compare compare = Compare::always;
  StencilOperation pass = StencilOperation::keep;
  StencilOperation fail = StencilOperation::keep;
  StencilOperation depth_fail = StencilOperation::keep;

  bool operator==(const StencilFace&) const = default;
};

/// The stencil test, for a depth format that has a stencil.
struct StencilState {
  StencilFace front;
  std::optional<StencilFace> back;  ///< By default, `front`.
  std::uint8_t read_mask = 0xff;
  std::uint8_t write_mask = 0xff;
};

/// What vertices make. In an indexed strip, the largest index of its type starts a new strip.
enum class Topology : std::uint8_t { points, lines, line_strip, triangles, triangle_strip };

/// Which triangles are not drawn.
enum class Cull : std::uint8_t { none, front, back };

/// The order of the corners of a triangle that faces front.
enum class Winding : std::uint8_t { counterclockwise, clockwise };

/// How each component of a vertex attribute is stored. The `norm` ones are read as floats.
// clang-format off
enum class VertexType : std::uint8_t {
  automatic,  ///< As the shader declares it.
  f32, f16, u32, i32, u16, i16, u8, i8, unorm16, snorm16, unorm8, snorm8,
};
// clang-format on

/// Where one input of the vertex stage lies in each element of a buffer.
struct VertexAttribute {
  std::string name;  ///< Of the input, or its location in decimal.
  VertexType type = VertexType::automatic;
  std::uint32_t components = 0;         ///< By default, the shader's.
  std::optional<std::uint32_t> offset;  ///< By default, the end of the attribute before it.
};

/// A buffer of vertex attributes, which a draw takes as an argument.
struct VertexBuffer {
  std::string name;
  std::vector<VertexAttribute> attributes;  ///< By default, the one input called `name`.
  std::optional<std::uint32_t> stride;      ///< By default, the end of the attributes.
  bool per_instance = false;                ///< Whether each element is for an instance.
};

/// How to make a pipeline.
struct PipelineOptions {
  std::vector<ColorState> targets;  ///< For locations 0, 1 and so on.
  DepthState depth;
  StencilState stencil;
  Topology topology = Topology::triangles;
  Cull cull = Cull::none;
  Winding front = Winding::counterclockwise;
  std::uint32_t samples = 1;  ///< Of its targets.
  bool alpha_to_coverage = false;
  /// Each input that none of these has is a buffer of its own, under the input's name.
  std::vector<VertexBuffer> vertex_buffers;
  std::string vertex;  ///< The vertex entry point; may be empty if there is only one.
  /// The same for fragments. A pipeline with no `targets` needs none.
  std::string fragment;
  KernelOptions compile;  ///< Overrides, the language and so on, for both stages; not `entry`.
};

/// The source of one stage.
struct StageSource {
  std::string_view text;
  std::string file;  ///< In place of `KernelOptions::file`, such as "cube.vert".
};

/// A shared handle to a vertex and a fragment stage, compiled with their fixed state.
class Pipeline {
 public:
  /// No pipeline; using it is an error.
  Pipeline() = default;

  /// Whether this refers to a pipeline at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// What a draw takes: the variables of both stages, and then the vertex buffers. `inputs` are the
  /// vertex stage's, and `outputs` the fragment stage's.
  const Reflection& reflection() const;
  /// What it was made with, and the entry points and every vertex attribute filled in.
  const PipelineOptions& options() const;
  /// The device that it draws on.
  Device device() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::PipelineState> state_;
};

}  // namespace weft
