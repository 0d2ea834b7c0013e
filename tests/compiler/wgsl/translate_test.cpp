#include <map>

#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/sources.hpp"
#include "support/errors.hpp"

namespace weft::wgsl::test {
namespace {

using Ints = std::vector<std::int32_t>;
using Names = std::vector<std::string>;
using Overrides = std::vector<Override>;
using weft::test::fails;

constexpr std::string_view counter = "var<private> n: i32; fn next() -> i32 { n++; return n; }";

TEST(WgslRun, EvaluatesOperandsOnceFromLeftToRight) {
  EXPECT_EQ(run(kernel("dst[next()] += next(); dst[next()] = next(); dst[0] = n;", counter), {}, 4),
            (Ints{4, 2, 0, 4}));
  EXPECT_EQ(run(kernel("dst[0] = n + 10 * next() + 100 * n; n += next(); dst[1] = n;"
                       "dst[2] = array(n, next(), n)[next() - 5];",
                       counter),
                {}, 3),
            (Ints{110, 3, 3}));
}

TEST(WgslRun, SkipsTheRightOperandOnceTheLeftDecides) {
  const std::string source = kernel(R"(
    let yes = src[0] == 1;
    let no = false;
    dst[0] = i32(yes || next() > 0) + 2 * i32(!yes && next() > 0) + 4 * i32(no && next() > 0);
    dst[1] = n;
    dst[2] = i32(yes && next() == 1 && (!yes || next() == 2) && src[0] < 9);
    dst[3] = n;)",
                                    counter);
  EXPECT_EQ(run(source, {1}, 4), (Ints{1, 0, 1, 2}));
}

TEST(WgslRun, GivesALetOfAConstantTheRulesOfRunTime) {
  const std::string source = kernel(R"(
    let zero = 0;
    let wide = 33u;
    let bits = 0x7f800000u;
    let infinity = bitcast<f32>(bits);
    dst[0] = 7 / zero;
    dst[1] = 1 << wide;
    dst[2] = i32(infinity > 3e38 && f64(infinity) > 1e308);
    dst[3] = i32(infinity - infinity != infinity - infinity);
    dst[4] = array(5, 6)[wide];
    dst[5] = array(5, 6)[src[0]];)");
  EXPECT_EQ(run(source, {1}, 6), (Ints{7, 2, 1, 1, 0, 6}));
}

TEST(WgslRun, LetsContinuingUseTheBodysValuesVariablesAndPointers) {
  const std::string source = kernel(R"(
    var i = 0;
    loop {
      var fresh: i32;
      var tens = 10 * i;
      let slot = &dst[i];
      let done = i >= src[0];
      fresh++;
      i++;
      if i == 2 { continue; }
      tens += 100;
      continuing {
        loop { let inner = fresh; continuing { *slot = tens + inner; break if true; } }
        break if done;
      }
    })");
  EXPECT_EQ(run(source, {2}, 4), (Ints{101, 11, 121, 0}));
}

TEST(WgslRun, TakesTheRightClauseOfASwitch) {
  const std::string source = kernel(R"(
    for (var i = 0u; i < arrayLength(&src); i++) {
      switch src[i] {
        case -1, 1 { dst[i] = 1; }
        case 2, default { dst[i] = 2; }
        case 3 { continue; }
        case 4 { if i > 0 { break; } dst[i] = 4; }
      }
      dst[i] += 10;
    })");
  EXPECT_EQ(run(source, {-1, 1, 2, 3, 4, 5}, 6), (Ints{11, 11, 12, 0, 10, 12}));
}

TEST(WgslRun, TakesOnlyTheFirstMatchingBranchOfALongChain) {
  const std::string chain = repeated("if a <= # { r += #; } else ", 100);
  const std::string returns = repeated("if a == # { return #; } else ", 100);
  const std::string source =
      kernel("for (var i = 0; i < 6; i++) { dst[i] = f(src[i]) + 1000 * g(src[i]); }",
             "fn f(a: i32) -> i32 { var r = 0; " + chain + "{ r = 500; } return r; }" +
                 "fn g(a: i32) -> i32 { " + returns + "{ return 7; } }");
  EXPECT_EQ(run(source, {0, 31, 32, 64, 99, 100}, 6), (Ints{0, 31031, 32032, 64064, 99099, 7500}));
}

TEST(WgslRun, ReachesMemoryThroughPointersOfEverySpace) {
  const std::string source = kernel(R"(
    var cells: array<Cell, 3>;
    var i = src[0];
    let p = &cells[i];
    i++;
    p.v.y = 5;
    bump(&cells[1].v);
    put(&dst, p.v.yx);
    dst[2] = cells[2].v.y;)",
                                    R"(
    struct Cell { v: vec2i }
    fn bump(p: ptr<function, vec2i>) { p[0] += 7; }
    fn put(p: ptr<storage, array<i32>, read_write>, v: vec2i) { p[0] = v.x; (*p)[1] = v.y; })");
  EXPECT_EQ(run(source, {1}, 3), (Ints{5, 7, 0}));
}

