// Types, shapes, views and errors: all that is decided before any kernel runs.

#include <cstring>
#include <memory>

#include "fixture.hpp"

namespace weft::test {
namespace {

using enum DType;
using testing::ElementsAre;

Array one(DType type) { return ones({1}, type); }

Array counting(const Shape& shape) {
  std::vector<std::int64_t> values(zeros(shape).size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<std::int64_t>(i);
  return Array(values, shape);
}

Integers integers(const Array& array) { return array.to_vector<std::int64_t>(); }

TEST(ArrayTypes, PromoteAsInNumPy) {
  // From numpy.promote_types. The first row is also the order of the types.
  constexpr DType table[12][12] = {
      {boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64},
      {i8, i8, i16, i16, i32, i32, i64, i64, f64, f16, f32, f64},
      {u8, i16, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64},
      {i16, i16, i16, i16, i32, i32, i64, i64, f64, f32, f32, f64},
      {u16, i32, u16, i32, u16, i32, u32, i64, u64, f32, f32, f64},
      {i32, i32, i32, i32, i32, i32, i64, i64, f64, f64, f64, f64},
      {u32, i64, u32, i64, u32, i64, u32, i64, u64, f64, f64, f64},
      {i64, i64, i64, i64, i64, i64, i64, i64, f64, f64, f64, f64},
      {u64, f64, u64, f64, u64, f64, u64, f64, u64, f64, f64, f64},
      {f16, f16, f16, f32, f32, f64, f64, f64, f64, f16, f32, f64},
      {f32, f32, f32, f32, f32, f64, f64, f64, f64, f32, f32, f64},
      {f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64},
  };
  for (int a = 0; a < 12; ++a) {
    for (int b = 0; b < 12; ++b) {
      EXPECT_EQ(name_of((one(table[0][a]) + one(table[0][b])).dtype()), name_of(table[a][b]));
    }
  }
  EXPECT_EQ(promote_types(bf16, f16), f32);
  EXPECT_EQ(promote_types(bf16, u8), bf16);
  EXPECT_EQ(promote_types(i16, bf16), f32);
}

TEST(ArrayTypes, NumbersAreWeak) {
  EXPECT_EQ((one(u8) + 1).dtype(), u8);
  EXPECT_EQ((2.5 * one(f16)).dtype(), f16);
  EXPECT_EQ((one(f32) * 1e300).dtype(), f32);
  EXPECT_EQ((one(i8) * 0.5F).dtype(), f64);
  EXPECT_EQ((one(boolean) + 1).dtype(), i64);
  EXPECT_EQ((one(boolean) + true).dtype(), boolean);
  EXPECT_EQ(add(1, 2).dtype(), i64);
  EXPECT_EQ(where(one(boolean), one(f32), 0).dtype(), f32);
  EXPECT_EQ((one(u8) + asarray(1)).dtype(), i64);
}

TEST(ArrayTypes, ResultsHaveNumPysTypes) {
  EXPECT_EQ((one(i8) / one(i8)).dtype(), f64);
  EXPECT_EQ((one(u8) / 1000).dtype(), f64);
  EXPECT_EQ(sqrt(one(u8)).dtype(), f16);
  EXPECT_EQ(exp(one(i16)).dtype(), f32);
  EXPECT_EQ(sin(one(i32)).dtype(), f64);
  EXPECT_EQ(hypot(one(u8), one(i8)).dtype(), f16);
  EXPECT_EQ(hypot(one(boolean), 2).dtype(), f64);
  EXPECT_EQ(floor(one(u8)).dtype(), u8);
  EXPECT_EQ(round(one(boolean)).dtype(), f16);
  EXPECT_EQ(square(one(boolean)).dtype(), i8);
  EXPECT_EQ(pow(one(i32), 2.0).dtype(), f64);
  EXPECT_EQ((one(f64) < 1).dtype(), boolean);
  EXPECT_EQ(sum(one(boolean)).dtype(), i64);
  EXPECT_EQ(sum(one(u8)).dtype(), u64);
  EXPECT_EQ(prod(one(i16)).dtype(), i64);
  EXPECT_EQ(sum(one(f16)).dtype(), f16);
  EXPECT_EQ(mean(one(u8)).dtype(), f64);
  EXPECT_EQ(max(one(u8)).dtype(), u8);
  EXPECT_EQ(any(one(f32)).dtype(), boolean);
  EXPECT_EQ(arange(3).dtype(), i64);
  EXPECT_EQ(arange(3.0).dtype(), f64);
}

TEST(ArrayErrors, NameAWrongTypeOrNumber) {
  EXPECT_TRUE(refused({"bitwise_and", "f32"}, [] { one(f32) & 1; }));
  EXPECT_TRUE(refused({"subtract", "bool"}, [] { one(boolean) - one(boolean); }));
  EXPECT_TRUE(refused({"add", "256", "u8"}, [] { one(u8) + 256; }));
  EXPECT_TRUE(refused({"add", "-1", "u64"}, [] { one(u64) + -1; }));
  EXPECT_TRUE(refused({"add", "-129", "i8"}, [] { one(i8) + -129; }));
  EXPECT_NO_THROW(one(i8) + -128);
  EXPECT_TRUE(refused({"pow", "-2"}, [] { pow(one(i32), -2); }));
  EXPECT_TRUE(refused({"full", "nan", "i32"}, [] { full({1}, not_a_number, i32); }));
  EXPECT_TRUE(refused({"divide", "f64", "i32"}, [] { one(i32) /= 2; }));
  EXPECT_TRUE(refused({"arange", "steps of 0"}, [] { arange(0, 5, 0); }));
  EXPECT_TRUE(refused({"arange", "inf"}, [] { arange(infinity); }));
}

TEST(ArrayErrors, NameAWrongShapeOrAxis) {
  const Array a = zeros({2, 3});
  EXPECT_TRUE(refused({"add", "(2, 3) and (2,)"}, [&] { a + zeros({2}); }));
  EXPECT_TRUE(refused({"zeros", "(2, -1)"}, [] { zeros({2, -1}); }));
  EXPECT_TRUE(refused({"sum", "axis 2", "(2, 3)"}, [&] { sum(a, {.axis = 2}); }));
  EXPECT_TRUE(refused({"sum", "axis 1", "()"}, [] { sum(zeros({}), {.axis = 1}); }));
  EXPECT_TRUE(refused({"max", "-2", "twice"}, [&] { max(a, {.axis = {0, -2}}); }));
  EXPECT_TRUE(refused({"reshape", "(2, 3)", "(4, -1)"}, [&] { reshape(a, {4, -1}); }));
  EXPECT_TRUE(refused({"reshape", "(-1, -1)"}, [&] { reshape(a, {-1, -1}); }));
  EXPECT_TRUE(refused({"reshape", "(0, -1)"}, [] { reshape(zeros({0}), {0, -1}); }));
  EXPECT_TRUE(refused({"transpose", "(0, 0)"}, [&] { transpose(a, {0, 0}); }));
  EXPECT_TRUE(refused({"broadcast_to", "(3,)"}, [&] { broadcast_to(a, {3}); }));
  EXPECT_TRUE(refused({"index", "-3", "axis 0"}, [&] { a[-3]; }));
  EXPECT_TRUE(refused({"index", "axis 0"}, [&] { a[UINT64_MAX]; }));
  EXPECT_TRUE(refused({"too many"}, [&] { a[{0, 0, 0}]; }));
  EXPECT_TRUE(refused({"ellipsis"}, [&] { a[{ellipsis, ellipsis}]; }));
  EXPECT_TRUE(refused({"step"}, [&] { a[Slice{.step = 0}]; }));
  EXPECT_TRUE(refused({"item", "(2, 3)"}, [&] { a.item<float>(); }));
  EXPECT_TRUE(refused({"assign", "(2, 3)", "(3,)"}, [&] { a[0] = a; }));
  EXPECT_TRUE(refused({"add", "(2, 3)", "(3,)"}, [&] { a[0] += a; }));
  EXPECT_TRUE(refused({"assign", "repeat"}, [&] { broadcast_to(a, {2, 2, 3}) = 1; }));
  EXPECT_TRUE(refused({"buffer", "contiguous"}, [&] { transpose(a).buffer(); }));
  EXPECT_TRUE(refused({"2 elements", "(3,)"}, [] { Array({1, 2}, Shape{3}); }));
  EXPECT_TRUE(refused({"sqrt", "no array"}, [] { sqrt(Array()); }));
}

TEST(ArrayErrors, NameALimit) {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"2^59"}, [] { zeros({huge, huge}); }));
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"2^59"}, [] { zeros({huge, 1}) + zeros({huge}); }));
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"65 axes"}, [] { zeros(Shape(65, 1)); }));
}

