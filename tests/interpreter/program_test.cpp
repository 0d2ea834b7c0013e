#include <gtest/gtest.h>

#include <thread>

#include "base/format.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/kernel_run.hpp"
#include "support/errors.hpp"

namespace weft::interpreter {
namespace {

using test::fails;

TEST(Program, GivesEachInvocationItsBuiltinValues) {
  const std::string source = R"(
    var<storage, read_write> dst: array<u32>;
    fn digits(v: vec3u) -> u32 { return v.x * 100 + v.y * 10 + v.z; }
    @compute @workgroup_size(2, 3, 5)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u,
            @builtin(local_invocation_index) me: u32, @builtin(workgroup_id) group: vec3u,
            @builtin(num_workgroups) groups: vec3u, @builtin(subgroup_invocation_id) lane: u32,
            @builtin(subgroup_size) width: u32, @builtin(subgroup_id) subgroup: u32,
            @builtin(num_subgroups) subgroups: u32) {
      if any(id != vec3(5u, 4u, 8u)) { return; }
      let values = array(digits(local), me, digits(group), digits(groups), lane, width, subgroup,
                         subgroups);
      for (var i = 0; i < 8; i++) { dst[i] = values[i]; }
    })";
  EXPECT_EQ(TestKernel(source, {.subgroup_size = 4}).output(8, {}, {3, 4, 2}),
            (Words{113, 21, 211, 342, 1, 4, 5, 8}));
}

TEST(Program, GivesAWideGlobalId) {
  const std::string source = R"(
    var<storage, read_write> dst: array<u32>;
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3<u64>) {
      dst[id.x] = u32((id.x << 32u) >> 31u);
    })";
  EXPECT_EQ(TestKernel(source, {}).output(4, {}, {2, 1, 1}), (Words{0, 2, 4, 6}));
}

TEST(Program, StartsEachWorkgroupAfresh) {
  const std::string source =
      kernel_source(1, "tile[1] += 2u; mine += 1u; dst[group.x] = tile[1] + mine;",
                    "var<workgroup> tile: array<u32, 2>; var<private> mine = 10u;");
  for (const Mode& mode : all_modes) {
    EXPECT_EQ(TestKernel(source, mode).output(3, {}, {3, 1, 1}), (Words{13, 13, 13}));
  }
}

TEST(Program, RunsNothingForAnEmptyGrid) {
  const TestKernel kernel(kernel_source(1, "dst[0] = 1u;"), {});
  EXPECT_EQ(kernel.output(1, {}, {0, 0xffffffff, 0xffffffff}), Words{0});
}

TEST(Program, KeepsPaddingAndCountsOnlyWholeElements) {
  const std::string source = R"(
    struct Item { tag: u32, place: vec3u }
    struct List { count: u32, items: array<Item> }
    var<storage, read_write> dst: List;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) me: u32) {
      if me == 0 { dst.count = arrayLength(&dst.items); }
      dst.items[me] = Item(2, vec3(3u, 4u, 5u));
    })";
  for (const Mode& mode : forgiving_modes) {
    Words dst(15, 9);
    TestKernel(source, mode).run({{"dst", bytes_of(dst)}});
    EXPECT_EQ(dst, (Words{1, 9, 9, 9, 2, 9, 9, 9, 3, 4, 5, 9, 9, 9, 9})) << describe(mode);
  }
}

TEST(Program, TakesEmptyBindings) {
  const std::string source =
      kernel_source(2, "dst[me] = src[me] + src[0] + arrayLength(&src) + 1;");
  for (const Mode& mode : forgiving_modes) {
    const TestKernel kernel(source, mode);
    EXPECT_EQ(kernel.output(2), (Words{1, 1}));
    EXPECT_EQ(kernel.output(0, {1}), Words{});
  }
}

