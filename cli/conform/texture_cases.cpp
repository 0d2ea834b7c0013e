#include "cli/conform/texture_cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "cli/conform/values.hpp"

namespace weft::conformance {
namespace {

using enum TextureDimension;
using Words = std::vector<std::uint32_t>;

// Odd sizes, so that narrow texels of two rows, and of two layers, meet in one word.
constexpr std::uint32_t width = 7, height = 5, layers = 3, count = width * height * layers;

Texture layered(const Device& device, Format format) {
  return device.texture({format, width, height, layers, d2_array});
}

Texel texel_of(DType scalar, const Words& words, std::size_t index) {
  Texel texel{};
  for (std::size_t i = 0; i < 4; ++i) {
    const std::uint32_t word = words[4 * index + i];
    texel[i] = scalar == DType::f32   ? double{std::bit_cast<float>(word)}
               : scalar == DType::i32 ? static_cast<double>(std::bit_cast<std::int32_t>(word))
                                      : static_cast<double>(word);
  }
  return texel;
}

void load(const Device& device, Format format) {
  const FormatInfo& info = info_of(format);
  if (!device.support(format).sampled) throw Skipped("the device lacks this format");
  const Texture texture = layered(device, format);
  std::vector<std::byte> bytes = random_bytes(texture.size_bytes(), 1);
  // Depths lie from 0 to 1.
  for (std::size_t i = 3; info.depth && info.bytes == 4 && i < bytes.size(); i += 4) {
    bytes[i] = std::byte{0x3e};
  }
  texture.write(bytes);
  const auto loaded = device.buffer<std::uint32_t>(std::size_t{4} * count);
  device
      .kernel(formatted(R"(
        var picture: texture_2d_array<{}>;
        var<storage, read_write> loaded: array<vec4u>;
        @compute @workgroup_size(7, 5) fn main(@builtin(global_invocation_id) id: vec3u) {{
          loaded[(id.z * 5 + id.y) * 7 + id.x] = bitcast<vec4u>(textureLoad(picture, id.xy, id.z, 0));
        }})",
                        name_of(info.scalar)))
      .run({.threads = {width, height, layers}}, {{"picture", texture}, {"loaded", loaded}});
  const Words words = loaded.read();
  // Hardware's sRGB curve need only be right to half a step between codes.
  const bool is_coarse = info.srgb && device.info().graphics;
  const double absolute = is_coarse ? 1.5e-3 : 1e-37;
  const double relative = is_coarse ? 3.2e-3 : info.scalar == DType::f32 ? 2e-5 : 0;
  for (std::size_t i = 0; i < count; ++i) {
    Texel actual = texel_of(info.scalar, words, i);
    const Texel expected = decode(format, std::span(bytes).subspan(i * info.bytes));
    if (info.depth) actual = {actual[0], 0, 0, 1};  // The others are the device's choice.
    require_texel(formatted("texel {}", i), actual, expected, absolute, relative);
  }
  if (texture.read<std::byte>() != bytes) throw Failure("reading gives other bytes");
}

// What is stored is what the format holds exactly, so it must come back as it went.
void store(const Device& device, Format format) {
  const FormatInfo& info = info_of(format);
  if (!device.support(format).storage) throw Skipped("the device cannot store to this format");
  const Texture texture = layered(device, format);
  const std::vector<std::byte> bytes = random_bytes(texture.size_bytes(), 2);
  const auto texel = [&](const std::vector<std::byte>& from, std::size_t index) {
    return decode(format, std::span(from).subspan(index * info.bytes));
  };
  Words words;
  for (std::size_t i = 0; i < count; ++i) {
    for (const double value : texel(bytes, i)) {
      words.push_back(info.scalar == DType::f32
                          ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                          : static_cast<std::uint32_t>(static_cast<std::int64_t>(value)));
    }
  }
  texture.write(random_bytes(bytes.size(), 3));
  device
      .kernel(formatted(R"(
        var<storage> texels: array<vec4u>;
        var picture: texture_storage_2d_array<{}, write>;
        @compute @workgroup_size(7, 5) fn main(@builtin(global_invocation_id) id: vec3u) {{
          textureStore(picture, id.xy, id.z, bitcast<vec4<{}>>(texels[(id.z * 5 + id.y) * 7 + id.x]));
        }})",
                        info.name, name_of(info.scalar)))
      .run({.threads = {width, height, layers}},
           {{"texels", device.upload(words)}, {"picture", texture}});
  const std::vector<std::byte> stored = texture.read<std::byte>();
  for (std::size_t i = 0; i < count; ++i) {
    require_texel(formatted("texel {}", i), texel(stored, i), texel(bytes, i), 1e-37);
  }
}

