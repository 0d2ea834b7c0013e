#include "weft/segments.hpp"

#include "scan_fixture.hpp"
#include "weft/semiring_ops.hpp"
#include "weft/sparse.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Ragged : public ScansOnDevice {
 protected:
  // Segments of every scale, stretches of empty ones, and elements that are in none.
  Integers random_offsets(std::int64_t length) {
    Integers offsets{below(std::min<std::int64_t>(length, 50) + 1)};
    const std::int64_t end = std::max(length - below(20), offsets[0]);
    while (offsets.back() < end) {
      const std::int64_t step = below(std::int64_t{2} << below(below(4) == 0 ? 12 : 4));
      offsets.insert(offsets.end(), below(40) == 0 ? 1 + below(900) : 1,
                     std::min(offsets.back() + step, end));
    }
    return offsets;
  }
};

using LargeSegments = ScansOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Ragged, every_device(), device_name);
INSTANTIATE_TEST_SUITE_P(On, LargeSegments, gpu_devices(), device_name);

// Checks the fold of `term(i)` from `first` up to `end`, and its winner if there is one.
void check_fold(const Reference& reference, std::int64_t first, std::int64_t end,
                const std::function<double(std::int64_t)>& term, double actual,
                const std::int64_t* winner) {
  HostFold fold{reference};
  std::int64_t best = -1;
  for (std::int64_t i = first; i < end; ++i) {
    const double before = fold.value;
    fold.add(term(i));
    if (best < 0 || (fold.value != before && !std::isnan(before))) best = i;
  }
  ASSERT_TRUE(fold.matches(actual)) << "from " << first << " up to " << end;
  if (winner != nullptr) {
    ASSERT_EQ(*winner, best);
  }
}

TEST_P(Ragged, SegmentsInEachSemiringAgreeWithTheHost) {
  const std::vector<Reference> all = references();
  for (int trial = 0; trial < trials(8); ++trial) {
    vary_kernels(trial);
    const Reference& reference = all[(trial + trial / all.size()) % all.size()];
    const Shape shape{1 + below(2), 1 + below(6000), below(3) == 0 ? 2 : 1};
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << reference.semiring.name());
    const Array x = random_view(shape, 30);
    const Doubles terms = doubles(x);
    const Integers offsets = random_offsets(shape[1]);
    const Segments segments{Array(offsets)};
    const Doubles actual = doubles(segment_reduce(x, segments, reference.semiring, 1));
    const bool wins = reference.semiring.kind() == Semiring::Kind::tropical;
    const Integers winners =
        wins ? segment_reduce(x, segments, SegmentOp::argmin, 1).to_vector<std::int64_t>()
             : Integers();
    ASSERT_EQ(actual.size(), shape[0] * segments.size() * shape[2]);
    for (std::int64_t k = 0; k < std::ssize(actual); ++k) {
      const std::int64_t segment = k / shape[2] % segments.size();
      const std::int64_t start =
          k / shape[2] / segments.size() * shape[1] * shape[2] + k % shape[2];
      const auto term = [&](std::int64_t i) { return terms[start + i * shape[2]]; };
      ASSERT_NO_FATAL_FAILURE(check_fold(reference, offsets[segment], offsets[segment + 1], term,
                                         actual[k], wins ? &winners[k] : nullptr));
    }
  }
}

TEST_P(Ragged, SparseProductsInEachSemiringAgreeWithTheHost) {
  const std::vector<Reference> all = references();
  for (int trial = 0; trial < trials(6); ++trial) {
    vary_kernels(trial);
    const Reference& reference = all[(trial + trial / all.size()) % all.size()];
    const std::int64_t entries = 1 + below(4000), columns = 1 + below(99), batch = 1 + below(3);
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << reference.semiring.name());
    const Array data = random_view({entries}, 3), x = random_view({columns, batch}, 1);
    const Doubles weights = doubles(data), factors = doubles(x);
    std::vector<std::int32_t> indices(entries);
    for (std::int32_t& index : indices) index = static_cast<std::int32_t>(below(columns));
    const Integers offsets = random_offsets(entries);
    const CsrMatrix matrix(data, Array(indices), Array(offsets), columns);
    const Doubles actual = doubles(csr_matvec(matrix, x, reference.semiring));
    const bool wins = reference.semiring.kind() == Semiring::Kind::max_plus;
    const Integers winners =
        wins ? csr_matvec_winner(matrix, x, reference.semiring).to_vector<std::int64_t>()
             : Integers();
    ASSERT_EQ(actual.size(), matrix.rows() * batch);
    for (std::int64_t k = 0; k < std::ssize(actual); ++k) {
      const auto term = [&](std::int64_t i) -> double {
        return static_cast<float>(
            reference.times(weights[i], factors[indices[i] * batch + k % batch]));
      };
      ASSERT_NO_FATAL_FAILURE(check_fold(reference, offsets[k / batch], offsets[k / batch + 1],
                                         term, actual[k], wins ? &winners[k] : nullptr));
    }
  }
}

