#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "support/errors.hpp"
#include "weft/mdspan.hpp"

#if __has_include(<experimental/mdspan>)
#include <experimental/mdspan>
#endif
#if __has_include(<Eigen/Core>)
#include "weft/eigen.hpp"
#endif

namespace weft::test {
namespace {

using Floats = std::vector<float>;

TEST(Span, TakesAnArrayOfAnyShapeAndType) {
  std::array<double, 4> values{};
  copy_to(Array({1, 2, 3, 4}, Shape{2, 2}), std::span(values));
  EXPECT_EQ(values, (std::array{1.0, 2.0, 3.0, 4.0}));
}

TEST(Mdspan, KeepsItsLayoutBothWays) {
#if __has_include(<experimental/mdspan>)
  namespace md = std::experimental;
  Floats values{1, 2, 3, 4, 5, 6};
  const md::mdspan<float, md::dextents<int, 2>, md::layout_left> columns(values.data(), 2, 3);
  const Array copied = from_mdspan(columns), shared = share(columns);
  EXPECT_EQ(copied.to_vector<float>(), (Floats{1, 3, 5, 2, 4, 6}));
  copy_to(Array({1, 2, 3, 4, 5, 6}, Shape{2, 3}), columns);
  EXPECT_EQ(values, (Floats{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(shared.to_vector<float>(), (Floats{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(copied[0][1].item<float>(), 3);
  const md::mdspan<const float, md::extents<int>> scalar(&values[1]);
  EXPECT_EQ(from_mdspan(scalar).item<float>(), 4);
  EXPECT_TRUE(host_memory(scalar).read_only);
#else
  GTEST_SKIP() << "mdspan is not installed";
#endif
}

TEST(Eigen, MatricesBlocksAndExpressionsGoBothWays) {
#if __has_include(<Eigen/Core>)
  Eigen::MatrixXf m{{1, 2, 3}, {4, 5, 6}};
  const Array a = from_eigen(m);
  EXPECT_EQ(a.to_vector<float>(), (Floats{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(from_eigen(m.row(1)).to_vector<float>(), (Floats{4, 5, 6}));
  EXPECT_EQ(from_eigen(m.transpose() * 2).to_vector<float>(), (Floats{2, 8, 4, 10, 6, 12}));
  EXPECT_TRUE(to_eigen<Eigen::MatrixXf>(a) == m);
  EXPECT_EQ(to_eigen<Eigen::Vector3f>(a[1]).z(), 6);
  share(m.rightCols(2)) += 10;
  EXPECT_EQ(share(m).to_vector<float>(), (Floats{1, 12, 13, 4, 15, 16}));
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"(2, 3)", "(3, 3)"},
                    [&] { to_eigen<Eigen::Matrix3f>(a); }));
#else
  GTEST_SKIP() << "Eigen is not installed";
#endif
}

}  // namespace
}  // namespace weft::test
