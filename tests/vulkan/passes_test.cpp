#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <thread>

#include "base/format.hpp"
#include "support/errors.hpp"
#include "vulkan/fixture.hpp"
#include "weft/graphics.hpp"

// Passes among other commands, and the ways that their arguments reach a shader.

namespace weft::vulkan {
namespace {

using testing::Each;

constexpr std::uint32_t width = 8;
const TextureOptions row{.format = Format::r32uint, .width = width};
const PipelineOptions points{.targets = {{Format::r32uint}}, .topology = Topology::points};

/// Vertex i is a point on texel i, which gets `value`.
std::string point_source(std::string_view declarations, std::string_view value,
                         std::string_view inputs = "") {
  return formatted(R"({}
    struct Point {{ @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: u32 }}
    @vertex fn place(@builtin(vertex_index) i: u32, {}) -> Point {{
      return Point(vec4f((f32(i) + 0.5) / 4 - 1, 0, 0, 1), {});
    }}
    @fragment fn paint(point: Point) -> @location(0) u32 {{ return point.value; }})",
                   declarations, inputs, value);
}

constexpr const char* texture_inputs = "var source: texture_2d<u32>; var<uniform> amount: u32;";
constexpr const char* texel_sum = "textureLoad(source, vec2(i, 0), 0).r + amount";

TEST_F(OnVulkan, ADeviceWithoutDynamicRenderingOnlyComputes) {
  instance->vkEnumerateDeviceExtensionProperties = [](auto, auto, std::uint32_t* count, auto*) {
    return *count = 0, VK_SUCCESS;
  };
  adapter = describe(*instance, adapter.handle);
  const weft::Device device = open();
  EXPECT_FALSE(device.info().graphics);
  EXPECT_TRUE(test::fails(ErrorCode::unsupported, {"no graphics"},
                          [&] { device.pipeline(point_source("", "i"), points); }));
  const auto x = device.upload(Words{1});
  device.kernel(add_source).run({.threads = 1}, {{"x", x}, {"amount", 2}});
  EXPECT_EQ(x.read(), Words{3});
}

TEST_F(OnVulkan, KernelsCopiesAndPassesInAnyOrderMatchTheHost) {
  const weft::Device device = open();
  const Kernel add = device.kernel(add_source);
  const Kernel store = device.kernel(formatted(R"({}
    var result: texture_storage_2d<r32uint, write>;
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {{
      textureStore(result, vec2(i, 0), vec4({}));
    }})",
                                               texture_inputs, texel_sum));
  const Pipeline from_texture = device.pipeline(point_source(texture_inputs, texel_sum), points);
  const Pipeline from_buffer = device.pipeline(
      point_source("var<uniform> amount: u32;", "x + amount", "@location(0) x: u32"), points);
  const std::array textures{device.texture(row), device.texture(row), device.texture(row)};
  const std::array buffers{device.buffer<std::uint32_t>(width),
                           device.buffer<std::uint32_t>(width)};
  std::array<std::uint32_t, 3> in_texture{};
  std::array<std::uint32_t, 2> in_buffer{};
  std::mt19937 random(1);
  for (std::uint32_t step = 1; step <= 600; ++step) {
    const std::size_t to = random() % 3, from = (to + 1 + random() % 2) % 3, one = random() % 2;
    switch (random() % 7) {
      case 0:
        add.run({.threads = width}, {{"x", buffers[one]}, {"amount", step}});
        in_buffer[one] += step;
        break;
      case 1:
        store.run({.groups = 1},
                  {{"source", textures[from]}, {"result", textures[to]}, {"amount", step}});
        in_texture[to] = in_texture[from] + step;
        break;
      case 2:
        begin_pass({textures[to]})
            .use(from_texture)
            .draw({width}, {{"source", textures[from]}, {"amount", step}});
        in_texture[to] = in_texture[from] + step;
        break;
      case 3:
        begin_pass({textures[to]})
            .use(from_buffer)
            .draw({width}, {{"x", buffers[one]}, {"amount", step}});
        in_texture[to] = in_buffer[one] + step;
        break;
      case 4:
        textures[to].copy_from(textures[from]);
        in_texture[to] = in_texture[from];
        break;
      case 5:
        textures[to].copy_from(buffers[one]);
        in_texture[to] = in_buffer[one];
        break;
      default: textures[from].copy_to(buffers[one]); in_buffer[one] = in_texture[from];
    }
    if (step % 20 != 0) continue;
    ASSERT_THAT(textures[to].read<std::uint32_t>(), Each(in_texture[to])) << "step " << step;
    ASSERT_THAT(buffers[one].read(), Each(in_buffer[one])) << "step " << step;
  }
}

