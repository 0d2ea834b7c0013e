// Each mistake is an error that names it, after which the pass and the device go on.

#include <functional>

#include "graphics/fixture.hpp"

namespace weft::test {
namespace {

using Words = std::initializer_list<std::string_view>;

class Mistakes : public OnTarget {
 protected:
  void TearDown() override {
    if (!picture) return;
    begin_pass({picture}).use(boxes()).draw({6}, {{"box", Box{{0, 0, 1, 1}, green}}}).end();
    EXPECT_EQ(letters(picture), "g... .... .... ....") << "the device is not usable";
  }

  testing::AssertionResult unmade(Words words, const std::string& source,
                                  const PipelineOptions& options = {}) const {
    return refused(words, [&] { pipeline(source, options); });
  }

  const std::string sampling_source = box_stage + R"(
    var source: texture_2d<f32>;
    @fragment fn paint() -> @location(0) vec4f { return textureLoad(source, vec2(0), 0); })";
};
INSTANTIATE_TEST_SUITE_P(On, Mistakes, graphics_devices(), device_name);

TEST(ComputeOnly, ADeviceSaysThatItHasNoGraphics) {
  const Device device = open_device("check");
  EXPECT_FALSE(device.info().graphics);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"pipeline", "check", "no graphics"},
                    [&] { device.pipeline(box_source, {.targets = {{}}}); }));
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"begin_pass", "check", "no graphics"},
                    [&] { begin_pass({device.texture({})}); }));
}

TEST_P(Mistakes, TargetsThatDoNotMatchThePipeline) {
  const Texture depths = target(Format::depth32float, "depths");
  const Pipeline plain = boxes();
  EXPECT_TRUE(refused({"target 0", "rgba8unorm", "place+paint", "'wide'", "rgba16float"},
                      [&] { begin_pass({target(Format::rgba16float, "wide")}).use(plain); }));
  EXPECT_TRUE(refused({"the depth", "none", "'depths'", "depth32float"},
                      [&] { begin_pass({picture}, {depths}).use(plain); }));
  EXPECT_TRUE(refused({"depth16unorm", "no depth target"}, [&] {
    begin_pass({picture}).use(boxes({.depth = {Format::depth16unorm}}));
  }));
  EXPECT_TRUE(refused({"1 colour targets", "the pass 2"},
                      [&] { begin_pass({{picture}, {target()}}).use(plain); }));
  EXPECT_TRUE(refused({"4 samples", "'picture' has 1"},
                      [&] { begin_pass({picture}).use(boxes({.samples = 4})); }));
}

TEST_P(Mistakes, TargetsThatDoNotMatchEachOther) {
  const Texture depths = target(Format::depth32float), small = device.texture({.label = "small"});
  const Texture samples = device.texture({.width = 4, .height = 4, .samples = 4});
  EXPECT_TRUE(refused({"no target"}, [&] { begin_pass(std::span<const ColorTarget>()); }));
  EXPECT_TRUE(refused({"'small'", "1 by 1", "4 by 4"}, [&] { begin_pass({{picture}, {small}}); }));
  EXPECT_TRUE(refused({"'picture'", "twice"}, [&] { begin_pass({{picture}, {picture}}); }));
  EXPECT_TRUE(refused({"depth32float", "as a colour"}, [&] { begin_pass({depths}); }));
  EXPECT_TRUE(refused({"rgba8unorm", "as the depth"}, [&] { begin_pass({}, {picture}); }));
  EXPECT_TRUE(refused({"1 samples", "4"}, [&] { begin_pass({samples}, {depths}); }));
  EXPECT_TRUE(refused({"cleared to 2"}, [&] { begin_pass({}, {depths, 2}); }));
  EXPECT_TRUE(refused({"r8uint", "256"}, [&] { begin_pass({target(Format::r8uint), {256}}); }));
  EXPECT_TRUE(refused({"cannot be resolved"},
                      [&] { begin_pass({.texture = picture, .resolve = target()}); }));
  EXPECT_TRUE(refused({"the format rgba8unorm"}, [&] {
    begin_pass({.texture = samples, .resolve = target(Format::r8unorm)});
  }));
  EXPECT_TRUE(
      refused({"2 levels"}, [&] { begin_pass({device.texture({.width = 2, .levels = 2})}); }));
}

