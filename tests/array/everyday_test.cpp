// What only C++ can see of the everyday functions: fusion, laziness, memory and host types. Their
// values are compared with NumPy's in tests/cli.

#include <algorithm>
#include <complex>
#include <filesystem>
#include <functional>
#include <span>

#include "array/graph/primitive.hpp"
#include "fixture.hpp"
#include "weft/weft.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Everyday = ArraysOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Everyday, every_device(), device_name);

TEST_P(Everyday, ComplexArraysMeetHostValuesAndKernels) {
  using Complex = std::complex<float>;
  const Array z({Complex(1, 2), Complex(-3, 0.5), Complex(0, -1)});
  const Array turned = z * std::complex(0.0, 1.0);
  EXPECT_EQ(turned.dtype(), DType::c64);
  z[Slice{1}] *= z[0];
  EXPECT_THAT(turned.to_vector<Complex>(),
              ElementsAre(Complex(-2, 1), Complex(-0.5, -3), Complex(1)));
  const Kernel swap = device.kernel(R"(
    var<storage, read_write> z: array<vec2f>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { z[id.x] = z[id.x].yx; })");
  swap.run({.groups = 3}, {{"z", z}});
  EXPECT_THAT(z.to_vector<Complex>(),
              ElementsAre(Complex(2, 1), Complex(-5.5, -4), Complex(-1, 2)));
}

TEST_P(Everyday, OwnFunctionsWithTheSameNamesFuseTogether) {
  const ElementwiseFunction first(R"(
    struct Pair { RUN: f32, params: f32 }
    const RUN = 3;
    fn element(x: f32) -> Pair { return Pair(x * RUN, 1); }
    fn f(x: f32, n: i32) -> f32 { let p = element(x); return p.RUN + p.params * f32(n); })");
  const ElementwiseFunction second("const RUN = 5; fn f(x: f32) -> bool { return x > RUN; }");
  const Array a({0.0F, 1.0F, 2.0F, 3.0F});
  EXPECT_EQ(dispatches([&] { EXPECT_EQ(sum(second(first(a + 1, -2))).item<std::int64_t>(), 2); }),
            1);
  EXPECT_TRUE(refused({"argument 2 is f32", "i32"}, [&] { first(a, a); }));
}

// A loop in such a function might never end on another value.
TEST_P(Everyday, AnOwnFunctionMeetsOnlyRealElements) {
  const ElementwiseFunction f("fn f(x: f32) -> f32 { assert(x >= 1 && x <= 99); return x; }");
  const std::function<Array(const Array&)> uses[] = {
      [&](const Array& a) { return f(a); },
      [&](const Array& a) { return cumsum(f(a)); },
      [&](const Array& a) { return sum(f(a)); },
      [&](const Array& a) { return sum(f(a), {.axis = 0}); },
      [&](const Array& a) { return max(f(a), {.axis = 1}); },
      [&](const Array& a) { return argmax(f(a), {.axis = 0}); },
      [&](const Array& a) { return softmax(f(a), 1); },
      [&](const Array& a) { return cumsum(f(a), {.axis = 0}); },
      [&](const Array& a) { return segment_reduce(f(a), Array({1, 3}), SegmentOp::sum, 1); },
      [&](const Array& a) { return f(matmul(a, transpose(a))); },
      [&](const Array& a) { return roll(f(a), 1, 1); },
      [&](const Array& a) { return take(a, astype(f(a), DType::i32)); }};
  // Zeros lie after the elements, and between their rows.
  Doubles ones(5 * 7 + 9, 0), framed(6 * 12, 0);
  std::fill_n(ones.begin(), 5 * 7, 1);
  for (int row = 0; row < 5; ++row) std::fill_n(framed.begin() + 12 * row, 8, 1);
  const Array frame = array_of(DType::f32, framed, Shape{6, 12});
  const Array views[] = {reshape(array_of(DType::f32, ones)[Slice{0, 5 * 7}], {5, 7}),
                         frame.subscript(std::vector<Index>{Slice{0, 5}, Slice{0, 7}}),
                         frame.subscript(std::vector<Index>{Slice{0, 5}, Slice{0, 8}})};
  const bool is_quick = GetParam() == "check" || device.info().kind == DeviceKind::discrete_gpu;
  for (const arrays::Tuning& tuning : {arrays::tuning_for(device.info()), arrays::Tuning()}) {
    arrays::set_tuning(tuning);
    for (const auto& use : std::span(uses).first(is_quick ? std::size(uses) : 4)) {
      for (const Array& view : std::span(views).first(is_quick ? std::size(views) : 1)) {
        EXPECT_NO_THROW(use(view).eval()) << &use - uses << ", " << &view - views;
      }
    }
    if (!is_quick) break;
  }
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"assertion"}, [&] { f(frame).eval(); }));
}

TEST_P(Everyday, GathersRandomNumbersAndSoftmaxFuseWithNoTemporary) {
  const Array a = Array(random_floats(64 * 96, -3, 3), Shape{64, 96}).pin(device);
  const Array rows = Array({5, -1, 700}).pin(device);
  for (const Array& result : {softmax(a * 2 + a[0], 1), argmax(abs(a), {.axis = 1}),
                              take(a, rows, {.axis = 0, .mode = IndexMode::wrap}) + 1,
                              roll(a, 3, 1) - a, a + Random(1).normal({64, 96})}) {
    EXPECT_EQ(dispatches([&] { result.eval(); }), 1);
  }
}