TEST(ArrayViews, SliceAsInPython) {
  const Array a = counting({6});
  EXPECT_THAT(integers(a[Slice{1, 5, 2}]), ElementsAre(1, 3));
  EXPECT_THAT(integers(a[Slice{-2}]), ElementsAre(4, 5));
  EXPECT_THAT(integers(a[Slice{.step = -2}]), ElementsAre(5, 3, 1));
  EXPECT_THAT(integers(a[Slice{4, 1, -1}]), ElementsAre(4, 3, 2));
  EXPECT_THAT(integers(a[Slice{100, -100, -4}]), ElementsAre(5, 1));
  EXPECT_THAT(integers(a[Slice{INT64_MIN, INT64_MAX, INT64_MAX}]), ElementsAre(0));
  EXPECT_THAT(integers(a[Slice{.step = INT64_MIN}]), ElementsAre(5));
  EXPECT_THAT(integers(a[Slice{4, 2}]), ElementsAre());
  EXPECT_EQ(a[-1].item<std::int64_t>(), 5);
}

TEST(ArrayViews, AddDropAndReorderAxes) {
  const Array a = counting({2, 3, 4});
  EXPECT_EQ((a[{new_axis, ellipsis, 1, new_axis}].shape()), (Shape{1, 2, 3, 1}));
  EXPECT_THAT(integers(a[{1, Slice{}, -1}]), ElementsAre(15, 19, 23));
  EXPECT_EQ(transpose(a).strides(), (Integers{1, 4, 12}));
  EXPECT_EQ(transpose(a, {-1, 0, 1}).shape(), (Shape{4, 2, 3}));
  EXPECT_THAT(integers(broadcast_to(a[{0, 0, Slice{2}}], {2, 2})), ElementsAre(2, 3, 2, 3));
  EXPECT_EQ(reshape(a[{ellipsis, Slice{0, 2}}], {-1, 2}).strides(), (Integers{4, 1}));
  EXPECT_EQ(sum(a, {.axis = {0, 2}, .keepdims = true}).shape(), (Shape{1, 3, 1}));
  EXPECT_EQ(sum(a, {.axis = std::vector<int>()}).shape(), a.shape());
}

TEST(ArrayHostMemory, IsReadInPlaceWhateverItsAlignmentAndStrides) {
  const double values[] = {0, 1, 2, 3, 4, 5};
  auto bytes = std::make_shared<std::vector<char>>(1 + sizeof values);
  std::memcpy(bytes->data() + 1, values, sizeof values);
  const std::weak_ptr<void> watch = bytes;
  const char* last_row = bytes->data() + 1 + 2 * sizeof(double);
  Array a(HostMemory{std::move(bytes), last_row, f64, {3, 2}, {-1, 3}});
  EXPECT_THAT(doubles(a), ElementsAre(2, 5, 1, 4, 0, 3));
  EXPECT_FALSE(a.device());
  EXPECT_FALSE(watch.expired());
  a = Array();
  EXPECT_TRUE(watch.expired());
  EXPECT_TRUE(refused({"strides (1,)"}, [&] { Array(HostMemory{{}, values, f64, {3, 2}, {1}}); }));
  EXPECT_TRUE(refused({"null"}, [] { Array(HostMemory{.shape = {1}}); }));
}

}  // namespace
}  // namespace weft::test
