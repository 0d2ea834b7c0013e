#include "weft/frame_graph.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>
#include <stdexcept>

#include "device/fake_device.hpp"
#include "support/errors.hpp"
#include "support/heap.hpp"
#include "weft/graphics.hpp"

namespace weft {
namespace {

using test::fails;
using test::Words;
using testing::ElementsAre;
using testing::HasSubstr;
using Resources = const PassResources&;

constexpr ErrorCode invalid = ErrorCode::invalid_argument;

void nothing(Resources /*resources*/) {}

/// `out = 3 * a + b + 1`, for each texel.
constexpr const char* mix_source = R"(
  var a: texture_2d<u32>;
  var b: texture_2d<u32>;
  var out: texture_storage_2d<r32uint, write>;
  @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(out, id.xy, 3 * textureLoad(a, id.xy, 0) + textureLoad(b, id.xy, 0) + 1);
  })";

class FrameGraphs : public test::OnAny {
 protected:
  Texture filled(std::uint32_t value, std::uint32_t side = 8) const {
    const Texture texture = device.texture({Format::r32uint, side, side});
    texture.write(Words(side * side, value));
    return texture;
  }

  void add_mix(const FrameGraph& graph, GraphTexture a, GraphTexture b, GraphTexture out) const {
    graph.add_pass({.reads = {a, b}, .writes = {out}},
                   [=, mix = device.kernel(mix_source)](Resources r) {
                     mix.run({.threads = {r[out].width(), r[out].height()}},
                             {{"a", r[a]}, {"b", r[b]}, {"out", r[out]}});
                   });
  }
};
INSTANTIATE_TEST_SUITE_P(On, FrameGraphs, test::real_and_fake_devices(), test::device_name);

TEST_P(FrameGraphs, AChainTakesTheMemoryOfTwoAndFollowsItsImport) {
  const FrameGraph graph(device);
  const GraphTexture input = graph.import_texture("input"), output = graph.import_texture("output");
  GraphTexture latest = input;
  for (int step = 0; step < 5; ++step) {
    const GraphTexture next = graph.texture_like(output, {Format::r32uint});
    add_mix(graph, latest, input, next);
    latest = next;
  }
  add_mix(graph, latest, input, output);
  for (const std::uint32_t side : {8, 16, 4}) {
    const Texture result = filled(0, side);
    graph.set(input, filled(1, side));
    graph.set(output, result);
    graph.run();
    EXPECT_EQ(result.read<std::uint32_t>(), Words(side * side, 1457));
    const FramePlan plan = graph.plan();
    EXPECT_GE(plan.bytes, 2 * result.size_bytes());
    EXPECT_EQ(plan.unshared_bytes, plan.bytes / 2 * 5);
  }
}

TEST_P(FrameGraphs, ABufferAndATextureShareMemory) {
  const FrameGraph graph(device);
  const auto result = device.buffer<std::uint32_t>(64);
  const GraphTexture input = graph.import_texture("input", filled(5));
  const GraphBuffer output = graph.import_buffer("output", result);
  const GraphTexture first = graph.texture({Format::r32uint, 8, 8});
  const GraphTexture second = graph.texture({Format::r32uint, 8, 8});
  const GraphBuffer rows = graph.buffer("rows", 256);
  add_mix(graph, input, input, first);
  add_mix(graph, first, input, second);
  graph.add_pass({"", {second}, {rows}}, [=](Resources r) { r[second].copy_to(r[rows]); });
  graph.add_pass({"", {rows}, {output}}, [=](Resources r) { r[output].copy_from(r[rows]); });
  EXPECT_EQ(graph.plan().unshared_bytes - graph.plan().bytes, 256);
  for (int frame = 0; frame < 3; ++frame) graph.run();
  EXPECT_EQ(result.read(), Words(64, 69));
}

