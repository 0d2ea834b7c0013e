// The conformance suite on emitted Metal source, which runs as C++.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <set>

#include "cli/conform/case_file.hpp"
#include "metal/host_device.hpp"
#include "metal/host_shader.hpp"
#include "support/errors.hpp"
#include "weft/compile.hpp"

namespace weft::metal::test {
namespace {

using namespace conformance;

std::vector<Case> share_of(std::vector<Case> cases, const std::set<std::string>& quick) {
  if (is_full()) return cases;
  std::erase_if(cases, [&](const Case& one) { return !quick.contains(one.name); });
  EXPECT_EQ(cases.size(), quick.size());
  return cases;
}

void expect_passes(const Device& device, const std::vector<Case>& cases,
                   std::string_view filter = "") {
  const Totals totals = run_cases(device, cases, filter, [](const std::string& line) {
    if (line.starts_with("FAILED")) {
      ADD_FAILURE() << line;
    } else {
      std::cout << line << '\n';
    }
  });
  std::cout << totals.text() << '\n';
  EXPECT_GT(totals.passed, 2 * totals.skipped) << "too many cases were skipped";
}

const std::set<std::string> quick_kernels = {"kernel/atomics_float<f32>",
                                             "kernel/atomics_hand_over<u32>",
                                             "kernel/control_flow",
                                             "kernel/division",
                                             "kernel/float_to_int",
                                             "kernel/layout_mixed",
                                             "kernel/layout_runtime_tail",
                                             "kernel/no_fast_math",
                                             "kernel/out_of_bounds_stores<i32>",
                                             "kernel/pointer_spaces",
                                             "kernel/runs_partial<f16>",
                                             "kernel/split_grid",
                                             "kernel/subgroup_divergence",
                                             "kernel/subgroup_shuffles<u64>",
                                             "kernel/target_keywords",
                                             "kernel/uniforms<f32>",
                                             "kernel/conversions<f32>",
                                             "kernel/workgroup_zeroed<u64>",
                                             "kernel/wrap_and_shift"};

TEST(MetalOnTheHost, KernelsMatchTheReference) {
  expect_passes(host_device(Subgroups::native), share_of(kernel_cases(), quick_kernels));
}

TEST(MetalOnTheHost, EmulatedSubgroupsMatchTheReference) {
  expect_passes(host_device(Subgroups::emulated),
                share_of(kernel_cases(), {"kernel/subgroup_divergence"}), "subgroup");
}

TEST(MetalOnTheHost, BuffersAndCommandsMatchTheReference) {
  expect_passes(
      host_device(Subgroups::native),
      share_of(device_cases(), {"device/slices", "device/aliased_bindings", "device/zero_sizes"}));
}

TEST(MetalOnTheHost, TablesAndArraysMatchTheReference) {
  if (!is_full()) GTEST_SKIP() << "it runs in ./dev test --full metal";
  expect_passes(host_device(Subgroups::native), language_cases(Backend::metal));
  // Only a case with a type of 64 bits may need f64.
  std::vector<Case> wide = array_cases(), narrow = wide;
  const auto is_wide = [](const Case& one) { return one.name.find("64") != std::string::npos; };
  std::erase_if(wide, std::not_fn(is_wide));
  std::erase_if(narrow, is_wide);
  const Device device = host_device(Subgroups::native);
  const auto print = [](const std::string& line) { std::cout << line << '\n'; };
  EXPECT_EQ(run_cases(device, wide, "", print).failed, 0);
  const Totals totals = run_cases(device, narrow, "", [](const std::string& line) {
    EXPECT_TRUE(line.ends_with("it needs a GPU with 16 GiB")) << line;
  });
  std::cout << totals.text() << '\n';
}

TEST(MetalOnTheHost, TheSuiteSkipsArraysOfF64AndSaysWhy) {
  std::string said;
  const Totals totals = run_cases(host_device(Subgroups::native), array_cases(), "array/exp<f64>",
                                  [&](const std::string& line) { said += line; });
  EXPECT_EQ(totals.skipped, 1);
  EXPECT_EQ(said, "skipped array/exp<f64>: the device lacks f64");
}

TEST(MetalOnTheHost, CopiesAndFillsStartAndEndAtAnyByte) {
  const Device device = host_device(Subgroups::native);
  std::vector<std::uint8_t> source(600), expected(600);
  for (std::size_t i = 0; i < source.size(); ++i)
    source[i] = static_cast<std::uint8_t>(i % 251 + 1);
  const auto from = device.upload(source), to = device.upload(expected);
  for (std::size_t starts = 0; starts < 16; ++starts) {
    for (const std::size_t size : {1, 3, 4, 6, 256, 257, 515}) {
      const std::size_t written = starts % 4, read = starts / 4;
      to.slice(written, size).copy_from(from.slice(read, size));
      std::copy_n(&source[read], size, &expected[written]);
      ASSERT_EQ(to.read(), expected);
      to.slice(read, size).fill_bytes(static_cast<std::byte>(0xf0 + starts));
      std::fill_n(&expected[read], size, 0xf0 + starts);
      ASSERT_EQ(to.read(), expected);
    }
  }
}

TEST(MetalOnTheHost, MoreBuffersThanSlotsAreReachedByAddress) {
  const Device device = host_device(Subgroups::native);
  const auto numbers = device.upload(std::vector<std::uint32_t>{1, 10, 100});
  const auto total = device.buffer<std::uint32_t>(1);
  const RawBuffer slices[] = {numbers.slice(0, 1), numbers.slice(1, 2)};
  std::vector<std::string> names(40);
  std::string declarations, sum;
  std::vector<Argument> arguments = {{"total", total}, {"start", 5}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = "b" + std::to_string(i);
    declarations += "var<storage> " + names[i] + ": array<u32>;";
    sum += " + " + names[i] + "[0] + " + names[i] + "[1]";
    arguments.emplace_back(names[i], slices[i % 2]);
  }
  device
      .kernel(declarations + R"(var<storage, read_write> total: u32; var<uniform> start: u32;
      @compute @workgroup_size(1) fn main() { total = start)" +
              sum + "; }")
      .run({.groups = 1}, arguments);
  EXPECT_EQ(total.read()[0], 5 + 20 * 1 + 20 * 110);
}

TEST(MetalOnTheHost, AKernelThatNeedsF64IsRefusedByName) {
  EXPECT_TRUE(weft::test::fails(ErrorCode::unsupported, {"f64"}, [] {
    host_device(Subgroups::native).kernel(R"(var<storage, read_write> x: f64;
      @compute @workgroup_size(1) fn main() { x += 1; })");
  }));
}

TEST(MetalAddressSpaces, KernelsKeepThemApart) {
  const std::string clang = find_clang();
  if (clang.empty()) GTEST_SKIP() << "it needs clang++-19, or WEFT_CLANG";
  std::vector<Case> cases;
  for (const EmbeddedFile& file : case_files()) {
    for (const KernelCase& one : parse_case_file(file)) {
      cases.push_back({one.name, [=](const Device&) {
                         const Features needed = reflect_source(one.source, one.options).features;
                         if (needed.f64 || needed.atomic_int64)
                           throw Skipped("Metal lacks a feature");
                         const std::string text =
                             compile_source(one.source, Target::msl, one.options);
                         if (!keeps_address_spaces(clang, text))
                           throw Failure("it does not compile");
                       }});
    }
  }
  expect_passes({}, share_of(cases, quick_kernels));
}

TEST(MetalAddressSpaces, AMixUpIsRefused) {
  const std::string clang = find_clang();
  if (clang.empty()) GTEST_SKIP() << "it needs clang++-19, or WEFT_CLANG";
  const auto takes = [&](const std::string& from, const std::string& to) {
    return keeps_address_spaces(clang, "#include <metal_stdlib>\nint f(" + from +
                                           " int* p) { return *(" + to + " int*)p; }");
  };
  EXPECT_TRUE(takes("device", "device"));
  EXPECT_FALSE(takes("device", "constant"));
  EXPECT_FALSE(takes("threadgroup", "thread"));
}

}  // namespace
}  // namespace weft::metal::test
