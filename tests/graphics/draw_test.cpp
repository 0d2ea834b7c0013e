// Kinds of draw, what they take, and their order with other work.

#include <random>
#include <thread>

#include "compiler/foreign/glsl.hpp"
#include "graphics/fixture.hpp"
#include "weft/ops.hpp"

namespace weft::test {
namespace {

using Draws = OnTarget;
INSTANTIATE_TEST_SUITE_P(On, Draws, graphics_devices(), device_name);

const Floats one_red{1, 0, 0, 1};

TEST_P(Draws, AUniformIsAStructureNumbersMembersOrABuffer) {
  const Box top{{0, 3, 1, 4}, white};
  begin_pass({picture})
      .use(boxes())
      .draw({6}, {{"box", Box{{0, 0, 1, 1}, red}}})
      .draw({6}, {{"box", {1, 0, 2, 1, 0, 1, 0, 1}}})
      .draw({6}, {{"box.area", {2, 0, 3, 1}}})
      .draw({6}, {{"box.color", blue}, {"box.area", Vec4{0, 1, 1, 2}}})
      .draw({6}, {{"box", floats({0, 2, 2, 3, 1, 1, 0, 1})}})
      .draw({6}, {{"box", std::as_bytes(std::span(&top, 1))}});
  EXPECT_EQ(letters(picture), "rgg. b... yy.. w...");
}

// The short ways of a draw remember the one before, so each form must work after each other.
TEST_P(Draws, EachDrawSeesItsOwnValuesInAnyOrderOfForms) {
  const std::array colors{red, green, blue, white};
  const std::array pipelines{boxes(), boxes({.cull = Cull::back})};
  const auto indices = device.upload(std::vector<std::uint16_t>{0, 1, 2, 3, 4, 5});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 40; ++round) {
    std::string expected = blank;
    RenderPass pass = begin_pass({picture});
    std::size_t color = 0;
    pass.use(pipelines[0], {{"box", Box{{}, red}}});
    for (std::size_t texel = 0, form = 0; texel < 16; ++texel) {
      const std::size_t row = texel / 4;
      const auto x = static_cast<float>(texel % 4), y = static_cast<float>(row);
      if (random() % 2 == 0) form = random() % 7;
      if (form >= 2) color = random() % 4;
      const Box box{{x, y, x + 1, y + 1}, colors[color]};
      const auto draw = [&](Arguments arguments) {
        random() % 3 == 0 ? pass.draw_indexed(indices, {}, arguments) : pass.draw({6}, arguments);
      };
      if (form == 0) draw({{"box.area", box.area}});
      if (form == 1) draw({{"box.area", {x, y, x + 1, y + 1}}});
      if (form == 2) draw({{"box", box}});
      if (form == 3) draw({{"box.area", box.area}, {"box.color", box.color}});
      if (form == 4) {
        draw({{"box", device.upload(std::vector{box})}});
        pass.draw({0}, {{"box", box}});
      }
      if (form == 5) pass.use(pipelines[random() % 2], {{"box", box}}).draw({6});
      if (form == 6) {
        EXPECT_THROW(draw({{"box", Box{everywhere, white}}, {"nothing", 1}}), Error);
        draw({{"box", box}});
      }
      expected[texel + row] = "rgbw"[color];
    }
    pass.end();
    ASSERT_EQ(letters(picture), expected) << "round " << round;
  }
}

// Long runs take another way to the driver. Each draw is a box that is added to a sum, and that
// replaces the one before in a second target.
TEST_P(Draws, LongRunsOfDrawsKeepTheirValuesAndTheirOrder) {
  struct Mark {
    Vec4 area;
    std::array<float, 4> numbers;
  };
  const Pipeline marking =
      pipeline(R"(
    struct Mark { area: vec4f, numbers: array<f32, 4> }
    var<uniform> mark: Mark;
    var<uniform> which: u32;
    struct Corner { @builtin(position) place: vec4f, @location(0) @interpolate(flat) step: f32 }
    fn area_of(given: ptr<uniform, Mark>) -> vec4f { return given.area; }
    @vertex fn place(@location(0) corner: vec2f) -> Corner {
      let texel = mix(area_of(&mark).xy, mark.area.zw, corner);
      return Corner(vec4(texel * vec2(0.5, -0.5) + vec2(-1, 1), 0, 1), mark.numbers[0]);
    }
    struct Both { @location(0) sum: f32, @location(1) last: f32 }
    @fragment fn paint(in: Corner) -> Both { return Both(in.step, mark.numbers[which]); })",
               {.targets = {{Format::r32float, Blend::additive()}, {Format::r32float}},
                .topology = Topology::triangle_strip});
  // The second four corners are the box one texel to the right.
  const auto corners = floats({0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 2, 0, 1, 1, 2, 1});
  const auto indices = device.upload(std::vector<std::uint16_t>{0, 1, 2, 3});
  const Texture sums = target(Format::r32float), lasts = target(Format::r32float);
  Floats sum(16), last(16);
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  RenderPass pass = begin_pass({{sums}, {lasts}});
  pass.use(marking, {{"corner", corners}, {"which", 1}});
  std::uint32_t rows = 4, shift = 0, which = 1;
  bool is_indexed = false;
  for (std::uint32_t i = 0; i < 16000; ++i) {
    // The last run is too long for one buffer.
    const std::uint32_t event = i % 700 == 699 && i < 5000 ? i / 700 : 7;
    if (event == 0 || event == 5) pass.set_scissor({0, 0, 4, rows = 7 - rows});
    if (event == 1) pass.draw({0}, {{"which", which = 2}});
    if (event == 2) {
      EXPECT_THROW(pass.draw({9}, {{"mark", Mark{everywhere, {9}}}}), Error);
    }
    if (event == 3) pass.use(marking, {{"corner", corners}, {"which", which}});
    if (random() % 8 == 0) shift = random() % 2;
    if (random() % 8 == 0) is_indexed = !is_indexed;
    const std::uint32_t x = random() % 3, y = random() % 4, instances = event == 4 ? 3 : 1;
    const auto real = [](std::uint32_t value) { return static_cast<float>(value); };
    const Mark mark{{real(x), real(y), real(x + 1), real(y + 1)},
                    {real(1 + i % 7), real(i), -real(i)}};
    if (is_indexed) {
      pass.draw_indexed(indices, {4, instances, 0, shift == 0 ? 0 : 4}, {{"mark", mark}});
    } else {
      pass.draw({4, instances, 4 * shift}, {{"mark", mark}});
    }
    if (event == 6) pass.draw({4, 1, 4 * shift});
    if (y >= rows) continue;
    sum[4 * y + x + shift] += mark.numbers[0] * real(event == 6 ? 2 : instances);
    last[4 * y + x + shift] = mark.numbers[which];
  }
  pass.end();
  EXPECT_EQ(sums.read<float>(), sum);
  EXPECT_EQ(lasts.read<float>(), last);
}

