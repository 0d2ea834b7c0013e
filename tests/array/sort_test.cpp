#include "weft/sort.hpp"

#include <bit>
#include <numeric>

#include "base/library.hpp"
#include "scan_fixture.hpp"
#include "weft/vendor.hpp"

namespace weft::test {
namespace {

enum class Way : std::uint8_t { radix, merges };

// A trial for which `vary_kernels` changes nothing.
constexpr int usual_tiles = 2;

class Sorts : public ScansOnDevice {
 protected:
  void TearDown() override {
    ScansOnDevice::TearDown();
    allow_vendor_libraries(true);
  }

  // Makes Weft's own kernels sort long rows in one `way`, whatever their number.
  void use(Way way, int trial) const {
    allow_vendor_libraries(false);
    vary_kernels(trial);
    arrays::ScanTuning tuning = arrays::scan_tuning_for(device.info());
    tuning.few_searched = way == Way::merges ? INT32_MAX : 0;
    if (trial % 3 != usual_tiles) tuning.merge_bits = trial % 3 == 0 ? 2 : 4;
    arrays::set_scan_tuning(tuning);
  }

  Array random_keys(int trial) {
    Array x = random_view(random_shape(3000), 40);
    if (trial % 3 == 2) return astype(x * 0.5, DType::bf16).eval();
    // Keys that often differ only in their low words.
    if (trial % 3 == 1) return (floor(x) + astype(x, DType::f64) * 1e-9).eval();
    return x;
  }

  bool calls_highway(const Array& result) {
    device.start_profile();
    result.eval();
    return std::ranges::any_of(device.stop_profile(), [](const ProfileRecord& record) {
      return record.name.ends_with(":highway");
    });
  }
};

using LargeSorts = ScansOnDevice;
using LibrarySorts = Sorts;
INSTANTIATE_TEST_SUITE_P(On, Sorts, every_device(), device_name);
INSTANTIATE_TEST_SUITE_P(On, LargeSorts, gpu_devices(), device_name);
INSTANTIATE_TEST_SUITE_P(On, LibrarySorts, testing::Values("cpu"), device_name);

// Sorts along the middle one of three axes.
void expect_stable_sort(const Array& x, bool descending) {
  const Shape& shape = x.shape();
  const SortOptions options{.axis = 1, .descending = descending};
  const Doubles keys = doubles(x);
  Integers order(shape[1]), expected_indices(keys.size());
  Doubles expected(keys.size());
  for (std::int64_t line = 0; line < shape[0] * shape[2]; ++line) {
    const auto key = [&](std::int64_t i) { return keys[place(shape, shape[1], line, i)]; };
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::int64_t i, std::int64_t j) {
      const double a = key(descending ? j : i), b = key(descending ? i : j);
      return a < b || (std::isnan(b) && !std::isnan(a));
    });
    for (std::int64_t i = 0; i < shape[1]; ++i) {
      expected[place(shape, shape[1], line, i)] = key(order[i]);
      expected_indices[place(shape, shape[1], line, i)] = order[i];
    }
  }
  EXPECT_TRUE(identical(doubles(sort(x, options)), expected));
  EXPECT_EQ(argsort(x, options).to_vector<std::int64_t>(), expected_indices);
}

TEST_P(Sorts, ByRadixAgreeWithAStableSortOnTheHost) {
  for (int trial = 0; trial < trials(6); ++trial) {
    SCOPED_TRACE(trial);
    use(Way::radix, trial);
    const Array keys = random_keys(trial);
    expect_stable_sort(keys, below(2) == 0);
  }
}

TEST_P(Sorts, ByMergesAgreeWithAStableSortOnTheHost) {
  for (int trial = 0; trial < trials(8); ++trial) {
    SCOPED_TRACE(trial);
    use(Way::merges, trial);
    const Array keys = random_keys(trial % 2);
    expect_stable_sort(trial % 4 < 2 ? floor(keys * 9).eval() : keys, below(2) == 0);
  }
}

