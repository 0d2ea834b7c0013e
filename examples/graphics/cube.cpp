// A turning cube with a woven texture, and smaller ones that pass in front of it and behind.

#include <array>
#include <cstdint>
#include <vector>
#include <weft/graphics.hpp>

#include "demo.hpp"

namespace {

constexpr const char* source = R"(
  var cloth: texture_2d<f32>;
  var linear: sampler;
  var<uniform> time: f32;
  var<uniform> aspect: f32;
  var<uniform> cubes: u32;

  struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f, @location(1) light: f32 }

  fn turned(v: vec3f, yaw: f32, pitch: f32) -> vec3f {
    let u = vec3(v.x * cos(yaw) + v.z * sin(yaw), v.y, v.z * cos(yaw) - v.x * sin(yaw));
    return vec3(u.x, u.y * cos(pitch) - u.z * sin(pitch), u.z * cos(pitch) + u.y * sin(pitch));
  }

  @vertex fn place(@location(0) position: vec3f, @location(1) normal: vec3f,
                   @location(2) uv: vec2f, @builtin(instance_index) cube: u32) -> Corner {
    let yaw = 0.6 + 0.8 * time + f32(cube);
    let pitch = 0.45 + 0.3 * time;
    var seen = turned(position, yaw, pitch);
    if cube > 0 {
      let along = 6.2831853 * f32(cube) / f32(cubes - 1) - 0.5 * time;
      seen = 0.22 * seen + turned(vec3(2.4, 0, 0), along, 0.3);
    }
    let distance = 6.5 - seen.z;
    let clip = vec4(2.9 * seen.x / aspect, 2.9 * seen.y, (distance - 1) * 1.05, distance);
    let facing = dot(turned(normal, yaw, pitch), normalize(vec3(-0.4, 0.7, 0.6)));
    return Corner(clip, uv * select(1, 0.25, cube > 0), 0.15 + 0.85 * max(facing, 0));
  }

  @fragment fn shade(in: Corner) -> @location(0) vec4f {
    return vec4(textureSample(cloth, linear, in.uv).rgb * in.light, 1);
  })";

// Blue threads that run down, over and under orange ones that run across.
constexpr const char* weave = R"(
  var cloth: texture_storage_2d<rgba8unorm, write>;
  @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    let within = (vec2f(id.xy % 32) + 0.5) / 16 - 1;
    let runs_down = (id.x / 32 + id.y / 32) % 2 == 0;
    let at = select(within.yx, within, runs_down);
    let shade = sqrt(1 - at.x * at.x) * (1 - 0.45 * at.y * at.y);
    let dye = select(vec3(1, 0.42, 0.08), vec3(0.06, 0.36, 0.8), runs_down);
    textureStore(cloth, id.xy, vec4(dye * shade * shade, 1));
  })";

struct Vertex {
  std::array<float, 3> position, normal;
  std::array<float, 2> uv;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> indices;
};

Mesh cube_mesh() {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const float side = face % 2 == 0 ? 1 : -1;
    for (const int corner : {0, 1, 2, 2, 1, 3}) mesh.indices.push_back(4 * face + corner);
    for (const float v : {0.0F, 1.0F}) {
      for (const float u : {0.0F, 1.0F}) {
        Vertex& vertex = mesh.vertices.emplace_back(Vertex{.uv = {u, v}});
        vertex.position[axis] = vertex.normal[axis] = side;
        vertex.position[(axis + 1) % 3] = side * (2 * u - 1);
        vertex.position[(axis + 2) % 3] = 2 * v - 1;
      }
    }
  }
  return mesh;
}

demo::Step make_scene(const demo::Stage& stage) {
  using weft::Format;
  const weft::Device device = stage.device;
  const weft::Texture cloth =
      device.texture({.width = 256, .height = 256, .levels = weft::all_levels});
  device.kernel(weave).run({.threads = {256, 256}}, {{"cloth", cloth.level(0)}});
  cloth.make_mips();

  const Mesh mesh = cube_mesh();
  const weft::RawBuffer vertices = device.upload(mesh.vertices);
  const auto indices = device.upload(mesh.indices);
  const weft::Sampler linear = device.sampler();
  const weft::Pipeline pipeline = device.pipeline(
      source, {.targets = {{stage.format}},
               .depth = {Format::depth32float},
               .cull = weft::Cull::back,
               .samples = 4,
               .vertex_buffers = {{"vertices", {{"position"}, {"normal"}, {"uv"}}}}});

  return [=, time = 0.0F, samples = weft::Texture(), depth = weft::Texture()](
             const weft::Texture& frame, float seconds) mutable {
    const std::uint32_t width = frame.width(), height = frame.height();
    if (!depth || depth.width() != width || depth.height() != height) {
      samples =
          device.texture({.format = stage.format, .width = width, .height = height, .samples = 4});
      depth = device.texture(
          {.format = Format::depth32float, .width = width, .height = height, .samples = 4});
    }
    time += seconds;
    weft::begin_pass({.texture = samples, .clear = {0.012, 0.014, 0.022, 1}, .resolve = frame},
                     {depth})
        .use(pipeline, {{"cloth", cloth}, {"linear", linear}, {"vertices", vertices}})
        .draw_indexed(
            indices, {.instances = stage.count},
            {{"time", time}, {"aspect", float(width) / float(height)}, {"cubes", stage.count}})
        .end();
  };
}

}  // namespace

int main(int argc, char** argv) { return demo::run(argc, argv, "cube", 8, make_scene); }