TEST_P(Mistakes, AMissingOrWrongArgument) {
  RenderPass pass = begin_pass({picture});
  EXPECT_TRUE(refused({"no pipeline"}, [&] { pass.draw({6}); }));
  pass.use(pipeline(sampling_source), {{"box", Box{}}});
  EXPECT_TRUE(refused({"'source'", "missing", "texture_2d<f32>"}, [&] { pass.draw({6}); }));
  EXPECT_TRUE(refused({"'source'", "a texture"}, [&] { pass.draw({6}, {{"source", 1}}); }));
  EXPECT_TRUE(refused({"'source'", "r32uint"},
                      [&] { pass.draw({6}, {{"source", target(Format::r32uint)}}); }));
  pass.use(dots(), {{"color", floats({1, 0, 0, 1})}});
  EXPECT_TRUE(refused({"'texel'", "missing"}, [&] { pass.draw({1}); }));
  EXPECT_TRUE(
      refused({"'texel'", "f32"}, [&] { pass.draw({1}, {{"texel", device.buffer<int>(1)}}); }));
  EXPECT_TRUE(refused({"'texel'", "check"},
                      [&] { pass.draw({1}, {{"texel", open_device("check").buffer<float>(1)}}); }));
  pass.use(boxes());
  EXPECT_TRUE(refused({"'box'", "missing"}, [&] { pass.draw({6}); }));
  EXPECT_TRUE(
      refused({"'box.color'", "missing"}, [&] { pass.draw({6}, {{"box.area", everywhere}}); }));
  EXPECT_TRUE(refused({"'box'", "missing"}, [&] { pass.draw({6}); }));
  // These follow good draws, and so pass by the short ways.
  const Box box{{0, 0, 4, 1}, red};
  pass.draw({6}, {{"box", box}}).draw({6}, {{"box", box}});
  EXPECT_TRUE(refused({"'bix'", "it takes box"}, [&] { pass.draw({6}, {{"bix", box}}); }));
  pass.draw({6}).draw({6}, {{"box", box}});
  EXPECT_TRUE(refused({"'box'"}, [&] { pass.draw({6}, {{"box", std::array<int, 8>{}}}); }));
  pass.draw({6});
  EXPECT_TRUE(refused({"'box'"}, [&] { pass.draw({6}, {{"box", red}}); }));
  pass.draw({6});
  EXPECT_TRUE(refused({"twice"}, [&] { pass.draw({6}, {{"box", box}, {"box.color", blue}}); }));
  pass.draw({6}, {{"box.area", {0, 3, 4, 4}}}).end();
  EXPECT_EQ(letters(picture), "rrrr .... .... rrrr");
}

TEST_P(Mistakes, ATargetSampledWhileItIsDrawnTo) {
  const Texture other = target(), depths = target(Format::depth32float, "depths");
  begin_pass({other, {0, 0, 1, 1}}).end();
  RenderPass pass = begin_pass({picture}, {depths});
  pass.use(pipeline(sampling_source, {.depth = {depths.format()}}),
           {{"source", other}, {"box", Box{{0, 0, 4, 1}}}});
  EXPECT_TRUE(refused({"'source'", "'picture'", "sampled while it is drawn to"},
                      [&] { pass.draw({6}, {{"source", picture}, {"box", Box{everywhere}}}); }));
  EXPECT_TRUE(refused({"'depths'", "drawn to"}, [&] { pass.draw({6}, {{"source", depths}}); }));
  pass.draw({6}).end();
  EXPECT_EQ(letters(picture), "bbbb .... .... ....");

  const Texture levels = device.texture({.width = 8, .height = 8, .levels = 2, .label = "levels"});
  EXPECT_TRUE(refused({"'levels'", "drawn to"}, [&] {
    begin_pass({levels.level(1)}).use(pipeline(sampling_source), {{"source", levels}});
  }));
  const Texture samples = device.texture({.width = 4, .height = 4, .samples = 4});
  EXPECT_TRUE(refused({"'picture'", "drawn to"}, [&] {
    begin_pass({.texture = samples, .resolve = picture})
        .use(pipeline(sampling_source, {.samples = 4}), {{"source", picture}});
  }));
}

