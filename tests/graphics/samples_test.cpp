// Shaders of webgpu/webgpu-samples, unchanged, against pictures that are ray-cast on the host.
// WEFT_WEBGPU_SAMPLES names a checkout. What is drawn is left in the temporary folder, as PPM
// files.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <functional>
#include <iterator>
#include <optional>

#include "support/devices.hpp"
#include "weft/graphics.hpp"

namespace weft {
namespace {

using Vector = std::array<float, 4>;
using Matrix = std::array<Vector, 4>;  ///< Its columns.

constexpr std::uint32_t side = 256;
constexpr float focus = 1.5F;
/// Looks along -z, and sees depths from 1 to 21.
constexpr Matrix lens = {{{focus}, {0, focus}, {0, 0, -1.05F, -1}, {0, 0, -1.05F, 0}}};

float dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector plus(Vector a, float scale, const Vector& b) {
  for (std::size_t i = 0; i < 4; ++i) a[i] += scale * b[i];
  return a;
}

Vector times(const Matrix& m, const Vector& v) {
  return plus(plus(plus(plus({}, v[0], m[0]), v[1], m[1]), v[2], m[2]), v[3], m[3]);
}

Matrix product(const Matrix& a, const Matrix& b) {
  return {times(a, b[0]), times(a, b[1]), times(a, b[2]), times(a, b[3])};
}

/// Scales, turns and then moves.
Matrix pose(float scale, float yaw, float pitch, float x, float y, float z) {
  const float c = scale * std::cos(yaw), s = scale * std::sin(yaw);
  const float up = std::cos(pitch), over = std::sin(pitch);
  return product({{{1}, {0, up, over}, {0, -over, up}, {x, y, z, 1}}},
                 {{{c, 0, -s}, {0, scale}, {s, 0, c}, {0, 0, 0, 1}}});
}

/// Where a ray meets a cube.
struct Hit {
  float distance;
  Vector local;  ///< On the cube from -1 to 1.
  std::size_t axis;
};

std::optional<Hit> cast(std::span<const Matrix> cubes, const Vector& from, const Vector& along) {
  std::optional<Hit> nearest;
  for (const Matrix& cube : cubes) {
    const auto inward = [&](const Vector& v) {
      return plus({}, 1 / dot(cube[0], cube[0]),
                  {dot(cube[0], v), dot(cube[1], v), dot(cube[2], v)});
    };
    const Vector start = inward(plus(from, -1, cube[3])), step = inward(along);
    for (std::size_t face = 0; face < 6; ++face) {
      const std::size_t axis = face / 2;
      const float distance = ((face % 2 == 0 ? 1.0F : -1.0F) - start[axis]) / step[axis];
      const Vector local = plus(start, distance, step);
      if (std::abs(local[(axis + 1) % 3]) > 1 || std::abs(local[(axis + 2) % 3]) > 1) continue;
      if (distance > 1e-3F && (!nearest || distance < nearest->distance)) {
        nearest = {distance, local, axis};
      }
    }
  }
  return nearest;
}

class WebGpuSamples : public test::OnDevice {
 protected:
  void SetUp() override {
    if (folder_ == nullptr) GTEST_SKIP() << "WEFT_WEBGPU_SAMPLES is not set";
    OnDevice::SetUp();
    if (IsSkipped() || HasFailure()) return;
    picture = device.texture({.width = side, .height = side});
    depth = device.texture({Format::depth32float, side, side});
    std::vector<float> values;
    for (int face = 0; face < 6; ++face) {
      for (const int corner : {0, 1, 2, 2, 1, 3}) {
        const float u = corner % 2 == 0 ? 0 : 1, v = corner < 2 ? 0 : 1;
        Vector position{0, 0, 0, 1}, normal{};
        position[face / 2] = normal[face / 2] = face % 2 == 0 ? 1 : -1;
        position[(face / 2 + 1) % 3] = 2 * u - 1;
        position[(face / 2 + 2) % 3] = 2 * v - 1;
        values.insert(values.end(), position.begin(), position.end());
        values.insert(values.end(), {u, v, normal[0], normal[1], normal[2]});
      }
    }
    vertices = device.upload(values);
  }

