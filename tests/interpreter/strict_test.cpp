#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/wgsl/front_end.hpp"
#include "interpreter/kernel_run.hpp"
#include "support/errors.hpp"

namespace weft::interpreter {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const char* const declarations = R"(
  struct Body { mass: f32, place: vec4f }
  var<workgroup> tile: array<u32, 4>;
  var<workgroup> bodies: array<Body, 2>;
  var<workgroup> bytes: array<u8, 4>;
  var<workgroup> counts: array<atomic<u32>, 4>;
  var<storage, read_write> totals: array<atomic<u32>>;
  var<storage, read_write> small: array<u8>;
  fn put(p: ptr<workgroup, u32>) { *p = 1u; })";

// Runs `body` in workgroups of four, and returns the fault's message, or nothing. All bindings
// hold 16 words; `dst`, `totals` and `small` are the same ones, and so is `src` from `src_offset`.
std::string fault_of(const std::string& body, const Grid& groups = {1, 1, 1},
                     std::size_t src_offset = 64) {
  const TestKernel kernel(kernel_source(4, body, declarations), {.strict = true});
  Words words(32);
  const std::span<std::byte> first = bytes_of(words).first(64);
  try {
    kernel.run({{"src", bytes_of(words).subspan(src_offset, 64)},
                {"dst", first},
                {"totals", first},
                {"small", first}},
               groups);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::kernel_fault);
    return error.what();
  }
  return "";
}

// A faulty kernel, part of what is said about it, and the kernel mended.
struct Twins {
  const char* faulty;
  const char* message;
  const char* mended;
  std::uint32_t groups = 1;
};

void check(std::initializer_list<Twins> table, const char* kind) {
  for (const Twins& twins : table) {
    const Grid groups{twins.groups, 1, 1};
    EXPECT_THAT(fault_of(twins.faulty, groups),
                AllOf(StartsWith("test.wgsl:"), HasSubstr(kind), HasSubstr(twins.message)))
        << twins.faulty;
    EXPECT_EQ(fault_of(twins.mended, groups), "") << twins.mended;
  }
}

TEST(Strict, LocatesAnAccessOutOfBounds) {
  EXPECT_THAT(fault_of("let i = id.x * 3u;\ndst[i] = 1u;", {2, 1, 1}),
              AllOf(StartsWith("test.wgsl:3:"),
                    HasSubstr("error: index 18 is out of bounds for length 16 in 'dst', in "
                              "invocation (2, 0, 0) of workgroup (1, 0, 0)\ndst[i] = 1u;\n")));
}

TEST(Strict, FindsEveryKindOfStrayAccess) {
  // clang-format off
  check({
      {"dst[me] = src[i32(me) - 1];", "index -1 ", "if me > 0u { dst[me] = src[i32(me) - 1]; }"},
      {"dst[me] = src[16];", "index 16 ", "dst[me] = src[15];"},
      {"dst[me] = src[u64(me) << 40u];", "index 1099511627776 ", "dst[me] = src[u64(me)];"},
      {"var a: array<u32, 3>; a[me] = 1u;", "length 3 in 'a'", "var a: array<u32, 4>; a[me] = 1u;"},
      {"dst[me] = vec3(1u, 2u, 3u)[me];", "length 3 in a value of type vec3<u32>",
       "dst[me] = vec4(1u, 2u, 3u, 4u)[me];"},
      {"bodies[0].place[me + 1u] = 1;", "length 4 in 'bodies'", "bodies[0].place[me] = 1;"},
      {"atomicAdd(&counts[me * 2u], 1u);", "index 4 ", "atomicAdd(&counts[me / 2u], 1u);"},
      {"put(&tile[me + 1u]);", "fn put(", "let p = &tile[me + 1u]; if me < 3u { put(p); }"},
      {"dst[me] = src[me * 6u];", "index 18 ", "storeRun(&dst, me * 3u, loadRun<4>(&src, me * 2u));"},
  }, "out of bounds");
  // clang-format on
}

TEST(Strict, ShowsBothSidesOfARace) {
  EXPECT_THAT(fault_of("tile[me] = me;\ndst[me] = tile[3u - me];"),
              AllOf(StartsWith("test.wgsl:3:"),
                    HasSubstr("error: data race: 'tile[3]' is read by invocation (0, 0, 0) of "
                              "workgroup (0, 0, 0)\ndst[me] = tile[3u - me];\n"),
                    HasSubstr("\ntest.wgsl:2:"),
                    HasSubstr("note: 'tile[3]' is written by invocation (3, 0, 0) of workgroup "
                              "(0, 0, 0), with no workgroupBarrier between the two\ntile[me] =")));
}

