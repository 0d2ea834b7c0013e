#include "compiler/wgsl/sources.hpp"

namespace weft::wgsl::test {
namespace {

TEST(WgslConstants, HaveTheValuesThatTheSpecificationGives) {
  for (const std::string fact : {
           "0x1F == 31 && 0X1fu == 31u && 0 == 0i && 1lu << 63 == 9223372036854775808lu",
           "0x1.8p1 == 3 && 0x.8 == .5 && 0x1p-149f > 0 && 0xAp+1h == 20 && 1.e2 == 100 && 2f == 2",
           "1e-400 == 0 && 1e-50f == 0 && 0.1lf == f64(0.1) && f64(0.1f) != 0.1lf",
           "1.00000005960464477539062500001f > 1f",
           "2 + 3 * 4 == 14 && 7 - 2 - 1 == 4 && 1--1 == 2 && --1 == 1 && -7 % 2 == -1",
           "1 / 2 == 0 && 1 / 2.0 == 0.5 && 4294967296 / 1048576 == 4096",
           "2147483647i + 1 == -2147483648 && 0u - 1 == 4294967295 && u8(200) + 100 == 44",
           "-1 << 63 == -9223372036854775807 - 1 && -8 >> 1 == -4 && 1u << 31 == 0x80000000",
           "~0 == -1 && (6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5 && !(true & false)",
           "i32(4294967295u) == -1 && u32(-3.9) == 0 && i32(-3.9) == -3 && bool(2) && f32(true) == "
           "1",
           "u32(1e20f) == 4294967040 && i8(300i) == 44 && bf16(257) == 256",
           "bitcast<u32>(1.0) == 0x3f800000 && bitcast<i32>(0xffffffff) == -1",
           "bitcast<f32>(-1082130432) == -1 && bitcast<u64>(vec2u(1, 1)) == 4294967297",
           "all(vec4(vec2(1, 2), 3, 4.5).wzyx == vec4(4.5, 3, 2, 1)) && vec3(7).b == 7",
           "all(2 * vec2(1, 2) + 1u == vec2u(3, 5)) && all(vec2() == vec2i())",
           "all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6)) && (2 * mat2x2f(1, 2, 3, 4))[1].x "
           "== 6",
           "mat2x3h(mat2x3(vec3(1), vec3(2f)))[1][2] == 2h",
           "array(1, 2.5, 3)[2] / 2 == 1.5 && array(array(1, 2), array(3u, 4))[0][1] == 2u",
           "array<vec2f, 3>()[2].y == 0 && array(vec2(1), vec2(2.5))[0].x == 1",
           "min(1, 2.5) == 1 && clamp(5, 1, 3) == 3 && sqrt(16) == 4 && countOneBits(7) == 3",
           "frexp(8.0).exp == 4 && modf(1.5).whole == 1 && select(1, 2, true) == 2",
           "true || 1 / 0 == 0",
           "!(false && array(1)[2] == i32(1e3 * 1e308) + (1i << 40) + i32(4294967296))",
       }) {
    EXPECT_TRUE(is_accepted("enable f16; const_assert " + fact + ";"));
    EXPECT_TRUE(is_refused({"enable f16; $const_assert !(" + fact + ");", "is false"}));
  }
}

TEST(WgslConstants, AreRefusedWhereTheSpecificationForbidsTheirValues) {
  expect_refused({
      {"const a: u32 = $-1;", "-1 does not fit in u32"},
      {"const a = u64($-1);", "-1 does not fit in u64"},
      {"const a = i8($128);", "128 does not fit in i8"},
      {"const a: vec2i = $vec2(1, 3000000000);", "3000000000 does not fit in i32"},
      {"const a: f32 = $1e39;", "does not fit in f32"},
      {"fn f() { let a = $4294967296; }", "does not fit in i32"},
      {"const a = 9223372036854775807 $+ 1;", "overflows"},
      {"const a = i32(-2147483648) $/ -1;", "overflows"},
      {"const a = 3e38f $* 2;", "infinity or a NaN"},
      {"const a = $sqrt(-1.0);", "infinity or a NaN"},
      {"const a = $bitcast<f32>(0x7f800000u);", "infinity or a NaN"},
      {"const a = $1i << 31;", "1 << 31 does not fit in i32"},
      {"const a = $2u << 31;", "does not fit in u32"},
      {"const a = $1 << 63;", "does not fit in abstract-int"},
      {kernel("dst[0] = src[0] >> $32;"), "less than the 32 bits of i32"},
      {kernel("dst[0] %= $0;"), "division by zero"},
      {kernel("_ = vec2(me) / $vec2(1, 0);"), "division by zero"},
      {kernel("dst[$-1] = 0;"), "the index -1 is negative"},
      {kernel("var a: array<i32, 4>; a[$4] = 0;"), "the index 4 is out of bounds"},
      {kernel("_ = vec2(me)[$2u];"), "out of bounds"},
      {kernel("_ = clamp(me, $3, 2);"), "(3) is greater than its high bound (2)"},
      {kernel("_ = smoothstep($1, 1, f32(me));"), "equals its high bound"},
      {kernel("_ = extractBits(me, $30, 3);"), "reach past the 32 bits"},
      {kernel("_ = ldexp(f32(me), $129);"), "at most 128"},
      {kernel("_ = subgroupBroadcast(1, $me);"), "must be a constant expression"},
      {kernel("_ = quadBroadcast(1, $4);"), "from 0 to 3"},
      {kernel("let a = 1; const b = $a;"), "known only at run time"},
      {"override a = 1; const b = $a;", "uses an override"},
      {"fn f() -> i32 { return 1; } const a = $f();", "must be a constant expression"},
      {"var<private> a = 1; var<private> b = $a;", "constant or override expression"},
  });
}

TEST(WgslTypes, CoverTheCoreAndTheExtensions) {
  expect_accepted({
      "struct S { a: vec3<i8>, b: array<bf16, 3>, c: mat2x2<f64>, d: array<atomic<f32>> }"
      "var<storage, read_write> s: S; var<workgroup> w: array<atomic<u64>, 2>;",
      "var<immediate> a: vec2u; var<push_constant> b: f32; var<uniform> c: array<f32, 4>;",
      "alias T = f32; const N = 4; fn f(x: i32) -> array<T, N> { return array(T(x), 1, 2, 3); }",
      "struct V { @builtin(position) p: vec4f, @location(0) @interpolate(flat) n: u32 }",
      "var<storage> huge: array<u8, 8589934592>; fn f() -> u8 { return huge[8589934591]; }",
      "override n = 4; alias A = array<f32, n>; var<workgroup> w: array<f32, n>;"
      "fn f(p: ptr<workgroup, A>) {} fn g() { f(&w); }",
      kernel("dst[i8(me)] = src[u64(me)]; let n: u64 = arrayLength64(&src);"),
  });
}

TEST(WgslTypes, AreRefusedWhereTheyCannotStand) {
  expect_refused({
      {"alias A = $vec3;", "must be written vec3<T>"},
      {"alias A = $f32<i32>;", "takes no template arguments"},
      {"alias A = vec2<$vec2f>;", "needs a scalar type"},
      {"alias A = mat2x2<$i32>;", "needs a float type"},
      {"alias A = atomic<$u8>;", "needs i32, u32"},
      {"alias A = $vec2h;", "enable f16;"},
      {"alias A = array<i32, $0>;", "greater than 0"},
      {"alias A = array<i32, $1.5>;", "must be an integer"},
      {"alias A = $array<array<i32>, 2>;", "runtime-sized"},
      {"struct S { a: $array<i32>, b: i32 }", "runtime-sized"},
      {"struct S { a: array<i32> } struct R { s: $S }", "runtime-sized"},
      {"struct S { a: $ptr<function, i32> }", "cannot be part of another type"},
      {"struct S { @align(3) $a: i32 }", "power of two"},
      {"struct S { @align(4) $a: vec4f }", "at least 16"},
      {"struct S { @size(2) $a: i32 }", "less than the 4 bytes"},
      {"var $a: i32;", "needs an address space"},
      {"var<uniform> $a: array<i32>;", "needs storage"},
      {"struct S { a: bool } var<storage> $a: S;", "not host-shareable"},
      {"var<storage> $a: atomic<i32>;", "<storage, read_write>"},
      {"var<private> $a: atomic<i32>;", "an atomic needs"},
      {"var<storage, $write> a: i32;", "'read' or 'read_write'"},
      {"var<uniform, $read> a: i32;", "only the storage address space"},
      {"var<workgroup> a = $1;", "cannot have an initializer"},
      {"override n = 1; var<private> $a: array<i32, n>;", "only a workgroup array"},
      {"override n = 1; var<workgroup> a: array<i32, n>; fn f() { _ = $a; }", "override>"},
      {"override $a = vec2(1);", "must be a scalar"},
      {"fn f() { var<private> $a: i32; }", "outside of any function"},
      {"fn f() { var a = 1; var $p = &a; }", "a pointer cannot be stored"},
      {"fn f(a: $array<i32>) {}", "a parameter cannot have the type"},
      {"fn f() -> $ptr<function, i32> {}", "a result cannot have the type"},
  });
}

TEST(WgslExpressions, AreRefusedWithTheTypesInvolved) {
  const std::string atomic = "var<workgroup> n: atomic<i32>;";
  expect_refused({
      {kernel("_ = me $+ 1i;"), "'+' does not take u32 and i32; convert one side"},
      {kernel("_ = vec2(me) $== me;"), "vec2<u32> and u32"},
      {kernel("_ = me $<< 1i;"), "shifts an integer by a u32"},
      {kernel("_ = true $^ true;"), "bool and bool"},
      {kernel("_ = $-me;"), "'-' does not take u32"},
      {kernel("_ = $!me;"), "'!' does not take u32"},
      {kernel("_ = $~true;"), "'~' does not take bool"},
      {kernel("_ = false && $1;"), "must be bool"},
      {kernel("let a: f32 = $me;"), "'a' must be f32, not u32; convert it with f32(...)"},
      {kernel("dst[0] = $1.5;"), "must be i32, not abstract-float"},
      {kernel("_ = src[$1.0];"), "an index must be an integer"},
      {kernel("_ = me$[0];"), "cannot be indexed"},
      {kernel("_ = vec2(me).$z;"), "vec2<u32> has no component 'z'"},
      {kernel("_ = vec4(me).$xg;"), "no component"},
      {kernel("_ = src.$length;"), "arrayLength"},
      {kernel("_ = $vec3(me, me);"), "needs 3 components"},
      {kernel("_ = vec2f($me, 1);"), "must be f32, not u32"},
      {kernel("_ = array(1i, $1u);"), "must be i32, not u32"},
      {kernel("_ = $array<i32, 2>(1);"), "needs 2 values, not 1"},
      {kernel("_ = $array();"), "needs template arguments"},
      {kernel("_ = $mat2x2f(1, 2, 3);"), "2 columns or 4 scalars"},
      {kernel("_ = $i32(vec2(1));"), "converts one scalar"},
      {kernel("_ = $sin(me);"), "'sin' does not take (u32); it takes\n"},
      {kernel("_ = $bitcast<u64>(me);"), "cannot bitcast u32 to u64"},
      {kernel("_ = $bitcast(me);"), "bitcast<T>(value)"},
      {kernel("_ = $&me;"), "'&' needs a variable"},
      {kernel("var v = vec2(1); _ = $&v.x;"), "address of a vector's component"},
      {kernel("_ = $*me;"), "'*' needs a pointer"},
      {kernel("_ = arrayLength($src);"), "take the address with '&'"},
      {kernel("_ = $n;", atomic), "use atomicLoad"},
      {kernel("$atomicAdd(&n, 1u);", atomic), "does not take"},
      {kernel("_ = loadRun<$3>(&src, 0);"), "power of two from 1 to 64, not 3"},
      {kernel("_ = loadRun<$128>(&src, 0);"), "power of two"},
      {kernel("var a: array<i32, 4>; _ = loadRun<2>($&a, 0);"), "storage or workgroup array"},
      {kernel("storeRun($&src, 0, array(1, 2));"), "read_write"},
      {kernel("storeRun(&dst, 0, $array(1u, 2u));"), "must be array<i32, 2>"},
  });
}

TEST(WgslStatements, AreRefusedWhenTheyBreakTheRulesOfAssignmentOrCalls) {
  const std::string functions =
      "fn f(p: ptr<function, i32>) {} @must_use fn g() -> i32 { return 1; }";
  expect_refused({
      {kernel("let a = 1; $a = 2;"), "cannot assign to 'a'; only a 'var' can change"},
      {kernel("$src[0] = 1;"), "<storage, read_write>"},
      {kernel("$u += 1;", "var<uniform> u: i32;"), "uniform memory is read-only"},
      {kernel("var v = vec3(1); $v.xy = vec2(1);"), "several components"},
      {kernel("var a = 1; let p = &a; $p = 1;"), "write through it with '*'"},
      {kernel("var a = 1.0; $a++;"), "must be an integer"},
      {kernel("var a = 1; $a *= vec2(1);"), "must be i32, not vec2<i32>"},
      {kernel("$f();", functions), "takes 1 argument, not 0"},
      {kernel("var a = 1; f($a);", functions), "take its address with '&'"},
      {kernel("f($&dst[0]);", functions), "not ptr<storage, i32, read_write>"},
      {kernel("var a = 1; _ = $f(&a);", functions), "does not return a value"},
      {kernel("$g();", functions), "must be used"},
      {kernel("$min(1, 2);"), "must be used"},
      {kernel("$vec2(1);"), "must be used"},
      {kernel("", "fn f() { $main(0); }"), "is an entry point"},
  });
}

TEST(WgslControlFlow, FollowsTheBehaviourAnalysis) {
  expect_accepted({
      kernel("_ = f(1);", "fn f(a: i32) -> i32 { if a > 0 { return 1; } else { return 2; } }"),
      kernel("_ = f(1);", "fn f(a: i32) -> i32 { loop { if a > 0 { return 1; } } }"),
      kernel("_ = f(1);", "fn f(a: i32) -> i32 { switch a { default { return 1; } } }"),
      kernel("_ = f(1);", "fn f(a: i32) -> i32 { { return 1; } let b = a; loop { break; } }"),
      kernel("loop { break; let a = me; continuing { dst[a] = 1; } }"),
      kernel("loop { let a = me; if a > 0 { continue; } continuing { break if a > 1; } }"),
      kernel("loop { continuing { loop { if me > 0 { continue; } break; } break if true; } }"),
      kernel("loop { continuing { switch me { default { break; } } break if true; } }"),
  });
  expect_refused({
      {"fn $f(a: i32) -> i32 { if a > 0 { return 1; } }", "can end without a 'return'"},
      {"fn $f() -> i32 { while true { return 1; } }", "can end without"},
      {"fn f() -> i32 { $return; }", "must return i32"},
      {"fn f() { $return 1; }", "must return nothing"},
      {"fn f() { return; _ = 1 $+ true; }", "does not take"},
      {kernel("if $me {}"), "a condition must be bool, not u32"},
      {kernel("$loop {}"), "never ends"},
      {kernel("$loop { continue; break; }"), "never ends"},
      {kernel("$break;"), "needs a loop or a switch"},
      {kernel("switch me { default { $continue; } }"), "needs a loop"},
      {kernel("loop { $break if true; }"), "last statement of 'continuing'"},
      {kernel("loop { continuing { $break if true; _ = 1; } }"), "last statement"},
      {kernel("loop { continuing { $break; } }"), "cannot 'break'"},
      {kernel("loop { continuing { $continue; } }"), "cannot 'continue'"},
      {kernel("loop { continuing { loop { $return; } } }"), "cannot 'return'"},
      {kernel("loop { if me > 0 { continue; } let a = me; continuing { break if $a > 1; } }"),
       "skips its declaration"},
      {kernel("$switch me { case 1 {} }"), "needs a 'default'"},
      {kernel("switch me { default {} $default {} }"), "given twice"},
      {kernel("switch me { case 1, $1u {} default {} }"), "the case 1 is given twice"},
      {kernel("switch me { case $1i {} default {} }"), "must be u32, not i32"},
      {kernel("switch me { case $me {} default {} }"), "constant expression"},
      {kernel("switch $1.0 { default {} }"), "must be an integer"},
  });
}

TEST(WgslEntryPoints, TakeOnlyBuiltInValuesAndAWorkgroupSize) {
  const std::string head = "@compute @workgroup_size(1) fn ";
  const std::string pair =
      "@group(0) @binding(0) var<uniform> a: i32; @group(0) @binding(0) var<uniform> ";
  expect_accepted({
      "struct In { @builtin(workgroup_id) a: vec3u, @builtin(subgroup_id) b: u32 } alias A = In;" +
          head + "f(in: A, @builtin(global_invocation_id) id: vec3<u64>) { _ = in.b; }",
      head + "f(@builtin(global_invocation_index) a: u32, @builtin(workgroup_index) b: u32) {}",
      pair + "b: i32;" + head + "f() { _ = a; }" + head + "g() { _ = b; }",
  });
  expect_refused({
      {"@compute fn $f() {}", "needs @workgroup_size"},
      {"@workgroup_size(1) fn $f() {}", "needs @compute"},
      {"@compute @workgroup_size($0) fn f() {}", "at least 1"},
      {"@compute @workgroup_size(1u, $1i) fn f() {}", "must be u32, not i32"},
      {"$@workgroup_size(1, 1, 1, 1) @compute fn f() {}", "1 to 3 arguments"},
      {head + "f() -> $i32 { return 1; }", "cannot return a value"},
      {head + "f($a: u32) {}", "needs @builtin"},
      {head + "f($@location(0) a: u32) {}", "cannot have @location"},
      {head + "f(@builtin($workgroupid) a: vec3u) {}", "did you mean 'workgroup_id'?"},
      {head + "f(@builtin($position) a: vec4f) {}", "not a built-in value of a compute kernel"},
      {head + "f(@builtin(workgroup_id) a: $u32) {}", "must be vec3<u32>, not u32"},
      {head + "f(@builtin(subgroup_id) a: u32, @builtin(subgroup_id) $b: u32) {}", "given twice"},
      {"fn f($@builtin(subgroup_id) a: u32) {}", "no entry point"},
      {pair + "$b: i32;" + head + "f() { _ = a + b; }", "share @group and @binding"},
  });
}

TEST(WgslSubgroupMatrices, AreNeitherShownNorSeenInABuffer) {
  const auto with_matrices = [](std::string_view statements) {
    return kernel(statements,
                  "enable subgroup_matrix; alias M = subgroup_matrix_right<f32, 8, 8>;"
                  "struct S { m: M } var<storage> bytes: buffer;");
  };
  expect_refused({
      {with_matrices("print($M(2));"), "cannot be shown"},
      {with_matrices("assert(me == 0, $S());"), "cannot be shown"},
      {with_matrices("_ = bufferView<$M>(&bytes, 0);"), "host-shareable"},
      {with_matrices("_ = bufferView<$array<S>>(&bytes, 0);"), "host-shareable"},
  });
}

}  // namespace
}  // namespace weft::wgsl::test
