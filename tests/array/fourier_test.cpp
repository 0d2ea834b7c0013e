// Transforms and convolutions against sums in f64. tests/cli/test_signal.py compares their
// arguments and types with NumPy's and SciPy's.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <numbers>
#include <random>
#include <vector>

#include "array/fourier/lengths.hpp"
#include "array/fourier/plan.hpp"
#include "array/graph/geometry.hpp"
#include "fixture.hpp"
#include "support/full_run.hpp"
#include "weft/complex.hpp"
#include "weft/convolve.hpp"
#include "weft/fft.hpp"
#include "weft/vendor.hpp"

namespace weft::test {
namespace {

namespace fourier = arrays::fourier;
using Complex = std::complex<double>;
using Points = std::vector<Complex>;
using arrays::count_of;
using arrays::text_of;

// Workgroups so small that short lengths take several passes, and primes from 11 up a long chirp.
constexpr fourier::Tuning cramped{.radix = 4,
                                  .prime = 5,
                                  .held = 4,
                                  .group = 8,
                                  .most_group = 8,
                                  .capacity = 16,
                                  .plane = 32,
                                  .lines_across = 2,
                                  .fewest_across = 2,
                                  .banks = 4};

class Signals : public ArraysOnDevice {
 protected:
  void TearDown() override {
    ArraysOnDevice::TearDown();
    fourier::set_tuning(std::nullopt);
    allow_vendor_libraries(allowed_);
  }

  // Each case costs a few kernels, which only the interpreter makes at once.
  int cases(int interpreted, int on_gpu) const {
    const bool is_gpu = device.info().kind == DeviceKind::discrete_gpu;
    const int count = GetParam() == "check" ? interpreted : is_gpu ? on_gpu : 1;
    return is_full_run() ? 8 * count : count;
  }