TEST_P(Mistakes, ADrawPastTheEndOfItsBuffer) {
  const auto indices = device.upload(std::vector<std::uint16_t>{1, 2});
  RenderPass pass = begin_pass({picture});
  pass.use(dots({{.name = "color", .per_instance = true}}),
           {{"texel", floats({0, 1, 2, 3}).slice(0, 3)}, {"color", floats({1, 0, 0, 1})}});
  const auto after_a_good_draw = [&](Words words, const std::function<void()>& action) {
    pass.draw_indexed(indices, {1});
    return refused(words, action);
  };
  EXPECT_TRUE(
      after_a_good_draw({"'texel'", "vertices from 0 up to 4", "has 3"}, [&] { pass.draw({4}); }));
  EXPECT_TRUE(after_a_good_draw({"up to 4294967297"}, [&] { pass.draw({2, 1, 0xffffffff}); }));
  EXPECT_TRUE(after_a_good_draw({"'color'", "instances", "has 1"}, [&] { pass.draw({1, 2}); }));
  EXPECT_TRUE(after_a_good_draw({"'color'", "instances"},
                                [&] { pass.draw_indexed(indices, {1, 1, 0, 0, 1}); }));
  EXPECT_TRUE(after_a_good_draw({"indices from 1 up to 3", "has 2"},
                                [&] { pass.draw_indexed(indices, {2, 1, 1}); }));
  EXPECT_TRUE(after_a_good_draw({"indices from 3"},
                                [&] { pass.draw_indexed(indices, {.first_index = 3}); }));
  EXPECT_TRUE(after_a_good_draw({"12 bytes", "16 for each"},
                                [&] { pass.draw_indirect(device.buffer<std::uint32_t>(3)); }));
  EXPECT_TRUE(
      after_a_good_draw({"f32", "u16, u32 or i32"}, [&] { pass.draw_indexed(floats({0})); }));
  pass.end();
  EXPECT_EQ(letters(picture), ".r.. .... .... ....");
}

