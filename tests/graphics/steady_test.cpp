// Once a frame like it has been drawn, a frame takes nothing from the heap.

#include <cstdlib>

#include "graphics/fixture.hpp"
#include "support/heap.hpp"

namespace weft::test {
namespace {

class SteadyFrames : public OnTarget {
 protected:
  void SetUp() override {
    const char* validate = std::getenv("WEFT_VULKAN_VALIDATE");
    if (validate != nullptr && validate == std::string_view("1")) {
      GTEST_SKIP() << "the validation layer allocates";
    }
    if (!counts_allocations) GTEST_SKIP() << "allocations are not counted";
    OnTarget::SetUp();
  }

  /// The allocations of 20 frames, after some to warm up.
  template <class Frame>
  std::size_t allocations_of(const Frame& frame) const {
    const auto during = [&](int frames) {
      const std::size_t before = heap_allocations;
      for (int i = 0; i < frames; ++i) {
        frame();
        device.wait();
      }
      return heap_allocations - before;
    };
    EXPECT_GT(heap_allocations, 0) << "nothing is counted";
    during(8);
    return during(20);
  }
};
INSTANTIATE_TEST_SUITE_P(On, SteadyFrames, graphics_devices(), device_name);

TEST_P(SteadyFrames, OfManyDrawsAllocateNothing) {
  const Pipeline plain = boxes();
  const auto frame = [&] {
    RenderPass pass = begin_pass({picture});
    pass.use(plain);
    for (int i = 0; i <= 600; ++i)
      pass.draw({6}, {{"box", Box{{0, 0, i == 600 ? 2.0F : 0, 1}, red}}});
    pass.draw({6}, {{"box.area", {0, 1, 1, 2}}, {"box.color", green}}).end();
  };
  EXPECT_EQ(allocations_of(frame), 0);
  EXPECT_EQ(letters(picture), "rr.. g... .... ....");
}

TEST_P(SteadyFrames, OfAKernelAndTwoPassesAllocateNothing) {
  const Kernel move = device.kernel(R"(
    var<storage, read_write> texels: array<f32>;
    @compute @workgroup_size(4) fn step(@builtin(local_invocation_index) i: u32) {
      texels[i] = f32(5 * i);
    })");
  const Pipeline points =
      pipeline(dot_source, {.depth = {Format::depth32float},
                            .topology = Topology::points,
                            .vertex_buffers = {{.name = "color", .stride = 0}}});
  const Pipeline tinting = pipeline(box_stage + R"(
    var source: texture_2d<f32>;
    var nearest: sampler;
    var<uniform> tints: array<vec4f, 20>;
    @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return textureSample(source, nearest, at.xy / 4) * tints[19];
    })");
  const Texture scene = target(), depths = target(Format::depth32float);
  const Sampler nearest = device.sampler({Filter::nearest});
  const auto texels = device.buffer<float>(4), color = device.buffer<float>(4);
  const auto indices = device.upload(std::vector<std::uint16_t>{1});
  const auto draws = device.upload(std::vector<Draw>{{1, 1, 3}});
  std::array<Vec4, 20> tints{};
  tints[19] = green;
  const auto frame = [&] {
    move.run({.groups = 1}, {{"texels", texels}});
    // The kernel is in the way, so on every device this goes through staging memory.
    texels.slice(0, 1).write(std::array{0.0F});
    color.write(white);
    begin_pass({scene}, {depths})
        .use(points, {{"texel", texels}, {"color", color}})
        .draw({1})
        .draw_indexed(indices)
        .draw_indirect(draws)
        .end();
    begin_pass({picture})
        .use(tinting, {{"source", scene.level(0)}, {"nearest", nearest}, {"tints", tints}})
        .draw({6}, {{"box", Box{everywhere}}})
        .end();
  };
  EXPECT_EQ(allocations_of(frame), 0);
  EXPECT_EQ(letters(picture), "g... .g.. .... ...g");
}

}  // namespace
}  // namespace weft::test