  int below(int end) { return std::uniform_int_distribution(0, end - 1)(random_); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  Array dense(const Shape& shape, DType type) {
    const std::vector<float> parts = random_floats(2 * count_of(shape), -1, 1, random_());
    Points values(count_of(shape));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {parts[2 * i], parts[2 * i + 1]};
    if (type == DType::c128) return Array(values, shape);
    if (type == DType::c64) {
      return Array(std::vector<std::complex<float>>(values.begin(), values.end()), shape);
    }
    return array_of(type, Doubles(parts.begin(), parts.begin() + count_of(shape)), shape);
  }

  // Perhaps transposed, and along each axis perhaps shifted, reversed or with gaps.
  Array scattered(Shape shape, DType type) {
    const bool transposed = below(3) == 0;
    if (transposed) std::ranges::reverse(shape);
    std::vector<Index> view;
    for (std::int64_t& length : shape) {
      const Slice slice = one_of<Slice>({{}, {}, {.start = 1}, {.step = -1}, {.step = 2}});
      length = length * std::abs(slice.step) + slice.start.value_or(0);
      view.emplace_back(slice);
    }
    const Array array = dense(shape, type).subscript(view);
    return transposed ? transpose(array) : array;
  }

  void check_random_line(std::int64_t n, const Shape& batch = {});
  void check_long_line(int n);
  void check_random_convolution(const Shape& most_a, const Shape& most_v);

 private:
  std::mt19937 random_{5};
  bool allowed_ = vendor_libraries_allowed();
};
INSTANTIATE_TEST_SUITE_P(On, Signals, every_device(), device_name);
using LargeSignals = Signals;
INSTANTIATE_TEST_SUITE_P(On, LargeSignals, large_devices(), device_name);

// Read without a kernel, as a kernel for each layout and type would take most of the tests' time.
Points points_of(const Array& array) {
  if (array.dtype() == DType::c128) return array.to_vector<Complex>();
  if (array.dtype() == DType::c64) {
    const auto values = array.to_vector<std::complex<float>>();
    return {values.begin(), values.end()};
  }
  const Doubles values = doubles(array);
  return {values.begin(), values.end()};
}

double error_of(DType type) { return type == DType::f32 || type == DType::c64 ? 6e-7 : 2e-15; }

// Whether the root mean square of the errors is within `share` of that of the values.
testing::AssertionResult near(const Array& actual, const Points& expected, double share) {
  const Points values = points_of(actual);
  if (values.size() != expected.size()) return testing::AssertionFailure() << "wrong size";
  double error = 0;
  double whole = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    error += std::norm(values[i] - expected[i]);
    whole += std::norm(expected[i]);
  }
  if (error <= share * share * whole) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the error is " << std::sqrt(error / whole);
}

enum class Takes { all, half };

// The first `results` sums of a transform of `n` points along `axis`; `shape` follows.
Points transformed(const Points& x, Shape& shape, int axis, std::int64_t n, std::int64_t results,
                   int sign, Takes takes = Takes::all) {
  using Wide = std::complex<long double>;
  std::vector<Wide> roots(n);
  for (std::int64_t k = 0; k < n; ++k) {
    roots[k] = std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * k / n);
  }
  const std::int64_t inner = count_of(std::span(shape).subspan(axis + 1));
  const std::int64_t given = std::exchange(shape[axis], results);
  Points y(count_of(shape));
  for (std::int64_t i = 0; i < std::ssize(y); ++i) {
    const std::int64_t k = i / inner % results;
    Wide total;
    for (std::int64_t j = 0; j < n; ++j) {
      const std::int64_t stored = takes == Takes::half ? std::min(j, n - j) : j;
      if (stored >= given) continue;
      const Wide point = x[(i / inner / results * given + stored) * inner + i % inner];
      total += (stored == j ? point : std::conj(point)) * roots[j * k % n];
    }
    y[i] = takes == Takes::half ? Complex(static_cast<double>(total.real())) : Complex(total);
  }
  return y;
}

Points times(Points values, double factor) {
  for (Complex& value : values) value *= factor;
  return values;
}

void Signals::check_random_line(std::int64_t n, const Shape& batch) {
  const int kind = below(3);  // Complex, from real, or to real.
  const bool inverse = below(2) == 0;
  const bool complex = kind == 2 || (kind == 0 && below(4) != 0);
  const DType type = complex ? one_of({DType::c64, DType::c128}) : one_of({DType::f32, DType::f64});
  Shape shape = one_of<Shape>({{}, {3}, {2, 3}});
  if (n > 200) shape.resize(std::min<std::size_t>(shape.size(), 1));
  if (!batch.empty()) shape = batch;
  const int axis = below(static_cast<int>(shape.size()) + 1);
  const std::int64_t stored = (kind == 2 ? n / 2 + 1 : n) + one_of({0, 0, 0, 3, -3});
  shape.insert(shape.begin() + axis, std::max<std::int64_t>(stored, 1));
  const Array x = scattered(shape, type);

  constexpr Array (*functions[][2])(const Array&, const FftOptions&) = {
      {fft, ifft}, {rfft, ihfft}, {hfft, irfft}};
  const Array actual = functions[kind][inverse](x, {n, axis, FftNorm::ortho});
  SCOPED_TRACE(testing::Message() << "kind " << kind << ", inverse " << inverse << ", n " << n
                                  << ", axis " << axis << ", " << name_of(type) << text_of(shape)
                                  << ", strides " << text_of(x.strides()));
  const Points expected = transformed(points_of(x), shape, axis, n, kind == 1 ? n / 2 + 1 : n,
                                      inverse ? 1 : -1, kind == 2 ? Takes::half : Takes::all);
  ASSERT_EQ(actual.shape(), shape);
  EXPECT_TRUE(near(actual, times(expected, 1 / std::sqrt(n)), error_of(type)));
}

TEST_P(Signals, TransformsOfEveryKindLengthAndLayoutAreTheirSums) {
  for (int i = cases(40, 4); i > 0; --i) {
    check_random_line(i % 4 == 0 ? one_of({256, 343, 360, 509, 512, 1009, 1024}) : 1 + below(70));
  }
}

TEST_P(Signals, TransformsOfSeveralPassesAndLongChirpsAreTheirSums) {
  fourier::set_tuning(cramped);
  for (int i = cases(80, 4); i > 0; --i) {
    check_random_line(i % 3 == 0 ? one_of({64, 128, 256, 360, 420}) : 1 + below(100));
  }
}

TEST_P(Signals, TransformsOfManyLinesThatEachHaveALaneAreTheirSums) {
  for (int i = GetParam() == "cpu" ? 8 * cases(1, 1) : cases(12, 2); i > 0; --i) {
    check_random_line(i % 4 == 0 ? one_of({120, 250, 256}) : 1 + below(40),
                      one_of<Shape>({{17}, {70}, {3, 11}}));
  }
}

TEST_P(Signals, TransformsByAGpusPlansAreTheirSums) {
  fourier::set_tuning(fourier::Tuning{});
  for (int i = cases(8, 2); i > 0; --i) {
    check_random_line(one_of({31, 32, 96, 243, 899, 1000, 1009, 1024, 2048}));
  }
}

TEST_P(Signals, SixtyFourBitIndicesGiveTheSameResults) {
  arrays::set_tuning(arrays::Tuning{.map_group = 64, .reduce_group = 64, .narrow_limit = 1});
  fourier::set_tuning(cramped);
  for (int i = cases(12, 1); i > 0; --i) check_random_line(one_of({22, 64, 70}));
  for (int i = cases(4, 1); i > 0; --i) check_random_convolution({9, 9}, {4, 4});
}

TEST_P(Signals, TransformsOfSeveralAxesAreOneAfterAnother) {
  fourier::set_tuning(cramped);
  for (int i = cases(16, 1); i > 0; --i) {
    const bool real = i % 2 == 0;
    std::vector<int> axes = one_of<std::vector<int>>({{0, 1, 2}, {2, 0}, {1, 2}, {2, 1, 0}});
    Shape shape(3);
    for (std::int64_t& length : shape) length = one_of({1, 4, 5, 11, 12, 18});
    const Array x = scattered(shape, real ? DType::f64 : DType::c128);
    Shape lengths;
    for (const int axis : axes) lengths.push_back(shape[axis] + one_of({0, 0, 0, 2}));
    SCOPED_TRACE(text_of(shape) + " to " + text_of(lengths));
    const FftnOptions options{.s = lengths, .axes = axes};
    const Array spectrum = real ? rfftn(x, options) : fftn(x, options);

    Points expected = points_of(x);
    for (auto at = std::ssize(axes) - 1; at >= 0; --at) {
      const bool halved = real && at + 1 == std::ssize(axes);
      const std::int64_t n = lengths[at];
      expected = transformed(expected, shape, axes[at], n, halved ? n / 2 + 1 : n, -1);
    }
    ASSERT_EQ(spectrum.shape(), shape);
    EXPECT_TRUE(near(spectrum, expected, error_of(DType::f64)));
    std::vector<Index> original;
    for (const std::int64_t length : x.shape()) original.emplace_back(Slice{0, length});
    const Array back = real ? irfftn(spectrum, options) : ifftn(spectrum, options);
    EXPECT_TRUE(near(back.subscript(original), points_of(x), 2 * error_of(DType::f64)));
  }
}

TEST_P(Signals, ANanOrAnInfinitySpoilsItsOwnLineAlone) {
  Doubles values(4 * 16, 1);
  values[16 + 5] = not_a_number;
  values[32 + 5] = infinity;
  const Points spectra = points_of(rfft(array_of(DType::f32, values, Shape{4, 16})));
  for (int k = 0; k < 9; ++k) {
    for (const int line : {0, 3}) EXPECT_LT(std::abs(spectra[line * 9 + k] - (k ? 0. : 16.)), 1e-5);
    for (const int line : {1, 2}) EXPECT_FALSE(std::isfinite(std::abs(spectra[line * 9 + k])));
  }
}

TEST_P(Signals, PowersOfTwoNeedAtMostOneCopyOfScratch) {
  fourier::set_tuning(cramped);
  allow_vendor_libraries(false);
  const auto scratch = [&](auto function, const Array& x) {
    function(x.pin(device)).eval();  // The tables of roots stay.
    const Array result = function(x);
    return extra_bytes([&] { result.eval(); }) - extra_bytes([&] { copy(result).eval(); });
  };
  const Array line = dense({512}, DType::c64);
  EXPECT_EQ(scratch([](const Array& x) { return fft(x); }, line), 0);
  if (GetParam() != "check") return;
  EXPECT_EQ(scratch([](const Array& x) { return rfft(x); }, dense({512}, DType::f32)), 0);
  EXPECT_EQ(
      scratch([](const Array& x) { return irfft(x, {.axis = 0}); }, dense({129, 2}, DType::c64)),
      0);
  const Array cube = dense({16, 32, 32}, DType::c64);
  EXPECT_LE(scratch([](const Array& x) { return fftn(x); }, cube), cube.size_bytes());
  const Array halves = dense({32, 32, 9}, DType::c64), reals = dense({32, 32, 16}, DType::f32);
  EXPECT_LE(scratch([](const Array& x) { return irfftn(x); }, halves), halves.size_bytes());
  EXPECT_LE(scratch([](const Array& x) { return rfftn(x); }, reals), reals.size_bytes());
}

TEST(FourierPlans, EveryLengthIsSplitIntoLinesThatFitAWorkgroup) {
  const fourier::Tuning tuning;
  for (const std::int64_t base : {1, 1 << 10, 1009, 1 << 20}) {
    for (std::int64_t length = base; length <= 100 * base; length += base) {
      std::int64_t product = 1;
      for (const std::int64_t line : fourier::pass_lengths(length, false, tuning)) {
        const auto points = static_cast<int>(fourier::points_for(line, tuning));
        if (length % (7 * base) == 0) {
          const fourier::Plan plan = fourier::plan_for({points, points != line, true}, tuning);
          EXPECT_LE(plan.plane, tuning.plane) << length;
          EXPECT_LE(plan.lines * plan.team, tuning.most_group) << length;
        }
        EXPECT_LE(points, tuning.capacity) << length;
        product *= line;
      }
      EXPECT_EQ(product, length);
    }
  }
}

// A few impulses have a spectrum that is known everywhere, and random points must come back.
void Signals::check_long_line(int n) {
  allow_vendor_libraries(false);
  std::vector<std::complex<float>> impulses(n);
  std::vector<std::int64_t> places{1, n - 1};
  for (int i = 0; i < 6; ++i) places.push_back(below(n));
  for (const std::int64_t place : places) impulses[place] += 1;
  const auto spectrum = fft(Array(impulses)).to_vector<std::complex<float>>();
  for (int k = 0; k < n; k += 1 + below(n / 1000)) {
    Complex expected;
    for (const std::int64_t j : places) {
      expected += std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(j * k % n) / n);
    }
    ASSERT_LT(std::abs(Complex(spectrum[k]) - expected), 5e-6) << n << ", " << k;
  }
  const Array ramp = arange(0, n, 1, DType::f64);
  const Array x = astype(make_complex(sin(ramp * ramp), cos(ramp * ramp * 3)), DType::c64).eval();
  EXPECT_LT(max(abs(ifft(fft(x)) - x)).item<float>(), 4e-6) << n;
}

