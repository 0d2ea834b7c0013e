#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/passes/lower.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

// A kernel of 8 invocations with `i`, its index, and `n`, a number that nothing is known about.
std::string kernel(const std::string& body, const std::string& declarations = "") {
  return "var<storage, read_write> data: array<u32>;\n" + declarations +
         "\n@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32,"
         " @builtin(workgroup_id) group: vec3u) { let n = group.x; " +
         body + " }";
}

std::unique_ptr<ir::Module> lowered(const std::string& source, passes::LowerOptions options = {}) {
  auto module = wgsl::translate({"test.wgsl", source});
  options.validate = true;
  passes::lower(*module, options);
  return module;
}

int count_nodes(const ir::Module& module, const auto& wanted) {
  int count = 0;
  ir::walk(module, [&](const ir::Node& node) { count += wanted(node) ? 1 : 0; });
  return count;
}

int guards(const std::string& source, const passes::LowerOptions& options = {}) {
  return count_nodes(*lowered(source, options),
                     [](const ir::Node& node) { return node.guard != nullptr; });
}

// Strict mode refuses any access that the passes have let out of bounds.
Words run_lowered(const std::string& source, Words data, const passes::LowerOptions& options = {}) {
  const std::span<std::byte> bindings[] = {std::as_writable_bytes(std::span(data))};
  interpreter::Program(lowered(source, options), {.strict = true}).run(bindings, {1, 1, 1});
  return data;
}

const std::string tile = "var<workgroup> tile: array<u32, 16>;";

TEST(BoundsChecks, AreLeftOutWhereTheyCannotFail) {
  for (const char* body : {
           "tile[i] = 1;",
           "tile[2 * i + 1] = 1;",
           "tile[n % 16] = 1;",
           "tile[n & 15] = 1;",
           "tile[n >> 28] = 1;",
           "tile[min(n, 15)] = 1;",
           "for (var k = 0u; k < 16; k++) { tile[k] = 1; }",
           "if n <= 15 && i > 2 { tile[n] = 1; }",
           "if n < arrayLength(&data) { data[n] += 1; }",
           "if group.y >= arrayLength(&data) { return; } data[group.y] = 1;",
       }) {
    EXPECT_EQ(guards(kernel(body, tile)), 0) << body;
  }
}

TEST(BoundsChecks, StayWhereTheyCanFail) {
  for (const char* body : {
           "tile[2 * i + 2] = 1;",
           "tile[i - 1] = 1;",
           "tile[i32(n) % 16] = 1;",
           "tile[min(i32(n), 15)] = 1;",
           "if i32(n) < 16 { tile[i32(n)] = 1; }",
           "if n + 1 < 16 { tile[n] = 1; }",
           "if n < 16 || i > 2 { tile[n] = 1; }",
           "if n < 16 { } tile[n] = 1;",
           "for (var k = 0u; k <= 16; k++) { tile[k] = 1; }",
           "for (var k = 0u; k < 16; k++) { k += n; tile[k] = 1; }",
           "var k = 0u; loop { tile[k] = 1; k++; if k > n { break; } }",
           "if n <= arrayLength(&data) { data[n] = 1; }",
           "if n < arrayLength(&data) { tile[n] = 1; }",
           "tile[u8(n) + u8(1)] = 1;",
       }) {
    EXPECT_EQ(guards(kernel(body, tile)), 1) << body;
  }
}

TEST(BoundsChecks, CanBeWaivedByName) {
  const std::string source = kernel("data[n] = tile[n];", tile);
  EXPECT_EQ(guards(source), 2);
  EXPECT_EQ(guards(source, {.unchecked = {"data"}}), 1);
  EXPECT_THAT([&] { lowered(source, {.unchecked = {"date"}}); },
              ThrowsMessage<Error>(HasSubstr("'date'")));
}

TEST(BoundsChecks, ReadZeroAndDropWritesThroughPointersToo) {
  const std::string source = kernel(R"(
    if i != 0 { return; }
    var rows = array(array(1u, 2u), array(3u, 4u));
    data[0] = swap(&rows[n][n + 2]) + swap(&rows[i32(n) - 1][0]) + rows[1][0];
    data[1] = array(5u, 6u)[n + 2] + data[u64(n) + 0x100000002lu];
    clear(&data[n + 3]);)",
                                    R"(
    fn swap(p: ptr<function, u32>) -> u32 { let old = *p; *p = 9; return old; }
    fn clear(p: ptr<storage, u32, read_write>) { *p = 0; })");
  for (const bool long_arrays : {false, true}) {
    EXPECT_THAT(run_lowered(source, {7, 7, 7}, {.long_arrays = long_arrays}), ElementsAre(3, 0, 7));
  }
}

TEST(BoundsChecks, TreatEachElementOfARunByItself) {
  const std::string source = kernel(
      "let v = loadRun<4>(&data, i); storeRun(&data, i, array(v[3], v[2], v[1], v[0] + 10));");
  EXPECT_THAT(run_lowered(source, {1, 2, 3, 4, 5, 6, 7}), ElementsAre(4, 3, 2, 11, 0, 7, 6));
}