// Whatever is dropped, moved or shared, the result is that of running every pass in turn.
TEST_P(FrameGraphs, RandomGraphsComputeWhatTheirPassesSay) {
  std::mt19937 random(7);
  std::size_t dropped = 0;
  std::uint64_t saved = 0;
  for (int round = 0; round < 12; ++round) {
    const FrameGraph graph(device);
    const Texture result = filled(0);
    std::vector<GraphTexture> textures = {graph.import_texture("", filled(1))};
    Words values = {1};
    const auto recent = [&] {
      return values.size() - 1 - random() % std::min<std::size_t>(values.size(), 4);
    };
    for (int pass = 0; pass < 14; ++pass) {
      const std::size_t a = recent(), b = recent();
      std::size_t out = random() % values.size();
      if (out == 0 || out == a || out == b || random() % 3 != 0) {
        out = values.size();
        textures.push_back(graph.texture({Format::r32uint, 8, 8}));
        values.push_back(0);
      }
      add_mix(graph, textures[a], textures[b], textures[out]);
      values[out] = 3 * values[a] + values[b] + 1;
    }
    add_mix(graph, textures.back(), textures[1], graph.import_texture("", result));
    graph.run();
    graph.run();
    ASSERT_EQ(result.read<std::uint32_t>(), Words(64, 3 * values.back() + values[1] + 1))
        << graph.dot();
    const FramePlan plan = graph.plan();
    dropped += plan.dropped.size();
    saved += plan.unshared_bytes - plan.bytes;
  }
  EXPECT_GT(dropped, 0);
  EXPECT_GT(saved, 0);
}

using DrawnGraphs = test::OnDevice;
INSTANTIATE_TEST_SUITE_P(On, DrawnGraphs, testing::Values("vulkan"), test::device_name);

// A GPU compresses each kind of target in its own way, so the memory changes form as it is reused.
TEST_P(DrawnGraphs, DepthColourAndMultisampledTargetsTakeTurnsInMemory) {
  const std::string source = R"(
    var before: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4(4 * vec2f(vec2(i & 1, i >> 1)) - 1, 0.5, 1);
    }
    @fragment fn brighten(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return textureLoad(before, vec2u(at.xy), 0) + floor(at.x / 64 + 1) / 255;
    })";
  constexpr std::uint32_t side = 256;
  const Texture result = device.texture({.width = side, .height = side});
  const FrameGraph graph(device);
  const GraphTexture screen = graph.import_texture("screen", result);
  GraphTexture latest = graph.import_texture("black", device.texture(result.options()));
  for (const std::uint32_t samples : {1, 4, 1, 4, 1}) {
    const GraphTexture before = latest, colour = graph.texture_like(screen, {.samples = samples});
    const GraphTexture depth =
        graph.texture_like(screen, {.format = Format::depth32float, .samples = samples});
    latest = samples == 1 ? colour : graph.texture_like(screen, {});
    const Pipeline pipeline = device.pipeline(
        source, {.targets = {{}}, .depth = {Format::depth32float}, .samples = samples});
    graph.add_pass({"draw", {before}, {colour, depth, latest}}, [=](Resources r) {
      begin_pass({.texture = r[colour], .resolve = samples == 1 ? Texture() : r[latest]},
                 {r[depth]})
          .use(pipeline, {{"before", r[before]}})
          .draw({3})
          .end();
    });
  }
  graph.add_pass({"show", {latest}, {screen}},
                 [=](Resources r) { r[screen].copy_from(r[latest]); });
  EXPECT_LT(graph.plan().bytes, graph.plan().unshared_bytes / 2);
  for (int frame = 0; frame < 3; ++frame) graph.run();
  Words expected(side * side);
  for (std::uint32_t i = 0; i < expected.size(); ++i)
    expected[i] = 0x05050505 * (i % side / 64 + 1);
  EXPECT_EQ(result.read<std::uint32_t>(), expected);
}