TEST_P(LargeSignals, PowersOfTwoAtWhichThePlanChangesAreRight) {
  for (const int bits : {14, 15, 21, 23}) check_long_line(1 << bits);
}

TEST_P(LargeSignals, LengthsWithLargePrimesAreRight) {
  for (const int n : {8191, 8209, 1009 * 1024, 1'000'003}) check_long_line(n);
}

TEST_P(LargeSignals, TheVendorsLibraryGivesTheSameResults) {
  for (const DType type : {DType::c64, DType::f32, DType::c128, DType::f64}) {
    const Array x = dense({3, 30, 100}, type)[Slice{.start = 1}];
    const bool real = type == DType::f32 || type == DType::f64;
    const auto transform = [&](bool allowed) {
      allow_vendor_libraries(allowed);
      return (real ? rfft2(x) : ifft2(x, {.norm = FftNorm::forward})).eval();
    };
    EXPECT_TRUE(near(transform(true), points_of(transform(false)), error_of(type)));
  }
}

TEST_P(LargeSignals, IndicesPassThirtyTwoBits) {
  constexpr std::int64_t lines = (std::int64_t{1} << 28) + 3;
  if (device.info().memory_bytes >> 30 < 60) GTEST_SKIP() << "too little memory";
  // Line i holds i % 251, and then zeros.
  const Array firsts = astype(arange(lines) % 251, DType::f32)[{Slice{}, new_axis}];
  EXPECT_TRUE(all(real(fft(firsts, {.n = 16})) == firsts).item<bool>());
  const Array ramp = astype(arange(16 * lines) % 251, DType::f32).eval();
  const Array sums = convolve(ramp, Array({1.0F, 1.0F}), {.mode = ConvolveMode::valid});
  EXPECT_TRUE(all(sums == ramp[Slice{1}] + ramp[Slice{0, -1}]).item<bool>());
}