TEST(Runs, StayWideOnlyWhereTheirArrayIsAligned) {
  const std::pair<const char*, int> cases[] = {
      {"storeRun(&s.first, n, array(1u, 2, 3, 4));", 1},
      {"storeRun(&s.second, n, array(1u, 2, 3, 4));", 0},
      {"storeRun(&s.second, 0, array(1u, 2, 3, 4));", 0},
      {"storeRun(&s.second, n, array(1u, 2));", 1},
      {"storeRun(&rows[i], 0, array(1u, 2));", 1},
      {"storeRun(&rows[i], 0, array(1u, 2, 3, 4));", 0},
      {"storeRun(&marked.values, 0, array(1u, 2, 3, 4));", 0},
  };
  for (const auto& [body, wide] : cases) {
    const auto module = lowered(kernel(body, R"(
      struct Pair { first: array<u32, 6>, second: array<u32, 8> }
      struct Marked { marks: array<bool, 4>, values: array<u32, 4> }
      var<workgroup> s: Pair;
      var<workgroup> marked: Marked;
      var<workgroup> rows: array<array<u32, 6>, 8>;)"));
    const auto is_run = [](const ir::Node& node) { return ir::run_type_of(node) != nullptr; };
    EXPECT_EQ(count_nodes(*module, is_run), wide) << body;
  }
}

TEST(Runs, KeepTheirBoundsWhenTheyGoByElements) {
  const std::string source = R"(
    struct List { count: u32, items: array<u32> }
    var<storage, read_write> list: List;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
      let r = array(0, 1, -1, 0x40000000)[i];
      let v = loadRun<4>(&list.items, r);
      storeRun(&list.items, r, array(v[3], v[2], v[1], v[0] + 10));
    })";
  for (const bool long_arrays : {false, true}) {
    EXPECT_THAT(run_lowered(source, {9, 1, 2, 3, 4, 5, 6, 7}, {.long_arrays = long_arrays}),
                ElementsAre(9, 4, 3, 2, 11, 0, 7, 6));
  }
}

TEST(Passes, LeavePaddingAsItWas) {
  const std::string source = R"(
    struct Record { tag: u32, rows: array<vec3u, 5> }
    var<storage, read_write> record: Record;
    @compute @workgroup_size(1) fn main() { record = Record(); })";
  const auto module = lowered(source);
  EXPECT_EQ(count_nodes(*module,
                        [](const ir::Node& node) {
                          return node.op == ir::Op::store && node.operands[1]->type->size > 12;
                        }),
            0);
  EXPECT_EQ(std::ranges::count(run_lowered(source, Words(24, 7)), 7), 3 + 5);
}

TEST(Passes, ZeroEachCellOfWorkgroupMemoryOnce) {
  const std::string source =
      kernel("data[i] = cells[2].rows[i % 3][1] + atomicLoad(&cells[i % 3].hits);", R"(
    struct Cell { hits: atomic<u32>, rows: array<array<u32, 2>, 3> }
    var<workgroup> cells: array<Cell, 3>;)");
  EXPECT_EQ(count_nodes(*lowered(source),
                        [](const ir::Node& node) {
                          return ir::writes_memory(node.op) &&
                                 node.operands[0]->type->space == ir::Space::workgroup;
                        }),
            2);
  EXPECT_EQ(run_lowered(source, Words(8, 7)), Words(8, 0));
}

TEST(Passes, OffsetTheIdsOfASplitGrid) {
  auto module = lowered(R"(
    var<storage, read_write> ids: array<u64>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3<u64>,
                                        @builtin(num_workgroups) groups: vec3u) {
      ids[id.x % 4] = id.x + u64(groups.y);
    })",
                        {.split_grid = true});
  std::vector<std::uint64_t> ids(4);
  Words grid{1U << 31, 0, 0, ~0U, 100, 1};
  const std::span<std::byte> bindings[] = {std::as_writable_bytes(std::span(ids)),
                                           std::as_writable_bytes(std::span(grid))};
  interpreter::Program(std::move(module)).run(bindings, {1, 1, 1});
  EXPECT_EQ(ids[3], (1ULL << 33) + 103);
}

TEST(Passes, RefusePointerCallsThatMultiplyWithoutEnd) {
  std::string parameters;
  for (int i = 0; i < 24; ++i) parameters += "p" + std::to_string(i) + ": ptr<private, u32>, ";
  const auto call = [](int level, const std::string& choice) {
    std::string text = "f" + std::to_string(level) + "(";
    for (int i = 0; i < 24; ++i)
      text += (i == level ? choice : i > level ? "p" + std::to_string(i) : "&a") + ", ";
    return text + ");";
  };
  std::string declarations =
      "var<private> a: u32; var<private> b: u32; fn f0(" + parameters + ") {}";
  for (int level = 1; level < 24; ++level) {
    declarations += "fn f" + std::to_string(level) + "(" + parameters + ") {" +
                    call(level - 1, "&a") + call(level - 1, "&b") + "}";
  }
  EXPECT_THAT([&] { lowered(kernel(call(23, "&a"), declarations)); },
              ThrowsMessage<Error>(HasSubstr("exceed the limit")));
}