class Graph : public testing::Test {
 protected:
  Device device = open_device("cpu");
  FrameGraph graph{device};
  GraphTexture screen = graph.import_texture("screen", device.texture({.width = 9, .height = 4}));
  GraphTexture light = graph.texture({.label = "light"}), glow = graph.texture({.label = "glow"});
};

TEST_F(Graph, DropsThePassesThatNothingNeeds) {
  std::string ran;
  const auto note = [&](char letter) { return [&ran, letter](Resources) { ran += letter; }; };
  const GraphBuffer huge = graph.buffer("huge", std::uint64_t{1} << 50);
  graph.add_pass({"shine", {}, {light}}, note('a'));
  graph.add_pass({"blur", {light}, {glow}}, note('b'));
  graph.add_pass({"measure", {glow}, {huge}}, note('c'));
  graph.add_pass({"show", {light}, {screen}}, note('d'));
  graph.run();
  EXPECT_THAT(graph.plan().passes, ElementsAre("shine", "show"));
  EXPECT_THAT(graph.plan().dropped, ElementsAre("blur", "measure"));
  graph.add_pass({.label = "save", .reads = {glow}, .keep = true}, note('e'));
  graph.run();
  EXPECT_EQ(ran, "adabde");
}

TEST_F(Graph, RunsAWriterBeforeAReaderThatWasAddedFirst) {
  graph.add_pass({"show", {glow}, {screen}}, nothing);
  graph.add_pass({"blur", {light}, {glow}}, nothing);
  graph.add_pass({"shine", {}, {light}}, nothing);
  graph.add_pass({"overlay", {}, {screen}}, nothing);
  EXPECT_THAT(graph.plan().passes, ElementsAre("shine", "blur", "show", "overlay"));
}

TEST_F(Graph, ReadsAnImportBeforeALaterPassOverwritesIt) {
  const GraphTexture history = graph.import_texture("history", device.texture({}));
  graph.add_pass({"blend", {history, light}, {screen}}, nothing);
  graph.add_pass({"forget", {}, {history}}, nothing);
  graph.add_pass({"shine", {}, {light}}, nothing);
  EXPECT_THAT(graph.plan().passes, ElementsAre("shine", "blend", "forget"));
}

TEST_F(Graph, RoundsAScaledSizeUp) {
  const GraphTexture half = graph.texture_like(screen, {}, 0.5);
  const GraphTexture tiny = graph.texture_like(half, {}, 0.01);
  Words sizes;
  graph.add_pass({.writes = {half, tiny}, .keep = true}, [&](Resources r) {
    sizes = {r[half].width(), r[half].height(), r[tiny].width(), r[tiny].height()};
  });
  graph.run();
  EXPECT_THAT(sizes, ElementsAre(5, 2, 1, 1));
}

TEST_F(Graph, NamesThePassesOfACycleAndRunsNone) {
  const auto never = [](Resources) { ADD_FAILURE() << "a pass ran"; };
  graph.add_pass({"clear", {}, {screen}}, never);
  graph.add_pass({"show", {glow}, {screen}}, never);
  graph.add_pass({"blur", {light}, {glow}}, never);
  graph.add_pass({"shine", {glow}, {light}}, never);
  EXPECT_TRUE(fails(invalid,
                    {"cycle: 'blur' reads 'light' from 'shine', which reads 'glow' from 'blur'"},
                    [&] { graph.run(); }));
  EXPECT_THAT(graph.dot(), HasSubstr("p3 -> r1"));
}

TEST_F(Graph, NamesAResourceThatNothingWrites) {
  graph.add_pass({"show", {glow}, {screen}}, nothing);
  EXPECT_TRUE(fails(invalid, {"'show' reads 'glow'"}, [&] { graph.run(); }));
  graph.add_pass({"blur", {}, {glow}}, nothing);
  EXPECT_THAT(graph.plan().passes, ElementsAre("blur", "show"));
}

