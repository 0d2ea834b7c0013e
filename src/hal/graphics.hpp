#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"
#include "hal/commands.hpp"
#include "hal/program.hpp"
#include "hal/textures.hpp"
#include "weft/render_pass.hpp"

// What a back end must do to draw. As for kernels, everything has been checked, and is kept alive.

namespace weft::hal {

constexpr std::size_t most_color_targets = 8;

/// One stage of a pipeline.
struct Stage {
  std::unique_ptr<ir::Module> module;  ///< As a front end made it; null for GLSL and SPIR-V.
  std::vector<std::uint32_t> spirv;    ///< Those, which only Vulkan is given.
  Reflection reflection;
  std::vector<std::size_t> arguments;  ///< For each of its bindings, the pipeline's argument.
  std::vector<std::string> unchecked;  ///< As in `ProgramOptions`.
};

/// All that a pipeline is made from.
struct PipelineCode {
  /// Each attribute has a type, components and an offset, and is named as one of the vertex stage's
  /// inputs is. Each buffer has a stride, and `stencil.back` is filled in.
  const PipelineOptions& options;
  /// What both stages take. The back end may raise their alignments.
  std::span<BindingInfo> arguments;
  std::vector<Stage> stages;  ///< The vertex stage, and the fragment stage if there is one.
  /// Which uniforms come as buffers; the others come as values, of at most `most_value_bytes`. One
  /// pipeline in SPIR-V must take each uniform in both ways.
  Variant variant;

  static constexpr std::uint64_t most_value_bytes = 4096;
};

class Pipeline {
 public:
  virtual ~Pipeline() = default;
};

/// One target of a pass: one level of one layer.
struct Attachment {
  const View* view = nullptr;
  const View* resolve = nullptr;
  Color clear;  ///< For depth, `r` is the depth and `g` the stencil.
  Load load = Load::clear;
  bool discard = false;
};

struct Targets {
  std::span<const Attachment> colors;
  Attachment depth;  ///< No view if there is none.
  std::uint32_t width = 0, height = 0;
};

/// Records one pass at a time, apart from the device's queue, and is used again for later ones.
/// `begin` and `submit` need the device's lock. The others are called without it, by one thread at
/// a time, and should allocate nothing once a pass as large has been recorded.
class Pass {
 public:
  virtual ~Pass() = default;

  /// Drops any pass that was not submitted. The viewport and scissor start as the whole targets,
  /// and the stencil reference and blend constant as zeros.
  virtual void begin(const Targets& targets) = 0;
  /// Every argument and vertex buffer is set again before the next draw.
  virtual void set_pipeline(const Pipeline& pipeline) = 0;
  /// For `PipelineCode::arguments[index]`, until it is set again.
  virtual void set_argument(std::size_t index, const Argument& argument) = 0;
  /// For `PipelineOptions::vertex_buffers[index]`. The range is not empty.
  virtual void set_vertex_buffer(std::size_t index, const Range& range) = 0;
  /// `size` is that of an index: 2 or 4. The range is not empty.
  virtual void set_index_buffer(const Range& range, std::uint32_t size) = 0;
  virtual void set_viewport(const Viewport& viewport) = 0;
  virtual void set_scissor(const Scissor& scissor) = 0;
  virtual void set_stencil_reference(std::uint8_t reference) = 0;
  virtual void set_blend_constant(const Color& color) = 0;

  virtual void draw(const Draw& draw) = 0;
  /// The values of the indices have not been checked, and may be past a vertex buffer's end.
  virtual void draw_indexed(const IndexedDraw& draw) = 0;
  /// `set_argument` with a value, and then `draw`. It only comes when a direct draw has been
  /// recorded since the pipeline, an argument or a buffer was last set.
  virtual void draw_with(const Draw& draw, std::size_t index, std::span<const std::byte> value) {
    set_argument(index, {.buffer = {.size = value.size()}, .value = value.data()});
    this->draw(draw);
  }
  /// The same, for `draw_indexed`.
  virtual void draw_indexed_with(const IndexedDraw& draw, std::size_t index,
                                 std::span<const std::byte> value) {
    set_argument(index, {.buffer = {.size = value.size()}, .value = value.data()});
    draw_indexed(draw);
  }
  /// `draws` holds one or more `Draw`s, or `IndexedDraw`s if `indexed`.
  virtual void draw_indirect(const Range& draws, bool indexed) = 0;
  /// What must have been added to `first_index` in each indirect draw through these indices.
  virtual std::uint32_t indirect_index_shift(const Range& /*range*/, std::uint32_t /*size*/) const {
    return 0;
  }

  /// Puts the pass on the device's queue, as one command for `Encoder::barrier` to order.
  virtual void submit() = 0;
};

/// A device's rasteriser. The device also has `Textures`.
class Graphics {
 public:
  virtual ~Graphics() = default;

  /// Throws `unsupported` or `limit_exceeded` for what the device lacks. Any thread may call it at
  /// any time.
  virtual std::unique_ptr<Pipeline> compile(PipelineCode code) = 0;
  virtual std::unique_ptr<Pass> pass() = 0;
};

}  // namespace weft::hal