TEST(Program, StaysInsideABindingThatIsSmallerThanItsType) {
  const std::string source =
      kernel_source(4, "fixed[me] += 1u;", "var<storage, read_write> fixed: array<u32, 4>;");
  Words words{5, 5, 5, 5};
  const std::span<std::byte> part = bytes_of(words).first(10);
  TestKernel(source, {}).run({{"fixed", part}});
  EXPECT_EQ(words, (Words{6, 6, 5, 5}));
  EXPECT_TRUE(fails(ErrorCode::kernel_fault,
                    {"4 bytes at offset 8 are out of bounds for the 10 bytes bound to 'fixed'"},
                    [&] { TestKernel(source, {.strict = true}).run({{"fixed", part}}); }));
}

TEST(Program, TakesUnalignedMemory) {
  const std::string source =
      kernel_source(2, "wide[me] += 0x100000001lu;", "var<storage, read_write> wide: array<u64>;");
  Words words(5);
  TestKernel(source, {.strict = true}).run({{"wide", bytes_of(words).subspan(1, 16)}});
  EXPECT_EQ(words, (Words{0x100, 0x100, 0x100, 0x100, 0}));
}

TEST(Program, SeesItsOwnStoresThroughAnotherBinding) {
  Words words{1, 2};
  TestKernel(kernel_source(2, "dst[me] = src[me] * 2u; dst[me] += src[me];"), {.strict = true})
      .run({{"src", bytes_of(words)}, {"dst", bytes_of(words)}});
  EXPECT_EQ(words, (Words{4, 8}));
}

TEST(Program, RunsOnSeveralThreadsAtOnce) {
  const TestKernel kernel(
      kernel_source(64, "for (var i = 0u; i < 1000u; i++) { dst[me] += src[0]; }"), {});
  std::array<Words, 4> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::uint32_t i = 0; i < results.size(); ++i) {
    threads.emplace_back([&, i] { results[i] = kernel.output(64, {i}); });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::uint32_t i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], Words(64, i * 1000));
}

// Without reuse its registers would take more than the limit.
TEST(Program, RunsALongFunctionInAWideWorkgroup) {
  std::string body = "var x = vec2(me);\n";
  for (int line = 0; line < 20'000; ++line) body += "x = (x + x + 1u) - x;\n";
  const Words dst = TestKernel(kernel_source(1024, body + "dst[me] = x.y;"), {}).output(1024);
  EXPECT_EQ(dst[0], 20'000U);
  EXPECT_EQ(dst[1023], 21'023U);
}

TEST(Program, RunsALargeArrayInEachInvocation) {
  const std::string source =
      kernel_source(1024, "var a: array<u32, 16000>; a[me * 15u] = me; dst[me] = a[15] + a[30];");
  EXPECT_EQ(TestKernel(source, {}).output(4), (Words{0, 1, 2, 0}));
}

TEST(Program, RefusesVariablesThatWouldExhaustMemory) {
  std::string body;
  std::string sum = "0u";
  for (int i = 0; i < 20; ++i) {
    body += formatted("var a{}: array<u32, 16000>;", i);
    sum += formatted(" + a{}[me]", i);
  }
  const std::string source = kernel_source(1024, body + "dst[me] = " + sum + ";");
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"limit"}, [&] { TestKernel(source, {}); }));
}

TEST(Program, RefusesCallsThatMultiplyWithoutBound) {
  std::string functions = "fn f0() {}";
  for (int i = 0; i < 40; ++i) functions += formatted("fn f{0}() {{ f{1}(); f{1}(); }}", i + 1, i);
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"limit"},
                    [&] { TestKernel(kernel_source(1, "f40();", functions), {}); }));
}

TEST(Program, RefusesWrongArguments) {
  const std::string source = kernel_source(1, "dst[0] = 1u;");
  EXPECT_TRUE(fails(ErrorCode::invalid_argument,
                    {"subgroup_size must be a power of two from 4 to 128, not 12"},
                    [&] { TestKernel(source, {.subgroup_size = 12}); }));
  const Program program(wgsl::translate({.file = "test.wgsl", .text = source}));
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"takes 1 bindings, and was given 0"},
                    [&] { program.run({}, {1, 1, 1}); }));
}

}  // namespace
}  // namespace weft::interpreter
