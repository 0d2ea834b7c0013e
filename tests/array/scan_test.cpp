#include "weft/scan.hpp"

#include "scan_fixture.hpp"
#include "weft/complex.hpp"
#include "weft/segments.hpp"
#include "weft/semiring_ops.hpp"
#include "weft/sort.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Scans = ScansOnDevice;
using LargeScans = ScansOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Scans, every_device(), device_name);
INSTANTIATE_TEST_SUITE_P(On, LargeScans, gpu_devices(), device_name);

TEST_P(Scans, ScansAndReductionsInEachSemiringAgreeWithTheHost) {
  const std::vector<Reference> all = references();
  for (int trial = 0; trial < trials(12); ++trial) {
    vary_kernels(trial);
    const Reference& reference = all[(trial + trial / all.size()) % all.size()];
    const Shape shape = random_shape(5000);
    const int initial = below(4) == 0 ? 1 : 0;
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << reference.semiring.name());
    const Array x = random_view(shape, 2);
    const Doubles terms = doubles(x);
    const Doubles scanned =
        doubles(semiring_scan(x, reference.semiring, {.axis = 1, .include_initial = initial == 1}));
    const Doubles reduced = doubles(semiring_reduce(x, reference.semiring, {.axis = 1}));
    ASSERT_EQ(scanned.size(), shape[0] * (shape[1] + initial) * shape[2]);
    for (std::int64_t line = 0; line < shape[0] * shape[2]; ++line) {
      HostFold fold{reference};
      for (std::int64_t i = 0; i < shape[1] + initial; ++i) {
        if (i >= initial) fold.add(terms[place(shape, shape[1], line, i - initial)]);
        ASSERT_TRUE(fold.matches(scanned[place(shape, shape[1] + initial, line, i)])) << i;
      }
      ASSERT_TRUE(fold.matches(reduced[line]));
    }
  }
}

TEST_P(Scans, AUsersSemiringReducesAxesThatAreApart) {
  const Semiring parity("parity", 0, 1, "a ^ b", "a & b");
  const Array x = reshape(arange(1, 13), {2, 3, 2});
  EXPECT_THAT(doubles(semiring_reduce(x, parity, {.axis = {0, 2}})), ElementsAre(12, 4, 4));
  EXPECT_THAT(doubles(semiring_reduce(x[Slice{0, 0}], parity)), ElementsAre(0));
}

// The first workgroup to run has the last tile, and on most devices no other runs meanwhile.
TEST_P(Scans, WorkgroupsThatWaitInVainStandInAndGiveTheSameBits) {
  arrays::ScanTuning tuning = small_tiles();
  const std::int64_t tile = 4 * tuning.scan_group, tiles = 2 * device.info().subgroup_size + 5;
  for (const std::int64_t rows : {1, 2}) {
    const Array x(random_floats(tile * tiles - 2, -1, 1), Shape{rows, (tile * tiles - 2) / rows});
    arrays::set_scan_tuning(small_tiles());
    const Doubles in_order = doubles(cumulative_sum(x, {.axis = 1}));
    tuning.tickets = false;
    tuning.backwards = true;
    tuning.patience = 1;
    arrays::set_scan_tuning(tuning);
    EXPECT_TRUE(identical(doubles(cumulative_sum(x, {.axis = 1})), in_order));
  }
}

