// hiprtc needs no GPU. These tests take minutes, so they run only with WEFT_FULL_TESTS.

#include <cstdlib>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "array/codegen/kernel_files.hpp"
#include "backends/check/device.hpp"
#include "cli/conform/case_file.hpp"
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
constexpr const char* expressions[] = {"m @ m",
                                       "astype(m, f16) @ astype(m, f16).T",
                                       "s.T @ s",
                                       "m @ m[0]",
                                       "relu(m @ m + 1)",
                                       "matmul(m, m, semiring='tropical')",
                                       "matmul(m, m, semiring='log')",
                                       "sum(v)",
                                       "sum(m, axis=0)",
                                       "max(m, axis=1)",
                                       "argmax(v)",
                                       "logsumexp(m, axis=1)",
                                       "softmax(m, axis=1)",
                                       "m.T + m",
                                       "sum(fft(v) * 2)",
                                       "fft(v[:1009])",
                                       "fft(v[:100003])",
                                       "rfft(v)",
                                       "irfft(rfft(m))",
                                       "exp(fft(m))",
                                       "convolve(v, k)",
                                       "cumsum(v)",
                                       "cumsum(m, axis=0)",
                                       "cumprod(v[::2])",
                                       "semiring_scan(v, 'log')",
                                       "semiring_winner(m, 'tropical', 1)",
                                       "segment_reduce(v, i, op='min')",
                                       "sort(v)",
                                       "argsort(v)",
                                       "sort(s, axis=1)",
                                       "searchsorted(v, k)",
                                       "histogram(v, 64, (0, 1))",
                                       "add_at(v, i, 1)",
                                       "random(1000, seed=1) + i[0] // 3",
                                       "nextafter(v, 1)",
                                       "sign(v) % 2"};

class HipCompiles : public OnFakeHip, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (std::getenv("WEFT_FULL_TESTS") == nullptr) GTEST_SKIP() << "only with --full";
    open(GetParam());
  }
  void TearDown() override { set_default_device({}); }

  static int passes(const Device& device, const std::vector<Case>& cases) {
    const auto report = [](const std::string& line) { ADD_FAILURE() << line; };
    const int count = conformance::run_cases(device, cases, "", report).passed;
    std::printf("%d of %zu\n", count, cases.size());
    return count;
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
TEST_P(HipCompiles, EveryKernelOfTheArrayCases) {
  const interpreter::Options options{.subgroup_size = device.info().subgroup_size};
  const Device twin = detail::adopt_device(device.info(), std::make_unique<check::Device>(options));
  EXPECT_GT(passes(twin, conformance::array_cases()), 0);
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
  // These are for matrix units, which HIP does not use, or for processors.
  const std::set<std::string_view> unused = {};
  for (const EmbeddedFile& file : arrays::kernel_files()) {
    EXPECT_EQ(sources.find(file.text) == std::string::npos, unused.contains(file.name))
        << file.name;
  }
}

}  // namespace
}  // namespace weft::test