TEST_P(Sorts, ByMergesTakeADispatchForEachThreeBitsOfTheLength) {
  use(Way::merges, usual_tiles);
  for (const std::int64_t length : {4096, 4097}) {
    const Array keys = (astype(arange(length) * 7 % 11, DType::u32) * UINT32_MAX).eval();
    EXPECT_EQ(dispatches([&] { argsort(keys).eval(); }), length == 4096 ? 4U : 5U);
    expect_stable_sort(reshape(keys, {1, -1, 1}), false);
  }
}

// Long stretches of such keys share their lower bytes, so that a pass may reorder them.
TEST_P(Sorts, ZerosAndNansOfOtherBitsKeepTheirOrderAmongKeysThatMayNot) {
  const auto as_float = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  for (int trial = 0; trial < trials(4); ++trial) {
    use(trial % 4 == 3 ? Way::merges : Way::radix, trial);
    std::vector<std::uint32_t> keys(trial % 3 == 2 ? 20'000 : 3000);
    const std::uint32_t varying = std::array{0xbfff'ff01U, 0xbfff'0003U, 0x8000'00ffU}[below(3)];
    for (std::uint32_t& key : keys) key = (random() & varying) | 0x2'0000;
    for (int left = 12; left > 0; --left) {
      const std::size_t first = below(std::ssize(keys) - 8);
      for (std::uint32_t& key : std::span(keys).subspan(first, 8)) {
        key = left % 2 == 0 ? random() & 0x8000'0000 : random() | 0x7fc0'0000;
      }
    }
    std::vector<float> values(keys.size());
    std::ranges::transform(keys, values.begin(), as_float);
    std::vector<std::uint32_t> sorted(keys.size());
    sort(Array(values)).read_bytes(std::as_writable_bytes(std::span(sorted)));
    const auto is_less = [](float a, float b) {
      return a < b || (std::isnan(b) && !std::isnan(a));
    };
    std::ranges::stable_sort(keys, is_less, as_float);
    ASSERT_EQ(sorted, keys) << "trial " << trial;
  }
}

TEST_P(Sorts, ShortRowsKeepEqualKeysInOrderUpToTheGreatest) {
  allow_vendor_libraries(false);
  arrays::ScanTuning tuning = arrays::scan_tuning_for(device.info());
  tuning.short_row = tuning.short_group = 256;
  arrays::set_scan_tuning(tuning);
  for (int trial = 0; trial < trials(4); ++trial) {
    const std::int64_t length = std::array{100, 1, 256, 2, 33, 129}[trial % 6], rows = 5;
    std::vector<std::uint32_t> keys(rows * length);
    for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(below(6) - 3);
    Integers expected(keys.size());
    for (std::int64_t first = 0; first < std::ssize(keys); first += length) {
      const std::span row = std::span(expected).subspan(first, length);
      std::iota(row.begin(), row.end(), 0);
      std::ranges::stable_sort(row, {}, [&](std::int64_t i) { return keys[first + i]; });
    }
    ASSERT_EQ(argsort(Array(keys, Shape{rows, length})).to_vector<std::int64_t>(), expected);
  }
}

TEST_P(Sorts, ScratchIsOneCopyOfTheInput) {
  const Array x = Array(random_floats(40'000, -99, 99)).pin(device);
  const DType types[] = {DType::f32, DType::f64, DType::i16, DType::i8};
  for (int trial = 0; trial < std::min<int>(trials(4), std::size(types)); ++trial) {
    const Array keys = astype(x, types[trial]).eval();
    const auto scratch = [&](const Array& result) {
      return extra_bytes([&] { result.eval(); }) - result.size_bytes();
    };
    for (const Way way : {Way::radix, Way::merges}) {
      use(way, usual_tiles);
      // Merges take a whole copy, which the pool rounds up.
      const std::int64_t rounding = way == Way::merges ? x.size() / 2 : 0;
      EXPECT_LE(scratch(argsort(keys)), keys.size_bytes() + rounding) << trial;
      EXPECT_LT(scratch(sort(keys)), keys.size_bytes() + x.size()) << trial;
    }
  }
}

TEST_P(LibrarySorts, AgreeWithAStableSortForEachTypeAndLayout) {
  try {
    const Library highway("libhwy_contrib.so.1");
  } catch (const Error&) {
    GTEST_SKIP() << "Highway is not installed";
  }
  using enum DType;
  for (const DType type : {f32, i16, u16, i32, u32, i64, u64, f16, bf16, f64}) {
    SCOPED_TRACE(name_of(type));
    const bool is_real = type >= f16;
    for (int trial = 0; trial < 8; ++trial) {
      const Shape shape = random_shape(trial == 0 ? 30'000 : 2000);
      Doubles values(2 * shape[0] * shape[1] * shape[2]);
      const double least = type == u16 || type == u32 || type == u64 ? 0 : -100;
      const std::array specials{-0.0, 0.0, not_a_number, -not_a_number, infinity, -infinity};
      for (double& value : values) {
        value = is_real && below(9) == 0 ? specials[below(6)] : least + double(below(200));
      }
      const Array flat = array_of(
          type, values)[trial % 2 == 0 ? Slice{0, std::ssize(values) / 2} : Slice{.step = -2}];
      const Array keys = trial % 4 < 2 ? reshape(flat, shape)
                                       : transpose(reshape(flat, {shape[2], shape[1], shape[0]}));
      ASSERT_TRUE(calls_highway(sort(keys, {.axis = 1})));
      expect_stable_sort(keys, below(2) == 0);
      if (trial > 0 && type != f32) continue;
      // With no axis, a row is all the elements, whatever their layout.
      EXPECT_TRUE(identical(doubles(sort(keys, {.axis = std::nullopt})),
                            doubles(sort(array_of(type, doubles(keys))))));
    }
  }
  const Array nans(std::vector{std::bit_cast<float>(0xffc0'0002), 1.0F, NAN});
  std::array<std::uint32_t, 3> bits{};
  sort(nans, {.descending = true}).read_bytes(std::as_writable_bytes(std::span(bits)));
  EXPECT_THAT(bits, testing::ElementsAre(0xffc0'0002, 0x7fc0'0000, 0x3f80'0000));
  allow_vendor_libraries(false);
  EXPECT_FALSE(calls_highway(sort(nans)));
}

TEST_P(LargeSorts, NeedOneCopyAlongAnyAxis) {
  // Multiplying by a number that shares no factor with the count permutes its remainders.
  constexpr std::int64_t count = 1 << 25;
  const Array x = astype(arange(count) * 1'000'003 % count - count / 2, DType::f32).eval();
  EXPECT_TRUE(all(sort(x) == arange(count) - count / 2).item<bool>());
  EXPECT_TRUE(all(argsort(x) * 1'000'003 % count == arange(count)).item<bool>());
  EXPECT_TRUE(all(searchsorted(sort(x), x) == arange(count) * 1'000'003 % count).item<bool>());
  for (const int axis : {0, 1}) {
    const Array square = reshape(x, {4096, -1});
    EXPECT_LT(extra_bytes([&] { sort(square, {.axis = axis}).eval(); }), x.size_bytes() * 33 / 16);
  }
}

TEST_P(LargeSorts, AnArgsortPassesThirtyTwoBits) {
  if (device.info().memory_bytes < std::uint64_t{12} << 32) GTEST_SKIP() << "too little memory";
  const std::int64_t periods = (std::int64_t{1} << 32) / 251 + 1000;
  const Array i = arange(periods * 251), a = astype(i % 251, DType::u8).eval();
  EXPECT_TRUE(all(argsort(a) == i % periods * 251 + floor_divide(i, periods)).item<bool>());
  device.trim();
}

}  // namespace
}  // namespace weft::test
