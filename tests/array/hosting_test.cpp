// What a host language, such as Python, needs of arrays beyond the C++ API.

#include <complex>
#include <functional>
#include <optional>

#include "array/expression/in_place.hpp"
#include "array/expression/literal.hpp"
#include "array/fixture.hpp"
#include "array/location.hpp"
#include "array/printing.hpp"
#include "base/misuse.hpp"
#include "weft/expression.hpp"
#include "weft/manipulation.hpp"

namespace weft::test {
namespace {

using expression::Complex;
using expression::literal_array;
using expression::operate_in_place;
using expression::Sequence;
using expression::Value;
using Complexes = std::vector<std::complex<double>>;

class Hosting : public testing::Test {
 protected:
  void SetUp() override { set_default_device(check); }
  void TearDown() override { set_default_device({}); }

  Device check = open_device("check");
};

Value number(Number value) { return {expression::scalar_of(value)}; }

std::optional<Misuse> misuse_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const MisuseError& error) {
    return error.kind();
  }
  return std::nullopt;
}

TEST_F(Hosting, LiteralsGoStraightToTheirTypeWithNoKernel) {
  const std::uint64_t before = check.statistics().dispatches;
  const Value wide{Sequence{{number(1), number(UINT64_MAX)}}};
  EXPECT_THAT(literal_array(wide, DType::u64).to_vector<std::uint64_t>(),
              testing::ElementsAre(1, UINT64_MAX));
  const Value mixed{Sequence{{number(true), {Complex{2, 3}}}}};
  EXPECT_EQ(literal_array(mixed).to_vector<std::complex<double>>(), (Complexes{1, {2, 3}}));
  EXPECT_EQ(check.statistics().dispatches, before);
  EXPECT_EQ(misuse_of([&] { literal_array(wide, DType::i64); }), Misuse::overflow);
  EXPECT_EQ(misuse_of([&] { literal_array(mixed, DType::f32); }), Misuse::type);
}

TEST_F(Hosting, MisuseHasItsKind) {
  const Array x = zeros({2, 3});
  EXPECT_EQ(misuse_of([&] { x[2]; }), Misuse::index);
  EXPECT_EQ(misuse_of([&] { sum(x, {.axis = 2}); }), Misuse::axis);
  EXPECT_EQ(misuse_of([&] { invert(x); }), Misuse::type);
}

TEST_F(Hosting, EveryOperatorWorksInPlace) {
  const Array x({1, 2, 3, 4}, Shape{2, 2});
  operate_in_place("**", x, number(2));
  operate_in_place("//", x, number(2));
  operate_in_place("@", x, {x});
  EXPECT_EQ(doubles(x), (Doubles{8, 16, 32, 72}));
  EXPECT_EQ(misuse_of([&] { operate_in_place("**", x, number(0.5)); }), Misuse::type);
  EXPECT_TRUE(refused({"shape (2,)"}, [&] { operate_in_place("@", x, {x[0]}); }));
}

TEST_F(Hosting, AnExpressionIsWhereItsInputsAre) {
  const Device cpu = open_device("cpu");
  const Array free({1.0f}), moved = arrays::to_device(free, cpu);
  EXPECT_FALSE(arrays::settled_device_of(Array({1.0f}) + 1));
  EXPECT_EQ(arrays::expected_device(Array({1.0f}) + 1), check);
  EXPECT_EQ(arrays::expected_device(sum(Array({1.0f}) * (moved + 1))), cpu);
  EXPECT_EQ(arrays::to_device(moved, cpu).buffer().native_address(),
            moved.buffer().native_address());
}

TEST_F(Hosting, OnlyTheEdgesOfALargeArrayAreShown) {
  EXPECT_EQ(arrays::array_text(reshape(arange(2000), {2, 1000})),
            "[[   0    1    2 ...  997  998  999]\n [1000 1001 1002 ... 1997 1998 1999]]");
}

TEST_F(Hosting, TheStandardsOptionsAreThere) {
  const auto complexes = [](const char* text) {
    return evaluate(text).to_vector<std::complex<double>>();
  };
  EXPECT_EQ(complexes("linspace(1, 3+2j, 3)"), (Complexes{1, {2, 1}, {3, 2}}));
  EXPECT_EQ(complexes("full_like(zeros(1, c64), 2j)"), (Complexes{{0, 2}}));
  EXPECT_EQ(doubles(evaluate("isin([1, 2], [2], invert=True)")), (Doubles{1, 0}));
  EXPECT_EQ(doubles(evaluate("a = zeros(1); reshape(a, 1, copy=True)[0] = 1; a")), (Doubles{0}));
  EXPECT_TRUE(
      refused({"without a copy"}, [] { evaluate("reshape(ones((2, 3)).T, 6, copy=False)"); }));
}

}  // namespace
}  // namespace weft::test