void store_saturates(const Device& device) {
  const Texture unorm = device.texture({}), snorm = device.texture({Format::rgba8snorm});
  device
      .kernel(R"(
        var<uniform> texel: vec4f;
        var positive: texture_storage_2d<rgba8unorm, write>;
        var either: texture_storage_2d<rgba8snorm, write>;
        @compute @workgroup_size(1) fn main() {
          textureStore(positive, vec2(0), texel);
          textureStore(either, vec2(0), texel);
        })")
      .run({.groups = 1}, {{"texel", {-3, 0.2, 0.999, 7}}, {"positive", unorm}, {"either", snorm}});
  require_words("unorm", unorm.read<std::uint32_t>(), {0xffff3300});
  require_words("snorm", snorm.read<std::uint32_t>(), {0x7f7f1981});
}

void dimensions(const Device& device) {
  const Texture stack = device.texture({Format::r8unorm, 40, 40, 14, d2_array, all_levels});
  const auto sizes = device.buffer<std::uint32_t>(16);
  device
      .kernel(R"(
        var line: texture_1d<f32>;
        var volume: texture_3d<f32>;
        var stack: texture_2d_array<f32>;
        var cubes: texture_cube_array<f32>;
        var<storage, read_write> sizes: array<vec4u, 4>;
        @compute @workgroup_size(1) fn main() {
          sizes[0] = vec4(textureDimensions(volume), textureDimensions(line));
          sizes[1] = vec4(textureDimensions(volume, 3), textureNumLevels(volume));
          sizes[2] = vec4(textureDimensions(stack, 1), textureNumLayers(stack), textureNumLevels(stack));
          sizes[3] = vec4(textureDimensions(cubes), textureNumLayers(cubes), textureNumLevels(cubes));
        })")
      .run({.groups = 1}, {{"line", device.texture({.width = 33, .dimension = d1})},
                           {"volume", device.texture({Format::r8unorm, 20, 3, 17, d3, all_levels})},
                           {"stack", stack.view({.level = 2, .levels = 3, .layer = 5})},
                           {"cubes", stack.view({.level = 1, .layer = 2, .dimension = cube_array})},
                           {"sizes", sizes}});
  require_words("sizes", sizes.read(), {20, 3, 17, 33, 2, 1, 2, 5, 5, 5, 9, 3, 20, 20, 2, 5});
}