  std::string text(const std::string& file) const {
    std::ifstream stream(std::string(folder_) + "/" + file);
    EXPECT_TRUE(stream) << "there is no " << file;
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  Pipeline for_cubes(const std::string& vertex, const std::string& fragment,
                     const VertexAttribute& second = {.name = "uv", .offset = 16}) const {
    return device.pipeline({text(vertex), vertex}, {text(fragment), fragment},
                           {.targets = {{Format::rgba8unorm}},
                            .depth = {Format::depth32float},
                            .vertex_buffers = {{"vertices", {{"position"}, second}, 36}}});
  }

  /// Only pixels on an edge may differ from what `colour_along` gives for their ray.
  void expect_picture(const std::function<Vector(const Vector&)>& colour_along,
                      double on_edges = 0.002) const {
    const std::vector<std::uint8_t> texels = picture.read();
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::ofstream file(testing::TempDir() + name.substr(0, name.find('/')) + ".ppm");
    file << "P6 " << side << ' ' << side << " 255\n";
    std::uint32_t wrong = 0, lit = 0;
    for (std::uint32_t y = 0; y < side; ++y) {
      for (std::uint32_t x = 0; x < side; ++x) {
        const auto slope = [](std::uint32_t i) { return (float(2 * i + 1) / side - 1) / focus; };
        const Vector expected = colour_along({slope(x), -slope(y), -1});
        float error = 0;
        for (std::size_t i = 0; i < 3; ++i) {
          const std::uint8_t actual = texels[4 * (y * side + x) + i];
          error = std::max(error, std::abs(float(actual) - 255 * expected[i]));
          file.put(static_cast<char>(actual));
        }
        wrong += error > 2 ? 1 : 0;
        lit += dot(expected, expected) > 0 ? 1 : 0;
      }
    }
    RecordProperty("wrong_pixels", static_cast<int>(wrong));
    EXPECT_GT(lit, side * side / 5);
    EXPECT_LE(wrong, on_edges * side * side);
  }

  Texture picture, depth;
  RawBuffer vertices;

 private:
  const char* folder_ = std::getenv("WEFT_WEBGPU_SAMPLES");
};
INSTANTIATE_TEST_SUITE_P(On, WebGpuSamples, testing::Values("vulkan"), test::device_name);

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

Vector colour_of_place(const Hit& hit) { return plus({0.5F, 0.5F, 0.5F}, 0.5F, hit.local); }

TEST_P(WebGpuSamples, TexturedCubeMatchesARayCast) {
  const Matrix cube = pose(1, 0.6F, 0.5F, 0, 0, -3.6F);
  const Texture greys = device.texture({.width = 3, .height = 2});
  const std::array<std::uint32_t, 6> levels = {255, 60, 200, 120, 230, 30};
  std::vector<std::uint32_t> texels(6);
  std::ranges::transform(levels, texels.begin(), [](auto level) { return level * 0x01010101; });
  greys.write(texels);
  begin_pass({picture}, {depth})
      .use(for_cubes("shaders/basic.vert.wgsl",
                     "sample/texturedCube/sampleTextureMixColor.frag.wgsl"))
      .draw({36}, {{"vertices", vertices},
                   {"uniforms", bytes_of(product(lens, cube))},
                   {"myTexture", greys},
                   {"mySampler", device.sampler({Filter::nearest})}})
      .end();
  expect_picture([&](const Vector& ray) {
    const std::optional<Hit> hit = cast({&cube, 1}, {}, ray);
    if (!hit) return Vector{};
    const Vector colour = colour_of_place(*hit);
    const int x = std::min(int(3 * colour[(hit->axis + 1) % 3]), 2);
    const int y = std::min(int(2 * colour[(hit->axis + 2) % 3]), 1);
    return plus({}, float(levels[3 * y + x]) / 255, colour);
  });
}

TEST_P(WebGpuSamples, InstancedCubeMatchesARayCast) {
  std::array<Matrix, 16> cubes{}, seen{};
  for (std::size_t i = 0; i < 16; ++i) {
    const std::size_t row = i / 4;
    cubes[i] = pose(1, float(i), 0.4F * float(i), 2.6F * float(i % 4) - 3.9F,
                    2.6F * float(row) - 3.9F, -9);
    seen[i] = product(lens, cubes[i]);
  }
  begin_pass({picture}, {depth})
      .use(for_cubes("sample/instancedCube/instanced.vert.wgsl",
                     "shaders/vertexPositionColor.frag.wgsl"))
      .draw({36, 16}, {{"vertices", vertices}, {"uniforms", bytes_of(seen)}})
      .end();
  expect_picture([&](const Vector& ray) {
    const std::optional<Hit> hit = cast(cubes, {}, ray);
    return hit ? colour_of_place(*hit) : Vector{};
  });
}

TEST_P(WebGpuSamples, CubemapMatchesARayCast) {
  const Matrix turn = pose(1, 0.7F, 0.6F, 0, 0, 0), room = pose(1, 0, 0, 0, 0, 0);
  const Texture sky = device.texture({.depth = 6, .dimension = TextureDimension::cube});
  sky.write(std::vector<std::uint32_t>{0xff, 0x33, 0xff00, 0x3300, 0xff0000, 0x330000});
  const Matrix to_ray = product(turn, {{{1 / focus}, {0, 1 / focus}, {0, 0, 1}, {0, 0, 0, 1}}});
  begin_pass({picture})
      .use(device.pipeline(text("sample/cubemap/sampleCubemap.wgsl"), {.targets = {{}}}))
      .draw({3}, {{"viewDirectionProjectionInverse", bytes_of(to_ray)},
                  {"myTexture", sky},
                  {"mySampler", device.sampler({Filter::nearest})}})
      .end();
  expect_picture([&](const Vector& ray) {
    const Hit hit = *cast({&room, 1}, {}, times(turn, ray));
    Vector colour{};
    colour[hit.axis] = hit.local[hit.axis] > 0 ? 1 : 0.2F;
    return colour;
  });
}

TEST_P(WebGpuSamples, ShadowMappingMatchesARayCast) {
  const std::array cubes = {pose(3, 0.1F, 0.1F, 0, 0, -9), pose(0.5F, 0.5F, 0.4F, -0.5F, 0.4F, -4)};
  // The light's rays are parallel, and its depth falls towards it.
  const Matrix light =
      product({{{0.15F}, {0, 0.15F}, {0, 0, -0.05F}, {0, 0, 0, 1}}}, pose(1, 0.5F, 0.4F, 4, -3, 0));
  const Vector to_light = {-light[0][2], -light[1][2], -light[2][2]}, lamp = {-30, 30, 60};
  const struct {
    Matrix light, camera;
    Vector lamp;
  } scene{light, lens, lamp};
  const Texture shadows = device.texture({Format::depth32float, 1024, 1024});
  const auto draw = [&](RenderPass& pass) {
    for (const Matrix& cube : cubes) {
      pass.draw({36},
                {{"vertices", vertices}, {"scene", bytes_of(scene)}, {"model", bytes_of(cube)}});
    }
    pass.end();
  };
  draw(begin_pass({}, {shadows})
           .use(device.pipeline(text("sample/shadowMapping/vertexShadow.wgsl"),
                                {.depth = {Format::depth32float},
                                 .vertex_buffers = {{"vertices", {{"position"}}, 36}}})));
  draw(begin_pass({picture}, {depth})
           .use(for_cubes("sample/shadowMapping/vertex.wgsl", "sample/shadowMapping/fragment.wgsl",
                          {.name = "normal", .offset = 24}),
                {{"shadowMap", shadows},
                 {"shadowSampler", device.sampler({.compare = Compare::less})}}));
  std::uint32_t shaded = 0;
  const auto colour_along = [&](const Vector& ray) {
    const std::optional<Hit> hit = cast(cubes, {}, ray);
    if (!hit) return Vector{};
    const Vector place = plus({0, 0, 0, 1}, hit->distance, ray);
    const Vector to_lamp = plus(lamp, -1, times(lens, place));
    const float facing =
        to_lamp[hit->axis] * hit->local[hit->axis] / std::sqrt(dot(to_lamp, to_lamp));
    const bool is_hidden = cast(cubes, place, to_light).has_value();
    shaded += is_hidden && facing > 0.1F ? 1 : 0;
    return plus({}, 0.9F * std::min(0.2F + (is_hidden ? 0 : std::max(facing, 0.0F)), 1.0F),
                {1, 1, 1});
  };
  expect_picture(colour_along, 0.01);  // The shader blurs the edges of shadows.
  EXPECT_GT(shaded, 0.02 * side * side);
}

}  // namespace
}  // namespace weft