TEST_P(Scans, OneDispatchScansAndNeedsLittleMemory) {
  const Array x = Array(random_floats(40'000, -1, 1)).pin(device);
  for (const Array& view : {x, x[Slice{.step = -1}]}) {
    EXPECT_EQ(dispatches([&] { cumulative_sum(view).eval(); }), 1U);
    EXPECT_LT(extra_bytes([&] { cumulative_sum(view).eval(); }), x.size_bytes() * 17 / 16);
  }
}

TEST_P(Scans, ALazyInputTakesNoMemory) {
  const Array a = Array(random_floats(40'000, -9, 9), Shape{200, 200}).pin(device);
  const Segments halves(Array({0, 90, 200}).pin(device));
  const Semiring widest = references()[3].semiring;
  const std::function<Array(const Array&)> folds[] = {
      [](const Array& x) { return cumsum(x); },
      [&](const Array& x) { return segment_reduce(x, halves, SegmentOp::sum, 1); },
      [](const Array& x) { return cumulative_sum(x, {.axis = 1, .include_initial = true}); },
      [](const Array& x) { return cumulative_sum(transpose(x), {.axis = 0}); },
      [&](const Array& x) { return segment_reduce(x, halves, SegmentOp::argmin, 0); },
      [&](const Array& x) { return semiring_reduce(x, widest); },
      [](const Array& x) { return imag(cumsum(astype(x, DType::c64))); },
      [](const Array& x) { return cumsum(astype(x, DType::f16) > 0); }};
  for (int trial = 0; trial < std::min<int>(trials(8), std::size(folds)); ++trial) {
    SCOPED_TRACE(trial);
    // Whole numbers, whose sums do not depend on their order.
    const auto input = [&] { return floor(a) - floor(a[trial]) * 2; };
    const Array stored = input().eval();
    const Doubles expected = doubles(folds[trial](stored));
    const Array result = folds[trial](input());
    const std::uint64_t bytes = result.size_bytes() * (trial == 6 ? 3 : 1);
    EXPECT_LT(extra_bytes([&] { result.eval(); }), bytes + a.size_bytes() / 8);
    EXPECT_TRUE(identical(doubles(result), expected));
  }
}

TEST_P(Scans, ProductsInTheMiddleMayBeOutOfRange) {
  const Array x({1e-30F, 1.0F, 1.0F, 1.0F, 1e30F, 1e30F, 1e-30F, -1.0F, 0.0F, 1e30F, INFINITY});
  const std::vector<float> products = cumulative_prod(x).to_vector<float>();
  EXPECT_FLOAT_EQ(products[5], 1e30F);
  EXPECT_FLOAT_EQ(products[7], -1);
  EXPECT_TRUE(identical({products[9], products[10]}, {-0.0, not_a_number}));
  EXPECT_TRUE(identical(doubles(cumulative_prod(Array({3e38F, 2.0F}))), {3e38F, infinity}));
}

TEST_P(LargeScans, SumsOfAHundredMillionAreAccurateAndRepeatAlongAnyAxis) {
  constexpr std::int64_t count = 100'000'000;
  const Array a = full({2 * count}, 0.1).eval(), noise = sin(arange(2 * count, DType::f32)).eval();
  const Array exact = astype(arange(1, count + 1), DType::f64) * double{0.1F};
  for (const int axis : {0, 1}) {
    const Shape shape = axis == 0 ? Shape{count, 2} : Shape{2, count};
    const Array sums = cumulative_sum(reshape(a, shape), {.axis = axis});
    EXPECT_LT(max(abs((axis == 0 ? transpose(sums) : sums) / exact - 1)).item<double>(), 1e-6);
    const auto again = [&] { return cumulative_sum(reshape(noise, shape), {.axis = axis}).eval(); };
    const Array first = again();
    for (int run = 0; run < 20; ++run) ASSERT_TRUE(all(again() == first).item<bool>());
    EXPECT_LT(extra_bytes(again), a.size_bytes() * 65 / 64);
  }
  const Array logs = semiring_scan(zeros({count}), Semiring::log());
  EXPECT_LT(max(abs(logs - log(arange(1, count + 1)))).item<double>(), 1e-6 * std::log(count));
}

TEST_P(LargeScans, ImpatientWorkgroupsGiveTheSameBits) {
  const Array x = sin(arange(30'000'000, DType::f32)).eval();
  const Array patient = cumulative_sum(x).eval();
  arrays::ScanTuning tuning = arrays::scan_tuning_for(device.info());
  tuning.patience = 1;
  arrays::set_scan_tuning(tuning);
  EXPECT_TRUE(all(cumulative_sum(x) == patient).item<bool>());
}

TEST_P(LargeScans, IndicesPassThirtyOneAndThirtyTwoBits) {
  for (const int bits : {31, 32}) {
    if (device.info().memory_bytes < std::uint64_t{12} << bits) GTEST_SKIP() << "too little memory";
    // Whole periods of 0 to 250.
    const std::int64_t periods = (std::int64_t{1} << bits) / 251 + 1000, count = periods * 251;
    const Array i = arange(count), a = astype(i % 251, DType::u8).eval();
    const Array exact = floor_divide(i, 251) * (251 * 125) + ((i % 251) * (i % 251 + 1) >> 1);
    EXPECT_TRUE(all(cumulative_sum(a, {.dtype = DType::i64}) == exact).item<bool>());
    device.trim();
    const Array columns = cumulative_sum(reshape(a, {-1, 251}), {.axis = 0, .dtype = DType::u32});
    EXPECT_TRUE(all(columns.eval()[-1] == arange(251) * periods % (1LL << 32)).item<bool>());
    const Array sorted = sort(a).eval();
    EXPECT_TRUE(all(sorted == floor_divide(i, periods)).item<bool>());
    EXPECT_EQ(searchsorted(sorted, 250, Side::right).item<std::int64_t>(), count);
  }
}

}  // namespace
}  // namespace weft::test
