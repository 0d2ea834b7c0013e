// Sizes that only a GPU gets through in the time of the quick tests.

#include <cmath>

#include "fixture.hpp"
#include "weft/scan.hpp"
#include "weft/searching.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using LargeArrays = ArraysOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LargeArrays, large_devices(), device_name);

TEST_P(LargeArrays, AHundredMillionOnesSumExactlyAlongAnyAxis) {
  constexpr std::int64_t count = 100'000'000;
  const Array a = ones({4 * count}).eval();
  EXPECT_EQ(sum(a[Slice{0, count}]).item<float>(), 1e8F);
  EXPECT_THAT(doubles(sum(reshape(a, {4, count}), {.axis = 1})), Each(1e8));
  EXPECT_THAT(doubles(sum(reshape(a, {count, 4}), {.axis = 0})), Each(1e8));
  EXPECT_THAT(doubles(sum(reshape(a, {2, count, 2}), {.axis = 1})), Each(1e8));
  EXPECT_EQ(mean(a).item<float>(), 1);
  EXPECT_FLOAT_EQ(logsumexp(a).item<float>(), 1 + std::log(4e8));
  EXPECT_FLOAT_EQ(sum(a * 0.1).item<float>(), 4e8 * 0.1F);
}

TEST_P(LargeArrays, IndicesPassThirtyOneAndThirtyTwoBits) {
  for (const int bits : {31, 32}) {
    // Whole periods of 0 to 250.
    const std::int64_t periods = (std::int64_t{1} << bits) / 251 + 1000;
    if (!has_room(3, std::uint64_t{1} << bits)) GTEST_SKIP() << "too little memory";
    const Array a = astype(arange(periods * 251) % 251, DType::u8).eval();
    const Array b = (a + 1).eval();
    EXPECT_THAT(doubles(b[Slice{-3}]), ElementsAre(249, 250, 251));
    EXPECT_EQ(sum(b).item<std::uint64_t>(), static_cast<std::uint64_t>(periods) * 251 * 126);
    EXPECT_TRUE(all(a[Slice{.step = -1}] + a == 250).item<bool>());
    const Doubles columns = doubles(sum(reshape(a, {-1, 251}), {.axis = 0}));
    for (int i = 0; i < 251; ++i) ASSERT_EQ(columns[i], periods * i);
    b[-2] = 255;
    EXPECT_EQ(max(b).item<std::uint8_t>(), 255);
    EXPECT_EQ(argmax(b).item<std::int64_t>(), periods * 251 - 2);
    const Array turned = copy(transpose(reshape(a, {-1, 251}))).eval();
    EXPECT_TRUE(all(turned == arange(251)[{Slice{}, new_axis}]).item<bool>());
  }
}

TEST_P(LargeArrays, AScanPassesThirtyOneAndThirtyTwoBits) {
  for (const int bits : {31, 32}) {
    const std::int64_t count = (std::int64_t{1} << bits) + 1000;
    if (!has_room(3, count)) GTEST_SKIP() << "too little memory";
    const Array rising = arange(count), a = astype(rising % 251 == 0, DType::u8).eval();
    const Array sums = cumulative_sum(a, {.dtype = DType::u8});
    EXPECT_TRUE(all(sums == ((floor_divide(rising, 251) + 1) & 255)).item<bool>());
  }
}

}  // namespace
}  // namespace weft::test