TEST_P(Everyday, ALazyCopyKeepsTheValuesThatItsInputsHad) {
  const Array a({1, 2, 3}), indices({2, 0});
  const Array taken = take(a, indices), joined = concatenate({a, indices}), before = a * 2;
  add_at(a, {indices}, a[Slice{1}]);
  put_at(indices, {indices > 1}, 1);
  EXPECT_THAT(doubles(taken), ElementsAre(3, 1));
  EXPECT_THAT(doubles(joined), ElementsAre(1, 2, 3, 2, 0));
  EXPECT_THAT(doubles(before), ElementsAre(2, 4, 6));
  EXPECT_THAT(doubles(a), ElementsAre(4, 2, 5));
  a.assign(take(a, Array({2, 1, 0})));
  EXPECT_THAT(doubles(a), ElementsAre(5, 2, 4));
}

TEST_P(Everyday, ARefusedWriteChangesNothing) {
  const Array a({1, 2, 3});
  EXPECT_TRUE(refused({"index 3"}, [&] { put_at(a, {Array({0, 3})}, 9); }));
  EXPECT_THAT(doubles(a), ElementsAre(1, 2, 3));
}

TEST_P(Everyday, TheTuningOfAGpuAndWideIndicesGiveTheSameResults) {
  const Array a(random_floats(9 * 1028, -3, 3), Shape{9, 1028});
  const auto results = [&] {
    const Array steps = floor(a);
    return std::vector{doubles(argmax(steps)),
                       doubles(argmin(steps, {.axis = 0})),
                       doubles(argmax(a, {.axis = 1})),
                       doubles(take_at(a, {a > 2.9})),
                       doubles(histogram(a, {.bins = 5, .range = {{-2, 3}}}).counts),
                       doubles(argmax(softmax(a, 1), {.axis = 1}))};
  };
  const auto expected = results();
  arrays::set_tuning(arrays::Tuning{.map_group = 64,
                                    .reduce_group = 64,
                                    .tiles_per_lane = 1,
                                    .least_short_results = 1,
                                    .unsplit_tiles = 0,
                                    .narrow_limit = 0});
  EXPECT_EQ(results(), expected);
}

TEST_P(Everyday, EachDrawIsNewAndACopyRepeatsIt) {
  Random random(7);
  const Doubles first = doubles(random.uniform({5}));
  Random twin = random;
  const Doubles second = doubles(random.uniform({5}));
  EXPECT_NE(first, second);
  EXPECT_EQ(doubles(twin.uniform({5})), second);
  EXPECT_EQ(doubles(Random(7, 1).uniform({5})), second);
}

// A primitive of shape (2, 3) whose elements are 10 times their row plus their column.
Array grid(bool accepts) {
  const auto run = [](const Device& device, const RawBuffer& output, const std::string& prelude,
                      std::vector<Argument> arguments) {
    arguments.emplace_back("output", output);
    device
        .kernel(prelude + R"(
      @compute @workgroup_size(3, 2) fn main(@builtin(local_invocation_id) id: vec3u) {
        output[id.y * 3 + id.x] = epilogue(id.y, id.x, f32(10 * id.y + id.x));
      })")
        .run({.groups = 1}, arguments);
  };
  return arrays::make_primitive(
      "grid", DType::f32, {2, 3}, {},
      [run](const Device& device, auto, const RawBuffer& output) {
        run(device, output,
            "var<storage, read_write> output: array<f32>;"
            "fn epilogue(row: u32, column: u32, value: f32) -> f32 { return value; }",
            {});
      },
      0,
      [=](const Device& device, auto, const RawBuffer& output, const arrays::Epilogue& epilogue) {
        if (!accepts) return false;
        run(device, output,
            epilogue.source + "var<storage, read_write> output: array<" +
                std::string(name_of(epilogue.dtype)) + ">;",
            epilogue.arguments);
        return true;
      });
}

TEST_P(Everyday, APrimitiveRunsItsEpilogueUnlessItDeclinesOrIsStillWanted) {
  const Array bias({-1.0F, -2.0F, -1.0F}), gain({1.0F, 2.0F}, Shape{2, 1});
  const auto kernels = [&](bool accepts, bool kept) {
    Array values = grid(accepts);
    const Array result = astype(relu(values + bias) * gain, DType::i32);
    if (!kept) values = {};
    return dispatches([&] { EXPECT_THAT(doubles(result), ElementsAre(0, 0, 1, 18, 18, 22)); });
  };
  EXPECT_EQ(kernels(true, false), 1);
  EXPECT_EQ(kernels(false, false), 2);
  EXPECT_EQ(kernels(true, true), 2);
}

TEST(Npz, ArraysComeBackByName) {
  const std::string path = std::filesystem::path(testing::TempDir()) / "weft-everyday.npz";
  for (const bool compressed : {false, true}) {
    save_npz(path, {{"x", Array({1, 2})}, {"a/b", Array({0.5})}}, {.compressed = compressed});
    const NamedArrays arrays = load_npz(path);
    EXPECT_THAT(npz_names(path), ElementsAre("a/b", "x"));
    EXPECT_THAT(doubles(arrays.at("x")), ElementsAre(1, 2));
    EXPECT_THAT(doubles(load_npz(path, "a/b")), ElementsAre(0.5));
  }
  EXPECT_TRUE(refused({"no array"}, [&] { save_npz(path, {{"x", Array()}}); }));
  EXPECT_EQ(load_npz(path).size(), 2);
  save_npz(path, {});
  EXPECT_TRUE(load_npz(path).empty());
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace weft::test
