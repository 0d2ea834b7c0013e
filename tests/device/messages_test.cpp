#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/compile.hpp"
#include "weft/kernel_print.hpp"

namespace weft {
namespace {

using Lines = std::vector<std::string>;
using test::fails;

class Messages : public test::OnDevice {
 protected:
  Messages() {
    set_print_handler([this](std::string_view line) { lines.emplace_back(line); });
  }
  ~Messages() override { set_print_handler({}); }

  Lines lines;
};
INSTANTIATE_TEST_SUITE_P(On, Messages, test::every_device(), test::device_name);

const char* const counter = R"(
  override debug = true;
  var<storage, read_write> count: u32;
  var<uniform> limit: u32;
  @compute @workgroup_size(1) fn main() {
    count++;
    if debug { print("count {}", count); assert(count <= limit); }
  })";

TEST_P(Messages, ReachTheHandlerBeforeRunReturnsAndLeaveTheDeviceUsable) {
  const Kernel kernel = device.kernel(counter);
  const auto count = device.buffer<std::uint32_t>(1);
  EXPECT_EQ(kernel.reflection().bindings.size(), 2U);
  const auto run = [&](int limit) {
    kernel.run({.groups = 1}, {{"count", count}, {"limit", limit}});
  };
  run(1);
  EXPECT_EQ(lines, Lines{"count 1"});
  EXPECT_TRUE(
      fails(ErrorCode::kernel_fault, {"kernel.wgsl:7:", "count = 2, limit = 1"}, [&] { run(1); }));
  run(3);
  kernel.run({.groups = 0}, {{"count", count}, {"limit", 0}});
  EXPECT_EQ(lines, (Lines{"count 1", "count 2", "count 3"}));
}

TEST_P(Messages, NeedNoMemoryWhenAnOverrideTurnsThemOff) {
  const Kernel kernel = device.kernel(counter, {.overrides = {{"debug", false}}});
  const auto count = device.buffer<std::uint32_t>(1);
  device.trim();
  device.reset_peak();
  const std::uint64_t before = device.statistics().peak_bytes;
  kernel.run({.groups = 1}, {{"count", count}, {"limit", 0}});
  EXPECT_EQ(device.statistics().peak_bytes, before);
  EXPECT_EQ(count.read()[0], 1U);
  EXPECT_EQ(lines, Lines{});
}

TEST_P(Messages, ComeFromEachReplayWhichEndsAtAFailure) {
  const auto count = device.buffer<std::uint32_t>(1);
  CommandList list = device.record();
  for (int i = 0; i < 2; ++i) {
    list.run(device.kernel(counter), {.groups = 1}, {{"count", count}, {"limit", 2}});
  }
  list.replay();
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"count = 3"}, [&] { list.replay(); }));
  list.replay({{"limit", 9}});
  EXPECT_EQ(lines, (Lines{"count 1", "count 2", "count 3", "count 4", "count 5"}));
}

TEST_P(Messages, NameTheRightWorkgroupInIndirectAndSplitGrids) {
  const Kernel kernel = device.kernel(R"(
    var<uniform> last: u32;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { assert(id.y != last); })");
  const auto groups = device.upload(std::vector<std::uint32_t>{1, 3, 1});
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"of workgroup (0, 2, 0)"},
                    [&] { kernel.run_indirect(groups, {{"last", 2}}); }));
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"of workgroup (0, 69999, 0)"},
                    [&] { kernel.run({.groups = {1, 70000}}, {{"last", 69999}}); }));
}

TEST_P(Messages, FollowTheModulesAndTypesOfEachKernel) {
  const char* const source =
      "@compute @workgroup_size(1) fn main() { print(maths::half::of_three()); }";
  const std::string half = "override alias T = i32; fn of_three() -> T { return T(3) / 2; }";
  const KernelOptions plain{.modules = {{"maths::half", half}}};
  for (const KernelOptions& options :
       {plain, KernelOptions{.types = {{"T", "f32"}}, .modules = plain.modules},
        KernelOptions{.modules = {{"maths::half", "fn of_three() -> bool { return true; }"}}}}) {
    device.kernel(source, options).run({.groups = 1}, {});
  }
  EXPECT_EQ(lines, (Lines{"1", "1.5", "true"}));
  const SourceInfo info = inspect_source(source, plain);
  EXPECT_EQ(info.types, Lines{"T"});
  EXPECT_EQ(info.imports, Lines{});
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"no 'override alias' called 'U'"}, [&] {
    device.kernel(source, {.types = {{"U", "f32"}}, .modules = plain.modules});
  }));
}

}  // namespace
}  // namespace weft
