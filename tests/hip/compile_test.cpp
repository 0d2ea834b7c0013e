// hiprtc needs no GPU. These tests take minutes, so they run only with WEFT_FULL_TESTS=hip.

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "array/codegen/kernel_files.hpp"
#include "backends/check/device.hpp"
#include "base/process.hpp"
#include "cli/conform/case_file.hpp"
#include "cli/conform/texture_cases.hpp"
#include "device/access.hpp"
#include "device/device_state.hpp"
#include "device/kernel_state.hpp"
#include "hip/fake_runtime.hpp"
#include "weft/expression.hpp"
#include "weft/ops.hpp"

namespace weft::test {
namespace {

using conformance::Case;

// Between them, they take every file of the library's kernels that an AMD GPU can be given.
constexpr const char* expressions[] = {
    // clang-format off
    "m @ m", "astype(m, f16) @ astype(m, f16).T", "s.T @ s", "m @ m[0]", "relu(m @ m + 1)",
    "matmul(m, m, semiring='tropical')", "matmul(m, m, semiring='log')",
    "sum(v)", "sum(m, axis=0)", "max(m, axis=1)", "argmax(v)", "logsumexp(m, axis=1)",
    "sum(s, axis=1)", "sort(v[:10000])",
    "softmax(m, axis=1)", "m.T + m", "histogram(v, 64, (0, 1))[0]", "add_at(v, i, 1)",
    "sum(fft(v) * 2)", "fft(v[:1009])", "fft(v[:100003])", "rfft(v)", "irfft(rfft(m))",
    "exp(fft(m))", "convolve(v, k)",
    "cumsum(v)", "cumsum(v * 2)", "cumsum(m, axis=0)", "cumprod(v[::2])", "semiring_scan(v, 'log')",
    "segment_reduce(v, i, op='min')",
    "csr_matvec_winner([1.0, 2], [1, 0], [0, 1, 2], k[:2], 'tropical')",
    "sort(v)", "argsort(v)", "argsort(astype(v, f64))", "sort(s, axis=1)", "searchsorted(v, k)",
    "random(1000, seed=1) + i[0] // 3", "nextafter(v, 1)", "sign(v) % 2",
    // clang-format on
};

class HipCompiles : public OnFakeHip, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (environment("WEFT_FULL_TESTS") != "hip") GTEST_SKIP() << "./dev test --full hip";
    open(GetParam());
  }
  void TearDown() override { set_default_device({}); }

  static int passes(const Device& device, const std::vector<Case>& cases) {
    const auto report = [](const std::string& line) { ADD_FAILURE() << line; };
    return conformance::run_cases(device, cases, "", report).passed;
  }

  static Case compiling(const std::string& name, const std::string& source,
                        const KernelOptions& options) {
    return {name, [=](const Device& device) { device.kernel(source, options); }};
  }
};
INSTANTIATE_TEST_SUITE_P(For, HipCompiles, testing::Values("gfx90a", "gfx942", "gfx1100"),
                         [](const auto& test) { return test.param; });

TEST_P(HipCompiles, EveryKernelCase) {
  std::vector<Case> cases;
  for (const EmbeddedFile& file : conformance::case_files()) {
    for (const conformance::KernelCase& one : conformance::parse_case_file(file)) {
      cases.push_back(compiling(one.name, one.source, one.options));
    }
  }
  EXPECT_GT(passes(device, cases), 150);
}

// The interpreter takes the GPU's place, so the kernels that are chosen for it are also checked.
TEST_P(HipCompiles, EveryKernelOfTheOtherCases) {
  const interpreter::Options options{.subgroup_size = device.info().subgroup_size};
  AdapterInfo info = device.info();
  info.memory_bytes = info.limits.buffer_bytes = 1 << 30;  // The largest cases are then skipped.
  info.limits.dispatch_groups = open_device("check").info().limits.dispatch_groups;
  const Device twin = detail::adopt_device(info, std::make_unique<check::Device>(options));
  for (const std::vector<Case>& group :
       {conformance::device_cases(), conformance::language_cases(Backend::hip),
        conformance::texture_cases(), conformance::sampling_cases(), conformance::array_cases()}) {
    EXPECT_GT(conformance::run_cases(
                  twin, group, "",
                  [](const std::string& line) { EXPECT_TRUE(line.starts_with("skipped")) << line; })
                  .passed,
              0);
  }
  std::vector<Case> cases;
  for (const auto& [key, kernel] : detail::Access::state(twin)->kernels) {
    cases.push_back(compiling(kernel->name(), kernel->source(), kernel->options()));
  }
  EXPECT_GT(passes(device, cases), 100);
}

TEST_P(HipCompiles, TheRestOfTheLibrary) {
  set_default_device(device);
  const auto floats = [](const Shape& shape) { return zeros(shape).eval(); };
  const Variables variables = {{"v", floats({1 << 20})},
                               {"m", floats({1024, 1024})},
                               {"s", floats({4096, 16})},
                               {"k", floats({31})},
                               {"i", zeros({1024}, DType::i32).eval()}};
  for (const char* text : expressions) {
    try {
      evaluate(text, variables).eval();
    } catch (const Error& error) {
      ADD_FAILURE() << text << ": " << error.what();
    }
  }
  std::string sources;
  for (const auto& [key, kernel] : detail::Access::state(device)->kernels) {
    sources += kernel->source();
  }
  // These are for matrix units, which HIP does not use, for CUDA's shuffles, or for processors.
  const std::set<std::string_view> unused = {
      "fft_lanes.wgsl",         "fft_lanes_stage.wgsl",    "lane_shuffles.wgsl",
      "lane_tree_scalar.wgsl",  "product_copies.wgsl",     "product_pack.wgsl",
      "product_panels.wgsl",    "product_registers.wgsl",  "product_ring.wgsl",
      "product_subgroups.wgsl", "product_workgroups.wgsl", "shares_blocked.wgsl"};
  for (const EmbeddedFile& file : arrays::kernel_files()) {
    // Some files are rewritten for their types, but not the start of their opening comment.
    EXPECT_EQ(sources.find(file.text.substr(0, 40)) == std::string::npos,
              unused.contains(file.name))
        << file.name;
  }
}

}  // namespace
}  // namespace weft::test