TEST_P(Draws, ALongRunMaySetAMemberOrBeSeenByOneStage) {
  const auto drawn = [&](const Pipeline& used, Arguments first, const std::string& name) {
    RenderPass pass = begin_pass({picture});
    pass.use(used, first);
    for (int i = 0; i < 600; ++i) pass.draw({6}, {{name, i < 599 ? red : green}});
    pass.end();
    return letters(picture).substr(0, 4);
  };
  const std::string tinted = R"(var<uniform> tint: vec4f;
    @fragment fn paint() -> @location(0) vec4f { return tint; })";
  const Box box{{0, 0, 2, 1}, blue};
  EXPECT_EQ(drawn(boxes(), {{"box", box}}, "box.color"), "gg..");
  EXPECT_EQ(drawn(pipeline(box_stage + tinted), {{"box", box}}, "tint"), "gg..");
  // This stage would see the numbers that a run gives to instances.
  EXPECT_EQ(drawn(pipeline(R"(
    @vertex fn place(@builtin(vertex_index) i: u32, @builtin(instance_index) instance: u32)
        -> @builtin(position) vec4f {
      return vec4(vec2f(vec2(i & 1, i & 2)) * vec2(4, -2) + vec2(f32(instance) - 1, 1), 0, 1);
    })" + tinted),
                  {}, "tint"),
            "gggg");
}

