#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "base/format.hpp"
#include "cli/conform/texture_cases.hpp"
#include "compiler/ir/texture_types.hpp"

namespace weft::conformance {
namespace {

using enum TextureDimension;

/// Hardware weighs texels, and levels, in steps of 1/256. Other devices do so in `f32`.
double filter_tolerance(const Device& device) { return device.info().graphics ? 0.015 : 1e-4; }

/// Where one invocation samples.
struct Probe {
  std::array<float, 3> point;
  std::int32_t layer;
  std::array<float, 3> slope;  ///< Of that level of detail, along x.
  float detail;

  Point place() const { return {point[0], point[1], point[2]}; }
  std::uint32_t first_layer() const { return std::max(layer, 0); }
};

/// A kind of texture, and how WGSL addresses one.
struct Shape {
  std::string_view name;
  TextureOptions options;
  std::string_view place;
  std::string_view components;  ///< Of a slope.
  std::string_view offset;      ///< The last argument, where there can be one.

  std::array<int, 3> offsets() const {
    return offset.empty() ? std::array{0, 0, 0} : std::array{3, -8, 7};
  }
};

std::vector<Shape> shapes() {
  constexpr Format format = Format::rgba8unorm;
  return {
      {"1d", {format, 11, 1, 1, d1}, "p.point.x"},
      {"2d", {format, 13, 6, 1, d2, all_levels}, "p.point.xy", "xy"},
      {"2d_array", {format, 8, 5, 3, d2_array, 3}, "p.point.xy, p.layer", "xy", ", vec2(3, -8)"},
      {"3d", {format, 9, 4, 6, d3, 3}, "p.point", "xyz", ", vec3(3, -8, 7)"},
      {"cube", {format, 6, 6, 6, cube, all_levels}, "p.point", "xyz"},
      {"cube_array", {format, 4, 4, 12, cube_array, 2}, "p.point, p.layer", "xyz"}};
}

std::vector<SamplerOptions> samplers() {
  using enum Filter;
  return {{.filter = nearest},
          {.filter = nearest, .wrap = Wrap::repeat, .wrap_v = Wrap::mirror, .wrap_w = Wrap::clamp},
          {.filter = linear},
          {.filter = linear, .wrap = Wrap::repeat},
          {.filter = linear, .mip_filter = nearest, .wrap = Wrap::mirror, .wrap_v = Wrap::clamp},
          {.filter = nearest, .min_filter = linear, .mip_filter = linear, .wrap = Wrap::mirror},
          {.filter = linear, .min_filter = nearest, .min_level = 0.75F, .max_level = 1.25F}};
}

/// Points inside and outside the picture, at levels of detail that are `details` past a whole one.
std::vector<Probe> probes_for(const Picture& picture, std::array<float, 2> details) {
  std::mt19937 random(5);
  const auto coordinate = [&] { return static_cast<float>(random() % 4096) / 1024 - 1.75F; };
  const TextureOptions& options = picture.texture.options();
  std::vector<Probe> probes;
  while (probes.size() < 192) {
    Probe probe{{coordinate(), coordinate(), coordinate()}, static_cast<int>(random() % 5) - 1};
    probe.detail = static_cast<float>(random() % 5) - 1 + details[random() % 2];
    probe.slope[0] = std::exp2(probe.detail) / static_cast<float>(options.width);
    if (ir::is_cube(options.dimension)) {
      // A step within the face that the point is on, which is twice as wide as it is far.
      const auto size = [](float value) { return std::abs(value); };
      const auto major = std::ranges::max_element(probe.point, {}, size) - probe.point.begin();
      const float step = 2 * size(probe.point[major]) * std::exchange(probe.slope[0], 0.0F);
      probe.slope[(major + 1) % 3] = step;
    }
    if (!picture.is_borderline(probe.place())) probes.push_back(probe);
  }
  return probes;
}

/// Checks `call`, a WGSL expression, against `expected(sampler, probe)` for every sampler.
template <class Expected>
void require_sampled(const Device& device, const Picture& picture, const std::string& call,
                     std::span<const Probe> probes, const Expected& expected) {
  const Kernel kernel = device.kernel(formatted(
      R"(
      struct Probe {{ point: vec3f, layer: i32, slope: vec3f, detail: f32 }}
      var picture: {};
      var modes: sampler;
      var<storage> probes: array<Probe>;
      var<storage, read_write> texels: array<vec4f>;
      @compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {{
        if id.x >= arrayLength(&probes) {{ return; }}
        let p = probes[id.x];
        texels[id.x] = {};
      }})",
      ir::name_of(TextureInfo{.dimension = picture.texture.options().dimension}), call));
  if (probes.size() < 64) throw Failure("the case has too few probes");
  const auto texels = device.buffer<float>(4 * probes.size());
  const std::vector<SamplerOptions> all = samplers();
  for (std::size_t number = 0; number < all.size(); ++number) {
    const Sampler modes = device.sampler(all[number]);
    kernel.run({.threads = probes.size()}, {{"picture", picture.texture},
                                            {"modes", modes},
                                            {"probes", std::as_bytes(probes)},
                                            {"texels", texels}});
    const std::vector<float> got = texels.read();
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const Probe& p = probes[i];
      require_texel(formatted("sampler {} at ({}, {}, {}), layer {}, level {}", number, p.point[0],
                              p.point[1], p.point[2], p.layer, p.detail),
                    {got[4 * i], got[4 * i + 1], got[4 * i + 2], got[4 * i + 3]},
                    expected(modes.options(), p), filter_tolerance(device));
    }
  }
}

