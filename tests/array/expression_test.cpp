#include "weft/expression.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <string>
#include <vector>

#include "support/errors.hpp"
#include "weft/ops.hpp"

// What each function computes is compared with NumPy in tests/cli. These tests are of the language.

namespace weft {
namespace {

using test::fails;

Variables variables() {
  return {{"a", Array({1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f}, Shape{2, 3})},
          {"bytes", Array({std::uint8_t{200}, std::uint8_t{100}})},
          {"half", 0.5},
          {"two", 2}};
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

struct Result {
  std::string_view text;
  DType dtype;
  Shape shape;
  std::vector<double> values;
};

void expect_results(const std::vector<Result>& results) {
  for (const Result& expected : results) {
    SCOPED_TRACE(expected.text);
    const Array actual = evaluate(expected.text, variables());
    EXPECT_EQ(name_of(actual.dtype()), name_of(expected.dtype));
    EXPECT_EQ(actual.shape(), expected.shape);
    EXPECT_EQ(actual.to_vector<double>(), expected.values);
  }
}

TEST(Expression, IntegersFollowPythonsGrammarAndArithmetic) {
  const std::vector<std::pair<std::string_view, std::int64_t>> cases = {
      {"1 + 2 * 3", 7},
      {"10 - 4 - 3", 3},
      {"-2**2", -4},
      {"(-2)**2", 4},
      {"2**3**2", 512},
      {"-7 // 2", -4},
      {"7 // -2", -4},
      {"-7 % 3", 2},
      {"7 % -3", -2},
      {"2 * 7 % 4", 2},
      {"1 << 2 + 1", 8},
      {"-9 >> 1", -5},
      {"-1 >> 1000", -1},
      {"6 | 1 ^ 3 & 2", 7},
      {"~5", -6},
      {"+-+3", -3},
      {"True + True", 2},
      {"0x1e+1", 31},
      {"0o17 + 0b11", 18},
      {"1_000", 1000},
      {"2**64 // 2**62", 4},
      {"-9223372036854775808", INT64_MIN},
      {"(-1)**(10**30 + 1)", -1},
      {"two * a.shape[-1] + a.size + a.ndim", 14},
      {"\xEF\xBB\xBF(1 +\r\n\t2)", 3},
  };
  for (const auto& [text, value] : cases) {
    const Array result = evaluate(text, variables());
    EXPECT_EQ(result.dtype(), DType::i64) << text;
    EXPECT_EQ(result.item<std::int64_t>(), value) << text;
  }
}

TEST(Expression, FloatsAndTruthsFollowPython) {
  expect_results({
      {"1 / 4", DType::f64, {}, {0.25}},
      {"2**-1", DType::f64, {}, {0.5}},
      {"-7.5 // 2", DType::f64, {}, {-4}},
      {"1 // 0.1", DType::f64, {}, {9}},
      {"-7.5 % 2", DType::f64, {}, {0.5}},
      {".5 + 1. + 25e-2", DType::f64, {}, {1.75}},
      {"[1e999, 1e-999]", DType::f64, {2}, {INFINITY, 0}},
      {"True & False", DType::boolean, {}, {0}},
      {"1 | 2 == 3", DType::boolean, {}, {1}},
      {"nan != nan", DType::boolean, {}, {1}},
      {"2**53 + 1 > 2.0**53", DType::boolean, {}, {1}},
  });
}

TEST(Expression, NumbersStayWeakUntilAFunctionMakesAnArrayOfThem) {
  expect_results({
      {"bytes + (two**2 * 25)", DType::u8, {2}, {44, 200}},
      {"a[0] * (half / 2)", DType::f32, {3}, {0.25, 0.5, 0.75}},
      {"a[0, 0] * 2**100", DType::f32, {}, {0x1p100}},
      {"a[0, 0] * sqrt(4)", DType::f64, {}, {2}},
      {"a[0, 0] * float32(sqrt(4))", DType::f32, {}, {2}},
  });
}

TEST(Expression, SubscriptsCallsAndLists) {
  expect_results({
      {"a[::-1, 1:]", DType::f32, {2, 2}, {5, 6, 2, 3}},
      {"a[None, ..., -1,]", DType::f32, {1, 2}, {3, 6}},
      {"a[1][None:two:]", DType::f32, {2}, {4, 5}},
      {"a[()].T[2]", DType::f32, {2}, {3, 6}},
      {"sum(keepdims=True, a=a, axis=(0, -1),)", DType::f32, {1, 1}, {21}},
      {"a.reshape(3, 2).max(0).astype('i16')", DType::i16, {2}, {5, 6}},
      {"[[1], [True]]", DType::i64, {2, 1}, {1, 1}},
      {"[]", DType::f64, {0}, {}},
      {"a.shape", DType::i64, {2}, {2, 3}},
  });
}

TEST(Expression, NumbersBeyondATypeDivideCompareAndClip) {
  expect_results({
      {"bytes / 2**64", DType::f64, {2}, {0x1p-64 * 200, 0x1p-64 * 100}},
      {"full(1, 2**64 - 1) < 2**64", DType::boolean, {1}, {1}},
      {"-2**63 - 1 >= full(1, -2**63)", DType::boolean, {1}, {0}},
      {"clip(bytes, None, 300)", DType::u8, {2}, {200, 100}},
      {"clip(bytes, -1)", DType::u8, {2}, {200, 100}},
      {"clip(bytes, max=150)", DType::u8, {2}, {150, 100}},
  });
}

TEST(Expression, AScalarReducesAlongItsFirstOrLastAxis) {
  expect_results({
      {"sum(a[1, 2], axis=0)", DType::f32, {}, {6}},
      {"max(a[1, 2], axis=-1, keepdims=True)", DType::f32, {}, {6}},
  });
}

TEST(Expression, AVariableHidesAConstantButNotAFunction) {
  EXPECT_EQ(evaluate("abs(e) + abs", {{"e", -3}, {"abs", 4}}).item<int>(), 7);
}

struct Fault {
  std::string text;
  std::string_view place;
  std::string_view cause;
};

void expect_faults(ErrorCode code, const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    const std::string start = "expression:" + std::string(fault.place) + ": error: ";
    EXPECT_TRUE(fails(code, {start, fault.cause, "^"}, [&] { evaluate(fault.text, variables()); }))
        << fault.text.substr(0, 80);
  }
}

TEST(Expression, FaultsOfSyntaxAndNamesAreLocated) {
  expect_faults(ErrorCode::invalid_source,
                {
                    {"", "1:1", "expected a value, found the end"},
                    {"(1 +\n 2", "2:3", "expected ',' or ')'"},
                    {"a a", "1:3", "expected an operator, found 'a'"},
                    {"a[]", "1:3", "expected an index"},
                    {"a[1:2:3:4]", "1:8", "found ':'"},
                    {"a.", "1:3", "expected a name"},
                    {"a $ 1", "1:3", "unexpected character"},
                    {"'open", "1:1", "closing quote"},
                    {"1 + 2a", "1:5", "'2a'"},
                    {"010", "1:1", "'010'"},
                    {"3k", "1:1", "'3k' is not a number"},
                    {"0 < a < 1", "1:7", "do not chain"},
                    {"a and a", "1:3", "(x) & (y)"},
                    {"not a", "1:1", "~(x)"},
                    {"sum(axis=0, a)", "1:13", "follows one with a keyword"},
                    {"1 + bytse", "1:5", "unknown name 'bytse'; did you mean 'bytes'?"},
                    {"maximun(a, 1)", "1:1", "unknown function 'maximun'; did you mean 'maximum'?"},
                    {"np.sum(a)", "1:1", "without the 'np.'"},
                    {"sqrt", "1:1", "is a function"},
                    {"a.flat", "1:3", "unknown attribute 'flat'"},
                });
}

TEST(Expression, FaultsOfValuesAreLocated) {
  expect_faults(
      ErrorCode::invalid_argument,
      {
          {"a + bytes", "1:3", "(2, 3)"},
          {"1 // 0", "1:3", "division by zero"},
          {"1.5 & 1", "1:5", "takes integers"},
          {"1 << -1", "1:3", "negative"},
          {"(-8) ** 0.5", "1:6", "not a finite real number"},
          {"bytes + 2**64", "1:7", "64 bits"},
          {"sqrt()", "1:1", "sqrt: 'x' is missing"},
          {"sqrt(a, a)", "1:1", "at most 1 argument"},
          {"sum(a, 0, axis=1)", "1:1", "'axis' is given twice"},
          {"sum(a, axes=1)", "1:1", "no parameter 'axes'; it takes a, axis"},
          {"sum(a, axis=0.5)", "1:1", "sum: 'axis' must be an integer, not the float 0.5"},
          {"sum(a, axis=2**32)", "1:1", "32 bits"},
          {"astype(a, 'f33')", "1:1", "not the string 'f33'"},
          {"a[True]", "1:2", "not True"},
          {"a.shape[2]", "1:8", "out of bounds"},
          {"array([[1], 2])", "1:1", "differ in length"},
          {"[1, 2] * 2", "1:8", "array([...])"},
          {"f32", "1:1", "the result must be an array"},
      });
}

TEST(Expression, NestingAndIntegersHaveLimits) {
  EXPECT_EQ(evaluate(repeated("(", 200) + "7" + repeated(")", 200)).item<int>(), 7);
  expect_faults(ErrorCode::limit_exceeded,
                {
                    {repeated("(", 100'000), "1:202", "limit of 200"},
                    {repeated("[", 100'000), "1:202", "limit of 200"},
                    {repeated("-", 100'000) + "1", "1:202", "limit of 200"},
                    {repeated("a**", 100'000) + "1", "1:604", "limit of 200"},
                    {"9**9**9", "1:2", "128 bits"},
                    {"1 << 10**30", "1:3", "128 bits"},
                    {repeated("9", 40), "1:1", "128 bits"},
                });
}

TEST(Expression, FlatChainsHaveNoLimit) {
  EXPECT_EQ(evaluate("0" + repeated(" + 1", 100'000)).item<int>(), 100'000);
  EXPECT_EQ(evaluate("a" + repeated(".T", 100'001), variables()).shape(), (Shape{3, 2}));
  EXPECT_EQ(evaluate("x" + repeated(" + x", 4'999), {{"x", Array({1})}}).item<int>(), 5'000);
}

TEST(Expression, AnyWordsGiveAnArrayOrALocatedError) {
  const std::vector<std::string> words = {"a",    "two", "0", "-1", "2.5", "None", "...", "f32",
                                          "sum(", "(",   ")", "[",  "]",   ",",    ":",   ".T",
                                          "**",   "//",  "<", "<<", "~",   "axis="};
  EXPECT_TRUE(rc::check([&] {
    for (int round = 0; round < 50; ++round) {
      std::string text;
      for (int count = *rc::gen::inRange(1, 9); count > 0; --count) {
        text += *rc::gen::elementOf(words) + " ";
      }
      try {
        RC_ASSERT(evaluate(text, variables()).valid());
      } catch (const Error& error) {
        RC_ASSERT(std::string_view(error.what()).starts_with("expression:1:"));
      }
    }
  }));
}

}  // namespace
}  // namespace weft
