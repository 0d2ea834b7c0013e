#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/sources.hpp"

namespace weft::wgsl::test {
namespace {

std::string with_functions(std::string_view statements) {
  return kernel(statements, R"(
    var<workgroup> tile: array<u32, 4>;
    var<private> own: u32;
    fn sync() { workgroupBarrier(); }
    fn sync_if(a: u32, b: u32) { if a > 0 { sync(); } }
    fn sync_if_held(p: ptr<function, u32>) { if *p > 0 { sync(); } }
    fn first(a: u32, b: u32) -> u32 { return a; }
    fn sign_of(a: u32) -> u32 { if a > 0 { return 1; } return 0; }
    fn read_own() -> u32 { return own; }
    fn put(p: ptr<function, u32>, a: u32) { *p = a; })");
}

TEST(WgslUniformity, AcceptsBarriersThatAllInvocationsReach) {
  for (const std::string_view statements : {
           "if me > 0 { dst[0] = 1; } sync();",
           "if src[0] > 0 && arrayLength(&dst) > 1 { sync(); }",
           "for (var i = 0u; i < me; i++) { if i == 3 { break; } } sync();",
           "for (var i = 0; i < 4; i++) { sync(); if me > 0 { dst[i] = 1; } }",
           "switch me { case 1 { break; } default {} } sync();",
           "var a = me; a = 1; if a > 0 { sync(); }",
           "var a = me; if src[0] > 0 { a = 1; } else { a = 2; } sync_if(a, me);",
           "var a = 1u; if src[0] > 0 { a = me; return; } sync_if(a, 0);",
           "var a = 1u; if src[0] > 0 { a = me; } else { sync_if(a, 0); }",
           "var a = 1u; loop { a = me; a = 2; if src[0] > 0 { break; } a = me; } sync_if(a, 0);",
           "loop { var a = 1u; sync_if(a, 0); a = me; continuing { break if src[0] > 0; } }",
           "var a = me; put(&a, 1); sync_if_held(&a);",
           "sync_if(first(1, me), me);",
           "sync_if(workgroupUniformLoad(&tile[1]), 0);",
           "return; if me > 0 { sync(); }",
       }) {
    EXPECT_TRUE(is_accepted(with_functions(statements)));
  }
}

TEST(WgslUniformity, RefusesBarriersThatSomeInvocationsMayMiss) {
  for (const std::string_view statements : {
           "if me > 0 { $storageBarrier(); }",
           "if me > 0 { return; } $sync();",
           "switch me { case 1 { $sync(); } default {} }",
           "for (var i = 0u; i < me; i++) { $sync(); }",
           "loop { $sync(); continuing { break if me > 0; } }",
           "for (var i = 0; i < 4; i++) { if me > 0 { continue; } $sync(); }",
           "loop { if me > 0 { return; } if src[0] > 0 { break; } } $sync();",
           "_ = me > 0 && $workgroupUniformLoad(&tile[0]) > 0;",
           "_ = $workgroupUniformLoad(&tile[me]);",
           "if dst[0] > 0 { $sync(); }",
           "if src[me] > 0 { $sync(); }",
           "$sync_if(tile[0], 0);",
           "$sync_if(read_own(), 0);",
           "$sync_if(sign_of(me), 0);",
           "$sync_if(subgroupAdd(1u), 0);",
           "var a = 0u; if me > 0 { a = 1; } $sync_if(a, 0);",
           "var a = me; if src[0] > 0 { a = 1; } $sync_if(a, 0);",
           "var a = vec2(me); a.x = 1; $sync_if(a.x, 0);",
           "var a = 0u; for (var i = 0; i < 4; i++) { $sync_if(a, 0); a = me; }",
           "var a = 0u; loop { a++; if a > me { break; } } $sync_if(a, 0);",
           "var a = me; loop { if src[0] > 0 { break; } a = 1; break; } $sync_if(a, 0);",
           "var a = 0u; while src[0] > 0 { $sync_if(a, 0); a = me; if true { continue; } a = 0; }",
           "var a = 0u; loop { if src[0] > 0 { a = me; if src[1] > 0 { break; } a = 0; }"
           "  if src[2] > 0 { break; } } $sync_if(a, 0);",
           "var a = 0u; loop { if src[0] > 0 { a = 1; if src[1] > 0 { break; } a = me; }"
           "  break; } $sync_if(a, 0);",
           "var a = me; loop { if src[0] > 0 { a = 1; break; } break; } $sync_if(a, 0);",
           "var a = 0u; put(&a, me); $sync_if_held(&a);",
       }) {
    EXPECT_TRUE(is_refused({with_functions(statements), "can differ between invocations"}));
  }
}

TEST(WgslUniformity, NamesTheBarrierAndTheCause) {
  expect_refused({
      {with_functions("$sync_if(me, 0);"),
       "'workgroupBarrier' (line 4, reached through 'sync_if') needs uniform control flow, but "
       "whether it runs depends on local_invocation_index"},
      {with_functions("if tile[0] > 0 { $workgroupBarrier(); }"), "what is read from 'tile'"},
  });
}

TEST(WgslUniformity, JudgesSubgroupOperationsWithinASubgroup) {
  expect_accepted({
      "@compute @workgroup_size(64) fn f(@builtin(subgroup_id) id: u32) {"
      "  if id == 0 { _ = subgroupAdd(1); } }",
      kernel("if subgroupAny(me > 0) { _ = subgroupShuffleUp(me, subgroupMax(me)); }"),
      kernel("_ = subgroupShuffle(me, me);"),
  });
  expect_refused({
      {kernel("if me > 0 { _ = $subgroupAdd(1); }"), "diagnostic(off, subgroup_uniformity)"},
      {kernel("if subgroupElect() { _ = $subgroupAdd(1); }"), "the result of subgroupElect"},
      {kernel("_ = $subgroupShuffleXor(1, me);"), "needs a uniform argument"},
  });
}

TEST(WgslUniformity, ObeysTheNearestFilterForSubgroupsButNotForBarriers) {
  const std::string divergent = "if me > 0 { _ = subgroupAdd(1); }";
  const std::string off = "diagnostic(off, subgroup_uniformity)";
  expect_accepted({kernel(divergent, off + ";"), kernel("@" + off + divergent)});
  expect_refused({
      {kernel("@" + off + "{}" + divergent), "uniform control flow"},
      {kernel("@diagnostic(error, subgroup_uniformity)" + divergent, off + ";"), "uniform control"},
      {kernel("if me > 0 { workgroupBarrier(); }", off + ";"), "uniform control flow"},
  });
  const Summary summary =
      check({"a.wgsl",
             kernel(divergent, "diagnostic(warning, subgroup_uniformity); diagnostic(off, x);")});
  ASSERT_EQ(summary.warnings.size(), 2);
  EXPECT_TRUE(summary.warnings[0].starts_with("a.wgsl:1:59: warning: unknown diagnostic rule 'x'"));
  EXPECT_TRUE(summary.warnings[1].starts_with("a.wgsl:5:17: warning: 'subgroupAdd' needs uniform"));
}

TEST(WgslAliasing, RefusesTwoNamesForOneVariableOnlyIfOneWrites) {
  const std::string functions = R"(
    alias P = ptr<function, i32>;
    var<private> g: i32;
    var<private> h: i32;
    fn copy(a: P, b: P) { *a = *b; }
    fn copy_later(a: P, b: P) { copy(a, b); }
    fn sum(a: P, b: P) -> i32 { return *a + *b; }
    fn read_g() -> i32 { return g; }
    fn from_g(p: ptr<private, i32>) { *p = read_g(); }
    fn to_g(p: ptr<private, i32>) { g = *p; }
    fn plus_g(p: ptr<private, i32>) -> i32 { return *p + g; })";
  expect_accepted({
      kernel("var a = 1; var b = 2; copy_later(&a, &b); _ = sum(&a, &a);", functions),
      kernel("from_g(&h); to_g(&h); _ = plus_g(&g);", functions),
  });
  expect_refused({
      {kernel("var a = 1; $copy_later(&a, &a);", functions), "two pointers into 'a'"},
      {kernel("var a = array(1, 2); let p = &a[0]; $copy(p, &a[1]);", functions), "two pointers"},
      {kernel("$from_g(&g);", functions), "uses 'g' both by name and through the pointer 'p'"},
      {kernel("$to_g(&g);", functions), "both by name"},
  });
}

}  // namespace
}  // namespace weft::wgsl::test
