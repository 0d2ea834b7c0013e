#include "cli/bench/language_rows.hpp"

#include "base/format.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "compiler/foreign/glsl.hpp"

namespace weft::benchmark {
namespace {

constexpr std::uint64_t workgroup_size = 256;

struct Spelling {
  std::string_view name;
  std::string_view text;
  KernelOptions options;
};

std::vector<Spelling> spellings_for(Backend backend) {
  constexpr std::string_view wgsl = R"(
    var<storage> a: array<f32>;
    var<storage> b: array<f32>;
    var<storage, read_write> sum: array<f32>;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
      sum[id.x] = a[id.x] + b[id.x];
    })";
  constexpr std::string_view zsl = R"(
    @workgroup_size(256)
    kernel add(a: device buffer<f32>, b: device buffer<f32>, sum: device mut buffer<f32>,
               id: global_id) { sum[id.x] = a[id.x] + b[id.x] })";
  constexpr std::string_view glsl = R"(#version 450
    layout(local_size_x = 256) in;
    readonly buffer A { float a[]; };
    readonly buffer B { float b[]; };
    writeonly buffer Sum { float sum[]; };
    void main() { uint i = gl_GlobalInvocationID.x; sum[i] = a[i] + b[i]; })";
  constexpr std::string_view cuda = R"(
    __global__ void add(const float* a, const float* b, float* sum) {
      const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      sum[i] = a[i] + b[i];
    })";
  std::vector<Spelling> spellings = {{"WGSL", wgsl}, {"ZSL", zsl, {.language = Language::zsl}}};
  if (backend == Backend::cuda) spellings.push_back({"CUDA", cuda, {.language = Language::cuda}});
  if (backend == Backend::vulkan && foreign::has_glslang()) {
    spellings.push_back({"GLSL", glsl});
    spellings.push_back({"GLSL, unchecked", glsl, {.unchecked = {"a", "b", "sum"}}});
  }
  return spellings;
}

Measurement add(Workload& workload, const Spelling& spelling, std::uint64_t count,
                std::uint64_t dispatches) {
  const Kernel kernel = workload.device.kernel(spelling.text, spelling.options);
  const Input &a = workload.a(), &b = workload.b();
  const Buffer<float> sum = workload.poisoned(count);
  const double time = median_milliseconds(workload.device, [&] {
    for (std::uint64_t i = 0; i < dispatches; ++i) {
      kernel.run({.threads = count}, {{"a", a.buffer}, {"b", b.buffer}, {"sum", sum}});
    }
  });
  require_right(sum.read(), [&](std::uint64_t i) { return Expected{a.host[i] + b.host[i]}; }, 97);
  return {time};
}

}  // namespace

std::vector<Row> language_rows(Backend backend, const Sizes& sizes) {
  std::vector<Row> rows;
  if (backend != Backend::cuda && backend != Backend::vulkan) return rows;
  for (const Spelling& spelling : spellings_for(backend)) {
    rows.push_back(
        {.name = formatted("language {}: add {}", spelling.name, sizes.elements_text()),
         .bytes = 12 * sizes.elements(),
         .measure = [=](Workload& on) { return add(on, spelling, sizes.elements(), 1); }});
    rows.push_back({.name = formatted("language {}: add 256 x{}", spelling.name, sizes.dispatches),
                    .measure = [=](Workload& on) {
                      return add(on, spelling, workgroup_size, sizes.dispatches);
                    }});
  }
  return rows;
}

}  // namespace weft::benchmark
