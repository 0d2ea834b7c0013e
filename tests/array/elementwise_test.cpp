#include <algorithm>
#include <cmath>

#include "fixture.hpp"

namespace weft::test {
namespace {

using enum DType;
using testing::ElementsAre;
using Elementwise = ArraysOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Elementwise, every_device(), device_name);

using Real = long double;

// Special values, then numbers of both signs from 2^-30 to 2^30, all exact in f32.
Doubles samples(unsigned seed) {
  Doubles values{0.0,  -0.0,     1,         -1,           0.5,      1.5,
                 -2.5, infinity, -infinity, not_a_number, 0x1p-140, 0x1p127};
  const std::vector<float> random = random_floats(489, -2, 2, seed);
  for (std::size_t i = 0; i < random.size(); ++i) {
    values.push_back(
        std::ldexp(random[i], i % 2 == 0 ? 0 : static_cast<int>((i * seed) % 61) - 30));
  }
  return values;
}

// The distance from `exact`, in units in the last place of T.
template <class T>
double ulps(double actual, Real exact) {
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(rounded) || std::isnan(actual)) {
    return std::isnan(rounded) && std::isnan(actual) ? 0 : infinity;
  }
  if (std::isinf(rounded)) return actual == rounded ? 0 : infinity;
  const T magnitude = std::abs(rounded);
  const Real unit = std::nextafter(magnitude, std::numeric_limits<T>::infinity()) - magnitude;
  return static_cast<double>(std::abs(actual - exact) / unit);
}

double ulps(DType type, double actual, Real exact) {
  return type == f32 ? ulps<float>(actual, exact) : ulps<double>(actual, exact);
}

struct Unary {
  const char* name;
  Array (*function)(const Operand&);
  Real (*reference)(Real);
  double most_ulps = 4;
};

const Unary unary_functions[] = {
    {"abs", abs, std::fabs, 0},
    {"floor", floor, std::floor, 0},
    {"ceil", ceil, std::ceil, 0},
    {"round", round, std::nearbyint, 0},
    {"trunc", trunc, std::trunc, 0},
    {"negative", negative, [](Real x) { return -x; }, 0},
    {"sign", sign, [](Real x) { return x > 0   ? 1
                                       : x < 0 ? -1
                                               : x; }, 0},
    {"relu", relu, [](Real x) { return x < 0 ? 0 : x; }, 0},
    {"square", square, [](Real x) { return x * x; }, 0.501},
    {"sqrt", sqrt, std::sqrt, 0.501},
    {"rsqrt", rsqrt, [](Real x) { return 1 / std::sqrt(x); }},
    {"cbrt", cbrt, std::cbrt},
    {"exp", exp, std::exp},
    {"exp2", exp2, std::exp2},
    {"expm1", expm1, std::expm1},
    {"log", log, std::log},
    {"log2", log2, std::log2},
    {"log10", log10, std::log10},
    {"log1p", log1p, std::log1p},
    {"erf", erf, std::erf},
    {"sin", sin, std::sin},
    {"cos", cos, std::cos},
    {"tan", tan, std::tan},
    {"asin", asin, std::asin},
    {"acos", acos, std::acos},
    {"atan", atan, std::atan},
    {"sinh", sinh, std::sinh},
    {"cosh", cosh, std::cosh},
    {"tanh", tanh, std::tanh},
    {"asinh", asinh, std::asinh},
    {"acosh", acosh, std::acosh},
    {"atanh", atanh, std::atanh},
    {"isnan", isnan, [](Real x) -> Real { return std::isnan(x); }, 0},
    {"isinf", isinf, [](Real x) -> Real { return std::isinf(x); }, 0},
    {"isfinite", isfinite, [](Real x) -> Real { return std::isfinite(x); }, 0},
};

struct Binary {
  const char* name;
  Array (*function)(const Operand&, const Operand&);
  Real (*reference)(Real, Real);
  double most_ulps = 0.501;
};

const Binary binary_functions[] = {
    {"add", add, [](Real a, Real b) { return a + b; }},
    {"subtract", subtract, [](Real a, Real b) { return a - b; }},
    {"multiply", multiply, [](Real a, Real b) { return a * b; }},
    {"divide", divide, [](Real a, Real b) { return a / b; }},
    {"minimum", minimum, [](Real a, Real b) { return std::isnan(b) ? b : std::min(a, b); }},
    {"maximum", maximum, [](Real a, Real b) { return std::isnan(b) ? b : std::max(a, b); }},
    {"pow", pow, std::pow, 4},
    {"atan2", atan2, std::atan2, 4},
    {"hypot", hypot, std::hypot, 4},
};

