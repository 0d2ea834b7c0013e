#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

#include "weft/argument.hpp"
#include "weft/buffer.hpp"
#include "weft/dtype.hpp"
#include "weft/pipeline.hpp"
#include "weft/texture.hpp"

namespace weft {

namespace detail {
class PassState;
}

/// Red, green, blue and alpha: linear, also for an sRGB target, and whole for an integer one.
struct Color {
  double r = 0, g = 0, b = 0, a = 0;
};

/// What a pass starts from.
enum class Load : std::uint8_t { clear, keep };

/// A colour texture that a pass draws to: one level of one layer.
struct ColorTarget {
  Texture texture;
  Color clear;
  Load load = Load::clear;
  Texture resolve;  ///< Gets the mean of each texel's samples when the pass ends.
  /// Lets the device leave arbitrary texels behind, which saves a tiled GPU from storing them.
  bool discard = false;
};

/// The depth and stencil texture of a pass.
struct DepthTarget {
  Texture texture;
  float clear = 1;
  std::uint8_t clear_stencil = 0;
  Load load = Load::clear;
  bool discard = false;  ///< As for a colour.
};

/// The part of the targets, in texels from the top left, that clip space is stretched over.
struct Viewport {
  float x = 0, y = 0, width = 0, height = 0;
  float min_depth = 0, max_depth = 1;
};

/// The texels, from the top left, outside which nothing is drawn.
struct Scissor {
  std::uint32_t x = 0, y = 0, width = 0, height = 0;
};

/// What to draw. A buffer for `draw_indirect` holds these.
struct Draw {
  std::uint32_t vertices = 0;
  std::uint32_t instances = 1;
  std::uint32_t first_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// What to draw through indices. A buffer for `draw_indexed_indirect` holds these.
struct IndexedDraw {
  /// For `indices`: all from `first_index` on. Not in a buffer.
  static constexpr std::uint32_t all = 0xffffffff;

  std::uint32_t indices = all;
  std::uint32_t instances = 1;
  std::uint32_t first_index = 0;
  std::int32_t base_vertex = 0;  ///< Added to each index.
  std::uint32_t first_instance = 0;
};

/// The indices of a draw: u16, u32 or i32. Like an `Argument`, it refers to what it was made from.
class Indices {
 public:
  /// A buffer or a slice of `type`.
  Indices(const RawBuffer& buffer, DType type) : buffer_(&buffer), type_(type) {}
  /// The same, of `T`.
  template <Element T>
  Indices(const Buffer<T>& buffer) : Indices(buffer, dtype_of<T>()) {}
  /// An array.
  template <std::derived_from<Bindable> Array>
  Indices(const Array& array) : bindable_(&array), type_(array.dtype()) {}

 private:
  friend class detail::PassState;
  const RawBuffer* buffer_ = nullptr;
  const Bindable* bindable_ = nullptr;
  DType type_;
};

/// Draws to one set of targets, from `begin_pass`. They are queued together when the pass ends, and
/// see all work queued before that. One thread uses a pass at a time, and several passes can be
/// open at once. A call that throws draws nothing, and the pass goes on.
class RenderPass {
 public:
  /// No pass; using it is an error.
  RenderPass() = default;
  /// Takes over `other`'s draws.
  RenderPass(RenderPass&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  /// Ends this pass as its destructor would, and takes over `other`'s draws.
  RenderPass& operator=(RenderPass&& other) noexcept;
  /// Ends the pass, with a notice (weft/notice.hpp) if that fails. An exception on its way through
  /// drops the draws instead.
  ~RenderPass();

  /// Draws with `pipeline` from now on, and gives it `arguments` and no earlier ones.
  RenderPass& use(const Pipeline& pipeline, Arguments arguments = {});
  /// Checks and records a draw. Each of `arguments` first replaces, until the next `use`, the one
  /// of that name.
  RenderPass& draw(const Draw& draw, Arguments arguments = {});
  /// The same, with the vertices that `indices` name.
  RenderPass& draw_indexed(const Indices& indices, const IndexedDraw& draw = {},
                           Arguments arguments = {});
  /// `draw`, for each `Draw` in `draws`, as earlier work leaves them. One that is past the end of
  /// a buffer draws nothing.
  RenderPass& draw_indirect(const RawBuffer& draws, Arguments arguments = {});
  /// `draw_indexed`, for each `IndexedDraw` in `draws`, in the same way.
  RenderPass& draw_indexed_indirect(const Indices& indices, const RawBuffer& draws,
                                    Arguments arguments = {});

  /// Sets the viewport of later draws. At first it is all of the targets.
  RenderPass& set_viewport(const Viewport& viewport);
  /// Sets the scissor of later draws. At first it is all of the targets.
  RenderPass& set_scissor(const Scissor& scissor);
  /// Sets the value that later stencil tests compare and write. At first it is 0.
  RenderPass& set_stencil_reference(std::uint8_t reference);
  /// Sets `BlendFactor::constant` for later draws. At first it is zeros.
  RenderPass& set_blend_constant(const Color& color);

  /// Queues the draws. The pass is then over, whether or not this throws.
  void end();

 private:
  friend struct detail::Access;
  detail::PassState* state_ = nullptr;
};

/// Starts a pass that draws to `colors`, in the order of their locations, and to `depth`. All have
/// one size, sample count and device.
RenderPass begin_pass(std::span<const ColorTarget> colors, const DepthTarget& depth = {});
/// The same, from a list, which may be empty: `begin_pass({{albedo}, {normals}}, {depth})`.
inline RenderPass begin_pass(std::initializer_list<ColorTarget> colors,
                             const DepthTarget& depth = {}) {
  return begin_pass(std::span(colors.begin(), colors.size()), depth);
}
/// The same, with one colour: `begin_pass({picture})`.
inline RenderPass begin_pass(const ColorTarget& color, const DepthTarget& depth = {}) {
  return begin_pass(std::span(&color, 1), depth);
}

}  // namespace weft