TEST_P(Ragged, ElementwiseFunctionsAgreeWithTheHostAndFuse) {
  const Doubles values{-infinity, -80, -0.5, 0, 2, 90, infinity, not_a_number};
  const Array a = array_of(DType::f32, values, Shape{8, 1}), b = array_of(DType::f32, values);
  for (const Reference& reference : references()) {
    const Array product = semiring_times(b, 2, reference.semiring);
    Doubles actual;
    EXPECT_EQ(dispatches([&] { actual = doubles(semiring_plus(a, product, reference.semiring)); }),
              1U);
    for (std::size_t k = 0; k < actual.size(); ++k) {
      HostFold fold{reference};
      fold.add(values[k / 8]);
      fold.add(reference.times(values[k % 8], 2));
      ASSERT_TRUE(fold.matches(actual[k])) << reference.semiring.name() << " " << k;
    }
  }
}

TEST_P(Ragged, OneDispatchReducesAllSegmentsAndNeedsLittleMemory) {
  const Array x = Array(random_floats(40'000, -1, 1)).pin(device);
  const Segments segments = Array(Integers{0, 1, 1, 39'000, 40'000}).pin(device);
  EXPECT_EQ(dispatches([&] { segment_reduce(x, segments).eval(); }), 1U);
  EXPECT_LT(extra_bytes([&] { segment_reduce(x, segments).eval(); }), x.size_bytes() / 16);
}

TEST_P(Ragged, AMatrixTakesOtherWeightsOfTheSameShape) {
  const CsrMatrix matrix(Array({1.0F, 2.0F}), Array({1, 0}), Array({0, 2}), 2);
  const Array x = array_of(DType::f16, {10, 20});
  EXPECT_THAT(doubles(csr_matvec(matrix.with_data(array_of(DType::f16, {3, 4})), x)),
              ElementsAre(100));
  EXPECT_TRUE(refused({"(3,)", "(2,)"}, [&] { matrix.with_data(zeros({3})); }));
  EXPECT_TRUE(refused({"(1, 2)", "(3,)"}, [&] { csr_matvec(matrix, zeros({3})); }));
}

TEST_P(LargeSegments, OneOfAHundredMillionAmongShortAndEmptyOnesIsAccurateAndRepeats) {
  constexpr std::int64_t count = 100'000'000, few = 1'000'000;
  // A million of one element, a million of none, and then the long one.
  const Array i = arange(2 * few + 2);
  const Segments segments = where(i > 2 * few, count + few, minimum(i, few));
  const Array sums = segment_reduce(full({count + few}, 0.1), segments);
  EXPECT_TRUE(all(sums[Slice{0, few}] == 0.1F && sums[Slice{few, -1}] == 0).item<bool>());
  EXPECT_NEAR(sums[-1].item<double>(), count * double{0.1F}, 1e-6 * 0.1 * count);
  const Array noise = sin(arange(count + few, DType::f32)).eval();
  const Array first = segment_reduce(noise, segments).eval();
  for (int run = 0; run < 50; ++run) {
    ASSERT_TRUE(all(segment_reduce(noise, segments) == first).item<bool>());
  }
}

TEST_P(LargeSegments, IndicesPassThirtyOneAndThirtyTwoBits) {
  for (const int bits : {31, 32}) {
    if (device.info().memory_bytes < std::uint64_t{3} << bits) GTEST_SKIP() << "too little memory";
    // Whole periods of 0 to 250.
    const std::int64_t periods = (std::int64_t{1} << bits) / 251 + 1000, count = periods * 251;
    const Array a = astype(arange(count) % 251, DType::u8).eval();
    const Segments each = arange(periods + 1) * 251, whole = Array(Integers{0, 1, count});
    EXPECT_TRUE(all(segment_reduce(a, each) == 251 * 125).item<bool>());
    EXPECT_TRUE(all(segment_reduce(a, each, SegmentOp::argmax) == arange(periods) * 251 + 250)
                    .item<bool>());
    EXPECT_THAT(doubles(segment_reduce(a, whole)), ElementsAre(0, periods * 251 * 125));
    const CsrMatrix matrix(a, a, each, 251);
    EXPECT_TRUE(all(csr_matvec(matrix, arange(251)) == 250 * 251 * 501 / 6).item<bool>());
  }
}

}  // namespace
}  // namespace weft::test