TEST(WgslRun, CountsRunsInWholeRuns) {
  const std::string source = kernel(R"(
    storeRun(&tile, 1, loadRun<N>(&src, u64(me) + 1));
    storeRun(&dst, 0, loadRun<2 * N>(&tile, 0));
    storeRun(&dst, 4, array(9));)",
                                    "const N = 2; var<workgroup> tile: array<i32, 4>;");
  EXPECT_EQ(run(source, {1, 2, 3, 4}, 5), (Ints{0, 0, 3, 4, 9}));
}

TEST(WgslRun, NumbersInvocationsRowByRow) {
  const std::string source = R"(
    var<storage, read_write> dst: array<u32>;
    @compute @workgroup_size(2, 2) fn f(@builtin(global_invocation_index) i: u32,
                                        @builtin(global_invocation_id) id: vec3u) {
      dst[i] = 10 * id.y + id.x;
    })";
  EXPECT_EQ(run(source, {}, 4), (Ints{0, 1, 10, 11}));
}

constexpr std::string_view tunable = R"(
  @id(7) override width: u32;
  override height = 2 * width;
  override scale = 1.5;
  override flag = false;
  override unused: i8;
  var<workgroup> tile: array<i32, width * height>;
  var<private> start = 100 / (i32(width) - 1);
  var<storage, read_write> dst: array<i32>;
  @compute @workgroup_size(width, height) fn main(@builtin(local_invocation_index) me: u32) {
    tile[me] = start + i32(scale * 2) + i32(flag && width > 1);
    if me == 0 { dst[0] = tile[0]; }
  })";

std::unique_ptr<ir::Module> tuned(const Overrides& overrides) {
  return translate({"a.wgsl", std::string(tunable)}, {}, overrides);
}

TEST(WgslOverrides, NeedNoValuesToBeChecked) {
  EXPECT_EQ(check({"a.wgsl", std::string(tunable)}).overrides,
            (Names{"width", "height", "scale", "flag", "unused"}));
  EXPECT_NO_THROW(check({"a.wgsl", "override a = 0; override b = 1 / a;"}));
}

TEST(WgslOverrides, BecomeConstantsByNameOrId) {
  const auto module = tuned({{"7", 3}});
  EXPECT_EQ(module->workgroup_size, (std::array<std::uint32_t, 3>{3, 6, 1}));
  EXPECT_EQ(ir::name_of(*module->globals[0].type()), "array<i32, 18>");
  EXPECT_EQ(tuned({{"width", 4.0}, {"height", 1}})->invocations(), 4);
  EXPECT_EQ(run(std::string(tunable), {}, 1, Overrides{{"width", 3}}), Ints{53});
  EXPECT_EQ(run(std::string(tunable), {}, 1, Overrides{{"width", 2}, {"scale", 4}, {"flag", true}}),
            Ints{109});
}

