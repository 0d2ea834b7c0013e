#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/graphics.hpp"

// Most tests draw on four by four texels, and compare them with a picture in letters.

namespace weft::test {

using Vec4 = std::array<float, 4>;
using Floats = std::vector<float>;

inline constexpr Vec4 red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1}, white{1, 1, 1, 1};
inline constexpr const char* blank = ".... .... .... ....";

/// The uniform of `box_stage`.
struct Box {
  Vec4 area;  ///< Left, top, right and bottom, in texels.
  Vec4 color;
};
inline constexpr Vec4 everywhere{0, 0, 4, 4};

/// A vertex stage for which six vertices make `box`, which faces front, at `depth`.
inline const std::string box_stage = R"(
  struct Box { area: vec4f, color: vec4f }
  var<uniform> box: Box;
  override depth = 0.5;
  @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = array(0, 2, 1, 1, 2, 3)[index % 6];
    let texel = select(box.area.xy, box.area.zw, vec2((corner & 1) != 0, corner > 1));
    return vec4(texel * vec2(0.5, -0.5) + vec2(-1, 1), depth, 1);
  })";
inline const std::string box_source =
    box_stage + "@fragment fn paint() -> @location(0) vec4f { return box.color; }";

/// As points, each vertex colours the texel with that number, counted along the rows.
inline const std::string dot_source = R"(
  struct Dot { @builtin(position) place: vec4f, @location(0) color: vec4f }
  @vertex fn place(@location(0) texel: f32, @location(1) color: vec4f,
                   @builtin(instance_index) instance: u32) -> Dot {
    let at = vec2(texel % 4, floor(texel / 4) + f32(instance)) + 0.5;
    return Dot(vec4(at * vec2(0.5, -0.5) + vec2(-1, 1), 0.5, 1), color);
  }
  @fragment fn paint(in: Dot) -> @location(0) vec4f { return in.color; })";

/// The rows of an 8-bit texture: "." for black, the initial of a pure colour, or else "?".
inline std::string letters(const Texture& texture) {
  const std::vector<std::uint8_t> bytes = texture.read();
  std::string text;
  for (std::size_t texel = 0; texel < bytes.size() / 4; ++texel) {
    if (texel != 0 && texel % texture.width() == 0) text += ' ';
    unsigned bits = 0;
    for (unsigned channel = 0; channel < 3; ++channel) {
      const int value = bytes[4 * texel + channel];
      bits |= value == 255 ? 1U << channel : value == 0 ? 0 : 8;
    }
    text += bits < 8 ? ".rgybmcw"[bits] : '?';
  }
  return text;
}

/// Whether each channel of an 8-bit texel is within one step of `expected`.
inline testing::AssertionResult texel_is(const Texture& texture, std::uint32_t x, std::uint32_t y,
                                         std::array<int, 4> expected) {
  const std::vector<std::uint8_t> texel = texture.read({.x = x, .y = y, .width = 1, .height = 1});
  for (std::size_t channel = 0; channel < 4; ++channel) {
    if (std::abs(texel[channel] - expected[channel]) <= 1) continue;
    return testing::AssertionFailure() << "channel " << channel << " is " << int{texel[channel]};
  }
  return testing::AssertionSuccess();
}

/// A device with graphics, and a target.
class OnTarget : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (!device.info().graphics && !is_required(GetParam())) GTEST_SKIP() << "it has no graphics";
    picture = target(Format::rgba8unorm, "picture");
  }

  Texture target(Format format = Format::rgba8unorm, const std::string& label = "") const {
    return device.texture({.format = format, .width = 4, .height = 4, .label = label});
  }

  /// A pipeline of `source`, with one rgba8unorm target unless `options` has others.
  Pipeline pipeline(const std::string& source, PipelineOptions options = {}) const {
    if (options.targets.empty()) options.targets = {{Format::rgba8unorm}};
    return device.pipeline(source, options);
  }

  Pipeline boxes(const PipelineOptions& options = {}) const {
    return pipeline(box_source, options);
  }

  /// By default, "color" is one element that all vertices share.
  Pipeline dots(const std::vector<VertexBuffer>& buffers = {{.name = "color", .stride = 0}}) const {
    return pipeline(dot_source, {.topology = Topology::points, .vertex_buffers = buffers});
  }

  Buffer<float> floats(const Floats& values) const { return device.upload(values); }

  Texture picture;
};

inline auto graphics_devices() { return devices_or_named({"vulkan"}); }

}  // namespace weft::test