void out_of_bounds(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    var<uniform> at: vec4i;
    var source: texture_2d_array<u32>;
    var stored: texture_storage_2d_array<r32uint, write>;
    var<storage, read_write> loaded: vec4u;
    @compute @workgroup_size(1) fn main() {
      loaded = textureLoad(source, at.xy, at.z, at.w);
      if at.w == 0 { textureStore(stored, at.xy, at.z, vec4(9)); }
    })");
  const Texture source = device.texture({Format::r32uint, 2, 2, 3, d2_array, 2});
  const Texture stored = device.texture({Format::r32uint, 2, 2, 3, d2_array});
  source.write(Words(12, 5));
  source.level(1).write(Words(3, 6));
  const ViewOptions middle{.levels = 1, .layer = 1, .layers = 1};
  const bool is_checker = device.info().backend == Backend::check;
  for (const std::array<int, 4> at : {std::array{2, 0, 0, 0},
                                      {-1, 1, 0, 0},
                                      {0, 2, 0, 0},
                                      {0, 0, 1, 0},
                                      {0, 0, -1, 0},
                                      {0, 0, 0, 1}}) {
    const auto loaded = device.upload(Words(4, 1));
    try {
      kernel.run({.groups = 1}, {{"at", {at[0], at[1], at[2], at[3]}},
                                 {"source", source.view(middle)},
                                 {"stored", stored.view(middle)},
                                 {"loaded", loaded}});
      require_words("loaded", loaded.read(), Words(4));
      if (is_checker) throw Failure("the checker let a stray load pass");
    } catch (const Error& error) {
      if (!is_checker || error.code() != ErrorCode::kernel_fault) throw;
    }
  }
  require_words("stored", stored.read<std::uint32_t>(), Words(12));
}

// One kernel reads a level of a texture and writes the next, through functions that take them.
void levels_of_one_texture(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    var larger: texture_3d<u32>;
    var smaller: texture_storage_3d<r32uint, write>;
    fn pair(volume: texture_3d<u32>, at: vec3u) -> u32 {
      return textureLoad(volume, at, 0).x + textureLoad(volume, at + 1, 0).x;
    }
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      textureStore(smaller, id, vec4(pair(larger, 2 * id)));
    })");
  const Texture volume = device.texture({Format::r32uint, 4, 4, 4, d3, all_levels});
  CommandList list = device.record();
  for (const std::uint32_t level : {0, 1}) {
    const std::uint32_t side = 2 - level;
    list.run(kernel, {.groups = {side, side, side}},
             {{"larger", volume.level(level)}, {"smaller", volume.level(level + 1)}});
  }
  for (const std::uint32_t first : {0, 100}) {
    Words words(64);
    std::iota(words.begin(), words.end(), first);
    volume.write(words);
    list.replay();
    require_words("last level", volume.level(2).read<std::uint32_t>(), {4 * first + 126});
  }
}

void read_write_with_barrier(const Device& device) {
  const Texture line = device.texture({Format::r32uint, 64, 1, 1, d1});
  device
      .kernel(R"(
        var line: texture_storage_1d<r32uint, read_write>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
          textureStore(line, i, vec4(i));
          textureBarrier();
          let other = textureLoad(line, 63 - i);
          textureBarrier();
          textureStore(line, i, other);
        })")
      .run({.groups = 1}, {{"line", line}});
  Words expected(64);
  std::iota(expected.rbegin(), expected.rend(), 0);
  require_words("line", line.read<std::uint32_t>(), expected);
}

void boxes(const Device& device) {
  const Texture source = device.texture({Format::r8uint, 6, 6, 3, d2_array, 2}).level(1);
  std::vector<std::uint8_t> bytes(27);
  std::iota(bytes.begin(), bytes.end(), 1);
  source.write(bytes);
  const Texture volume = device.texture({Format::r8uint, 4, 2, 2, d3});
  volume.copy_from(source, {.x = 1, .width = 2}, {.x = 1, .y = 1, .z = 1});
  volume.write(std::vector<std::uint8_t>{7, 8}, {.x = 3, .y = 1});
  require_words("volume", volume.read<std::uint32_t>(),
                {0x000f0e00, 0x07121100, 0x00181700, 0x081b1a00});
  require_words("box", source.read<std::uint32_t>({.y = 1, .z = 1, .width = 1}), {0x1916100d});
}

