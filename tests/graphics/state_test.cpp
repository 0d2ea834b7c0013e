// What each part of a pipeline's and a pass's state does to the picture.

#include <algorithm>
#include <cmath>

#include "graphics/fixture.hpp"

namespace weft::test {
namespace {

using State = OnTarget;
INSTANTIATE_TEST_SUITE_P(On, State, graphics_devices(), device_name);

TEST_P(State, AShadedTriangleMatchesOneWorkedOutOnTheHost) {
  constexpr std::uint32_t side = 64;
  const Texture large = device.texture({.width = side, .height = side});
  // The corners' w differ, so the colours must be interpolated in perspective.
  const std::array<std::array<double, 3>, 3> corners{
      {{-0.9, -0.7, 1}, {0.8, -0.4, 3}, {0.1, 0.9, 2}}};
  Floats places;
  for (const auto& [x, y, w] : corners) {
    for (const double value : {x * w, y * w, 0.0, w}) places.push_back(static_cast<float>(value));
  }
  begin_pass({large})
      .use(pipeline(R"(
        struct Corner { @builtin(position) place: vec4f, @location(0) color: vec3f }
        @vertex fn place(@location(0) at: vec4f, @location(1) color: vec3f) -> Corner {
          return Corner(at, color);
        }
        @fragment fn paint(in: Corner) -> @location(0) vec4f { return vec4(in.color, 1); })"))
      .draw({3}, {{"at", floats(places)}, {"color", floats({1, 0, 0, 0, 1, 0, 0, 0, 1})}})
      .end();

  const std::vector<std::uint8_t> texels = large.read();
  int inside = 0;
  for (std::uint32_t texel = 0; texel < side * side; ++texel) {
    const std::uint32_t row = texel / side;
    const double x = (texel % side + 0.5) * 2 / side - 1, y = 1 - (row + 0.5) * 2 / side;
    std::array<double, 3> shares{};
    for (std::size_t i = 0; i < 3; ++i) {
      const auto &a = corners[(i + 1) % 3], &b = corners[(i + 2) % 3];
      shares[i] = ((a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)) / corners[i][2];
    }
    const double least = std::ranges::min(shares), sum = shares[0] + shares[1] + shares[2];
    if (std::abs(least) < 1e-3) continue;
    inside += least > 0 ? 1 : 0;
    for (std::size_t i = 0; i < 3; ++i) {
      ASSERT_NEAR(texels[std::size_t{4} * texel + i], least > 0 ? 255 * shares[i] / sum : 0, 1.5);
    }
  }
  EXPECT_GT(inside, 1000);
}

TEST_P(State, APassClearsOrKeeps) {
  begin_pass({picture, {0, 0, 1, 1}}).end();
  begin_pass({.texture = picture, .load = Load::keep})
      .use(boxes())
      .draw({6}, {{"box", Box{{0, 0, 3, 1}, red}}});
  EXPECT_EQ(letters(picture), "rrrb bbbb bbbb bbbb");
}

TEST_P(State, TheDepthTestKeepsWhatIsNearest) {
  const auto at = [&](double z, DepthState depth = {Format::depth32float}) {
    return boxes({.depth = depth, .compile = {.overrides = {{"depth", z}}}});
  };
  const Texture depths = target(Format::depth32float);
  begin_pass({picture}, {depths})
      .use(at(0.5))
      .draw({6}, {{"box", Box{{0, 0, 2, 4}, red}}})
      .use(at(0.75))
      .draw({6}, {{"box", Box{{0, 0, 4, 1}, green}}})
      .use(at(0.25, {.format = Format::depth32float, .write = false}))
      .draw({6}, {{"box", Box{{0, 1, 4, 2}, blue}}})
      .use(at(0.875, {Format::depth32float, Compare::greater}))
      .draw({6}, {{"box", Box{{0, 3, 4, 4}, white}}});
  EXPECT_EQ(letters(picture), "rrgg bbbb rr.. ww..");
  EXPECT_EQ(depths.read<float>({.height = 2}), (Floats{0.5, 0.5, 0.75, 0.75, 0.5, 0.5, 1, 1}));
}

TEST_P(State, ABiasBreaksATieInDepth) {
  begin_pass({picture}, {target(Format::depth16unorm)})
      .use(boxes({.depth = {Format::depth16unorm}}))
      .draw({6}, {{"box", Box{everywhere, red}}})
      .draw({6}, {{"box", Box{everywhere, blue}}})
      .use(boxes({.depth = {.format = Format::depth16unorm, .bias = -8}}))
      .draw({6}, {{"box", Box{{0, 0, 4, 1}, green}}});
  EXPECT_EQ(letters(picture), "gggg rrrr rrrr rrrr");
}

TEST_P(State, APassMayHaveDepthAlone) {
  const Texture depths = target(Format::depth32float);
  begin_pass({}, {depths, 0.75})
      .use(device.pipeline(box_source, {.depth = {Format::depth32float}}))
      .draw({6}, {{"box", Box{{1, 0, 3, 4}}}});
  EXPECT_EQ(depths.read<float>({.height = 1}), (Floats{0.75, 0.5, 0.5, 0.75}));
}

TEST_P(State, AStencilMasksLaterDraws) {
  const DepthState depth{Format::depth24plus_stencil8, Compare::always};
  const Texture stencil = target(depth.format);
  begin_pass({picture}, {.texture = stencil, .clear_stencil = 0x10})
      .use(boxes({.targets = {{.write = {false, false, false, false}}},
                  .depth = depth,
                  .stencil = {.front = {.pass = StencilOperation::replace}, .write_mask = 0x0f}}))
      .set_stencil_reference(0xf7)
      .draw({6}, {{"box", Box{{1, 0, 3, 2}, white}}})
      .use(boxes({.depth = depth,
                  .stencil = {.front = {.compare = Compare::equal,
                                        .fail = StencilOperation::increment_clamp},
                              .read_mask = 0x0f}}))
      .draw({6}, {{"box", Box{everywhere, green}}});
  EXPECT_EQ(letters(picture), ".gg. .gg. .... ....");
  EXPECT_EQ(stencil.view({.stencil = true}).read({.height = 1}),
            (std::vector<std::uint8_t>{0x11, 0x17, 0x17, 0x11}));
}

TEST_P(State, EachSideHasAStencilTestOfItsOwn) {
  begin_pass({picture}, {target(Format::depth24plus_stencil8)})
      .use(boxes({.depth = {Format::depth24plus_stencil8},
                  .stencil = {.back = StencilFace{Compare::never}}}))
      .draw({6}, {{"box", Box{{0, 0, 4, 1}, red}}})
      .draw({6}, {{"box", Box{{4, 1, 0, 2}, green}}});
  EXPECT_EQ(letters(picture), "rrrr .... .... ....");
}

TEST_P(State, BlendsMixWithWhatIsThere) {
  using enum BlendFactor;
  const BlendTerms less{one, one, BlendOperation::reverse_subtract};
  const BlendTerms most{one, one, BlendOperation::max};
  const std::vector<std::pair<ColorState, std::array<int, 4>>> cases{
      {{.blend = Blend::over()}, {89, 89, 115, 217}},
      {{.blend = Blend::premultiplied()}, {242, 128, 115, 217}},
      {{.blend = Blend::additive()}, {255, 153, 153, 255}},
      {{.blend = {less, most}}, {0, 51, 153, 204}},
      {{.blend = {{constant, one_minus_constant}, {}}}, {204, 77, 153, 64}},
      {{.write = {.g = false, .a = false}}, {204, 102, 0, 204}}};
  for (const auto& [state, expected] : cases) {
    begin_pass({picture, {0.2, 0.4, 0.6, 0.8}})
        .use(boxes({.targets = {state}}))
        .set_blend_constant({1, 0.5, 0, 0})
        .draw({6}, {{"box", Box{everywhere, {0.8F, 0.2F, 0, 0.25F}}}});
    EXPECT_TRUE(texel_is(picture, 1, 2, expected)) << "expected red " << expected[0];
  }
}

TEST_P(State, ABlendCanTakeASecondOutput) {
  const BlendTerms terms{BlendFactor::source1, BlendFactor::one_minus_source1};
  begin_pass({picture, {0, 1, 1, 1}})
      .use(pipeline("enable dual_source_blending;" + box_stage + R"(
        struct Both { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
        @fragment fn paint() -> Both { return Both(box.color, vec4f(1, 1, 0, 1)); })",
                    {.targets = {{.blend = {terms, terms}}}}))
      .draw({6}, {{"box", Box{{0, 0, 4, 1}, red}}});
  EXPECT_EQ(letters(picture), "mmmm cccc cccc cccc");
}

TEST_P(State, CullingFollowsTheWinding) {
  const auto drawn = [&](Cull cull, Winding front) {
    begin_pass({picture})
        .use(boxes({.cull = cull, .front = front}))
        .draw({6}, {{"box", Box{{0, 0, 2, 1}, red}}})
        .draw({6}, {{"box", Box{{4, 0, 2, 1}, green}}});
    return letters(picture).substr(0, 4);
  };
  EXPECT_EQ(drawn(Cull::none, Winding::counterclockwise), "rrgg");
  EXPECT_EQ(drawn(Cull::back, Winding::counterclockwise), "rr..");
  EXPECT_EQ(drawn(Cull::front, Winding::counterclockwise), "..gg");
  EXPECT_EQ(drawn(Cull::back, Winding::clockwise), "..gg");
}

TEST_P(State, SamplesAreResolvedToTheirMean) {
  const Texture samples = device.texture({.width = 4, .height = 4, .samples = 4});
  const Texture depths =
      device.texture({.format = Format::depth32float, .width = 4, .height = 4, .samples = 4});
  begin_pass({.texture = samples, .resolve = picture, .discard = true}, {depths})
      .use(boxes({.depth = {Format::depth32float}, .samples = 4}))
      .draw({6}, {{"box", Box{{0, 0, 1.5, 4}, red}}});
  EXPECT_EQ(letters(picture), "r?.. r?.. r?.. r?..");
  EXPECT_TRUE(texel_is(picture, 1, 0, {128, 0, 0, 128}));
}

TEST_P(State, AlphaCanBeCoverage) {
  const Texture samples = device.texture({.width = 4, .height = 4, .samples = 4});
  begin_pass({.texture = samples, .resolve = picture})
      .use(boxes({.samples = 4, .alpha_to_coverage = true}))
      .draw({6}, {{"box", Box{{0, 0, 4, 1}, {1, 0, 0, 0}}}})
      .draw({6}, {{"box", Box{{0, 1, 4, 2}, {1, 0, 0, 0.5}}}})
      .draw({6}, {{"box", Box{{0, 2, 4, 3}, red}}});
  EXPECT_EQ(letters(picture), ".... ???? rrrr ....");
}

TEST_P(State, SeveralTargetsHaveFormatsOfTheirOwn) {
  const Texture numbers = target(Format::r32sint), reals = target(Format::rg32float);
  const Texture encoded = target(Format::rgba8unorm_srgb);
  begin_pass({{picture}, {numbers, {-7}}, {reals}, {encoded}})
      .use(pipeline(box_stage + R"(
        struct All {
          @location(0) color: vec4f, @location(1) number: i32,
          @location(2) at: vec2f, @location(3) grey: vec4f,
        }
        @fragment fn paint(@builtin(position) at: vec4f) -> All {
          return All(box.color, 1 << 30, at.xy, vec4(0.5));
        })",
                    {.targets = {{}, {numbers.format()}, {reals.format()}, {encoded.format()}}}))
      .draw({6}, {{"box", Box{{1, 0, 3, 1}, green}}});
  EXPECT_EQ(letters(picture), ".gg. .... .... ....");
  EXPECT_EQ(numbers.read<int>({.height = 1}), (std::vector{-7, 1 << 30, 1 << 30, -7}));
  EXPECT_EQ(reals.read<float>({.x = 2, .height = 1}), (Floats{2.5, 0.5, 0, 0}));
  EXPECT_TRUE(texel_is(encoded, 1, 0, {188, 188, 188, 128}));
}

TEST_P(State, AViewportStretchesAndAScissorCuts) {
  const Pipeline plain = boxes();
  begin_pass({picture})
      .use(plain)
      .set_viewport({2, 0, 2, 2})
      .draw({6}, {{"box", Box{{0, 0, 4, 2}, red}}})
      .set_viewport({0, 0, 4, 4})
      .set_scissor({0, 2, 3, 1})
      .draw({6}, {{"box", Box{everywhere, green}}});
  EXPECT_EQ(letters(picture), "..rr .... ggg. ....");
  begin_pass({picture}).use(plain).draw({6}, {{"box", Box{everywhere, blue}}});
  EXPECT_EQ(letters(picture), "bbbb bbbb bbbb bbbb");
}

TEST_P(State, LinesJoinOrNot) {
  const auto drawn = [&](Topology topology) {
    begin_pass({picture})
        .use(pipeline(dot_source,
                      {.topology = topology, .vertex_buffers = {{.name = "color", .stride = 0}}}))
        .draw({4}, {{"texel", floats({0, 3, 15, 12})}, {"color", floats({1, 0, 0, 1})}});
    std::string text = letters(picture);
    // Devices differ about the ends of a line.
    for (const int corner : {0, 3, 15, 18}) text[corner] = '+';
    return text;
  };
  EXPECT_EQ(drawn(Topology::lines), "+rr+ .... .... +rr+");
  EXPECT_EQ(drawn(Topology::line_strip), "+rr+ ...r ...r +rr+");
}

TEST_P(State, ALevelOfALayerIsATarget) {
  const Texture layers = device.texture(
      {.width = 8, .height = 8, .depth = 2, .dimension = TextureDimension::d2_array, .levels = 2});
  begin_pass({layers.layer(1).level(1)}).use(boxes()).draw({6}, {{"box", Box{{0, 0, 1, 4}, red}}});
  EXPECT_EQ(letters(layers.layer(1).level(1)), "r... r... r... r...");
  EXPECT_EQ(letters(layers.layer(0).level(1)), blank);
}

}  // namespace
}  // namespace weft::test
