#include <array>
#include <cstring>
#include <numeric>

#include "cli/conform/suite.hpp"
#include "cli/conform/values.hpp"
#include "compiler/foreign/glsl.hpp"
#include "weft/compile.hpp"

namespace weft::conformance {
namespace {

using Words = std::vector<std::uint32_t>;
using Table = std::vector<Buffer<std::uint32_t>>;

void require_buffer(std::string_view name, const Buffer<std::uint32_t>& buffer,
                    const Words& expected) {
  require_words(name, buffer.read(), expected);
}

constexpr std::string_view wgsl_table = R"(
  struct Row { data: array<u32> }
  struct Pick { src: u32, dst: u32 }
  var<storage, read_write> rows: binding_array<Row>;
  var<immediate> pick: Pick;
  fn add(to: ptr<storage, u32, read_write>, value: u32) { *to += value; }
  @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&rows[pick.dst].data) { return; }
    add(&rows[pick.dst].data[id.x], 10 * rows[pick.src].data[id.x] + 1);
  })";

constexpr std::string_view glsl_table = R"(#version 450
  layout(local_size_x = 4) in;
  layout(set = 0, binding = 0) buffer Row { uint data[]; } rows[];
  layout(push_constant) uniform Pick { uint src; uint dst; } pick;
  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < rows[pick.dst].data.length()) rows[pick.dst].data[i] += 10 * rows[pick.src].data[i] + 1;
  })";

void check_table(const Device& device, std::string_view source) {
  const Kernel kernel = device.kernel(source);
  Table rows = {device.upload(Words{1, 2, 3, 4}), device.buffer<std::uint32_t>(4),
                device.buffer<std::uint32_t>(3)};
  const auto run = [&](std::uint32_t src, std::uint32_t dst) {
    kernel.run({.groups = 1}, {{"rows", rows}, {"pick.src", src}, {"pick.dst", dst}});
  };
  run(0, 1);
  run(1, 2);
  require_buffer("the second step", rows[2], {111, 211, 311});

  CommandList list = device.record();
  list.run(kernel, {.groups = 1}, {{"rows", rows}, {"pick", {0, 2}}});
  list.replay();
  const auto other = device.upload(Words{5, 5, 5});
  list.replay({{"rows[0]", other}});
  require_buffer("the replays", rows[2], {173, 283, 393});

  rows.pop_back();
  run(1, 0);
  require_buffer("a shorter table", rows[0], {112, 213, 314, 415});
  if (device.info().backend == Backend::check) return;  // It reports these.
  run(2, 1);
  run(0, 4000000000);
  require_buffer("indices past the table", rows[1], {12, 22, 32, 42});
}

void wgsl_tables(const Device& device) { check_table(device, wgsl_table); }

void glsl_tables(const Device& device) { check_table(device, glsl_table); }

// Each invocation picks its own buffer, through either of two views of the table.
void glsl_table_views(const Device& device) {
  const Kernel kernel = device.kernel(R"(#version 450
    layout(local_size_x = 3) in;
    layout(set = 2, binding = 5) readonly buffer Reals { float v[]; } reals[];
    layout(set = 2, binding = 5) writeonly buffer Words { uint v[]; } words[];
    void main() {
      uint i = gl_LocalInvocationIndex;
      words[nonuniformEXT(3 + i)].v[0] = uint(2.0 * reals[nonuniformEXT(i)].v[0]);
    })");
  std::vector<RawBuffer> table;
  for (const float value : {1.5F, 2.5F, 3.5F}) table.push_back(device.upload(std::array{value}));
  while (table.size() < 6) table.push_back(device.allocate(4));
  kernel.run({.groups = 1}, {{"words", table}});
  for (std::uint32_t i = 0; i < 3; ++i) {
    require_buffer("a view", Buffer<std::uint32_t>(table[3 + i]), {3 + 2 * i});
  }
}

void glsl_bindings(const Device& device) {
  const Kernel kernel =
      device.kernel(R"(#version 450
    layout(local_size_x_id = 0) in;
    layout(constant_id = 7) const uint repeats = 1;
    layout(set = 1, binding = 3) readonly buffer Source { uint src[]; };
    layout(set = 0, binding = 9) buffer Target { uint values[]; } dst;
    layout(std140) uniform Terms { uint first; uvec2 pair; uint list[2]; };
    layout(push_constant) uniform Push { uint factor; };
    shared uint tile[gl_WorkGroupSize.x * repeats];
    void main() {
      uint i = gl_LocalInvocationIndex;
      tile[i * repeats] = src[i] * factor + OFFSET;
      barrier();
      dst.values[i] = tile[(gl_WorkGroupSize.x - 1 - i) * repeats] + first + pair.y + list[1];
    })",
                    {.overrides = {{"0", 4}, {"repeats", 2}}, .defines = {"OFFSET=1"}});
  Words all(128);
  std::iota(all.begin(), all.end(), 0);
  const auto buffer = device.upload(all);
  // More than one pool of descriptors, and one chunk of values, can hold.
  for (std::uint32_t factor = 1; factor <= 1200; ++factor) {
    kernel.run({.threads = 4}, {{"src", buffer.slice(64, 4)},
                                {"values", buffer.slice(0, 4)},
                                {"first", 10000},
                                {"pair", {0, 20000}},
                                {"Terms.list", {0, 70000}},
                                {"factor", factor}});
  }
  require_buffer("dst", buffer.slice(0, 5), {180401, 179201, 178001, 176801, 4});

  const auto terms = device.upload(Words{1, 0, 0, 2, 0, 0, 0, 0, 4, 0, 0, 0});
  kernel.run({.groups = 1}, {{"Source", buffer.slice(64, 4)},
                             {"dst", buffer.slice(0, 4)},
                             {"Terms", terms},
                             {"factor", 1}});
  require_buffer("with a uniform in a buffer", buffer.slice(0, 4), {75, 74, 73, 72});
}

