// Bouncing bunnies, each a draw with uniforms of its own: a measure of what a draw costs the host.

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>
#include <weft/graphics.hpp>

#include "demo.hpp"

namespace {

constexpr const char* source = R"(
  struct Bunny { tint: vec4f, place: vec2f, velocity: vec2f }
  var<uniform> bunny: Bunny;
  var<uniform> aspect: f32;
  var sprite: texture_2d<f32>;
  var linear: sampler;

  struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f, @location(1) tint: vec4f }

  @vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2(index & 1, index >> 1));
    let size = vec2(0.14 / aspect, 0.14);
    return Corner(vec4(bunny.place * (2 - size) - 1 + vec2(uv.x, 1 - uv.y) * size, 0, 1), uv, bunny.tint);
  }

  @fragment fn shade(in: Corner) -> @location(0) vec4f {
    return textureSample(sprite, linear, in.uv) * in.tint;
  })";

// A bunny made of ellipses, whose colours are multiplied by their alpha.
constexpr const char* painter = R"(
  var sprite: texture_storage_2d<rgba8unorm, write>;

  fn outside(p: vec2f, centre: vec2f, radii: vec2f) -> f32 {
    return (length((p - centre) / radii) - 1) * min(radii.x, radii.y);
  }

  @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    let p = vec2(abs(f32(id.x) - 63.5), f32(id.y));
    let ear = vec2(p.x + 0.2 * (p.y - 30), p.y);
    let head = min(outside(p, vec2(0, 68), vec2(30, 24)), outside(ear, vec2(17, 30), vec2(9, 25)));
    let body = min(outside(p, vec2(0, 100), vec2(24, 20)), outside(p, vec2(20, 116), vec2(12, 6)));
    let face = min(outside(p, vec2(12, 66), vec2(3.5, 5)), outside(p, vec2(0, 76), vec2(4, 3)));
    let edge = min(head, body);
    let ink = min(min(face, abs(head) - 1), -edge);
    let fur = mix(vec3(1, 0.45, 0.5), vec3(1), saturate(outside(ear, vec2(17, 30), vec2(4, 17))));
    textureStore(sprite, id.xy, vec4(mix(vec3(0.02), fur, saturate(ink)), 1) * saturate(3.5 - edge));
  })";

/// From the bottom left of the screen to (1, 1).
struct Bunny {
  std::array<float, 4> tint;
  std::array<float, 2> place, velocity;
};

std::vector<Bunny> litter(std::uint32_t count) {
  std::mt19937 bits(1);
  const auto random = [&] { return static_cast<float>(bits() >> 8) / (1 << 24); };
  const auto pale = [&] { return 0.3F + 0.7F * random(); };
  std::vector<Bunny> bunnies(count);
  for (Bunny& bunny : bunnies) {
    bunny = {{pale(), pale(), pale(), 1}, {random(), random()}, {random() - 0.5F, random() - 0.5F}};
  }
  return bunnies;
}

void hop(Bunny& bunny, float seconds) {
  constexpr float gravity = 1.2F;
  bunny.velocity[1] -= gravity * seconds / 2;
  for (const int axis : {0, 1}) {
    float& place = bunny.place[axis];
    place += bunny.velocity[axis] * seconds;
    if (place < 0 || place > 1) bunny.velocity[axis] = std::copysign(bunny.velocity[axis], -place);
  }
  bunny.velocity[1] -= gravity * seconds / 2;
}

/// Prints what a draw has cost, after each 60 frames.
class Meter {
 public:
  void add(std::chrono::duration<double, std::nano> spent, std::uint32_t draws) {
    nanoseconds_ += spent.count();
    if (++frames_ < 60) return;
    std::printf("%u draws: %.3f ms of host time a frame, %.0f ns a draw\n", draws,
                nanoseconds_ / frames_ / 1e6, nanoseconds_ / frames_ / draws);
    *this = {};
  }

 private:
  double nanoseconds_ = 0;
  int frames_ = 0;
};

demo::Step make_scene(const demo::Stage& stage) {
  const weft::Device device = stage.device;
  const weft::Texture sprite =
      device.texture({.width = 128, .height = 128, .levels = weft::all_levels});
  device.kernel(painter).run({.threads = {128, 128}}, {{"sprite", sprite.level(0)}});
  sprite.make_mips();
  const weft::Sampler linear = device.sampler();
  const weft::Pipeline pipeline =
      device.pipeline(source, {.targets = {{stage.format, weft::Blend::premultiplied()}},
                               .topology = weft::Topology::triangle_strip});

  return [=, bunnies = litter(stage.count), meter = Meter()](const weft::Texture& frame,
                                                             float seconds) mutable {
    for (Bunny& bunny : bunnies) hop(bunny, seconds);
    const float aspect = float(frame.width()) / float(frame.height());
    const auto start = std::chrono::steady_clock::now();
    weft::RenderPass pass = weft::begin_pass({.texture = frame, .clear = {0.1, 0.3, 0.12, 1}});
    pass.use(pipeline, {{"sprite", sprite}, {"linear", linear}, {"aspect", aspect}});
    for (const Bunny& bunny : bunnies) pass.draw({4}, {{"bunny", bunny}});
    pass.end();
    meter.add(std::chrono::steady_clock::now() - start, stage.count);
  };
}

}  // namespace

int main(int argc, char** argv) { return demo::run(argc, argv, "bunnymark", 1000, make_scene); }