TEST_P(Draws, AUniformMayBeOfAnySize) {
  for (const std::size_t count : {1, 3, 4, 9, 40, 300}) {
    const Pipeline last =
        pipeline(box_stage + "var<uniform> colors: array<vec4f, " + std::to_string(count) + R"(>;
      @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return colors[u32(at.x) * )" +
                 std::to_string(count - 1) + "]; }");
    RenderPass pass = begin_pass({picture});
    pass.use(last, {{"box", Box{{0, 0, 2, 4}}}});
    for (std::uint32_t row = 0; row < 4; ++row) {
      const std::vector<Vec4> colors(count, std::array{red, green, blue, white}[row]);
      pass.set_scissor({0, row, 4, 1}).draw({6}, {{"colors", std::as_bytes(std::span(colors))}});
    }
    pass.end();
    EXPECT_EQ(letters(picture), "rr.. gg.. bb.. ww..") << count;
  }
}

TEST_P(Draws, EachInputIsABufferOfItsNameByDefault) {
  begin_pass({picture}).use(dots({})).draw(
      {.vertices = 2, .first_vertex = 1},
      {{"texel", floats({0, 5, 14})}, {"color", floats({1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1})}});
  EXPECT_EQ(letters(picture), ".... .g.. .... ..b.");
}

TEST_P(Draws, AttributesMayBeInterleavedAndPacked) {
  struct Vertex {
    std::array<std::uint8_t, 4> color;
    float unread, texel;
  };
  const std::vector<Vertex> vertices{{{255, 0, 0, 255}, 9, 1}, {{0, 255, 255, 255}, 9, 8}};
  begin_pass({picture})
      .use(dots({{"vertices", {{"color", VertexType::unorm8}, {.name = "0", .offset = 8}}}}))
      .draw({2}, {{"vertices", device.upload(vertices)}});
  EXPECT_EQ(letters(picture), ".r.. .... c... ....");
}

TEST_P(Draws, InstancesStepThroughTheirOwnBuffers) {
  begin_pass({picture})
      .use(dots({{.name = "color", .per_instance = true}}))
      .draw({.vertices = 2, .instances = 2, .first_instance = 1},
            {{"texel", floats({0, 2})}, {"color", floats({1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1})}});
  EXPECT_EQ(letters(picture), ".... g.g. b.b. ....");
}

TEST_P(Draws, IndicesChooseVertices) {
  const auto texels = floats({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
  const auto narrow = device.upload(std::vector<std::uint16_t>{1, 0, 3});
  const auto wide = device.upload(std::vector<std::uint32_t>{15, 9, 10, 15});
  begin_pass({picture})
      .use(dots(), {{"texel", texels}, {"color", floats(one_red)}})
      .draw_indexed(narrow.slice(1, 2))
      .draw_indexed(wide, {.indices = 2, .first_index = 1, .base_vertex = -4})
      .draw_indexed(wide, {.first_index = 3});
  EXPECT_EQ(letters(picture), "r..r .rr. .... ...r");
}

TEST_P(Draws, TheLargestIndexStartsANewStrip) {
  begin_pass({picture})
      .use(pipeline(R"(
        @vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4(f32(i % 2) * 2 - 1, 1 - f32(i / 2) / 2, 0, 1);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1); })",
                    {.topology = Topology::triangle_strip}))
      .draw_indexed(device.upload(std::vector<std::uint16_t>{0, 1, 2, 3, 0xffff, 6, 7, 8, 9}));
  EXPECT_EQ(letters(picture), "wwww .... .... wwww");
}