TEST(Reflection, SaysWhatEachBindingIsUsedFor) {
  const Reflection reflection = reflect(*wgsl::translate({"test.wgsl", R"(
    struct Params { scale: f32, origin: vec3f }
    @group(1) @binding(2) var<uniform> params: Params;
    var<storage, read_write> source: array<f32>;
    var<storage, read_write> spare: array<f32>;
    var<storage, read_write> result: array<f64>;
    var<workgroup> tile: array<f32, 5>;
    fn put(p: ptr<storage, f64, read_write>, value: f32) { *p = f64(value); }
    @compute @workgroup_size(2, 3) fn scale() {
      put(&result[0], loadRun<2>(&source, 0)[1] * params.scale + tile[0]);
    })"}));
  EXPECT_EQ(reflection.entry, "scale");
  EXPECT_THAT(reflection.workgroup_size, ElementsAre(2, 3, 1));
  EXPECT_EQ(reflection.workgroup_bytes, 32);
  EXPECT_THAT(reflection.unused, ElementsAre("spare"));
  EXPECT_TRUE(reflection.features.f64);
  EXPECT_FALSE(reflection.features.f16);
  ASSERT_EQ(reflection.bindings.size(), 3);
  const auto& bindings = reflection.bindings;
  EXPECT_EQ(bindings[0].binding, 2);
  EXPECT_EQ(bindings[0].layout.parts[1].offset, 16);
  EXPECT_TRUE(bindings[1].reads && !bindings[1].writes);
  EXPECT_EQ(bindings[1].alignment, 8);
  EXPECT_TRUE(!bindings[2].reads && bindings[2].writes);
}

// The loops that are left of `body`, which must give what it gives with all of them.
int loops_after_unrolling(const std::string& body) {
  SCOPED_TRACE(body);
  const std::string source = kernel("var sum = 1u; if i == 0 { " + body + " data[0] = sum; }",
                                    "fn skip(p: ptr<function, u32>) { *p += 1; }");
  const Words data{3, 1, 4, 1, 5};
  EXPECT_EQ(run_lowered(source, data, {.unrolls = true}), run_lowered(source, data));
  return count_nodes(*lowered(source, {.unrolls = true}),
                     [](const ir::Node& node) { return node.op == ir::Op::loop; });
}

TEST(Unrolling, WritesOutCountedLoopsWithTheirGuards) {
  for (const std::string head :
       {"var j = 0u; j < 7; j++", "var j = 1u; j <= 64; j *= 2", "var j = 6; j >= -2; j -= 3",
        "var j = 4u; j < 4; j++", "var j = 0xfffffffeu; j != 2; j++", "var j: u32; j < 3; j++"}) {
    for (const char* body : {"sum = 3 * sum + data[j]; data[j + 1] += sum;",
                             "var own: array<u32, 4>; own[j] += sum; sum += own[j] + own[1];",
                             "@unroll for (var k = 0u; k < 3; k++) { sum = 3 * sum + k * u32(j); }",
                             "switch j { case 1 { break; } default { sum *= 3; } }",
                             "data[1] += sum; if j == 2 { return; }"}) {
      EXPECT_EQ(loops_after_unrolling("@unroll for (" + head + ") { " + body + " }"), 0);
    }
  }
}

TEST(Unrolling, LeavesLoopsWhoseTripsItCannotCountOrThatAreLong) {
  for (const char* loop : {
           "for (var j = 0u; j < 4; j++) { sum *= 3; }",
           "@unroll for (var j = 0u; j < 1000; j++) { sum *= 3; }",
           "@unroll for (var j = 0u; j < data[2]; j++) { sum *= 3; }",
           "@unroll for (var j = data[1]; j < 4; j++) { sum *= 3; }",
           "@unroll for (var j = 0u; j < 4; j += data[0]) { sum *= 3; }",
           "@unroll for (var j = 0u; j < 4; j++) { sum *= 3; j++; }",
           "@unroll for (var j = 0u; j < 4; j++) { sum *= 3; skip(&j); }",
           "@unroll for (var j = 0u; j < 4; j++) { if j == 2 { break; } sum *= 3; }",
           "@unroll for (var j = 0u; j < 4; j++) { switch j { default { continue; } case 1 {} } }",
           "var j = 0u; loop { @unroll for (; j < 4; j++) { sum *= 3; } if sum > 9 { break; } }",
       }) {
    EXPECT_EQ(loops_after_unrolling(loop), std::string_view(loop).starts_with("var") ? 2 : 1);
  }
}

TEST(Unrolling, OfNestedLoopsStopsAtABound) {
  std::string body = "data[0] += 1;";
  for (int depth = 0; depth < 8; ++depth) {
    body = "@unroll for (var j = 0u; j < 100; j++) { " + body + " }";
  }
  EXPECT_LT(lowered(kernel(body), {.unrolls = true})->node_count(), 200'000);
}

}  // namespace
}  // namespace weft