TEST(WgslOverrides, ThatAreGivenDoNotNeedWhatTheirDefaultsUse) {
  const std::string source = kernel("dst[0] = b;", "override a: i32; override b = a + 1;");
  EXPECT_EQ(run(source, {}, 1, Overrides{{"b", -2147483648LL}}), Ints{-2147483647 - 1});
}

TEST(WgslOverrides, AreRefusedWhenUnknownMissingOrUnfit) {
  const std::pair<Overrides, std::string_view> cases[] = {
      {{}, "a.wgsl:2:19: error: the override 'width' has no default"},
      {{{"widht", 1}}, "no override 'widht'; did you mean 'width'?"},
      {{{"width", 2}, {"7", 2}}, "given two values"},
      {{{"width", -1}}, "'width' is u32, and the value -1 does not fit"},
      {{{"width", 2.5}}, "2.5 does not fit"},
      {{{"width", 4294967296LL}}, "4294967296 does not fit"},
      {{{"unused", -129}}, "-129 does not fit"},
      {{{"flag", 2}}, "2 does not fit"},
      {{{"scale", 1e39}}, "does not fit"},
  };
  for (const auto& wrong : cases) {
    EXPECT_TRUE(fails(ErrorCode::invalid_argument, {wrong.second}, [&] { tuned(wrong.first); }));
  }
  EXPECT_TRUE(fails(ErrorCode::invalid_source, {"a.wgsl:7:", "greater than 0"},
                    [] { tuned({{"width", 0}}); }));
  EXPECT_TRUE(fails(ErrorCode::invalid_source, {"a.wgsl:8:", "division by zero"},
                    [] { tuned({{"width", 1}}); }));
}

constexpr std::string_view two_entries = R"(var<uniform> a: i32;
@group(1) @binding(2) var<storage, read_write> b: i32;
var<private> c: i32;
@compute @workgroup_size(2, 3, 4) fn one() { outer(); }
@compute @workgroup_size(1) fn two() { c = a; }
fn outer() { b = inner(b); }
fn inner(given: i32) -> i32 {
  var kept = given;
  let twice = kept * 2;
  return twice;
})";

std::unique_ptr<ir::Module> entry(std::string_view name) {
  return translate({"a.wgsl", std::string(two_entries)}, name);
}

TEST(WgslTranslate, KeepsOnlyWhatTheEntryPointUses) {
  const auto module = entry("one");
  Names functions;
  for (const ir::Function* function : module->functions) functions.push_back(function->name);
  EXPECT_EQ(functions, (Names{"inner", "outer", "one"}));
  ASSERT_EQ(module->globals.size(), 1);
  EXPECT_EQ(module->globals[0].group, 1);
  EXPECT_EQ(module->globals[0].binding, 2);
  EXPECT_EQ(module->unused_bindings, Names{"a"});
  EXPECT_EQ(module->invocations(), 24);
  EXPECT_EQ(module->source.text, two_entries);
}

TEST(WgslTranslate, GivesNodesTheirNamesAndLocations) {
  const auto module = entry("one");
  std::map<std::string, std::uint32_t> lines;
  ir::walk(*module, [&](const ir::Node& node) {
    EXPECT_NE(node.location.line, 0);
    if (!node.name.empty()) lines[node.name] = node.location.line;
  });
  EXPECT_EQ(lines, (std::map<std::string, std::uint32_t>{{"kept", 8}, {"twice", 9}}));
  EXPECT_EQ(module->functions[0]->parameters[0]->name, "given");
}

TEST(WgslTranslate, SaysWhichEntryPointsThereAre) {
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"several", "one, two"}, [] { entry(""); }));
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"'outer'", "one, two"}, [] { entry("outer"); }));
  EXPECT_TRUE(fails(ErrorCode::invalid_source, {"a.wgsl:1:1:", "no entry point"},
                    [] { translate({"a.wgsl", "fn f() {}"}); }));
}

}  // namespace
}  // namespace weft::wgsl::test