TEST_P(Draws, AKernelWritesTheDrawsAndTheirVertices) {
  const auto texels = device.buffer<float>(8);
  const auto draws = device.buffer<std::uint32_t>(8);
  const Kernel plan = device.kernel(R"(
    var<storage, read_write> texels: array<f32>;
    var<storage, read_write> draws: array<vec4u>;
    var<uniform> count: u32;
    @compute @workgroup_size(8) fn plan(@builtin(local_invocation_index) i: u32) {
      texels[i] = f32(i);
      if i < 2 { draws[i] = vec4(count, 1, 4 * i, i); }
    })");
  const Pipeline points = dots();
  const Texture second = target();
  for (const auto& [count, to] : {std::pair{1, picture}, std::pair{3, second}}) {
    plan.run({.groups = 1}, {{"texels", texels}, {"draws", draws}, {"count", count}});
    begin_pass({to}).use(points).draw_indirect(draws,
                                               {{"texel", texels}, {"color", floats(one_red)}});
  }
  EXPECT_EQ(letters(picture), "r... .... r... ....");
  EXPECT_EQ(letters(second), "rrr. .... rrr. ....");
}

TEST_P(Draws, IndirectDrawsStartAtTheirSliceOfTheIndices) {
  const auto narrow = device.upload(std::vector<std::uint16_t>{0, 1, 2, 3});
  const auto wide = device.upload(std::vector<std::uint32_t>{0, 1, 2, 3});
  const auto draws = device.upload(std::vector<IndexedDraw>{{1}, {1, 1, 1, 1}});
  begin_pass({picture})
      .use(dots(), {{"texel", floats({0, 1, 2, 3})}, {"color", floats(one_red)}})
      .draw_indexed_indirect(narrow.slice(1, 3), draws)
      .draw_indexed(narrow.slice(1, 3), {1, 1, 1, 0, 1})
      .draw_indexed_indirect(wide.slice(2, 2), draws.slice(0, 1));
  EXPECT_EQ(letters(picture), ".rrr ..r. .... ....");
}

TEST_P(Draws, AnIndirectDrawPastAnEndDrawsNothing) {
  const auto texels = floats({0, 1, 2, 3, 4, 5});
  const auto indices = device.upload(std::vector<std::uint32_t>{5, 4, 3});
  const auto plain =
      device.upload(std::vector<Draw>{{1}, {6, 1, 1}, {2, 1, 0xffffffff}, {1, 3, 1}, {1, 1, 2, 1}});
  const auto indexed = device.upload(std::vector<IndexedDraw>{{1}, {3, 1, 1}});
  begin_pass({picture})
      .use(dots({{.name = "color", .per_instance = true}}),
           {{"texel", texels}, {"color", floats({1, 0, 0, 1, 0, 1, 0, 1})}})
      .draw_indirect(plain.slice(0, 2))
      .draw_indirect(plain.slice(2, 3))
      .draw_indexed_indirect(indices, indexed);
  EXPECT_EQ(letters(picture), "r... .rg. .... ....");
}

TEST_P(Draws, AnIndexPastAVertexBufferReadsNothingOutsideIt) {
  const auto texels = floats({1, 2, 15, 15});
  // lavapipe 22 bounds a vertex buffer by the memory that it was cut from.
  const std::uint32_t near = device.info().driver.find("Mesa 22") == std::string::npos ? 3 : 1;
  begin_pass({picture})
      .use(dots(), {{"texel", texels.slice(0, 2)}, {"color", floats(one_red)}})
      .draw_indexed(device.upload(std::vector<std::uint32_t>{0, 1, near, 1 << 28}));
  EXPECT_EQ(letters(picture).substr(1), "rr. .... .... ....");
}

TEST_P(Draws, ArraysAreVerticesIndicesAndStorage) {
  const Array texels = arange(16, DType::f32), indices = arange(4, DType::i32) * 5;
  const Array colors = transpose(reshape(Array(Floats{0, 1, 1, 1, 0, 0, 1, 1}), {4, 2}));
  begin_pass({picture})
      .use(dots(), {{"texel", 15 - texels}, {"color", Array(one_red)}})
      .draw_indexed(indices)
      .use(pipeline(box_stage + R"(
        var<storage, read> colors: array<vec4f>;
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
          return colors[u32(at.x) - 2];
        })"))
      .draw({6}, {{"box", Box{{2, 0, 4, 1}}}, {"colors", colors}});
  EXPECT_EQ(letters(picture), "r.gy .r.. ..r. ...r");
}

