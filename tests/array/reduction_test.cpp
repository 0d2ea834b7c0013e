#include <algorithm>
#include <cmath>

#include "fixture.hpp"
#include "weft/complex.hpp"
#include "weft/searching.hpp"

namespace weft::test {
namespace {

using enum DType;
using testing::Each;
using testing::ElementsAre;
using Reductions = ArraysOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Reductions, every_device(), device_name);

// Around the sizes of a run, a tile and a workgroup's tiles, and long enough to be split.
constexpr std::int64_t lengths[] = {1, 3, 17, 1024, 4097, 70001};

struct Matrix {
  std::int64_t rows, columns;
};

void expect_accurate_sums(const std::vector<float>& values, Matrix size) {
  const Array a(values, Shape{size.rows, size.columns});
  for (const int axis : {0, 1}) {
    Doubles exact(axis == 0 ? size.columns : size.rows), magnitude(exact.size());
    for (std::int64_t i = 0; i < a.size(); ++i) {
      const std::int64_t result = axis == 0 ? i % size.columns : i / size.columns;
      exact[result] += values[i];
      magnitude[result] += std::abs(values[i]);
    }
    const Doubles sums = doubles(sum(a, {.axis = axis}));
    ASSERT_EQ(sums.size(), exact.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      ASSERT_NEAR(sums[i], exact[i], 3e-7 * magnitude[i])
          << size.rows << " x " << size.columns << ", axis " << axis << ", result " << i;
    }
  }
}

TEST_P(Reductions, SumsAreAccurateAlongEitherAxis) {
  for (const bool as_gpu : {false, true}) {
    if (as_gpu) arrays::set_tuning(arrays::Tuning{});
    for (const Matrix size : {Matrix{300, 260}, {20011, 3}, {3, 20011}, {9000, 8}, {2, 40000}}) {
      expect_accurate_sums(random_floats(size.rows * size.columns, -1, 3), size);
    }
  }
}

TEST_P(Reductions, SmallTermsAreNotLostBehindALargeOne) {
  // With one lane and one group, a plain running sum would stay at its first term.
  arrays::set_tuning(arrays::Tuning{.reduce_group = 1, .groups_per_unit = 0});
  std::vector<float> values(8000, 0.05F);
  std::fill_n(values.begin(), 4, 0x1p24F);
  expect_accurate_sums(values, {1, 8000});
  expect_accurate_sums(values, {2000, 4});
}

TEST_P(Reductions, ShufflesGiveTheBitsOfWorkgroupMemory) {
  if (GetParam() != "cuda" && GetParam() != "check") GTEST_SKIP() << "it merges by no shuffles";
  const Array a(random_floats(9 * 1001, -3, 3), Shape{9, 1001});
  const auto results = [&](int neighbours) {
    arrays::set_tuning(arrays::Tuning{.reduce_group = 128, .neighbours = neighbours});
    Doubles all;
    for (const Array& x : {a, reshape(a, {1, -1}), transpose(reshape(a, {-1, 3}))}) {
      for (const Array& result :
           {sum(x, {.axis = 1}), logsumexp(x, {.axis = 1}), argmax(floor(x), {.axis = 1}),
            min(astype(x * 40, DType::i8), {.axis = 1}), any(x > 2.999, {.axis = 1}),
            real(sum(astype(x, DType::c128), {.axis = 1}))}) {
        std::ranges::copy(doubles(result), std::back_inserter(all));
      }
    }
    return all;
  };
  EXPECT_TRUE(identical(results(static_cast<int>(device.info().subgroup_size)), results(1)));
}

TEST_P(Reductions, EachRunGivesTheSameBits) {
  const Array a(random_floats(100003, -1, 1));
  const auto first = sum(a).item<float>();
  for (int run = 0; run < 3; ++run) EXPECT_EQ(sum(a).item<float>(), first);
}

TEST_P(Reductions, InfinitiesStayInfinite) {
  std::vector<float> values(70001, 1);
  values[5] = std::numeric_limits<float>::infinity();
  EXPECT_EQ(sum(Array(values)).item<float>(), infinity);
  values[60000] = -values[5];
  EXPECT_TRUE(std::isnan(sum(Array(values)).item<float>()));
  EXPECT_EQ(sum(Array(std::vector<float>(70001, -1e35F))).item<float>(), -infinity);
}

TEST_P(Reductions, MinAndMaxFindAnExtremeOrANanAnywhere) {
  for (const std::int64_t length : lengths) {
    for (const std::int64_t place : {std::int64_t{0}, length / 2, length - 1}) {
      std::vector<float> values(length, 5);
      values[place] = 2;
      EXPECT_EQ(min(Array(values)).item<float>(), 2);
      values[place] = std::numeric_limits<float>::quiet_NaN();
      EXPECT_TRUE(std::isnan(min(Array(values)).item<float>())) << place << " of " << length;
      EXPECT_TRUE(std::isnan(max(Array(values)).item<float>())) << place << " of " << length;
    }
  }
  const Array a = array_of(f32, {-1, not_a_number, -infinity, -2, 3, -infinity}, Shape{2, 3});
  EXPECT_TRUE(identical(doubles(max(a, {.axis = 0})), {-1, not_a_number, -infinity}));
}

TEST_P(Reductions, LogsumexpHandlesInfinitiesAtEveryLength) {
  for (const std::int64_t length : lengths) {
    Doubles values(length, -infinity);
    const auto result = [&] { return logsumexp(array_of(f32, values)).item<float>(); };
    EXPECT_EQ(result(), -infinity) << length;
    values[length / 3] = 0.001F;
    EXPECT_EQ(result(), 0.001F) << length;
    values[0] = 1e30;
    values[length / 2] = infinity;
    EXPECT_EQ(result(), infinity) << length;
    values[length - 1] = not_a_number;
    EXPECT_TRUE(std::isnan(result())) << length;
  }
}

TEST_P(Reductions, LogsumexpIsAccurateWhereExpOverflows) {
  for (const float centre : {-1000.0F, 0.0F, 1000.0F}) {
    const std::vector<float> values = random_floats(400 * 200, centre - 20, centre + 20);
    Doubles columns(200);
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      columns[i % 200] += std::exp(values[i] - double{centre});
      total += std::exp(values[i] - double{centre});
    }
    const Array a(values, Shape{400, 200});
    EXPECT_FLOAT_EQ(logsumexp(a).item<float>(), centre + std::log(total));
    const Doubles actual = doubles(logsumexp(a, {.axis = 0}));
    for (int i = 0; i < 200; ++i) ASSERT_FLOAT_EQ(actual[i], centre + std::log(columns[i]));
  }
}