TEST_F(OnVulkan, EachDrawKeepsItsOwnValuesInPushConstantsAndPastThem) {
  adapter.spirv.max_push_constant_bytes = 128;
  const weft::Device device = open();
  const Texture target = device.texture(row);
  std::mt19937 random(1);
  for (const std::uint32_t vectors : {1, 7, 8, 64}) {
    const Pipeline sum = device.pipeline(
        point_source(formatted("var<uniform> a: u32; var<uniform> b: u32; var<uniform> c: u32;"
                               "var<uniform> table: array<vec4u, {}>;",
                               vectors),
                     formatted("a + 3 * b + 5 * c + table[{}].w", vectors - 1)),
        points);
    for (int round = 0; round < 8; ++round) {
      std::uint32_t a = 0, b = 0, c = 0;
      Words table(std::size_t{4} * vectors), expected;
      RenderPass pass = begin_pass({target});
      pass.use(sum, {{"a", a}, {"b", b}, {"c", c}, {"table", std::as_bytes(std::span(table))}});
      for (std::uint32_t i = 0; i < width; ++i) {
        const Draw point{.vertices = 1, .first_vertex = i};
        const std::uint32_t value = random();
        switch (round < 4 ? round : value % 4) {
          case 0: pass.draw(point, {{"b", b = value}}); break;
          case 1: pass.draw(point, {{"c", c = value}, {"a", a = ~value}}); break;
          case 2: pass.draw(point, {{"a", a = value}}); break;
          default:
            table.back() = value;
            pass.draw(point, {{"table", std::as_bytes(std::span(table))}});
        }
        expected.push_back(a + 3 * b + 5 * c + table.back());
      }
      pass.end();
      ASSERT_EQ(target.read<std::uint32_t>(), expected) << vectors << " vectors, round " << round;
    }
  }
}

/// A device that counts the draws that its driver is given in indirect commands.
class LongRuns : public OnVulkan {
 protected:
  void SetUp() override {
    OnVulkan::SetUp();
    if (!instance) return;
    instance->vkGetDeviceProcAddr = [](VkDevice device, const char* text) {
      const PFN_vkVoidFunction function = real().vkGetDeviceProcAddr(device, text);
      const std::string_view name = text;
      if (name == "vkCmdDrawIndirect") return counted<false>(function);
      return name == "vkCmdDrawIndexedIndirect" ? counted<true>(function) : function;
    };
    listed = {};
  }

  static inline std::array<std::uint32_t, 2> listed;  ///< Plain, and indexed.

 private:
  template <bool indexed>
  static PFN_vkVoidFunction counted(PFN_vkVoidFunction function) {
    static PFN_vkCmdDrawIndirect inner;
    inner = reinterpret_cast<PFN_vkCmdDrawIndirect>(function);
    const PFN_vkCmdDrawIndirect outer = [](auto commands, auto buffer, auto offset, auto count,
                                           auto stride) {
      listed[indexed] += count;
      inner(commands, buffer, offset, count, stride);
    };
    return reinterpret_cast<PFN_vkVoidFunction>(outer);
  }
};

struct Five {
  std::uint32_t a, b, c, d, e;
};
struct One {
  std::uint32_t a;
};

