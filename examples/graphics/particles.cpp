// A galaxy. A kernel moves the stars, a pass draws them from the same buffer, and further passes
// add a glow and bring the light into the screen's range. A frame graph orders them all.

#include <cstdint>
#include <memory>
#include <string>
#include <weft/graphics.hpp>

#include "demo.hpp"

namespace {

const std::string star = R"(
  struct Star { place: vec3f, orbit: f32, light: vec3f, phase: f32, size: f32 }
)";
constexpr std::uint64_t star_bytes = 48;

// Each star runs round an ellipse. The wider ones are turned further, and where they crowd together
// there are spiral arms.
const std::string motion = star + R"(
  var<storage, read_write> stars: array<Star>;
  var<uniform> seconds: f32;

  var<private> state: u32;
  fn random() -> f32 {
    state = state * 747796405 + 2891336453;
    let mixed = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
    return (f32(((mixed >> 22) ^ mixed) >> 8) + 0.5) / 16777216;
  }

  @compute @workgroup_size(256) fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&stars) { return; }
    state = id.x * 2654435769;
    let kind = random();
    let orbit = select(0.05 + 0.62 * (random() + random()), 0.3 * random() * random(), kind < 0.1);
    let height = (random() + random() - 1) * (0.015 + 0.07 * exp(-9 * orbit));
    var light = mix(vec3(1, 0.55, 0.22), vec3(0.2, 0.42, 1), smoothstep(0.1, 0.65, orbit));
    var size = select(0.002, 0.02, kind > 0.9);
    if kind > 0.995 { light = vec3(9, 1.2, 3.6); size = 0.006; }
    if kind > 0.998 { light = vec3(10, 13, 18); size = 0.002; }
    light *= (0.4 + random()) * smoothstep(0, 0.5, 1.3 - orbit) / f32(arrayLength(&stars));
    stars[id.x] = Star(vec3(0, 0, height), orbit, light, 6.2831853 * random(), size);
  }

  @compute @workgroup_size(256) fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&stars) { return; }
    let star = &stars[id.x];
    star.phase = (star.phase + seconds * 0.12 / (star.orbit + 0.1)) % 6.2831853;
    let on = star.orbit * vec2(cos(star.phase), 0.8 * sin(star.phase));
    let turn = vec2(cos(5.2 * star.orbit), -sin(5.2 * star.orbit));
    star.place = vec3(mat2x2(turn, vec2(-turn.y, turn.x)) * on, star.place.z);
  })";

const std::string sprites = star + R"(
  var<storage> stars: array<Star>;
  var<uniform> screen: vec2f;

  struct Corner { @builtin(position) clip: vec4f, @location(0) at: vec2f, @location(1) light: vec3f }

  @vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
    let star = stars[index / 3];
    let at = array(vec2(-1.732, -1), vec2(1.732, -1), vec2(0, 2))[index % 3];
    let tilted = vec2(star.place.x, 0.55 * star.place.y + 0.83 * star.place.z);
    let seen = mat2x2(0.96, 0.27, -0.27, 0.96) * tilted * 1.5 / (1 + 0.2 * star.place.y);
    // A star smaller than a pixel would flicker, so it is spread out, with the same light in all.
    let size = max(1.5 * star.size, 2.6 / screen.y);
    let clip = (seen + at * size) * vec2(screen.y / screen.x, 1);
    return Corner(vec4(clip, 0, 1), at, star.light / (size * size));
  }

  @fragment fn shine(in: Corner) -> @location(0) vec4f {
    let falloff = max(1 - dot(in.at, in.at), 0);
    return vec4(in.light * falloff * falloff, 0);
  })";

constexpr const char* effects = R"(
  var picture: texture_2d<f32>;
  var glow: texture_2d<f32>;
  var linear: sampler;
  var<uniform> stride: vec2f;

  struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

  @vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = 2 * vec2f(vec2(index & 1, index >> 1));
    return Corner(vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
  }

  @fragment fn blur(in: Corner) -> @location(0) vec4f {
    var sum = vec4f();
    for (var i = -4.0; i <= 4; i += 1) {
      sum += textureSampleLevel(picture, linear, in.uv + i * stride, 0) * exp(-i * i / 8);
    }
    return sum / 4.9;
  }

  @fragment fn expose(in: Corner) -> @location(0) vec4f {
    let light = textureSample(picture, linear, in.uv) + 0.35 * textureSample(glow, linear, in.uv);
    return vec4(1 - exp(-1.1 * pow(light.rgb + vec3(0.003, 0.004, 0.01), vec3(1.25))), 1);
  })";

demo::Step make_scene(const demo::Stage& stage) {
  using weft::GraphTexture;
  using Resources = const weft::PassResources&;
  constexpr weft::Format wide = weft::Format::rgba16float;
  const weft::Device device = stage.device;
  const weft::Grid grid{.threads = stage.count};
  const weft::RawBuffer buffer = device.allocate(stage.count * star_bytes);
  device.kernel(motion, {.entry = "scatter"}).run(grid, {{"stars", buffer}});

  const weft::Kernel advance = device.kernel(motion, {.entry = "advance"});
  const weft::Pipeline shine =
      device.pipeline(sprites, {.targets = {{wide, weft::Blend::additive()}}});
  const weft::Pipeline blur = device.pipeline(effects, {.targets = {{wide}}, .fragment = "blur"});
  const weft::Pipeline expose =
      device.pipeline(effects, {.targets = {{stage.format}}, .fragment = "expose"});
  const weft::Sampler linear = device.sampler();
  const auto elapsed = std::make_shared<float>();

  const weft::FrameGraph graph(device);
  const weft::GraphBuffer stars = graph.import_buffer("stars", buffer);
  const GraphTexture screen = graph.import_texture("screen");
  const GraphTexture sky = graph.texture_like(screen, {.format = wide, .label = "sky"});
  graph.add_pass({"move", {stars}, {stars}}, [=](Resources r) {
    advance.run(grid, {{"stars", r[stars]}, {"seconds", *elapsed}});
  });
  graph.add_pass({"draw", {stars}, {sky}}, [=](Resources r) {
    weft::begin_pass({r[sky]})
        .use(shine, {{"stars", r[stars]}, {"screen", {r[sky].width(), r[sky].height()}}})
        .draw({3 * stage.count})
        .end();
  });
  // These four textures take the memory of two.
  GraphTexture glow = sky;
  for (int step = 0; step < 4; ++step) {
    const GraphTexture from = glow;
    glow = graph.texture_like(screen, {.format = wide, .label = "glow"}, 0.25);
    graph.add_pass({"blur", {from}, {glow}}, [=](Resources r) {
      const float down = step < 2 ? 0.003F : 0.012F;
      const float across = down * float(r[glow].height()) / float(r[glow].width());
      weft::begin_pass({r[glow]})
          .use(blur, {{"picture", r[from]}, {"linear", linear}})
          .draw({3}, {{"stride", {step % 2 == 0 ? across : 0, step % 2 == 0 ? 0 : down}}})
          .end();
    });
  }
  graph.add_pass({"expose", {sky, glow}, {screen}}, [=](Resources r) {
    weft::begin_pass({r[screen]})
        .use(expose, {{"picture", r[sky]}, {"glow", r[glow]}, {"linear", linear}})
        .draw({3})
        .end();
  });

  return [=](const weft::Texture& frame, float seconds) {
    *elapsed = seconds;
    graph.set(screen, frame);
    graph.run();
  };
}

}  // namespace

int main(int argc, char** argv) { return demo::run(argc, argv, "particles", 150'000, make_scene); }
