#include <gtest/gtest.h>

#include "interpreter/kernel_run.hpp"

namespace weft::interpreter {
namespace {

// A kernel of one workgroup, with src = {0, 1, 2, ... 7}.
struct Case {
  const char* name;
  std::uint32_t lanes;
  const char* body;
  Words expected;
  const char* declarations = "";
};

constexpr std::uint32_t minus(std::uint32_t value) { return 0U - value; }

// clang-format off
const Case arithmetic[] = {
    {"IntegersWrap", 3, "dst[me] = (0xffffffffu + me) * 2u;", {minus(2), 0, 2}},
    {"DivisionByZeroIsDefined", 3,
     "let d = i32(me) - 1; dst[me] = u32(-7 / d); dst[3 + me] = u32(-7 % (d * 4));",
     {7, minus(7), minus(7), minus(3), 0, minus(3)}},
    {"ShiftCountsWrap", 2, "dst[me] = 3u << (me + 32u); dst[2 + me] = u32(-8 >> (me + 33u));",
     {3, 6, minus(4), minus(2)}},
    {"FloatsSaturateToIntegers", 3, "dst[me] = u32((f32(me) - 1.0) * 1e20);", {0, 0, 0xffffff00}},
    {"FloatFunctions", 2,
     "let x = f32(me + 3u); dst[me] = u32(sqrt(x * x) + floor(x / 2) + fma(x, x, 1) + exp2(x));",
     {3 + 1 + 10 + 8, 4 + 2 + 17 + 16}},
    {"HalfFloatsRound", 2, "dst[me] = u32(2048h + f16(me * 2u + 1u));", {2048, 2052}},
    {"WideTypes", 2,
     "let x = (u64(me + 1u) << 40u) + 5lu; dst[me] = u32(x >> 39u) + u32(f64(x) % 8.0lf);", {7, 9}},
    {"NarrowIntegersWrap", 2,
     "dst[me] = u32(u8(255) + u8(me)); dst[2 + me] = u32(i32(i16(32767) + i16(me)));",
     {255, 0, 32767, minus(32768)}},
    {"SelectTakesAVectorOrScalarCondition", 2,
     "let a = select(vec2(1u, 2u), vec2(3u, 4u), me == 1u);"
     "let b = select(vec2(10u, 20u), vec2(30u, 40u), vec2(me) == vec2(0u, 1u));"
     "dst[me * 2] = a.x + b.x; dst[me * 2 + 1] = a.y + b.y;", {31, 22, 13, 44}},
    {"DerivedFunctions", 2,
     "let v = vec3f(f32(me), 2, 3); dst[me] = u32(dot(v, v)) + clamp(me, 1u, 2u) * 100u;"
     "dst[2 + me] = extractBits(0xabcdu, me * 4u, 8u);", {113, 114, 0xcd, 0xbc}},
    {"Matrices", 2,
     "let m = mat2x2f(1, 2, 3, f32(me)); let v = m * vec2f(10, 1);"
     "dst[me * 2] = u32(v.x); dst[me * 2 + 1] = u32(v.y + m[me][0]);", {13, 21, 13, 24}},
    {"BitcastsSplitAndJoin", 1,
     "let h = bitcast<vec2h>(0x40003c00u + src[0]); dst[0] = u32(h.x); dst[1] = u32(h.y);"
     "let w = bitcast<vec2u>(vec4h(h.yx, h)); dst[2] = w.x; dst[3] = w.y;"
     "dst[4] = bitcast<u32>(f32(src[1]));", {1, 2, 0x3c004000, 0x40003c00, 0x3f800000}},
    {"CompositesComeApart", 2,
     "let p = Pair(vec2(me, 5u), array(7u, me + 8u, 9u)); dst[me] = p.a.yx[me] * 100u + p.b[me];",
     {507, 109}, "struct Pair { a: vec2u, b: array<u32, 3> }"},
    {"ALongCompositeKeepsItsOrder", 3,
     "let a = array(me, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, me * 50u);"
     "dst[me] = a[me * 9u] + a[17];", {17, 26, 117}},
    {"AConstantTableIsIndexed", 3, "dst[me] = table[2u - me];", {30, 20, 10},
     "const table = array(10u, 20u, 30u);"},
};

const Case control[] = {
    {"BranchesDiverge", 4,
     "var x = 1u; if me == 0u { x = 5u; } else if me < 3u { x += me; } dst[me] = x;", {5, 2, 3, 1}},
    {"LanesLeaveALoopAtTheirOwnTime", 4,
     "var i = 0u; var sum = 0u; while i < me { i++; sum += i; } dst[me] = sum * 10u + i;",
     {0, 11, 32, 63}},
    {"ContinueRunsTheContinuingBlock", 3,
     "var i = 0u; loop { if i == me { continue; } dst[me] += 1u << i;"
     "continuing { i++; break if i > me + 1u; } }", {0b10, 0b101, 0b1011}},
    {"BreakLeavesOnlyTheSwitch", 4,
     "for (var i = 0u; i < 2u; i++) { switch me + i { case 0u, 3u: { dst[me] += 1u; }"
     "case 1u: { continue; } default: { if me == 2u { break; } dst[me] += 10u; } }"
     "dst[me] += 100u; }", {101, 110, 201, 211}},
    {"ASwitchMatchesNegativeLabels", 3,
     "switch i32(me) - 1 { case -1: { dst[me] = 4u; } case 1, default: { dst[me] = 5u; }"
     "case 0: {} }", {4, 0, 5}},
    {"ReturnLeavesNestedLoops", 4, "dst[me] = root(me * 3u) + root(1u);", {1, 3, 4, 100},
     "fn root(n: u32) -> u32 { for (var i = 0u; i < 3u; i++) { loop {"
     "if i * i >= n { return i; } break; } } if n < 9u { return 3u; } return 99u; }"},
    {"AnInvocationThatReturnsDoesNoMore", 3, "if me == 1u { return; } dst[me] = 7u;", {7, 0, 7}},
    {"VariablesAreFreshInEachIteration", 2,
     "for (var i = 0u; i < 3u; i++) { var x: u32; var a: array<u32, 2>; x += 1u; a[me] += 2u;"
     "dst[me] += x + a[0] + a[1]; }", {9, 9}},
    {"AValueFromBeforeALoopOutlivesIt", 2,
     "let step = me + 3u; var x = 0u; for (var i = 0u; i < 3u; i++) { x += step;"
     "x += (me * 2u + i) * (me + i); } dst[me] = x;", {14, 32}},
    {"ALoadedValueIgnoresLaterStores", 2, "var x = me; let y = x; x = 9u; dst[me] = y + x;", {9, 10}},
    {"FewLanesOfManyAreActive", 1000,
     "var x = me; if me % 333u == 0u { x = x * 2u + 1u; }"
     "if me % 333u == 0u || me == 998u { dst[me / 333u + u32(me == 998u) * 2u] = x; }",
     {1, 667, 1333, 1999, 998}},
    {"PointersPassThroughCalls", 2,
     "var a = array(1u, 2u); bump(&a[me]); bump(&a[1]); put(&dst[me], a[0] * 100u + a[1]);",
     {1112, 122},
     "fn bump(p: ptr<function, u32>) { *p += 10u; }"
     "fn put(p: ptr<storage, u32, read_write>, x: u32) { *p = x; }"},
    {"PrivateVariablesBelongToOneInvocation", 3, "add(me); add(me); dst[me] = total;", {5, 7, 9},
     "var<private> total = 5u; fn add(x: u32) { total += x; }"},
};

const Case memory[] = {
    {"NestedArraysAreIndexedPerLane", 3,
     "var a: array<array<vec2u, 2>, 3>; a[me][me % 2u] = vec2(me + 1u, 8u); a[2][0].y += 1u;"
     "dst[me] = a[me][me % 2u].x * 100u + a[2][0][1];", {101, 201, 309}},
    {"WorkgroupMemoryIsShared", 4,
     "tile[me] = me + 1u; workgroupBarrier(); dst[me] = tile[3u - me];", {4, 3, 2, 1},
     "var<workgroup> tile: array<u32, 4>;"},
    {"AUniformLoadWaitsForTheStore", 3,
     "if me == 2u { flag = true; } dst[me] = u32(workgroupUniformLoad(&flag));", {1, 1, 1},
     "var<workgroup> flag: bool;"},
    {"LengthsFollowTheBinding", 1,
     "dst[0] = arrayLength(&src); dst[1] = u32(arrayLength64(&dst));", {8, 2}},
    {"RunsEndWithTheArray", 3,
     "let r = loadRun<4>(&src, me); storeRun(&dst, me, array(r[0] + r[3], r[1] + 1u));",
     {3, 2, 11, 6, 0}},
    {"AtomicsCombine", 4,
     "atomicAdd(&a[0], me); atomicSub(&a[1], me); atomicMax(&a[2], me); atomicOr(&a[3], 1u << me);"
     "atomicXor(&a[4], me + 1u); atomicMin(&least, -i32(me)); workgroupBarrier();"
     "atomicAnd(&a[3], ~(me & 2u)); workgroupBarrier();"
     "if me == 0u { for (var i = 0; i < 5; i++) { dst[i] = atomicLoad(&a[i]); }"
     "dst[5] = u32(atomicLoad(&least)); }", {6, minus(6), 3, 13, 4, minus(3)},
     "var<workgroup> a: array<atomic<u32>, 5>; var<workgroup> least: atomic<i32>;"},
    {"AtomicsGiveTheOldValueInLaneOrder", 3,
     "dst[me] = atomicExchange(&a, me + 5u); workgroupBarrier();"
     "let r = atomicCompareExchangeWeak(&a, 6u + me, 1u);"
     "dst[3 + me] = r.old_value * 10u + u32(r.exchanged);", {0, 5, 6, 70, 71, 10},
     "var<workgroup> a: atomic<u32>;"},
    {"AtomicsOnFloatsAndWideIntegers", 4,
     "atomicAdd(&x, 0.5 * f32(me)); atomicAdd(&n, 1lu << 31u); workgroupBarrier();"
     "if me == 0u { dst[0] = u32(atomicLoad(&x)); dst[1] = u32(atomicLoad(&n) >> 32u); }", {3, 2},
     "var<workgroup> x: atomic<f32>; var<workgroup> n: atomic<u64>;"},
    {"ALockTakenInALoopIsReleased", 3,
     "loop { if atomicCompareExchangeWeak(&lock, 0u, 1u).exchanged {"
     "dst[me] = atomicAdd(&turn, 1u); atomicStore(&lock, 0u); break; } }", {0, 1, 2},
     "var<workgroup> lock: atomic<u32>; var<workgroup> turn: atomic<u32>;"},
};

const Case strays[] = {
    {"LoadsGiveZero", 3, "dst[me] = src[6u + me] + 1u;", {7, 8, 1}},
    {"StoresAreDropped", 4, "dst[i32(me) - 1] = me + 1u;", {2, 3}},
    {"AWideIndexIsNotTruncated", 2, "dst[me] = src[(u64(me) << 32u) + 3lu];", {3, 0}},
    {"AnOffsetDoesNotWrap", 2, "dst[me] = src[(u64(me) << 62u) + 3lu];", {3, 0}},
    {"ANegativeNarrowIndexIsNotALargeOne", 2,
     "var a: array<u32, 300>; a[255] = 4u; a[0] = 1u; dst[me] = a[i8(0) - i8(me)];", {1, 0}},
    {"EachIndexHasItsOwnBound", 3,
     "var a = array(array(1u, 2u), array(3u, 4u)); a[0][me + 1u] = 9u;"
     "dst[me] = a[0][me] * 10u + a[1][0];", {13, 23, 3}},
    {"ValuesAreCheckedToo", 3, "let v = vec2(4u, 5u); dst[me] = v[me] + 1u;", {5, 6, 1}},
    {"AtomicsGiveZero", 2,
     "atomicStore(&a[me], 3u); let r = atomicCompareExchangeWeak(&a[me], 3u - me * 3u, 1u);"
     "dst[me] = atomicAdd(&a[me], 1u) + r.old_value * 10u + u32(r.exchanged) * 100u;", {131, 0},
     "var<workgroup> a: array<atomic<u32>, 1>;"},
    {"APointerKeepsItsFaultThroughACall", 2,
     "var a = array(vec2(1u, 2u)); dst[me] = swap(&a[me]) * 10u + a[0].y;", {27, 2},
     "fn swap(p: ptr<function, vec2u>) -> u32 { let old = (*p).y; (*p).y = 7u; return old; }"},
};

// In six lanes: a whole subgroup of four and a partial one.
const Case subgroups_of_4[] = {
    {"Add", 6, "dst[me] = subgroupAdd(me);", {6, 6, 6, 6, 9, 9}},
    {"Mul", 6, "dst[me] = u32(subgroupMul(f32(me + 1u)));", {24, 24, 24, 24, 30, 30}},
    {"MinAndMax", 6, "dst[me] = u32(subgroupMin(2 - i32(me)) + 10 * subgroupMax(i32(me)));",
     {29, 29, 29, 29, 47, 47}},
    {"Bits", 6, "dst[me] = subgroupAnd(me) * 100u + subgroupOr(me) * 10u + subgroupXor(me);",
     {30, 30, 30, 30, 451, 451}},
    {"Sums", 6, "dst[me] = subgroupExclusiveAdd(me) * 10u + subgroupInclusiveAdd(me);",
     {0, 1, 13, 36, 4, 49}},
    {"Products", 6, "dst[me] = subgroupExclusiveMul(2u) * 100u + subgroupInclusiveMul(me + 1u);",
     {101, 202, 406, 824, 105, 230}},
    {"Votes", 6, "dst[me] = u32(subgroupAll(me > 0u)) * 10u + u32(subgroupAny(me == 2u));",
     {1, 1, 1, 1, 10, 10}},
    {"Ballot", 6, "let b = subgroupBallot(me != 1u); dst[me] = b.x + b.y;", {13, 13, 13, 13, 3, 3}},
    {"Vectors", 6, "let v = subgroupAdd(vec2(me, 1u)); dst[me] = v.x * 10u + v.y;",
     {64, 64, 64, 64, 92, 92}},
    {"Broadcast", 6, "dst[me] = subgroupBroadcast(me, 1u);", {1, 1, 1, 1, 5, 5}},
    {"Shuffle", 6, "dst[me] = subgroupShuffle(me + 1u, 3u - me % 4u);", {4, 3, 2, 1, 0, 0}},
    {"ShuffleXor", 6, "dst[me] = subgroupShuffleXor(me, 1u);", {1, 0, 3, 2, 5, 4}},
    {"ShuffleUp", 6, "dst[me] = subgroupShuffleUp(me + 1u, 1u);", {0, 1, 2, 3, 0, 5}},
    {"ShuffleDown", 6, "dst[me] = subgroupShuffleDown(me, 1u);", {1, 2, 3, 0, 5, 0}},
    {"Quads", 4,
     "dst[me] = quadBroadcast(me, 2u) * 1000u + quadSwapX(me) * 100u + quadSwapY(me) * 10u +"
     "quadSwapDiagonal(me);", {2123, 2032, 2301, 2210}},
    {"OnlyActiveLanesTakePart", 6,
     "if me % 4u != 0u { dst[me] = subgroupAdd(me) * 100u + subgroupBroadcastFirst(me) * 10u +"
     "u32(subgroupElect()); }", {0, 611, 610, 610, 0, 551}},
};
// clang-format on

void check(std::span<const Case> cases, std::span<const Mode> modes, std::uint32_t width = 32) {
  for (const Case& item : cases) {
    for (Mode mode : modes) {
      mode.subgroup_size = width;
      SCOPED_TRACE(std::string(item.name) + ": " + describe(mode));
      const std::string source = "diagnostic(off, subgroup_uniformity); " +
                                 kernel_source(item.lanes, item.body, item.declarations);
      Words dst;
      EXPECT_NO_THROW(
          dst = TestKernel(source, mode).output(item.expected.size(), {0, 1, 2, 3, 4, 5, 6, 7}));
      EXPECT_EQ(dst, item.expected);
    }
  }
}

TEST(Interpreter, ComputesAsWgslDefines) { check(arithmetic, all_modes); }

TEST(Interpreter, FollowsEachInvocationsOwnPath) { check(control, all_modes); }

TEST(Interpreter, ReadsAndWritesEverySpace) { check(memory, all_modes); }

TEST(Interpreter, ForgivesAccessesOutOfBounds) { check(strays, forgiving_modes); }

TEST(Interpreter, RunsSubgroupsOfFour) { check(subgroups_of_4, all_modes, 4); }

TEST(Interpreter, RunsWideSubgroups) {
  const Case of_32{"Sum",
                   40,
                   "let sum = subgroupAdd(me); let votes = subgroupBallot(me % 2u == 1u);"
                   "if me % 32u == 0u { dst[me / 16u] = sum; dst[me / 16u + 1u] = votes.x; }",
                   {496, 0xaaaaaaaa, 284, 0xaa}};
  check({&of_32, 1}, all_modes, 32);
  const Case of_128{
      "Ballot",
      100,
      "let votes = subgroupBallot(me % 33u == 0u); if me < 4u { dst[me] = votes[me]; }",
      {1, 2, 4, 8}};
  check({&of_128, 1}, all_modes, 128);
}

}  // namespace
}  // namespace weft::interpreter