void sample_level(const Device& device, const Shape& shape) {
  const Picture picture(device, shape.options);
  require_sampled(
      device, picture,
      formatted("textureSampleLevel(picture, modes, {}, p.detail{})", shape.place, shape.offset),
      probes_for(picture, {0.25F, 0.625F}), [&](const SamplerOptions& modes, const Probe& p) {
        return picture.sample(modes, p.place(), p.first_layer(), p.detail, shape.offsets());
      });
}

/// Whether a step of its slope, either way, takes a probe off its face of a cube.
bool leaves_its_face(const Probe& probe) {
  const float far = std::abs(std::ranges::max(probe.point, {}, [](float x) { return x * x; }));
  for (std::size_t i = 0; i < 3; ++i) {
    if (probe.slope[i] != 0 && std::abs(probe.point[i]) + probe.slope[i] >= far) return true;
  }
  return false;
}

// Hardware only estimates a level of detail. It is best at whole ones, but 0 could take either
// filter. On a cube it may project the point one step away, so that must be on the same face.
void sample_grad(const Device& device, const Shape& shape) {
  TextureOptions options = shape.options;
  const bool is_cube = ir::is_cube(options.dimension);
  if (is_cube) {
    options.width = options.height = 32;
    options.levels = 3;
  }
  const Picture picture(device, options);
  std::vector<Probe> probes = probes_for(picture, {});
  std::erase_if(probes, [&](const Probe& probe) {
    return probe.detail == 0 || (is_cube && leaves_its_face(probe));
  });
  const std::string slope = formatted("p.slope.{}", shape.components);
  require_sampled(device, picture,
                  formatted("textureSampleGrad(picture, modes, {0}, {1}, {1} * 0{2})", shape.place,
                            slope, shape.offset),
                  probes, [&](const SamplerOptions& modes, const Probe& p) {
                    return picture.sample(modes, p.place(), p.first_layer(), p.detail,
                                          shape.offsets());
                  });
}

void gather(const Device& device, const Shape& shape) {
  const Picture picture(device, shape.options);
  std::vector<Probe> probes = probes_for(picture, {});
  // What stands for the fourth texel at a cube's corner is the device's choice.
  std::erase_if(probes, [&](const Probe& probe) {
    const auto [least, most] = std::ranges::minmax(probe.point, {}, [](float x) { return x * x; });
    return ir::is_cube(shape.options.dimension) && std::abs(least / most) > 0.7;
  });
  require_sampled(device, picture,
                  formatted("textureGather(2, picture, modes, {}{})", shape.place, shape.offset),
                  probes, [&](const SamplerOptions& modes, const Probe& p) {
                    const auto four =
                        picture.gather(modes, p.place(), p.first_layer(), shape.offsets());
                    return Texel{four[0][2], four[1][2], four[2][2], four[3][2]};
                  });
}

void compare(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    var depths: texture_depth_2d;
    var test: sampler_comparison;
    var<storage, read_write> passed: array<vec4f, 2>;
    @compute @workgroup_size(1) fn main() {
      passed[0] = textureGatherCompare(depths, test, vec2(0.5), 0.5);
      passed[1] = vec4(textureSampleCompareLevel(depths, test, vec2(0.375, 0.625), 0.5));
    })");
  const Texture depths = device.texture({Format::depth32float, 2, 2});
  depths.write(std::vector{0.25F, 0.5F, 0.75F, 1.0F});
  const auto passed = device.buffer<float>(8);
  for (int number = 0; number < 8; ++number) {
    const auto test = static_cast<Compare>(number);
    using enum Compare;
    const auto is_any = [&](std::initializer_list<Compare> tests) -> double {
      return test == always || std::ranges::count(tests, test) > 0;
    };
    const double nearer = is_any({less, less_equal, not_equal});
    const double level = is_any({equal, less_equal, greater_equal});
    const double farther = is_any({greater, greater_equal, not_equal});
    kernel.run(
        {.groups = 1},
        {{"depths", depths}, {"test", device.sampler({.compare = test})}, {"passed", passed}});
    const std::vector<float> got = passed.read();
    const std::string what = formatted("comparison {}", number);
    require_texel(what, {got[0], got[1], got[2], got[3]}, {nearer, nearer, level, farther}, 0);
    require_texel(what, {got[4]}, {0.75 * nearer + 0.0625 * level + 0.1875 * farther},
                  filter_tolerance(device));
  }
}

}  // namespace

std::vector<Case> sampling_cases() {
  std::vector<Case> cases = {{"texture/compare", compare}};
  for (const Shape& shape : shapes()) {
    const auto add = [&](std::string_view name, void (*run)(const Device&, const Shape&)) {
      cases.push_back({formatted("texture/{}<{}>", name, shape.name),
                       [=](const Device& device) { run(device, shape); }});
    };
    add("sample_level", sample_level);
    if (shape.options.dimension != d1) add("sample_grad", sample_grad);
    if (ir::size_width(shape.options.dimension) == 2) add("gather", gather);
  }
  return cases;
}

}  // namespace weft::conformance
