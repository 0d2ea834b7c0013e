// NVRTC needs no GPU, so the emitted CUDA is compiled wherever NVRTC is installed.

#if WEFT_HAS_CUDA

#include <gtest/gtest.h>

#include <optional>

#include "array/evaluation/kernel_table.hpp"
#include "backends/cuda/program.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/workload.hpp"
#include "cli/conform/case_file.hpp"
#include "compiler/sources.hpp"
#include "device/access.hpp"
#include "device/device_state.hpp"
#include "device/kernel_state.hpp"

namespace weft::conformance {
namespace {

class Sm90 : public testing::Test {
 protected:
  void SetUp() override {
    try {
      nvrtc_.emplace();
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  void add(const std::string& name, const std::string& source, const KernelOptions& options,
           const hal::Variant& variant = {}) {
    const auto compile = [=, this](const Device&) {
      const auto module = translate_source(whole_source(source, options), options);
      const hal::ProgramOptions how{variant, options.unchecked, options.fast_math};
      if (!cuda::compile(*nvrtc_, *module, how, 90).image.starts_with("\177ELF")) {
        throw Failure("the result is not a cubin");
      }
    };
    jobs_.push_back({name, compile});
  }

  /// Adds the kernels that `work` gives to a device.
  void add_kernels_of(const std::function<void(const Device&)>& work) {
    const Device device = open_device("cpu");
    auto& cache = detail::Access::state(device)->kernels;
    cache.clear();
    work(device);
    for (const auto& [key, kernel] : cache)
      add(kernel->name(), kernel->source(), kernel->options());
  }

  void expect_all_compile(int at_least) {
    const auto report = [](const std::string& line) { ADD_FAILURE() << line; };
    EXPECT_GE(run_cases({}, jobs_, "", report).passed, at_least);
  }

 private:
  std::optional<cuda::Nvrtc> nvrtc_;
  std::vector<Case> jobs_;
};

TEST_F(Sm90, EveryKernelCaseCompiles) {
  for (const EmbeddedFile& file : case_files()) {
    // A device passes this one's uniform in a buffer, as it is too large for a parameter.
    const hal::Variant variant{.buffer_mask = file.name == "uniform_large.wgsl" ? 1U : 0U};
    for (const KernelCase& one : parse_case_file(file)) {
      add(one.name, one.source, one.options, variant);
    }
  }
  expect_all_compile(150);
}

TEST_F(Sm90, TheRareVariantsCompile) {
  const hal::Variant rare{
      .long_arrays = true, .split_grid = true, .aliased = true, .buffer_mask = ~std::uint64_t{0}};
  for (const std::string_view name :
       {"uniforms.wgsl", "builtin_values.wgsl", "wide_indices.wgsl", "pointer_spaces.wgsl",
        "out_of_bounds_stores.wgsl", "runs_partial.wgsl", "layout_runtime_tail.wgsl"}) {
    const KernelCase one = parse_case_file({name, embedded_text(case_files(), name)}).at(0);
    add(one.name, one.source, one.options, rare);
  }
  expect_all_compile(7);
}

TEST_F(Sm90, EveryBenchmarkKernelCompiles) {
  add_kernels_of([](const Device& device) {
    const benchmark::Sizes sizes{.side = 256, .bodies = 256, .matrix_side = 16, .dispatches = 1};
    benchmark::Workload workload(device, sizes.elements());
    for (const auto& rows : {benchmark::array_rows(sizes), benchmark::kernel_rows(sizes)}) {
      for (const benchmark::Row& row : rows) row.measure(workload);
    }
  });
  expect_all_compile(12);
}

TEST_F(Sm90, EveryKernelOfTheArrayCasesCompiles) {
  const Device device = open_device("cpu");
  run_cases(device, array_cases(), "", [](const std::string&) {});
  for (const arrays::KernelSource& source : arrays::known_sources(device)) {
    add(source.file, source.text, {.entry = source.entry, .file = source.file});
  }
  expect_all_compile(100);
}

}  // namespace
}  // namespace weft::conformance

#endif