// Whether one of `values` is an f32 subnormal, on a device that says it may take those for zero.
bool may_flush(const Device& device, DType type, std::initializer_list<Real> values) {
  return type == f32 && !device.info().subnormals && std::ranges::any_of(values, [](Real value) {
           return std::fpclassify(static_cast<float>(value)) == FP_SUBNORMAL;
         });
}

TEST_P(Elementwise, UnaryFunctionsAreWithinFourUlps) {
  const Doubles x = samples(1);
  for (const DType type : {f32, f64}) {
    for (const Unary& unary : unary_functions) {
      const Doubles y = doubles(unary.function(array_of(type, x)));
      for (std::size_t i = 0; i < x.size(); ++i) {
        if (may_flush(device, type, {x[i], unary.reference(x[i])})) continue;
        ASSERT_LE(ulps(type, y[i], unary.reference(x[i])), unary.most_ulps)
            << unary.name << "(" << x[i] << ") = " << y[i] << " in " << name_of(type);
      }
    }
  }
}

TEST_P(Elementwise, BinaryFunctionsAreWithinFourUlps) {
  const Doubles a = samples(2);
  Doubles b = samples(3);
  b.resize(24);
  for (const DType type : {f32, f64}) {
    for (const Binary& binary : binary_functions) {
      const Doubles y =
          doubles(binary.function(array_of(type, a, Shape{501, 1}), array_of(type, b)));
      for (std::size_t i = 0; i < y.size(); ++i) {
        const double left = a[i / b.size()], right = b[i % b.size()];
        if (may_flush(device, type, {left, right, binary.reference(left, right)})) continue;
        ASSERT_LE(ulps(type, y[i], binary.reference(left, right)), binary.most_ulps)
            << binary.name << "(" << left << ", " << right << ") in " << name_of(type);
      }
    }
  }
}

TEST_P(Elementwise, ConstantPowersAreWithinFourUlps) {
  const Doubles x = samples(4);
  for (const double exponent : {0.0, 1.0, 2.0, 3.0, 4.0, -1.0, -2.0, 7.0}) {
    const Doubles y = doubles(pow(array_of(f32, x), exponent));
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_LE(ulps(f32, y[i], std::pow(Real{x[i]}, exponent)), 4) << x[i] << "^" << exponent;
    }
  }
  EXPECT_THAT(doubles(pow(Array({4, 9}), 0.5)), ElementsAre(2, 3));
}

TEST_P(Elementwise, NothingIsApproximatedOrReassociated) {
  const Array m({1.0F, 1.0F});
  EXPECT_THAT(doubles(1 * m + -1e10 * (1 - m)), ElementsAre(1, 1));
  EXPECT_THAT(doubles(tanh(m * 50)), ElementsAre(1, 1));
  EXPECT_NEAR(doubles(sin(m * 1e10))[0], -0.48750602, 2e-7);
  EXPECT_THAT(doubles((m + 1e10) - 1e10), ElementsAre(0, 0));
}