const std::string counting_source = box_stage + R"(
  var<storage, read_write> counts: array<atomic<u32>>;
  @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    atomicAdd(&counts[u32(at.x)], 1u);
    return box.color;
  })";

TEST_P(Draws, AFragmentWritesAnArrayAndEarlierExpressionsKeepItsValues) {
  const Array counts = zeros({4}, DType::u32), before = counts + 1;
  const Pipeline counting = pipeline(counting_source);
  RenderPass pass = begin_pass({picture});
  pass.use(counting, {{"counts", counts}}).draw({6, 2}, {{"box", Box{{1, 0, 3, 3}}}});
  const Array during = counts + 2;
  pass.end();
  using Words = std::vector<std::uint32_t>;
  EXPECT_EQ(counts.to_vector<std::uint32_t>(), (Words{0, 6, 6, 0}));
  EXPECT_EQ(before.to_vector<std::uint32_t>(), Words(4, 1));
  EXPECT_EQ(during.to_vector<std::uint32_t>(), Words(4, 2));
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"'counts'", "contiguous"}, [&] {
    begin_pass({picture}).use(counting, {{"counts", transpose(reshape(counts, {2, 2}))}});
  }));
}

const std::string turning_source = box_stage + R"(
  var source: texture_2d<f32>;
  var nearest: sampler;
  @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureSample(source, nearest, vec2(at.y, 4 - at.x) / 4).brga;
  })";

TEST_P(Draws, EachPassSamplesTheTargetOfTheOneBefore) {
  const std::array textures{picture, target()};
  const Pipeline turning = pipeline(turning_source);
  const Sampler nearest = device.sampler({Filter::nearest});
  begin_pass({picture}).use(boxes()).draw({6}, {{"box", Box{{0, 0, 2, 1}, red}}});
  for (std::size_t turn = 0; turn < 13; ++turn) {
    begin_pass({textures[1 - turn % 2]})
        .use(turning, {{"source", textures[turn % 2]}, {"nearest", nearest}})
        .draw({6}, {{"box", Box{everywhere}}});
  }
  EXPECT_EQ(letters(textures[1]), "...g ...g .... ....");
}

TEST_P(Draws, OneLevelIsSampledWhileAnotherIsDrawnTo) {
  const Texture levels = device.texture({.width = 8, .height = 8, .levels = 2});
  begin_pass({levels.level(0)}).use(boxes()).draw({6}, {{"box", Box{{0, 0, 2, 1}, red}}});
  begin_pass({levels.level(1)})
      .use(pipeline(turning_source),
           {{"source", levels.level(0)}, {"nearest", device.sampler({Filter::nearest})}})
      .draw({6}, {{"box", Box{everywhere}}});
  EXPECT_EQ(letters(levels.level(1)), "...g ...g .... ....");
}

// The validation layer checks the barriers between these.
TEST_P(Draws, KernelsCopiesAndPassesFollowEachOther) {
  const Kernel shift = device.kernel(R"(
    var source: texture_2d<f32>;
    var result: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(4, 4) fn shift(@builtin(local_invocation_id) id: vec3u) {
      textureStore(result, id.xy, textureLoad(source, id.xy - vec2(0, 1), 0));
    })");
  const Texture shifted = target();
  const auto bytes = device.buffer<std::uint32_t>(16);
  const auto texel = device.buffer<float>(1);
  const Pipeline points = dots();
  for (const float column : {0.0F, 1.0F, 2.0F}) {
    texel.write(Floats{column});
    begin_pass({.texture = picture, .load = Load::keep})
        .use(points)
        .draw({1}, {{"texel", texel}, {"color", floats(one_red)}});
    shift.run({.groups = 1}, {{"source", picture}, {"result", shifted}});
    shifted.copy_to(bytes);
    picture.copy_from(bytes);
  }
  EXPECT_EQ(letters(picture), ".... ..r. .r.. r...");
}

TEST_P(Draws, APassSeesWhatIsQueuedBeforeItEnds) {
  const auto texel = floats({0});
  RenderPass pass = begin_pass({picture});
  pass.use(dots()).draw({1}, {{"texel", texel}, {"color", floats(one_red)}});
  texel.write(Floats{6});
  EXPECT_EQ(letters(picture), blank);
  pass.end();
  EXPECT_EQ(letters(picture), ".... ..r. .... ....");
}