// The full convolution of two planes.
Points convolved(const Points& a, const Shape& m, const Points& v, const Shape& n) {
  const std::int64_t width = m[1] + n[1] - 1;
  Points full((m[0] + n[0] - 1) * width);
  for (std::int64_t i = 0; i < std::ssize(a); ++i) {
    for (std::int64_t j = 0; j < std::ssize(v); ++j) {
      full[(i / m[1] + j / n[1]) * width + i % m[1] + j % n[1]] += a[i] * v[j];
    }
  }
  return full;
}

double root_mean_square(const Points& points) {
  double sum = 0;
  for (const Complex& point : points) sum += std::norm(point);
  return std::sqrt(sum / static_cast<double>(points.size()));
}

void Signals::check_random_convolution(const Shape& most_a, const Shape& most_v) {
  const DType type = one_of({DType::f32, DType::f32, DType::f64, DType::c64, DType::c128});
  Shape m(2);
  Shape n(2);
  Shape start(2);
  Shape shape(2);
  const auto mode = one_of({ConvolveMode::full, ConvolveMode::same, ConvolveMode::valid});
  for (const int axis : {0, 1}) {
    m[axis] = 1 + below(static_cast<int>(most_a[axis]));
    n[axis] = 1 + below(static_cast<int>(most_v[axis]));
    if (mode == ConvolveMode::valid) m[axis] = std::max(m[axis], n[axis]);
    start[axis] = (n[axis] - 1) * static_cast<int>(mode) / 2;
    shape[axis] = m[axis] + (n[axis] - 1) * (1 - static_cast<int>(mode));
  }
  const Array a = scattered(m, type);
  const Array v = scattered(n, type);
  const auto method = one_of({ConvolveMethod::automatic, ConvolveMethod::fft});
  SCOPED_TRACE(testing::Message() << name_of(type) << text_of(m) << text_of(n) << ", mode "
                                  << int(mode) << ", method " << int(method));
  const Array actual = convolve(a, v, {mode, method});
  ASSERT_EQ(actual.shape(), shape);
  const Points full = convolved(points_of(a), m, points_of(v), n);
  Points expected(count_of(shape));
  for (std::int64_t i = 0; i < std::ssize(expected); ++i) {
    expected[i] = full[(i / shape[1] + start[0]) * (m[1] + n[1] - 1) + i % shape[1] + start[1]];
  }
  // A few sums may cancel by chance, while rounding follows the size of the full result.
  const double cancelled = std::max(1.0, root_mean_square(full) / root_mean_square(expected));
  EXPECT_TRUE(near(actual, expected, 2 * error_of(type) * cancelled));
}

