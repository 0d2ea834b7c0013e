#include <cmath>
#include <latch>
#include <thread>

#include "array/evaluation/kernel_table.hpp"
#include "fixture.hpp"
#include "support/scratch.hpp"

namespace weft::test {
namespace {

using enum DType;
using testing::Each;
using testing::ElementsAre;
using Laziness = ArraysOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Laziness, every_device(), device_name);

TEST_P(Laziness, AChainRunsOnceAsOneKernelWhenItIsNeeded) {
  const Array a({3.0F, 0.0F}), b({4.0F, 0.0F});
  Array chain;
  EXPECT_EQ(dispatches([&] { chain = sqrt(a * a + b * b) * exp(-a) + sin(b); }), 0U);
  EXPECT_FALSE(chain.device());
  EXPECT_EQ(dispatches([&] { chain.eval().eval(); }), 1U);
  EXPECT_EQ(chain.device(), device);
  EXPECT_NEAR(doubles(chain)[0], 5 * std::exp(-3) + std::sin(4), 1e-6);
}

TEST_P(Laziness, ViewsOfExpressionsFuse) {
  const Array a({1, 2, 3, 4, 5, 6}, Shape{2, 3});
  const Array result = transpose(a * 2 + Array({0, 0, 1}))[Slice{.step = -2}] + 1;
  EXPECT_EQ(dispatches([&] { result.eval(); }), 1U);
  EXPECT_THAT(doubles(result), ElementsAre(8, 14, 3, 9));
}

TEST_P(Laziness, ACostlyFunctionIsNotRepeatedAcrossALargeBroadcast) {
  const Array rows = exp(zeros({512, 1})), table = rows * ones({512}).eval();
  table.eval();
  EXPECT_EQ(rows.device(), device);
  EXPECT_EQ(table[-1][-1].item<float>(), 1);
}

TEST_P(Laziness, AnExpressionKeepsTheValuesThatItsInputsHad) {
  const Array a({1, 2, 3});
  const Array doubled = a * 2, total = sum(a * a), later = doubled + a;
  a[1] = 10;
  a *= 3;
  EXPECT_THAT(doubles(doubled), ElementsAre(2, 4, 6));
  EXPECT_THAT(doubles(later), ElementsAre(3, 6, 9));
  EXPECT_THAT(doubles(total), ElementsAre(14));
  EXPECT_THAT(doubles(a), ElementsAre(3, 30, 9));
}

TEST_P(Laziness, AWriteLeavesItsReadersFused) {
  const Array a = ones({256}).eval();
  const Array total = sum(a[{Slice{}, new_axis}] * a);
  EXPECT_LT(extra_bytes([&] { a.assign(0); }), 256U * 256);
  EXPECT_EQ(total.item<float>(), 256 * 256);
}

TEST_P(Laziness, AViewOfALazyArrayAliasesIt) {
  const Array a({1, 2, 3});
  const Array lazy = a + 1, view = lazy[Slice{1}], reader = lazy * 2, same = astype(a, i32);
  view.assign(0);
  same.assign(7);
  EXPECT_THAT(doubles(lazy), ElementsAre(2, 0, 0));
  EXPECT_THAT(doubles(reader), ElementsAre(4, 6, 8));
  EXPECT_THAT(doubles(a), ElementsAre(1, 2, 3));
}

TEST_P(Laziness, OverlapActsAsIfTheValueWereCopiedFirst) {
  constexpr int side = 40;
  const Array m = reshape(arange(side * side, i32), {side, side});
  m += transpose(m);
  const Doubles sums = doubles(m);
  for (int i = 0; i < side * side; ++i) ASSERT_EQ(sums[i], i + i % side * side + i / side);

  const Array a = arange(1000, i32);
  a[Slice{1}] = a[Slice{0, -1}];
  a.assign(a[Slice{.step = -1}]);
  a -= a[1];
  const Doubles moved = doubles(a);
  for (int i = 0; i < 999; ++i) ASSERT_EQ(moved[i], 1 - i);
}

TEST_P(Laziness, OperatorsInPlaceTakeOnePassAndNoMemory) {
  const Array a = full({5000}, 7, i32).eval();
  EXPECT_EQ(dispatches([&] { EXPECT_EQ(extra_bytes([&] { a += a; }), 0U); }), 1U);
  (((((((a -= 1) *= 3) %= 16) <<= 3) >>= 1) |= 3) &= 0x1d) ^= 4;
  EXPECT_THAT(doubles(a), Each(25));
  const Array x({3.0F});
  EXPECT_THAT(doubles(x /= 2), ElementsAre(1.5));
}

TEST_P(Laziness, AVeryLongChainIsSplitIntoBoundedKernels) {
  Array x({0, 5});
  for (int i = 0; i < 100000; ++i) x = x + 1;
  const std::size_t known = arrays::known_sources(device).size();
  const std::uint64_t count = dispatches([&] { x.eval(); });
  EXPECT_THAT(count, testing::AllOf(testing::Gt(500U), testing::Lt(4000U)));
  EXPECT_LE(arrays::known_sources(device).size() - known, 2U);
  EXPECT_THAT(doubles(x), ElementsAre(100000, 100005));
}

TEST(LazyChains, AreDestroyedWithoutRecursion) {
  auto owner = std::make_shared<int>(1);
  const std::weak_ptr<int> watch = owner;
  const int* data = owner.get();
  Array x(HostMemory{.owner = std::move(owner), .data = data, .dtype = i32});
  for (int i = 0; i < 200000; ++i) x = x + x;
  x = Array();
  EXPECT_TRUE(watch.expired());
}

TEST_P(Laziness, SharedSubexpressionsAreNotRecomputedExponentially) {
  Array a({std::uint64_t{0}}), b({std::uint64_t{1}});
  std::uint64_t x = 0, y = 1;
  for (int i = 0; i < 1000; ++i) {
    a = std::exchange(b, a + b);
    x = std::exchange(y, x + y);
  }
  EXPECT_LT(dispatches([&] { EXPECT_EQ(b.item<std::uint64_t>(), y); }), 100U);
}

TEST_P(Laziness, ManyInputsAreSplitAmongKernels) {
  Array total = zeros({3}, i32);
  for (int i = 1; i <= 100; ++i) total = total + Array({i, 0, -i}) * 2;
  EXPECT_LT(dispatches([&] { total.eval(); }), 12U);
  EXPECT_THAT(doubles(total), ElementsAre(10100, 0, -10100));
}

TEST_P(Laziness, OtherSizesAndNumbersReuseAKernelAndOtherTypesDoNot) {
  const auto new_kernels = [&](std::int64_t size, DType type) {
    const std::size_t known = arrays::known_sources(device).size();
    const Array x = array_of(type, Doubles(size, 4));
    EXPECT_THAT(doubles(abs(trunc(x) - size) * 3), Each(3 * (size - 4)));
    return arrays::known_sources(device).size() - known;
  };
  EXPECT_EQ(new_kernels(5, f32), 1U);
  for (const std::int64_t size : {6, 64, 1001, 5000}) EXPECT_EQ(new_kernels(size, f32), 0U);
  EXPECT_EQ(new_kernels(5, f64), 1U);
}

TEST_P(Laziness, ThreadsShareArraysAndExpressions) {
  const Array shared = arange(500, i32) * 2, counter = zeros({8}, i32);
  Doubles totals(4);
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&, id] {
      for (int round = 0; round < 25; ++round) {
        totals[id] += doubles(sum(shared + id))[0];
        counter += 1;
        if (round == 10) shared.eval();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int id = 0; id < 4; ++id) EXPECT_EQ(totals[id], 25 * 500 * (499 + id));
  EXPECT_THAT(doubles(counter), Each(100));
}

TEST(LazyChains, AForkWhileAnotherThreadEvaluatesGivesTheChildAnErrorAndNotAHang) {
  const auto build = [] { return (zeros({2}) + 1).size() == 2; };
  std::latch held(1), forked(1);
  std::thread evaluating([&] {
    const auto lock = arrays::lock_graph();
    held.count_down();
    forked.wait();
  });
  held.wait();
  EXPECT_TRUE(holds_in_child([&] { return bool(fails(ErrorCode::device_lost, {"fork"}, build)); }));
  forked.count_down();
  evaluating.join();
  EXPECT_TRUE(holds_in_child(build));
}

TEST_P(Laziness, AnExpressionSurvivesRunningOutOfMemory) {
  const Array large = ones({1 << 20}, u8) + 1;
  device.wait();
  device.set_memory_limit(device.statistics().bytes_in_use + 1000);
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {}, [&] { large.eval(); }));
  device.set_memory_limit(std::nullopt);
  EXPECT_THAT(doubles(large.eval()[-1]), ElementsAre(2));
}

TEST_P(Laziness, WorkFollowsPinnedArrays) {
  const Device other = open_device(GetParam() == "cpu" ? "check" : "cpu");
  const Array there = Array({1, 2}).pin(other), free = (Array({5, 5}) * 2).eval();
  const Array result = there + free;
  EXPECT_EQ(result.eval().device(), other);
  EXPECT_THAT(doubles(result), ElementsAre(11, 12));

  const Array here = copy(there).pin(device);
  EXPECT_EQ(here.device(), device);
  EXPECT_THAT(doubles(here), ElementsAre(1, 2));
  EXPECT_TRUE(
      refused({"pinned", other.info().id, device.info().id}, [&] { (here + there).eval(); }));
  EXPECT_TRUE(refused({"assign", "pinned"}, [&] { here.assign(there); }));
}

// Their expressions are still pending, and their inputs on each device, when the program ends.
std::vector<Array> global_arrays;

TEST_P(Laziness, AGlobalArrayMayOutliveMain) {
  global_arrays.push_back(Array({1, 2}).pin(device) + 1);
  EXPECT_THAT(doubles(global_arrays.back() * 2), ElementsAre(4, 6));
}

}  // namespace
}  // namespace weft::test