TEST_P(Reductions, LogsumexpDoesNotDriftOnASlowRise) {
  arrays::set_tuning(arrays::Tuning{.reduce_group = 1, .groups_per_unit = 0});
  std::vector<float> values(20000);
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(i) * 1e-9F;
    total += std::exp(double{values[i]});
  }
  EXPECT_FLOAT_EQ(logsumexp(Array(values)).item<float>(), std::log(total));
}

TEST_P(Reductions, OfNothingGiveTheIdentityOrAnError) {
  const Array none = zeros({0, 2});
  EXPECT_THAT(doubles(sum(none, {.axis = 0})), ElementsAre(0, 0));
  EXPECT_EQ(prod(none).item<float>(), 1);
  EXPECT_TRUE(std::isnan(mean(none).item<float>()));
  EXPECT_EQ(logsumexp(none).item<float>(), -infinity);
  EXPECT_FALSE(any(none).item<bool>());
  EXPECT_TRUE(all(none).item<bool>());
  EXPECT_TRUE(refused({"min", "(0, 2)"}, [&] { min(none); }));
  EXPECT_EQ(max(none, {.axis = 1}).eval().shape(), Shape{0});
}

TEST_P(Reductions, NarrowTypesAccumulateInWideOnes) {
  EXPECT_EQ(sum(array_of(u8, Doubles(1001, 255))).item<std::uint64_t>(), 255255U);
  EXPECT_EQ(sum(Array({INT32_MIN, INT32_MIN, -1})).item<std::int64_t>(), -0x100000001);
  EXPECT_EQ(sum(Array({true, false, true})).item<std::int64_t>(), 2);
  EXPECT_EQ(prod(array_of(i8, {100, -100, 100})).item<std::int64_t>(), -1000000);
  EXPECT_EQ(mean(Array({1, 2})).item<double>(), 1.5);
  EXPECT_THAT(doubles(sum(array_of(f16, Doubles(5000, 1)))), ElementsAre(5000));
  EXPECT_THAT(doubles(mean(array_of(f16, Doubles(5000, 60000)))), ElementsAre(60000));
  EXPECT_THAT(doubles(sum(array_of(bf16, Doubles(8192, 1), Shape{1024, 8}), {.axis = 0})),
              Each(1024));
}

TEST_P(Reductions, IntegerExtremesSpanTheirTypes) {
  EXPECT_THAT(doubles(max(array_of(i8, {-128, -128, -128}))), ElementsAre(-128));
  EXPECT_THAT(doubles(min(array_of(u16, {65535, 65535, 65535}))), ElementsAre(65535));
  EXPECT_EQ(max(Array(Integers(3, INT64_MIN))).item<std::int64_t>(), INT64_MIN);
  EXPECT_EQ(min(Array(std::vector(3, UINT64_MAX))).item<std::uint64_t>(), UINT64_MAX);
  const Array a = array_of(f32, {0, 0, 0, 0.5, 0.5, not_a_number}, Shape{3, 2});
  EXPECT_THAT(doubles(any(a, {.axis = 1})), ElementsAre(0, 1, 1));
  EXPECT_THAT(doubles(all(a, {.axis = 1})), ElementsAre(0, 0, 1));
}

TEST_P(Reductions, TakeInTheirExpressionWithNoTemporary) {
  const Array a = Array(std::vector<float>(1 << 18, 3)).pin(device);
  const Array b = Array(std::vector<float>(1 << 18, 1)).pin(device);
  const Array distance = sum((a - b) * (a - b));
  EXPECT_LE(
      dispatches([&] { EXPECT_LT(extra_bytes([&] { distance.eval(); }), a.size_bytes() / 8); }),
      2U);
  EXPECT_EQ(distance.item<float>(), 1 << 20);
}

}  // namespace
}  // namespace weft::test