void stencil_and_depth(const Device& device) {
  constexpr Format format = Format::depth32float_stencil8;
  if (!device.support(format).sampled) throw Skipped("the device lacks this format");
  const Texture first = device.texture({format, 4}), second = device.texture({format, 4});
  first.write(std::vector{0.0F, 0.25F, 0.5F, 1.0F});
  first.view({.stencil = true}).write(std::vector<std::uint8_t>{3, 5, 7, 255});
  second.copy_from(first);
  const auto loaded = device.buffer<std::uint32_t>(4);
  device
      .kernel(R"(
        var depth: texture_depth_2d;
        var stencil: texture_2d<u32>;
        var<storage, read_write> loaded: array<u32>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_id) id: vec3u) {
          loaded[id.x] = u32(textureLoad(depth, id.xy, 0) * 4000) + textureLoad(stencil, id.xy, 0).x;
        })")
      .run({.groups = 1},
           {{"depth", second}, {"stencil", second.view({.stencil = true})}, {"loaded", loaded}});
  require_words("loaded", loaded.read(), {3, 1005, 2007, 4255});
}

void mips(const Device& device, const TextureOptions& options) {
  const Picture picture(device, options);
  picture.texture.make_mips();
  const std::uint32_t last = picture.texture.options().levels - 1;
  const std::vector<std::byte> means = picture.texture.level(last).read<std::byte>();
  const std::uint32_t planes = options.depth / (means.size() / 4);
  const std::uint32_t area = options.width * options.height;
  for (std::size_t layer = 0; layer < means.size() / 4; ++layer) {
    Texel mean{};
    for (std::uint32_t i = 0; i < area * planes; ++i) {
      const Texel texel = picture.at(0, i % options.width, i % area / options.width,
                                     static_cast<std::int64_t>(layer + i / area));
      for (std::size_t j = 0; j < 4; ++j) mean[j] += texel[j] / (area * planes);
    }
    require_texel(formatted("the mean of layer {}", layer),
                  decode(options.format, std::span(means).subspan(4 * layer)), mean, 0.01);
  }
}

}  // namespace

void require_texel(std::string_view what, const Texel& actual, const Texel& expected,
                   double absolute, double relative) {
  for (std::size_t i = 0; i < 4; ++i) {
    if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
    const double error = std::abs(actual[i] - expected[i]);
    if (std::isfinite(error) && error <= absolute + relative * std::abs(expected[i])) continue;
    throw Failure(
        formatted("channel {} of {} is {}, and should be {}", i, what, actual[i], expected[i]));
  }
}

std::vector<Case> texture_cases() {
  std::vector<Case> cases = {{"texture/store_saturates", store_saturates},
                             {"texture/dimensions", dimensions},
                             {"texture/out_of_bounds", out_of_bounds},
                             {"texture/levels_of_one_texture", levels_of_one_texture},
                             {"texture/read_write_with_barrier", read_write_with_barrier},
                             {"texture/boxes", boxes},
                             {"texture/stencil_and_depth", stencil_and_depth}};
  for (const TextureOptions& options :
       {TextureOptions{Format::rgba8unorm, 8, 2, 3, d2_array, all_levels, 1, "layers"},
        TextureOptions{Format::bgra8unorm_srgb, 4, 4, 1, d2, all_levels, 1, "srgb"},
        TextureOptions{Format::rgba8unorm, 2, 4, 8, d3, all_levels, 1, "volume"}}) {
    cases.push_back({formatted("texture/mips<{}>", options.label),
                     [=](const Device& device) { mips(device, options); }});
  }
  for (std::size_t index = 1; index < texel_formats().size(); ++index) {
    const auto format = static_cast<Format>(index);
    const FormatInfo& info = info_of(format);
    if (info.bytes == 0) continue;
    cases.push_back({formatted("texture/load<{}>", info.name),
                     [=](const Device& device) { load(device, format); }});
    if (info.depth || info.srgb) continue;
    cases.push_back({formatted("texture/store<{}>", info.name),
                     [=](const Device& device) { store(device, format); }});
  }
  return cases;
}

}  // namespace weft::conformance