TEST_P(Draws, ThreadsRecordPassesAtOnce) {
  const Pipeline shared = boxes();
  const std::array textures{target(), target(), target()};
  {
    std::vector<std::jthread> threads;
    threads.reserve(textures.size());
    for (std::size_t i = 0; i < textures.size(); ++i) {
      threads.emplace_back([&, i] {
        for (int frame = 0; frame < 30; ++frame) {
          begin_pass({textures[i]})
              .use(shared, {{"box", Box{everywhere, blue}}})
              .draw({6})
              .draw({6}, {{"box.area", {0, 0, i + 1, 1}}, {"box.color", red}});
        }
      });
    }
  }
  EXPECT_EQ(letters(textures[0]), "rbbb bbbb bbbb bbbb");
  EXPECT_EQ(letters(textures[1]), "rrbb bbbb bbbb bbbb");
  EXPECT_EQ(letters(textures[2]), "rrrb bbbb bbbb bbbb");
}

TEST_P(Draws, NothingToDrawIsNoError) {
  const auto none = device.buffer<float>(0);
  begin_pass({picture})
      .use(dots(), {{"texel", none}, {"color", floats(one_red)}})
      .draw({0})
      .draw({5, 0})
      .draw_indexed(device.buffer<std::uint16_t>(0))
      .draw_indirect(device.buffer<Draw>(0))
      .end();
  EXPECT_EQ(letters(picture), blank);
}

TEST_P(Draws, ZslDraws) {
  begin_pass({picture})
      .use(pipeline(R"(
        push Look { color: f32x4, shift: f32x2 }
        vertex place(look: Look, @location(0) at: f32x2) -> (f32x4, f32x4) {
            ((at + look.shift).extend(0.0).extend(1.0), look.color)
        }
        fragment paint(@location(0) color: f32x4) -> f32x4 { color })",
                    {.topology = Topology::triangle_strip, .compile = {.language = Language::zsl}}),
           {{"at", floats({-1, 1, 0, 1, -1, 0.5, 0, 0.5})}})
      .draw({4}, {{"look.color", red}, {"look.shift", {0, 0}}})
      .draw({4}, {{"look.color", blue}, {"look.shift", {1, -1}}});
  EXPECT_EQ(letters(picture), "rr.. .... ..bb ....");
}

TEST_P(Draws, GlslDraws) {
  const StageSource vertex{R"(#version 450
    layout(location = 0) in vec2 at;
    layout(location = 0) out vec2 uv;
    layout(push_constant) uniform Move { vec2 shift; };
    void main() { uv = at * vec2(1, -1) + 1; gl_Position = vec4(at + shift, 0, 1); })"};
  const StageSource fragment{R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    uniform sampler2D stripes;
    uniform Look { vec4 tint; } look;
    void main() { color = texture(stripes, uv) * look.tint; })"};
  if (!foreign::has_glslang()) GTEST_SKIP() << "GLSL is not built in";
  const Pipeline glsl =
      device.pipeline(vertex, fragment, {.targets = {{}}, .topology = Topology::triangle_strip});
  const Texture stripes = device.texture({.width = 2});
  stripes.write(std::vector<std::uint32_t>{0xff00ffff, 0xffffff00});
  begin_pass({picture})
      .use(glsl, {{"at", floats({-1, 1, 0, 1, -1, 0.5, 0, 0.5})},
                  {"stripes", stripes, device.sampler({Filter::nearest})}})
      .draw({4}, {{"shift", {0, 0}}, {"look.tint", white}})
      .draw({4}, {{"shift", {1, -0.5}}, {"tint", red}})
      .draw({4}, {{"shift", {0.5, -1}}, {"look", floats({0, 1, 0, 1})}})
      .draw({4}, {{"shift", {0, -1.5}}});
  EXPECT_EQ(letters(picture), "yc.. ..r. .gg. gg..");
}

}  // namespace
}  // namespace weft::test