TEST(Strict, FindsRacesInAWorkgroup) {
  // clang-format off
  check({
      {"tile[0] = 1u;", "'tile[0]' is written", "if me == 2u { tile[0] = 1u; tile[0] += 1u; }"},
      {"let x = tile[3u - me]; tile[me] = x;", "is read",
       "let x = tile[3u - me]; workgroupBarrier(); tile[me] = x;"},
      {"let x = tile[1]; if me == 0u { tile[1] = x; }", "is read by invocation (3,",
       "dst[me] = tile[1] + tile[me];"},
      {"let x = tile[me / 4u]; if me == 3u { tile[0] = x; }", "is read by invocation (0,",
       "let x = tile[me]; tile[me] = x;"},
      {"tile[me] = 1u; storageBarrier(); dst[me] = tile[0];", "no workgroupBarrier",
       "tile[me] = 1u; workgroupBarrier(); dst[me] = tile[0];"},
      {"dst[me] = 1u; workgroupBarrier(); tile[me] = dst[0];", "no storageBarrier",
       "dst[me] = 1u; storageBarrier(); tile[me] = dst[0];"},
      {"for (var i = 0; i < 2; i++) { tile[me] = 1u; workgroupBarrier(); dst[me] = tile[0]; }",
       "'tile[0]' is written",
       "for (var i = 0; i < 2; i++) { tile[me] = 1u; workgroupBarrier(); dst[me] = tile[0];"
       "workgroupBarrier(); }"},
      {"bodies[1].place[me] = 1; if me == 0u { bodies[0] = bodies[1]; }", "'bodies[1].place.y'",
       "bodies[1].place[me] = 1; if me == 0u { bodies[1].mass = bodies[1].place.x; }"},
      {"bytes[me / 2u] = u8(1);", "'bytes[0]'", "bytes[me] = u8(1); small[me] = bytes[me];"},
      {"storeRun(&dst, me / 2u, array(1u, 2u));", "'dst[0]'", "storeRun(&dst, me, array(1u, 2u));"},
  }, "data race");
  // clang-format on
}

TEST(Strict, FindsRacesBetweenWorkgroups) {
  // clang-format off
  check({
      {"dst[me] = 1u;", "nothing orders the workgroups", "dst[id.x] = 1u; tile[me] = 1u;", 2},
      {"dst[id.x] = 1u; storageBarrier(); tile[me] = dst[me];", "of workgroup (1, 0, 0)",
       "dst[id.x] = 1u; storageBarrier(); tile[me] = dst[id.x ^ 1u];", 2},
      {"tile[me] = dst[0]; storageBarrier(); if id.x == 8u { dst[0] = 1u; }", "workgroup (2, 0, 0)",
       "tile[me] = dst[0]; storageBarrier(); if id.x == 8u { dst[1] = 1u; }", 3},
  }, "data race");
  // clang-format on
}

TEST(Strict, FindsRacesThroughBindingsThatOverlap) {
  // clang-format off
  check({
      {"atomicAdd(&totals[0], 1u); tile[me] = dst[0];", "'totals[0]' is written atomically",
       "atomicAdd(&totals[0], 1u); tile[me] = atomicLoad(&totals[0]);", 2},
      {"dst[me] = 1u; tile[me] = atomicLoad(&totals[1]);", "'totals[1]' is read atomically",
       "tile[me] = dst[1] + atomicLoad(&totals[1]);"},
      {"dst[me] = 1u; small[me + 2u] = u8(1);", "'small[3]'", "dst[me] = 1u; small[me * 4u] = u8(1);"},
  }, "data race");
  // clang-format on
  EXPECT_THAT(fault_of("dst[me] = src[me];", {1, 1, 1}, 4),
              AllOf(HasSubstr("'dst[1]' is written"), HasSubstr("'src[0]' is read")));
  EXPECT_EQ(fault_of("dst[me] = src[me];", {1, 1, 1}, 0), "");
  EXPECT_EQ(fault_of("dst[me] = src[me];", {1, 1, 1}, 16), "");
}

// WGSL refuses such a barrier, so it is put into the IR.
Words run_with_barrier_under(const std::string& condition, bool strict) {
  auto module = wgsl::translate(
      {.file = "test.wgsl", .text = kernel_source(4, "if " + condition + " { dst[me] = 7u; }")});
  ir::Node* barrier = module->new_node(ir::Op::workgroup_barrier, module->types.none());
  barrier->location = {.line = 2, .column = 1};
  ir::walk(*module, [&](ir::Node& node) {
    if (node.op == ir::Op::if_) node.blocks[0].insert(node.blocks[0].begin(), barrier);
  });
  Words dst(4);
  Program(std::move(module), {.strict = strict}).run(std::array{bytes_of(dst)}, {1, 1, 1});
  return dst;
}

TEST(Strict, FindsABarrierThatSomeInvocationsMiss) {
  EXPECT_TRUE(test::fails(
      ErrorCode::kernel_fault,
      {"test.wgsl:2:1:", "only 3 of 4 invocations reach this barrier; invocation (2, 0, 0)"},
      [] { run_with_barrier_under("me != 2u", true); }));
  EXPECT_EQ(run_with_barrier_under("me != 4u", true), (Words{7, 7, 7, 7}));
  EXPECT_EQ(run_with_barrier_under("me != 2u", false), (Words{7, 7, 0, 7}));
}

}  // namespace
}  // namespace weft::interpreter