TEST_F(Graph, NamesWhatAPassUsesWithoutDeclaringIt) {
  graph.add_pass({"show", {}, {screen}}, [&](Resources r) { r[glow]; });
  EXPECT_TRUE(fails(invalid, {"'show' uses 'glow'"}, [&] { graph.run(); }));
}

TEST_F(Graph, RefusesBadHandlesAndSizes) {
  const GraphTexture foreign = FrameGraph(device).texture({});
  EXPECT_TRUE(fails(invalid, {"'show'", "another frame graph"},
                    [&] { graph.add_pass({"show", {foreign}}, nothing); }));
  EXPECT_TRUE(fails(invalid, {"no resource"}, [&] { graph.set(GraphTexture(), {}); }));
  EXPECT_TRUE(fails(invalid, {"'glow' is transient"}, [&] { graph.set(glow, {}); }));
  EXPECT_TRUE(fails(invalid, {"no function"}, [&] { graph.add_pass({}, {}); }));
  EXPECT_TRUE(fails(invalid, {"scale"}, [&] { graph.texture_like(screen, {}, 0); }));
  EXPECT_TRUE(fails(invalid, {"no frame graph"}, [] { FrameGraph().run(); }));
  graph.add_pass({"show", {}, {screen, graph.texture({.width = 0, .label = "flat"})}}, nothing);
  EXPECT_TRUE(fails(invalid, {"'flat'"}, [&] { graph.run(); }));
  graph.set(screen, {});
  EXPECT_TRUE(fails(invalid, {"'screen' has not been set"}, [&] { graph.run(); }));
}

TEST_F(Graph, GoesOnAfterAPassThrows) {
  int runs = 0;
  graph.add_pass({"show", {}, {screen}}, [&](Resources) {
    if (++runs == 1) throw std::logic_error("once");
    if (runs == 2) graph.add_pass({}, nothing);
  });
  EXPECT_THROW(graph.run(), std::logic_error);
  EXPECT_TRUE(fails(invalid, {"is running"}, [&] { graph.run(); }));
  graph.run();
  EXPECT_EQ(runs, 3);
}

TEST_F(Graph, AllocatesNothingInASteadyFrame) {
  if (!test::counts_allocations) GTEST_SKIP() << "allocations are not counted";
  const Texture frames[] = {device.texture({}), device.texture({})};
  graph.add_pass({"shine", {}, {light}}, nothing);
  graph.add_pass({"show", {light}, {screen}}, [&](Resources r) { r[screen].copy_from(r[light]); });
  const auto allocations_in = [&](int count) {
    const std::uint64_t before = test::heap_allocations;
    for (int frame = 0; frame < count; ++frame) {
      graph.set(screen, frames[frame % 2]);
      graph.run();
    }
    return test::heap_allocations - before;
  };
  EXPECT_GT(allocations_in(2), 0);
  EXPECT_EQ(allocations_in(20), 0);
}

TEST_F(Graph, PrintsAsDot) {
  graph.add_pass({"shine", {}, {light}}, nothing);
  graph.add_pass({"blur", {light}, {glow}}, nothing);
  graph.add_pass({"say \"hi\"", {light}, {screen}}, nothing);
  EXPECT_EQ(graph.dot(), R"(digraph frame {
  rankdir=LR;
  r0 [shape=ellipse, style=solid, label="screen\nimported"];
  r1 [shape=ellipse, style=solid, label="light\nrgba8unorm, 1 by 1"];
  r2 [shape=ellipse, style=dashed, label="glow\nrgba8unorm, 1 by 1"];
  p0 [shape=box, style=solid, label="shine"];
  p0 -> r1;
  p1 [shape=box, style=dashed, label="blur"];
  r1 -> p1;
  p1 -> r2;
  p2 [shape=box, style=solid, label="say \"hi\""];
  r1 -> p2;
  p2 -> r0;
}
)");
}

}  // namespace
}  // namespace weft
