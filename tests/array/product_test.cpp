#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "array/product/blas.hpp"
#include "array/product/tuner.hpp"
#include "fixture.hpp"
#include "weft/linalg.hpp"
#include "weft/vendor.hpp"

namespace weft::test {
namespace {

using arrays::Tiling;
using Method = Tiling::Method;
using Combine = double (*)(double, double);

double add(double a, double b) { return a + b; }

struct Algebra {
  Semiring semiring = Semiring::probability();
  double zero = 0;
  Combine plus = add;
  Combine times = [](double a, double b) { return a * b; };
};

const Algebra tropical{Semiring::tropical(), infinity,
                       [](double a, double b) { return a < b || std::isnan(a) ? a : b; }, add};
const Algebra max_plus{Semiring::max_plus(), -infinity,
                       [](double a, double b) { return a > b || std::isnan(a) ? a : b; }, add};
const Algebra logarithmic{Semiring::log(), -infinity,
                          [](double a, double b) { return std::log(std::exp(a) + std::exp(b)); },
                          add};
const Algebra bottleneck{Semiring("bottleneck", -infinity, infinity, "max(a, b)", "min(a, b)"),
                         -infinity, [](double a, double b) { return std::max(a, b); },
                         [](double a, double b) { return std::min(a, b); }};

// The product in f64 on the host, of factors with the same batch.
Doubles reference(const Array& a, const Array& b, const Algebra& algebra = {}) {
  const std::int64_t rows = a.shape().end()[-2], depth = a.shape().back();
  const std::int64_t columns = b.shape().back();
  const Doubles x = doubles(a), y = doubles(b);
  Doubles sums(x.size() / depth * columns, algebra.zero);
  for (std::int64_t i = 0; i < std::ssize(sums); ++i) {
    const double* row = &x[i / columns * depth];
    const double* column = &y[i / columns / rows * depth * columns + i % columns];
    double& sum = sums[i];
    for (std::int64_t k = 0; k < depth; ++k) {
      sum = algebra.plus(sum, algebra.times(row[k], column[k * columns]));
    }
  }
  return sums;
}

// Equal, NaN for NaN, or within `tolerance`.
testing::AssertionResult agree(const Array& result, const Doubles& expected, double tolerance = 0) {
  const Doubles actual = doubles(result);
  const Doubles rounded = doubles(array_of(result.dtype(), expected));
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool both_nan = std::isnan(actual[i]) && std::isnan(expected[i]);
    if (both_nan || actual[i] == rounded[i] || std::abs(actual[i] - expected[i]) <= tolerance)
      continue;
    return testing::AssertionFailure()
           << "element " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

class Products : public ArraysOnDevice {
 protected:
  void TearDown() override {
    ArraysOnDevice::TearDown();
    arrays::force_product_choice(std::nullopt);
  }

  // Small whole numbers, whose sums are exact in any order.
  Array whole(DType type, const Shape& shape) {
    Doubles values(arrays::count_of(shape));
    for (double& value : values) value = static_cast<double>(random() % 7) - 3;
    return array_of(type, values, shape);
  }

  Array matrix(DType type, std::int64_t rows, std::int64_t columns, bool turned) {
    return turned ? transpose(whole(type, {columns, rows})) : whole(type, {rows, columns});
  }

  bool is_gpu() const { return device.info().kind == DeviceKind::discrete_gpu; }

  // Every tiling that a GPU would try. Elsewhere, a small one of each method.
  std::vector<Tiling> tilings(DType type) const {
    const arrays::Placed large{.shape = {4096, 4096}, .walk = {0, {4096, 1}}};
    const arrays::Arithmetic arithmetic{type};
    std::vector<Tiling> all =
        tilings_for(device.info(), arrays::Product(arithmetic, std::array{large, large}));
    if (is_gpu()) return all;
    all.resize(1);
    if (GetParam() == "cpu") all.push_back({Method::tiles, 32, 32, 8, 4, 4});
    if (GetParam() == "check") all.push_back({Method::panels, 8, 64, 1, 4, 2});
    // Matrices that a compiler has no units for would take most of the tests' time.
    const bool is_slow = GetParam() != "check" && device.info().matrix_units.shapes.empty();
    if (type != DType::f16 || is_slow) return all;
    all.push_back({Method::subgroups, 32, 32, 16, 16, 32, 3, 8});
    all.push_back({Method::subgroups, 32, 32, 16, 16, 32, 1, 8});
    if (GetParam() == "check") all.push_back({Method::workgroups, 64, 64, 64, 0, 0, 3});
    return all;
  }

  // In both orientations, with tiles and slices that end beyond the matrices.
  void try_every_kernel(DType type) {
    for (const Tiling& tiling : tilings(type)) {
      arrays::force_product_choice(arrays::Choice{tiling});
      // The factors are read where they lie in two of the forms, and are packed in the last.
      for (int form = is_gpu() || type == DType::f16 ? 0 : 2; form < 3; ++form) {
        const int edge = form == 2 ? 3 : 8;
        const std::int64_t depth =
            (is_gpu() ? 6 * 64 : tiling.depth * std::max(tiling.stages - 1, 1)) + edge;
        const Array a = matrix(type, tiling.rows + edge, depth, form == 1);
        const Array b = matrix(type, depth, tiling.columns + edge, form != 0);
        EXPECT_TRUE(agree(matmul(a, b), reference(a, b))) << tiling.name() << ", form " << form;
      }
    }
  }

  std::mt19937 random{1};
};
INSTANTIATE_TEST_SUITE_P(On, Products, every_device(), device_name);

TEST_P(Products, EveryKernelIsRightInF32) { try_every_kernel(DType::f32); }
TEST_P(Products, EveryKernelIsRightInF64) { try_every_kernel(DType::f64); }
TEST_P(Products, EveryKernelIsRightInF16) { try_every_kernel(DType::f16); }
TEST_P(Products, EveryKernelIsRightInBf16) { try_every_kernel(DType::bf16); }

TEST_P(Products, AnyShapeStrideAndBatchGivesTheReference) {
  const auto length = [&] { return static_cast<std::int64_t>(1 + random() % 21); };
  const auto view = [&](Shape shape) {
    std::vector<Index> slices;
    const bool turned = random() % 2 == 0;
    if (turned) std::swap(shape[2], shape[3]);
    for (std::int64_t& side : shape) {
      const std::int64_t step = std::array{1, 1, -1, 2}[random() % 4];
      side *= std::abs(step);
      slices.emplace_back(Slice{.step = step});
    }
    const Array sliced = whole(DType::f32, shape).subscript(slices);
    return turned ? transpose(sliced, {0, 1, 3, 2}) : sliced;
  };
  for (int round = 0; round < 12; ++round) {
    const std::int64_t rows = length(), depth = length(), columns = length();
    const Array a = view({round % 2 == 0 ? 2 : 1, 3, rows, depth});
    const Array b = view({round % 3 == 0 ? 1 : 2, round % 4 < 2 ? 1 : 3, depth, columns});
    const Array product = matmul(a, b);
    const std::int64_t first = product.shape()[0];
    EXPECT_TRUE(agree(product, reference(broadcast_to(a, {first, 3, rows, depth}),
                                         broadcast_to(b, {first, 3, depth, columns}))))
        << "round " << round;
  }
}

TEST_P(Products, ALongDepthIsSplitAndStaysAccurate) {
  const std::int64_t depth = is_gpu() ? 200'003 : 1'100;
  const Array a(random_floats(9 * depth, 0, 1, 1), Shape{9, depth});
  const Array b(random_floats(9 * depth, 0, 1, 2), Shape{depth, 9});
  allow_vendor_libraries(false);
  EXPECT_TRUE(agree(matmul(a, b), reference(a, b), 2e-6 * depth / 4));
  allow_vendor_libraries(true);
}

TEST_P(Products, PositionsMayNeedSixtyFourBits) {
  arrays::Tuning tuning = arrays::tuning_for(device.info());
  tuning.narrow_limit = 16;
  arrays::set_tuning(tuning);
  const Array a = whole(DType::f16, {2, 16, 24})[{Slice{}, Slice{.step = -1}}];
  const Array b = whole(DType::f16, {2, 24, 9});
  EXPECT_TRUE(agree(matmul(a, b), reference(a, b)));
}

TEST_P(Products, SemiringsMeetNanAndInfinitiesAsTheirDefinitionsDo) {
  for (const Algebra* algebra : {&tropical, &max_plus, &logarithmic, &bottleneck}) {
    const double tolerance = algebra == &logarithmic ? 1e-5 : 0;
    for (const bool special : {false, true}) {
      const Array a = whole(DType::f32, {12, 44}), b = whole(DType::f32, {44, 12});
      a[0] = algebra->zero;
      b[{5, 3}] = algebra->zero;
      if (special && algebra != &bottleneck) a[{2, 21}] = not_a_number;
      if (special) a[{7, 5}] = -algebra->zero;
      EXPECT_TRUE(agree(matmul(a, b, algebra->semiring), reference(a, b, *algebra), tolerance))
          << algebra->semiring.name();
      const Array column = b[{Slice{}, Slice{3, 4}}];
      EXPECT_TRUE(
          agree(matmul(a, column, algebra->semiring), reference(a, column, *algebra), tolerance))
          << algebra->semiring.name();
    }
  }
}

TEST_P(Products, NanAndInfinityReachOnlyTheirOwnRowsAndColumns) {
  const Array a = whole(DType::f16, {9, 13}), b = whole(DType::f16, {13, 10});
  a[{8, 12}] = not_a_number;
  b[{12, 9}] = infinity;
  EXPECT_TRUE(agree(matmul(a, b), reference(a, b)));
}

TEST_P(Products, ASumOfNoTermsIsTheZero) {
  const Array a = zeros({2, 0}), b = zeros({0, 2});
  EXPECT_TRUE(agree(matmul(a, b), Doubles(4, 0)));
  EXPECT_TRUE(agree(matmul(a, b, Semiring::tropical()), Doubles(4, infinity)));
  EXPECT_EQ(matmul(b, a).eval().shape(), (Shape{0, 0}));
}

TEST_P(Products, ElementWiseWorkOnTheResultIsPartOfTheKernel) {
  const Array a = whole(DType::f16, {2, 24, 16}), b = whole(DType::f16, {2, 16, 40});
  const Array bias = whole(DType::f32, {40}), scale = whole(DType::f32, {2, 24, 1});
  const Doubles product = reference(a, b), biases = doubles(bias), scales = doubles(scale);
  Doubles expected(product.size());
  for (std::size_t i = 0; i < product.size(); ++i) {
    expected[i] = std::max(product[i] + biases[i % 40], 0.0) * scales[i / 40];
  }
  for (const Tiling& tiling : tilings(DType::f16)) {
    arrays::force_product_choice(arrays::Choice{tiling});
    const Array fused = maximum(matmul(a, b) + bias, 0) * scale;
    EXPECT_EQ(dispatches([&] { fused.eval(); }), dispatches([&] { matmul(a, b).eval(); }));
    EXPECT_TRUE(agree(fused, expected)) << tiling.name();
  }
}

TEST_P(Products, AProductThatIsStillWantedIsComputedOnce) {
  const Array a = whole(DType::f32, {12, 12});
  const Array product = matmul(a, a);
  (product > 0).eval();
  EXPECT_EQ(dispatches([&] { product.eval(); }), 0);
}

TEST_P(Products, TheVendorsLibraryAgreesUnlessItIsTurnedOff) {
  const auto uses_library = [&](const Array& a, const Array& b) {
    device.start_profile();
    EXPECT_TRUE(agree(matmul(a, b), reference(a, b)));
    return std::ranges::any_of(device.stop_profile(), [](const ProfileRecord& record) {
      return record.name.ends_with("blas");
    });
  };
  if (GetParam() != "cuda" && GetParam() != "cpu") GTEST_SKIP() << "it takes no library";
  if (!arrays::has_blas(device)) GTEST_SKIP() << "its library is not installed";
  arrays::force_product_choice(arrays::Choice{tilings(DType::f32)[0], true, true});
  for (const DType type : {DType::f32, DType::f64, DType::f16, DType::bf16}) {
    if (GetParam() == "cpu" && size_of(type) == 2) continue;
    for (int form = 0; form < 4; ++form) {
      EXPECT_TRUE(uses_library(matrix(type, 9, 14, form % 2 == 1), matrix(type, 14, 11, form > 1)));
    }
    EXPECT_TRUE(uses_library(whole(type, {3, 10, 9})[{Slice{1}, Slice{.step = -1}}],
                             whole(type, {2, 9, 24})[{ellipsis, Slice{1, 12}}]));
  }
  arrays::force_product_choice(std::nullopt);
  if (!is_gpu()) return;
  allow_vendor_libraries(false);
  EXPECT_FALSE(uses_library(whole(DType::f32, {256, 256}), whole(DType::f32, {256, 256})));
  allow_vendor_libraries(true);
}

using LargeProducts = Products;
INSTANTIATE_TEST_SUITE_P(On, LargeProducts, gpu_devices(), device_name);

TEST_P(LargeProducts, Tf32IsUsedOnlyOnRequest) {
  const Array a = full({128, 128}, 1 + 0x1p-14), b = ones({128, 128});
  EXPECT_EQ(matmul(a, b)[0][0].item<double>(), 128 + 0x1p-7);
  const Array rounded = matmul(a, b, {.tf32 = true});
  EXPECT_EQ(rounded[0][0].item<double>(), GetParam() == "cuda" ? 128 : 128 + 0x1p-7);
  const Array x = whole(DType::f32, {70, 100}), y = whole(DType::f32, {100, 90});
  EXPECT_TRUE(agree(matmul(x, y, {.tf32 = true}), reference(x, y)));
}

TEST_P(LargeProducts, AResultMayHaveMoreThanTwoToThe32Elements) {
  if (device.info().limits.buffer_bytes < 16ULL << 30) GTEST_SKIP() << "too little memory";
  constexpr std::int64_t side = 66'000;
  const Array a = whole(DType::f16, {side, 16}), b = whole(DType::f16, {16, side});
  for (const Tiling& tiling : {tilings(DType::f16).front(), tilings(DType::f16).back()}) {
    arrays::force_product_choice(arrays::Choice{tiling});
    const Array product = matmul(a, b);
    EXPECT_TRUE(agree(product[Slice{-2}], reference(a[Slice{-2}], b))) << tiling.name();
  }
}

TEST(Product, QuotesWhatIsWrong) {
  EXPECT_TRUE(
      refused({"matmul", "(2, 3)", "(4, 5)"}, [] { matmul(zeros({2, 3}), zeros({4, 5})); }));
  EXPECT_TRUE(refused({"matmul", "()", "scalar"}, [] { matmul(zeros({}), zeros({4})); }));
  EXPECT_TRUE(
      refused({"(2, 3, 3)", "broadcast"}, [] { matmul(zeros({2, 3, 3}), zeros({5, 3, 3})); }));
  EXPECT_TRUE(refused({"tropical", "c64"}, [] {
    matmul(zeros({2, 2}, DType::c64), zeros({2, 2}), Semiring::tropical());
  }));
  EXPECT_TRUE(
      refused({"tensordot", "axis 1", "(2, 3)"}, [] { tensordot(zeros({2, 3}), zeros({4}), 1); }));
  EXPECT_TRUE(refused({"tensordot", "twice"},
                      [] { tensordot(zeros({2, 2}), zeros({2, 2}), {0, 0}, {0, 1}); }));
  EXPECT_TRUE(refused({"vecdot", "(3,)", "(1,)"}, [] { vecdot(zeros({3}), zeros({1})); }));
  EXPECT_THROW(matmul(zeros({2, 2}), zeros({2, 2}), Semiring("odd", 0, 1, "a +", "a")), Error);
}

}  // namespace
}  // namespace weft::test