void glsl_split_grid(const Device& device) {
  const std::uint32_t rows = device.info().limits.dispatch_groups[1] + 2;
  if (rows > 1 << 20) throw Skipped("the device's grids are too large to exceed");
  const auto dst = device.buffer<std::uint32_t>(6);
  device
      .kernel(R"(#version 450
    layout(local_size_y = 2) in;
    layout(binding = 0) buffer Target { uint dst[]; };
    void main() {
      uvec3 group = gl_WorkGroupID;
      if (group.y + 1 != gl_NumWorkGroups.y) return;
      for (uint axis = 0; axis < 3; ++axis) {
        dst[3 * gl_LocalInvocationIndex + axis] = gl_GlobalInvocationID[axis] + 1;
      }
    })")
      .run({.groups = {1, rows}}, {{"dst", dst}});
  require_buffer("the last workgroup", dst, {1, 2 * rows - 1, 1, 1, 2 * rows, 1});
}

void exported_spirv(const Device& device) {
  const std::string bytes = compile_source(R"(
    struct Terms { factor: u32, offset: vec2u }
    @group(3) @binding(1) var<storage, read_write> x: array<u32>;
    @group(0) @binding(0) var<uniform> terms: Terms;
    @compute @workgroup_size(8) fn scale(@builtin(global_invocation_id) id: vec3u) {
      x[id.x] = x[id.x] * terms.factor + terms.offset.y + arrayLength(&x);
    })",
                                           Target::spirv);
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const auto x = device.upload(Words{1, 2, 3, 4});
  for (const std::uint64_t count : {3, 0}) {
    device.kernel(words).run(
        {.groups = 1},
        {{"x", x.slice(0, count)}, {"terms.factor", 10}, {"terms.offset", {0, 100}}});
  }
  require_buffer("x", x, {113, 123, 133, 4});
}

constexpr std::string_view cuda_source = R"(
  #include <cstdint>
  struct Terms { std::uint32_t factor; double offset; };
  extern "C" __global__ void __launch_bounds__(4)
  scale(const uint32_t* __restrict__ src, uint32_t* dst, Terms terms, uint2 range) {
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= range.x && i < range.y) dst[i] = src[i] * terms.factor + terms.offset;
  }
  namespace tiles {
  template <class T> __global__ void reverse(T* x, bool negates) {
    extern __shared__ T tile[];
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = (negates ? -1 : STEP) * tile[blockDim.x - 1 - threadIdx.x];
  }
  })";

void native_cuda(const Device& device) {
  struct Terms {
    std::uint32_t factor;
    double offset;
  };
  const auto src = device.upload(Words{1, 2, 3, 4, 5, 6}), dst = device.buffer<std::uint32_t>(6);
  device.kernel(cuda_source, {.entry = "scale", .language = Language::cuda, .defines = {"STEP=2"}})
      .run({.threads = 6},
           {{"src", src}, {"dst", dst}, {"terms", Terms{10, 7}}, {"range", {1, 6}}});
  require_buffer("scale", dst, {0, 27, 37, 47, 57, 67});

  const Kernel reverse = device.kernel(cuda_source, {.entry = "tiles::reverse<unsigned>",
                                                     .overrides = {{"shared_bytes", 24}},
                                                     .file = "reverse.cu",
                                                     .defines = {"STEP=2"},
                                                     .block_size = {6}});
  CommandList list = device.record();
  list.run(reverse, {.groups = 1}, {{"x", dst}, {"negates", false}});
  list.replay();
  list.replay({{"x", src}});
  require_buffer("reverse", dst, {134, 114, 94, 74, 54, 0});
  require_buffer("reverse, replayed", src, {12, 10, 8, 6, 4, 2});
}

}  // namespace

std::vector<Case> language_cases(Backend backend) {
  std::vector<Case> cases = {{"language/wgsl_tables", wgsl_tables}};
  if (backend == Backend::cuda) cases.push_back({"language/native_cuda", native_cuda});
  if (backend != Backend::vulkan) return cases;
  cases.push_back({"language/exported_spirv", exported_spirv});
  if (!foreign::has_glslang()) return cases;
  cases.insert(cases.end(), {{"language/glsl_tables", glsl_tables},
                             {"language/glsl_table_views", glsl_table_views},
                             {"language/glsl_bindings", glsl_bindings},
                             {"language/glsl_split_grid", glsl_split_grid}});
  return cases;
}

}  // namespace weft::conformance