TEST_P(Mistakes, ABufferWrittenAndReadInOnePass) {
  const auto shared = floats({0, 0, 0, 0, 0, 0, 0, 0});
  RenderPass pass = begin_pass({picture});
  pass.use(pipeline(box_stage + R"(
    var<storage, read_write> marks: array<f32>;
    @fragment fn paint() -> @location(0) vec4f { marks[0] = 1; return box.color; })"));
  pass.draw({6}, {{"box", Box{}}, {"marks", shared.slice(0, 4)}});
  EXPECT_TRUE(refused({"'texel'", "read here", "two passes"},
                      [&] { pass.use(dots(), {{"texel", shared}}); }));
  EXPECT_TRUE(refused({"no pipeline"}, [&] { pass.draw({1}); }));
  pass.use(dots(), {{"texel", shared.slice(4, 4)}, {"color", floats({1, 0, 0, 1})}})
      .draw({1})
      .end();
  EXPECT_EQ(letters(picture), "r... .... .... ....");
}

TEST_P(Mistakes, ABufferReleasedBeforeThePassEnds) {
  auto texels = floats({0});
  const auto same = texels;
  RenderPass pass = begin_pass({picture});
  pass.use(dots()).draw({1}, {{"texel", texels}, {"color", floats({1, 0, 0, 1})}});
  texels.release();
  EXPECT_TRUE(refused({"released"}, [&] { pass.end(); }));
  EXPECT_TRUE(refused({"'texel'", "released"},
                      [&] { begin_pass({picture}).use(dots(), {{"texel", same}}); }));
  EXPECT_EQ(letters(picture), blank);
}

TEST_P(Mistakes, AnAreaOutsideTheTargetsOrAPassThatHasEnded) {
  RenderPass pass = begin_pass({picture});
  EXPECT_TRUE(refused({"set_viewport", "5 by 4"}, [&] { pass.set_viewport({0, 0, 5, 4}); }));
  EXPECT_TRUE(refused({"depths"}, [&] { pass.set_viewport({0, 0, 4, 4, 0, 2}); }));
  EXPECT_TRUE(refused({"set_scissor"}, [&] { pass.set_scissor({0xffffffff, 0, 2, 1}); }));
  EXPECT_TRUE(refused({"no pipeline"}, [&] { pass.use({}); }));
  pass.end();
  EXPECT_TRUE(refused({"draw", "has ended"}, [&] { pass.draw({3}); }));
  EXPECT_TRUE(refused({"end", "has ended"}, [&] { pass.end(); }));
}

TEST_P(Mistakes, AnExceptionDropsThePassThatItLeaves) {
  EXPECT_THROW(begin_pass({picture, {1, 1, 1, 1}}).use(boxes()).draw({6}), Error);
  EXPECT_EQ(letters(picture), blank);
}

TEST_P(Mistakes, StagesThatDoNotFit) {
  const std::string other = "@fragment fn other() -> @location(0) vec4f { return vec4f(); }";
  EXPECT_TRUE(unmade({"no vertex entry point"}, other));
  EXPECT_TRUE(unmade({"several fragment", "paint, other"}, box_source + other));
  EXPECT_TRUE(unmade({"'shade'", "paint"}, box_source, {.fragment = "shade"}));
  EXPECT_TRUE(unmade({"'uv'", "location 3", "no output"},
                     box_stage + "@fragment fn f(@location(3) uv: vec4f) -> @location(0) vec4f "
                                 "{ return uv; }"));
  EXPECT_TRUE(refused({"'box'", "differently"}, [&] {
    device.pipeline(
        {box_stage},
        {"var<uniform> box: vec4f; @fragment fn f() -> @location(0) vec4f { return box; }"},
        {.targets = {{}}});
  }));
}

TEST_P(Mistakes, StateThatDoesNotFitTheStages) {
  EXPECT_TRUE(unmade({"r32uint", "vec4<f32>"}, box_source, {.targets = {{Format::r32uint}}}));
  EXPECT_TRUE(unmade({"target 1", "no output"}, box_source, {.targets = {{}, {}}}));
  EXPECT_TRUE(unmade({"colour format"}, box_source, {.targets = {{Format::depth32float}}}));
  EXPECT_TRUE(unmade({"r8unorm", "depth format"}, box_source, {.depth = {Format::r8unorm}}));
  EXPECT_TRUE(unmade({"stencil"}, box_source, {.stencil = {{Compare::equal}}}));
  EXPECT_TRUE(unmade({"alpha_to_coverage"}, box_source, {.alpha_to_coverage = true}));
  EXPECT_TRUE(
      unmade({"blend_src"}, box_source, {.targets = {{.blend = {{BlendFactor::source1}}}}}));
  EXPECT_TRUE(refused({"draws to nothing"}, [&] { device.pipeline(box_source, {}); }));
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"3 samples"}, [&] { boxes({.samples = 3}); }));
}

TEST_P(Mistakes, VertexBuffersThatDoNotFitTheInputs) {
  const auto undescribed = [&](Words words, const VertexBuffer& buffer) {
    return refused(words, [&] { dots({buffer}); });
  };
  EXPECT_TRUE(undescribed({"'colr'", "color"}, {"colr"}));
  EXPECT_TRUE(undescribed({"'color'", "twice"}, {"all", {{"color"}, {"1"}}}));
  EXPECT_TRUE(undescribed({"u8 cannot be read", "'color'"}, {"all", {{"color", VertexType::u8}}}));
  EXPECT_TRUE(undescribed({"stride is 8", "16 bytes"}, {.name = "color", .stride = 8}));
  EXPECT_TRUE(undescribed({"offset", "multiple of 4"}, {"all", {{.name = "texel", .offset = 2}}}));
  EXPECT_TRUE(refused({"'all'", "32 bytes", "stride is 20"}, [&] {
    begin_pass({picture}).use(dots({{"all", {{"texel"}, {"color"}}}}),
                              {{"all", device.buffer<Box>(5)}});
  }));
}

}  // namespace
}  // namespace weft::test