TEST_P(Signals, ConvolutionsOfEveryModeAndLayoutAreTheirSums) {
  for (int i = cases(12, 2); i > 0; --i) {
    check_random_convolution({1, 1500}, {1, i % 2 == 0 ? 40 : 600});
    check_random_convolution({70, 70}, i % 2 == 0 ? Shape{7, 7} : Shape{12, 20});
  }
}

TEST_P(Signals, ANanStaysLocalWhereTheFftWouldBeCheaper) {
  constexpr int length = 3000;
  constexpr int taps = 1200;
  Doubles values(length, 1);
  const Array box = ones({taps});
  const auto run = [&] { return convolve(array_of(DType::f32, values), box).eval(); };
  Doubles expected(length + taps - 1);
  for (int k = 0; k < std::ssize(expected); ++k) {
    expected[k] = std::min({k + 1, taps, length + taps - 1 - k});
  }
  EXPECT_GT(dispatches(run), 4) << "the sums were direct";
  EXPECT_TRUE(near(run(), {expected.begin(), expected.end()}, error_of(DType::f32)));
  values[100] = not_a_number;
  values[2900] = -infinity;
  std::fill_n(expected.begin() + 100, taps, not_a_number);
  std::fill_n(expected.begin() + 2900, taps, -infinity);
  EXPECT_TRUE(identical(doubles(run()), expected));
}

TEST_P(Signals, AnInfiniteTapMeetsNoZerosBeyondALine) {
  const Array taps = array_of(DType::f32, {1, infinity, 1});
  EXPECT_TRUE(identical(doubles(convolve(array_of(DType::f32, {1, -2, 3, 4}), taps)),
                        {1, infinity, -infinity, infinity, infinity, 4}));
}

}  // namespace
}  // namespace weft::test