TEST_F(LongRuns, OfDrawsBecomeListsAndPaintWhatSingleDrawsWould) {
  constexpr std::uint32_t side = 128;
  const weft::Device device = open();
  // `one` is only read by vertices, `late` only by fragments, and `five` by both.
  const Pipeline sum = device.pipeline(R"(
    struct Five { a: u32, b: u32, c: u32, d: u32, e: u32 }
    struct One { a: u32 }
    var<uniform> one: One;
    var<uniform> five: Five;
    var<uniform> late: One;
    struct Point { @builtin(position) at: vec4f, @location(1) @interpolate(flat) value: u32 }
    @vertex fn place(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> Point {
      let at = (vec2f(vec2(i % 128, i / 128)) + 0.5) / 64 - 1;
      return Point(vec4f(at.x, -at.y, 0, 1), n + 3 * one.a + 5 * five.a + 7 * five.d);
    }
    @fragment fn paint(point: Point) -> @location(0) u32 {
      return point.value + 9 * five.e + 11 * late.a;
    })",
                                       points);
  const Texture target = device.texture({.format = Format::r32uint, .width = side, .height = side});
  const auto indices = device.upload(Words{9, 9, 9, 1, 0}).slice(3, 2);
  std::mt19937 random(1);
  const auto next = [&] { return static_cast<std::uint32_t>(random()); };
  One one{}, late{};
  Five five{};
  Words expected;
  RenderPass pass = begin_pass({target});
  pass.use(sum, {{"one", one}, {"five", five}, {"late", late}});
  for (std::uint32_t run = 0; run < 18; ++run) {
    const std::uint32_t length = run == 4             ? 3500
                                 : run % 6 == run / 6 ? 250 + run
                                                      : 300 + next() % 300;
    for (std::uint32_t i = 0; i < length; ++i) {
      const std::uint32_t texel = expected.size(), instance = next() % 100;
      const auto draw = [&](Arguments arguments) {
        if (run % 6 < 3) return void(pass.draw({1, 1, texel, instance}, arguments));
        pass.draw_indexed(indices, {1, 1, 1, static_cast<std::int32_t>(texel), instance},
                          arguments);
      };
      if (run > 12 && i == length - 2) pass.set_scissor({0, 0, side, side});
      if (run % 2 == 0 && i == length - 1) {
        draw({});
      } else if (run % 3 == 1) {
        draw({{"five", five = {next(), next(), next(), next(), next()}}});
      } else {
        run % 3 == 0 ? draw({{"one", one = {next()}}}) : draw({{"late", late = {next()}}});
      }
      expected.push_back(instance + 3 * one.a + 5 * five.a + 7 * five.d + 9 * five.e + 11 * late.a);
    }
  }
  pass.end();
  expected.resize(std::size_t{side} * side);
  EXPECT_EQ(target.read<std::uint32_t>(), expected);
  EXPECT_THAT(listed, testing::ElementsAre(testing::Gt(300), testing::Gt(3500)));
}

TEST_F(LongRuns, SurviveADroppedPassAndTakeTablesOfAnySize) {
  const weft::Device device = open();
  const Texture target = device.texture(row);
  const Pipeline plain =
      device.pipeline(point_source("var<uniform> x: array<vec4u, 1>;", "x[0].w"), points);
  const auto draw_many = [&](const Pipeline& pipeline, auto values, bool is_dropped) {
    RenderPass pass = begin_pass({target});
    pass.use(pipeline);
    for (values.back() = 1; values.back() <= 600; ++values.back()) {
      pass.draw({width}, {{"x", std::as_bytes(std::span(values))}});
    }
    if (is_dropped) throw Error(ErrorCode::io, "dropped");
  };
  EXPECT_THROW(draw_many(plain, Words(4), true), Error);
  for (const std::uint32_t vectors : {1, 3, 7, 15, 16}) {
    const std::string source = point_source(formatted("var<uniform> x: array<vec4u, {}>;", vectors),
                                            formatted("x[{} + i / 8].w", vectors - 1));
    draw_many(device.pipeline(source, points), Words(std::size_t{4} * vectors), false);
    EXPECT_THAT(target.read<std::uint32_t>(), Each(600)) << vectors << " vectors";
  }
}

TEST_F(OnVulkan, ThreadsQueueMorePassesThanThereAreListsForThem) {
  const weft::Device device = open();
  const Pipeline add = device.pipeline(point_source(texture_inputs, texel_sum), points);
  const auto count_up = [&](std::uint32_t amount) {
    const std::array textures{device.texture(row), device.texture(row)};
    for (std::size_t i = 0; i < 200; ++i) {
      begin_pass({textures[1 - i % 2]})
          .use(add, {{"source", textures[i % 2]}, {"amount", amount}})
          .draw({width});
    }
    EXPECT_THAT(textures[0].read<std::uint32_t>(), Each(200 * amount));
  };
  std::thread other(count_up, 3);
  count_up(5);
  other.join();
}

}  // namespace
}  // namespace weft::vulkan
