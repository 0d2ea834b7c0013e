// Vertex and fragment functions: single invocations run as C++, and texture calls only compile.

#include <gmock/gmock.h>

#include "backends/metal/portable/stage.hpp"
#include "compiler/sources.hpp"
#include "compiler/wgsl/texture_uses.hpp"
#include "metal/host_shader.hpp"
#include "metal/workgroup.hpp"
#include "weft/compile.hpp"

namespace weft::metal::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct alignas(16) Float4 : std::array<float, 4> {};

template <class T>
hal::Range range_of(T& value, std::uint64_t size = sizeof(T)) {
  return {reinterpret_cast<std::uintptr_t>(&value), 0, size};
}

/// One stage of a pipeline, whose bindings take the pipeline's `arguments`.
struct HostStage {
  HostStage(const std::string& source, const PipelineOptions& options,
            std::vector<std::size_t> arguments, hal::Variant variant = {})
      : given{.module = translate_source(whole_source(source, {}), {}),
              .arguments = std::move(arguments)},
        shader(stage.translate({.options = options, .variant = variant}, given)) {}

  template <class Outputs>
  Outputs run(const HostShader::Inputs& inputs) {
    tables.flush(stage.signature());
    Outputs outputs{};
    run_workgroup(1, false,
                  [&](std::uint32_t) { shader.run(shader.arguments(tables, inputs), &outputs); });
    return outputs;
  }

  hal::Stage given;
  Stage stage;
  HostTables tables;
  HostShader shader;
};

TEST(MetalStages, AVertexFunctionFetchesConvertsAndChecksItsAttributes) {
  const PipelineOptions options{
      .topology = Topology::points,
      .vertex_buffers = {
          {.name = "vertices",
           .attributes = {{"place", VertexType::f32, 2, 0},
                          {"tint", VertexType::unorm8, 4, 8},
                          {"normal", VertexType::snorm16, 2, 12}},
           .stride = 16},
          {.name = "instances",
           .attributes = {{"steps", VertexType::i8, 3, 1}, {"size", VertexType::f16, 1, 4}},
           .stride = 6,
           .per_instance = true}}};
  HostStage vertex(R"(
    var<uniform> shift: f32;
    var<uniform> gain: f32;
    struct Out { @builtin(position) at: vec4f, @location(0) tint: vec4f, @location(3) rest: vec4f }
    @vertex fn main(@location(0) place: vec4f, @builtin(vertex_index) i: u32, @location(1) tint: vec4f,
                    @location(2) normal: vec2f, @location(3) steps: vec2i, @location(4) size: f32) -> Out {
      return Out(place + vec4(shift, 0, f32(i), 0), tint * gain, vec4(normal, f32(steps.y), size));
    })",
                   options, {2, 0}, {.buffer_mask = 1});
  struct {
    float place[2];
    std::uint8_t tint[4];
    std::int16_t normal[2];
  } vertices[] = {{}, {{1, 2}, {0, 51, 255, 102}, {-32768, 32767}}, {{7, 7}, {7}, {7}}};
  struct {
    std::int8_t steps[4];
    std::uint16_t size;
  } instances[] = {{}, {}, {{9, 9, -5, 9}, 0x3e00}};
  Float4 shift{{10}}, gain{{5}};
  vertex.stage.set_argument(vertex.tables, 0, {.buffer = range_of(gain)});
  vertex.stage.set_argument(vertex.tables, 2,
                            {.buffer = {.size = 4}, .value = reinterpret_cast<std::byte*>(&shift)});
  vertex.stage.set_vertex_buffer(vertex.tables, 0, range_of(vertices, 32));
  vertex.stage.set_vertex_buffer(vertex.tables, 1, range_of(instances));

  struct Outputs {
    Float4 at, tint, rest;
    float point_size;
  };
  std::uint32_t index = 1, instance = 2;
  const HostShader::Inputs inputs = {{"vertex_id", &index}, {"instance_id", &instance}};
  const auto inside = vertex.run<Outputs>(inputs);
  EXPECT_THAT(inside.at, ElementsAre(11, 2, 1, 1));
  EXPECT_THAT(inside.tint, ElementsAre(0, 1, 5, 2));
  EXPECT_THAT(inside.rest, ElementsAre(-1, 1, -5, 1.5));
  EXPECT_EQ(inside.point_size, 1);
  index = 2;
  EXPECT_THAT(vertex.run<Outputs>(inputs).at, ElementsAre(10, 0, 2, 1));
  for (const char* attribute : {"[[position]]", "[[user(locn3)]]", "[[point_size]]"}) {
    EXPECT_THAT(vertex.shader.code().text, HasSubstr(attribute));
  }
}

TEST(MetalStages, AFragmentFunctionWritesNothingAfterItDiscards) {
  HostStage fragment(R"(
    var<storage, read_write> count: atomic<u32>;
    struct Out { @location(1) color: vec4f, @builtin(frag_depth) depth: f32 }
    fn cut(alpha: f32) { if alpha < 0.5 { discard; } }
    @fragment fn main(@builtin(position) at: vec4f, @builtin(front_facing) front: bool,
                      @location(2) @interpolate(linear, centroid) tint: vec4f,
                      @location(0) @interpolate(flat) step: u32) -> Out {
      cut(tint.a);
      atomicAdd(&count, step);
      return Out(select(tint, tint.bgra, front), at.z);
    })",
                     {}, {0});
  std::uint32_t count = 0;
  fragment.stage.set_argument(fragment.tables, 0, {.buffer = range_of(count)});
  struct {
    Float4 tint{{1, 2, 3, 4}};
    std::uint32_t step = 7;
  } varyings;
  struct Outputs {
    Float4 color;
    float depth;
  };
  Float4 position{{0, 0, 0.25, 1}};
  bool front = true;
  const HostShader::Inputs inputs = {
      {"stage_in", &varyings}, {"position", &position}, {"front_facing", &front}};
  const auto outputs = fragment.run<Outputs>(inputs);
  EXPECT_THAT(outputs.color, ElementsAre(3, 2, 1, 4));
  EXPECT_EQ(outputs.depth, 0.25);
  EXPECT_FALSE(has_discarded());
  varyings.tint[3] = 0;
  fragment.run<Outputs>(inputs);
  EXPECT_TRUE(has_discarded());
  EXPECT_EQ(count, 7);
  for (const char* attribute : {"[[user(locn2), centroid_no_perspective]]", "[[user(locn0), flat]]",
                                "[[color(1)]]", "[[depth(any)]]"}) {
    EXPECT_THAT(fragment.shader.code().text, HasSubstr(attribute));
  }
}

TEST(MetalStages, TexturesAndDerivativesAreCalledAsMetalDeclaresThem) {
  std::vector<wgsl::test::TextureUse> uses = {
      {"texture_storage_2d<r32float, read_write>", "textureStore(t, n.xy, textureLoad(t, u.yx))"},
      {"binding_array<texture_2d<f32>, 4>", "textureSample(t[u.x], s, p.xy)"},
      {"sampler", "dpdxFine(p.xy), dpdy(p.z), fwidthCoarse(p.x)"}};
  const std::size_t step = is_full() ? 1 : 3;
  for (std::size_t i = 0; i < std::size(wgsl::test::texture_uses); i += step) {
    uses.push_back(wgsl::test::texture_uses[i]);
  }
  for (const auto& use : uses) {
    const std::string source = wgsl::test::using_texture(use.type, use.call);
    EXPECT_TRUE(compiles(compile_source(source, Target::msl))) << use.type << ": " << use.call;
  }
}

}  // namespace
}  // namespace weft::metal::test