TEST_P(Elementwise, NumbersKeepAllTheirBits) {
  EXPECT_EQ((Array({1.0}) * (1.0 / 3)).item<double>(), 1.0 / 3);
  EXPECT_EQ((Array({1.0F}) * (1.0 / 3)).item<float>(), 1.0F / 3);
  EXPECT_EQ((zeros({}, u64) + UINT64_MAX).item<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ((zeros({}, i64) + (INT64_MIN + 1)).item<std::int64_t>(), INT64_MIN + 1);
  for (const double special : {-0.0, -infinity, not_a_number}) {
    EXPECT_TRUE(identical(doubles(full({1}, special)), {special}));
  }
}

TEST_P(Elementwise, FloatDivisionFloorsAsInPython) {
  const Array a = array_of(f64, {7, -7, 7, -7, 1, 6, -6, 0, 1, -1, 5, infinity});
  const Array b = array_of(f64, {2, 2, -2, -2, 0.1, -3, 3, -3, 0, infinity, infinity, 2});
  EXPECT_TRUE(identical(doubles(floor_divide(a, b)),
                        {3, -4, -4, 3, 9, -2, -2, -0.0, infinity, -1, 0, not_a_number}));
  EXPECT_TRUE(identical(doubles(a % b), {1, 1, -1, -1, std::fmod(1, 0.1), -0.0, 0, -0.0,
                                         not_a_number, infinity, 5, not_a_number}));
}

TEST_P(Elementwise, IntegerDivisionFloorsAsInPython) {
  for (const DType type : {i8, i32, i64}) {
    const double least = -std::ldexp(1, static_cast<int>(8 * size_of(type)) - 1);
    const Array a = array_of(type, {7, -7, 7, -7, 6, 5, -5, least});
    const Array b = array_of(type, {2, 2, -2, -2, -3, 0, 0, -1});
    EXPECT_THAT(doubles(floor_divide(a, b)), ElementsAre(3, -4, -4, 3, -2, 0, 0, least));
    EXPECT_THAT(doubles(a % b), ElementsAre(1, 1, -1, -1, 0, 0, 0, 0));
  }
  EXPECT_THAT(doubles(floor_divide(array_of(u8, {255, 9}), array_of(u8, {2, 0}))),
              ElementsAre(127, 0));
  EXPECT_THAT(doubles(Array({1, -7}) / 2), ElementsAre(0.5, -3.5));
}

TEST_P(Elementwise, IntegersWrapInTheirOwnWidth) {
  const Array bytes = array_of(u8, {200, 0, 16});
  EXPECT_THAT(doubles((bytes + 100) / 2), ElementsAre(22, 50, 58));
  EXPECT_THAT(doubles(-bytes), ElementsAre(56, 0, 240));
  EXPECT_THAT(doubles(pow(bytes, 2)), ElementsAre(64, 0, 0));
  EXPECT_THAT(doubles(sign(bytes)), ElementsAre(1, 0, 1));
  EXPECT_THAT(doubles(abs(array_of(i8, {-128, -5}))), ElementsAre(-128, 5));
  EXPECT_THAT(doubles(sign(array_of(i16, {-9, 0, 9}))), ElementsAre(-1, 0, 1));
  EXPECT_THAT(doubles(pow(Array({3, -2, 0, 3, -1, -1, 2}), Array({5, 31, 0, 21, -3, -2, -1}))),
              ElementsAre(243, -0x1p31, 1, 1870418611, -1, 1, 0));
}

TEST_P(Elementwise, ShiftsPastTheWidthEmptyTheValue) {
  for (const DType type : {i8, i32, i64}) {
    const auto bits = static_cast<double>(8 * size_of(type));
    const Array x = array_of(type, {-8, -8, 8, 8, -8});
    const Array count = array_of(type, {2, bits, bits + 1, -1, -1});
    EXPECT_THAT(doubles(x << count), ElementsAre(-32, 0, 0, 0, 0));
    EXPECT_THAT(doubles(x >> count), ElementsAre(-2, -1, 0, 0, -1));
  }
  EXPECT_THAT(doubles(array_of(u16, {65535, 65535}) >> array_of(u16, {15, 16})), ElementsAre(1, 0));
}

TEST_P(Elementwise, BitsAndLogicFollowTheirTables) {
  const Array a({false, false, true, true}), b({false, true, false, true});
  // Each result is one digit.
  const auto digits = [](std::initializer_list<Array> results) {
    Array all = asarray(0);
    for (const Array& result : results) all = all * 10 + result;
    return doubles(all);
  };
  EXPECT_THAT(digits({a | b, a & b, a ^ b, ~a, a + b, a * b}),
              ElementsAre(100, 101110, 101010, 110011));
  EXPECT_THAT(digits({a <= b, (a < b), (a > b), a >= b, a == b, a != b}),
              ElementsAre(100110, 110001, 1101, 100110));
  const Array x({0.0, 0.0, -2.0, not_a_number}), y({0, 5, 0, 5});
  EXPECT_THAT(digits({x || y, x && y, logical_xor(x, y), !x}), ElementsAre(1, 1011, 1010, 1100));
  EXPECT_THAT(digits({x <= 0, (x < 0), (x > -1), x >= 0, x == 0, x != 0}),
              ElementsAre(101110, 101110, 110001, 1));
  EXPECT_THAT(doubles(((~y & 12) | 1) ^ y), ElementsAre(13, 12, 13, 12));
}

TEST_P(Elementwise, IntegersOfAnyTwoTypesCompareExactly) {
  const Array s(Integers{-1, INT64_MAX, INT64_MAX});
  const Array u(std::vector<std::uint64_t>{UINT64_MAX, INT64_MAX, INT64_MAX - 1});
  EXPECT_THAT(doubles(s == u), ElementsAre(0, 1, 0));
  EXPECT_THAT(doubles(s != u), ElementsAre(1, 0, 1));
  EXPECT_THAT(doubles(s < u), ElementsAre(1, 0, 0));
  EXPECT_THAT(doubles(u <= s), ElementsAre(0, 1, 1));
  EXPECT_THAT(doubles(u > -1), ElementsAre(1, 1, 1));
  EXPECT_THAT(doubles(array_of(u8, {0, 255}) < 256), ElementsAre(1, 1));
}

TEST_P(Elementwise, WhereAndClipChooseAmongTheirArguments) {
  const Array x({-2.0F, 0.5F, 3.0F});
  EXPECT_THAT(doubles(where(x > 0, x, -1)), ElementsAre(-1, 0.5, 3));
  EXPECT_THAT(doubles(where(Array({2, 0}, Shape{2, 1}), x, 7)), ElementsAre(-2, 0.5, 3, 7, 7, 7));
  EXPECT_THAT(doubles(clip(x, 0, 1)), ElementsAre(0, 0.5, 1));
  EXPECT_THAT(doubles(clip(array_of(u8, {0, 255}), -5, 300)), ElementsAre(0, 255));
}

TEST_P(Elementwise, LogaddexpDoesNotOverflow) {
  const Array a = array_of(f32, {1000, -infinity, infinity, -infinity, not_a_number, 0});
  const Array b = array_of(f32, {1000, -infinity, infinity, 3, 1, -1});
  const Doubles y = doubles(logaddexp(a, b));
  EXPECT_FLOAT_EQ(y[0], 1000 + std::log(2));
  EXPECT_TRUE(identical({y[1], y[2], y[3], y[4]}, {-infinity, infinity, 3, not_a_number}));
  EXPECT_FLOAT_EQ(y[5], std::log1p(std::exp(-1)));
}

TEST_P(Elementwise, SixteenBitFloatsRoundAfterEachOperation) {
  EXPECT_THAT(doubles(array_of(f16, {2048, 1}) + 1 + 1), ElementsAre(2048, 3));
  EXPECT_THAT(doubles(array_of(bf16, {256, 1}) + 1 + 1), ElementsAre(256, 3));
  EXPECT_THAT(doubles(array_of(f16, {60000, 1}) * 2 / 2), ElementsAre(infinity, 1));
  EXPECT_EQ((array_of(f16, {0.1}) == 0.1).item<bool>(), true);
  EXPECT_EQ(doubles(sqrt(array_of(u8, {2})))[0], Half(std::sqrt(2.0)));
  // Through f32, this would round to the tie and then to 1.
  EXPECT_EQ(doubles(astype(Array({1 + 0x1p-11 + 0x1p-40}), f16))[0], 1 + 0x1p-10);
}

TEST_P(Elementwise, EveryTypeConvertsToTheNext) {
  Doubles values(37);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(3 * i);
  const DType types[] = {u8, bf16, i16, f64, u64, i8, f16, u32, f32, i64, u16, i32, u8};
  for (std::size_t i = 1; i < std::size(types); ++i) {
    EXPECT_EQ(doubles(astype(array_of(types[i - 1], values), types[i])), values)
        << name_of(types[i]);
  }
  EXPECT_THAT(doubles(astype(Array({-1.9, 1e9, not_a_number}), i16)), ElementsAre(-1, 32767, 0));
  EXPECT_THAT(doubles(astype(Array({-1, 256}), u8)), ElementsAre(255, 0));
  EXPECT_THAT(Array({0.25F, 0.0F}).to_vector<bool>(), ElementsAre(true, false));
  EXPECT_THAT(doubles(astype(Array({256, 0}), boolean)), ElementsAre(1, 0));
}

TEST_P(Elementwise, ArangeCountsAsInNumPy) {
  EXPECT_THAT(doubles(arange(3)), ElementsAre(0, 1, 2));
  EXPECT_THAT(doubles(arange(5, -2, -3)), ElementsAre(5, 2, -1));
  EXPECT_THAT(doubles(arange(1, 2, 0.25, f32)), ElementsAre(1, 1.25, 1.5, 1.75));
  EXPECT_THAT(doubles(arange(3, 1)), ElementsAre());
  EXPECT_THAT(arange(INT64_MAX - 2, INT64_MAX).to_vector<std::int64_t>(),
              ElementsAre(INT64_MAX - 2, INT64_MAX - 1));
  EXPECT_THAT(doubles(transpose(reshape(arange(6), {2, 3}))), ElementsAre(0, 3, 1, 4, 2, 5));
}

TEST_P(Elementwise, PositionsPastThirtyTwoBitsAreExact) {
  constexpr std::int64_t step = (std::int64_t{1} << 31) + 1;
  EXPECT_THAT(arange(3 * step + 1)[Slice{.step = -step}].to_vector<std::int64_t>(),
              ElementsAre(3 * step, 2 * step, step, 0));
}

TEST_P(Elementwise, EmptyArraysRunNothing) {
  const Array empty = zeros({0, 3}) + Array({1.0F, 2.0F, 3.0F});
  EXPECT_EQ(dispatches([&] { empty.eval() += 1; }), 0U);
  EXPECT_EQ(empty.shape(), (Shape{0, 3}));
  EXPECT_THAT(doubles(Array(std::vector<float>()).pin(device) * 2), ElementsAre());
}

}  // namespace
}  // namespace weft::test
