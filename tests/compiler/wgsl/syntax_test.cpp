#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/sources.hpp"

namespace weft::wgsl::test {
namespace {

TEST(WgslSyntax, TakesAnyBlankSpaceCommentsAndUnicodeNames) {
  expect_accepted({
      "",
      "\xEF\xBB\xBF// a comment\r\nconst a = 1;\r\n;;",
      "/* outer /* inner */ still // outer */ const a = 1; // no line end",
      "const\u2028a\u200E=\u0085\v1\f;",
      "const Δέλτα = 1; const 朝焼け = Δέλτα; const _x = 朝焼け; const गुलाबी = _x;",
  });
}

TEST(WgslSyntax, RefusesWhatIsNoToken) {
  expect_refused({
      {"const a = 1; $/* /* */", "never closed"},
      {"const é = $#;", "unexpected character '#'"},
      {"\r\n\r\nconst a = $€;", "unexpected character U+20AC"},
      {"// $\xC3\x28", "not valid UTF-8"},
      {"const $\xED\xA0\x80 = 1;", "not valid UTF-8"},
      {std::string("// $\0", 5), "null character"},
      {"const $__a = 1;", "two underscores"},
      {"const $target = 1;", "'target' is a reserved word"},
      {"const $loop = 1;", "expected a name, but found the keyword 'loop'"},
      {"const $_ = 1;", "expected a name"},
  });
}

TEST(WgslSyntax, ShowsTheLineAndCountsColumnsAfterAByteOrderMark) {
  try {
    check({"a.wgsl",
           "\xEF\xBB\xBF"
           "const a = b;\r\n"});
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "a.wgsl:1:11: error: unknown name 'b'\nconst a = b;\n          ^");
  }
}

TEST(WgslSyntax, RefusesMalformedAndOversizedNumbers) {
  expect_refused({
      {"const a = $012;", "leading zero"},
      {"const a = $0x;", "not a number"},
      {"const a = $1.5u;", "not a number"},
      {"const a = $1e;", "not a number"},
      {"const a = $2147483648i;", "does not fit in i32"},
      {"const a = $4294967296u;", "does not fit in u32"},
      {"const a = $9223372036854775808;", "does not fit in abstract-int"},
      {"const a = $18446744073709551616lu;", "does not fit in u64"},
      {"const a = $1e39f;", "does not fit in f32"},
      {"const a = $1e999999999999999999999;", "does not fit in abstract-float"},
      {"const a = $0x1.0000001p0f;", "f32 cannot hold"},
      {"enable f16; const a = $65536h;", "does not fit in f16"},
      {"const a = $1h;", "enable f16;"},
  });
}

TEST(WgslSyntax, TellsTemplateListsFromComparisons) {
  expect_accepted({
      "alias A = array<vec2<f32>,2>; const a: array<vec2<f32>,2>= A();",
      "alias A = array<i32, 1 << 2>; alias B = array<i32, (8 >> 1)>; const b: B = A();",
      "alias A = array<i32, select(2, 3, 1 > 2),>;",
      "const a = 1; const_assert a < 2 || a > 3; const_assert (a < 2) == (a > 0);",
      "const a = 1; const_assert select(a <= 2, a >= 3, false);",
      kernel("var a = 1; if a < 2 { a >>= 1u; } for (; a < 4; a++) { a <<= 1u; }"),
  });
  expect_refused({
      {"const a = 1; const b = vec2($a < 2, a > -1);", "put a comparison in parentheses"},
      {"const a = 1; const b = vec2($a < 2, a > (0));", "'a' is a constant"},
      {"var<private> a: array$<f32;", "never closed"},
      {"alias A = vec2<$>;", "expected a template argument"},
  });
}

TEST(WgslSyntax, TakesTheWholeGrammarOfStatements) {
  expect_accepted({
      "enable f16, subgroups,; requires pointer_composite_access; diagnostic(off, a.b,);",
      "struct S { @align(16,) a: i32, @size(8) b: f32, }; fn f(a: i32, b: S,) { f2(1,); }"
      "fn f2(a: i32) {}",
      kernel(";; { ; } var<function> a = 0; (a) = 1; *&a += 1; (*(&a))--; _ = a; _ = &dst;"),
      kernel("switch me { case 1, 2, : {} case 3, default {} } switch (1) { default: {} }"),
      kernel("for (;;) { break; } for (f(); false; f()) {} while (false) {}", "fn f() {}"),
      kernel("@diagnostic(off, derivative_uniformity) if true @diagnostic(off, a.b) {} else {}"),
      kernel("loop @diagnostic(off, a.b) { continuing @diagnostic(off, a.b) { break if true; } }"),
      kernel("const_assert true; const_assert(1 < 2); const k = 2; let a: i32 = k;"),
  });
}

TEST(WgslSyntax, SaysWhatTheGrammarExpects) {
  expect_refused({
      {"const a = 1 $const b = 2;", "expected ';', but found the keyword 'const'"},
      {"const a$;", "expected '=' and a value for 'a'"},
      {"var<private> a$;", "expected a type or a value"},
      {"$let a = 1;", "use 'const'"},
      {"const a = 1; $enable f16;", "must come before all declarations"},
      {"struct S { $}", "at least one member"},
      {"struct S { a: i32$; }", "expected ',' or '}'"},
      {"fn f() ${ if true { }", "never closed"},
      {"fn f() { if true $return; }", "expected '{'"},
      {"fn f() { float $x = 1.0; }", "a declaration starts with"},
      {"fn f() { $1 + 2; }", "expected a statement"},
      {"fn f() { $@must_use return; }", "takes no attributes"},
      {"fn f() { for (;; $var a = 1) {} }", "expected an assignment or a call"},
      {"const a = 1 & 2 $| 3;", "mixing '&' and '|' needs parentheses"},
      {"const a = true && true $|| true;", "mixing '&&' and '||'"},
      {"const a = 1 + 2 $<< 3;", "mixing '+' and '<<'"},
      {"const a = 1 == 2 $== true;", "mixing '==' and '=='"},
      {"const a = ($", "but the source ends"},
  });
}

TEST(WgslNames, ResolveInAnyOrderAndMayHidePredeclaredOnes) {
  expect_accepted({
      "fn f() -> A { return A(n); } alias A = S; struct S { a: i32 } const n = m; const m = 1;",
      "alias f32 = i32; const a: f32 = 1i; fn min() {} fn g() { min(); }",
      "fn f(i32: i32) -> i32 { let vec2 = i32; { let vec2 = vec2 + 1; } return vec2; }",
      "const a = 1; fn f() { const_assert a == 1; const a = a + 1; const_assert a == 2; }",
      "fn f() { let f = 1; for (var i = 0; i < f; i++) { let i = 2.5; } }",
  });
}

TEST(WgslNames, AreRefusedWhenRepeatedCyclicUnknownOrOfTheWrongKind) {
  expect_refused({
      {"const a = 1;\nfn $a() {}", "'a' is already declared, on line 1"},
      {"fn f(a: i32) { let $a = 1; }", "already declared"},
      {"struct S { a: i32, $a: i32 }", "already has a member 'a'"},
      {"const a = b; const b = $a;", "'a' depends on itself (a -> b -> a)"},
      {"struct S { a: array<$S, 2> }", "depends on itself"},
      {"fn f() { g(); } fn g() { $f(); }", "no recursion"},
      {"fn f() { { let a = 1; } _ = $a; }", "unknown name 'a'"},
      {"fn f(count: i32) { _ = $cuont; }", "did you mean 'count'?"},
      {"fn f() { $workgroupbarrier(); }", "did you mean 'workgroupBarrier'?"},
      {"var<private> a: $float;", "unknown type 'float'; did you mean 'f32'?"},
      {"struct S { mass: f32 } const a = S().$mas;", "did you mean 'mass'?"},
      {"var<$storge> a: i32;", "did you mean 'storage'?"},
      {"const read = 1; var<storage, $read> a: i32;", "not an access mode"},
      {"fn f() { let min = 1; _ = $min(1, 2); }", "'min' is a value (declared on line 1), not a"},
      {"const a = $i32;", "'i32' is a type, not a value"},
      {"const a = 1; var<private> b: $a;", "not a type"},
  });
}

TEST(WgslAttributes, AreCheckedForNamePlaceAndArguments) {
  expect_refused({
      {"$@compte fn f() {}", "did you mean 'compute'?"},
      {"$@group(0) var<private> a: i32;", "@group cannot stand on a private"},
      {"$@id(0) const a = 1;", "@id cannot stand on"},
      {"@group(0) $@group(1) var<uniform> a: i32;", "given twice"},
      {"$@group var<uniform> a: i32;", "takes 1 argument, not 0"},
      {"@group($-1) var<uniform> a: i32;", "must be from 0"},
      {"@binding($1.0) var<uniform> a: i32;", "must be an integer"},
      {"@id(1) override a = 1; @id(1) override $b = 1;", "already belongs to 'a'"},
      {"@id(65536) override $a = 1;", "at most 65535"},
      {"@must_use fn $f() {}", "returns nothing"},
      {"struct S { @builtin($postion) a: vec4f }", "did you mean 'position'?"},
      {"struct S { @location($1.5) a: f32 }", "must be an integer"},
      {"struct S { @location(0) @interpolate(flat, $last) a: u32 }", "unknown sampling"},
      {"enable $f17;", "did you mean 'f16'?"},
      {"requires $magic;", "unknown language feature"},
      {"diagnostic($loud, a);", "unknown severity"},
      {"diagnostic(off, a.b); $diagnostic(error, a.b);", "conflicts"},
  });
}

}  // namespace
}  // namespace weft::wgsl::test
