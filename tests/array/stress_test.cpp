#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "array/fixture.hpp"
#include "base/process.hpp"
#include "support/full_run.hpp"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#else
#include <malloc.h>
#endif

namespace weft::test {
namespace {

std::int64_t heap_bytes() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return __sanitizer_get_current_allocated_bytes();
#else
  const auto heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
#endif
}

class Stress : public ArraysOnDevice {
 protected:
  static constexpr int thread_count = 8;
  static constexpr int operations_per_round = 5;

  /// Operations that are each evaluated, on sizes and numbers that keep changing.
  void work(int id, int rounds) {
    const Array own = zeros({16}, DType::i32);
    for (int round = 0; round < rounds; ++round) {
      const int size = 33 + 2 * ((round + id) % 15), step = round % 1000;
      const Array line = (shared[Slice{0, size}] * 2 + step).eval();
      const int total = size * (size - 1 + step);
      wrong += sum(line).item<std::int64_t>() != total;
      wrong += max(line).item<int>() != 2 * (size - 1) + step;
      own += 1;
      counter += 1;
    }
    wrong += own[15].item<int>() != rounds;
  }

  void run(int operations) {
    const int rounds = operations / operations_per_round / thread_count;
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (int id = 0; id < thread_count; ++id) threads.emplace_back([=, this] { work(id, rounds); });
    threads.clear();
    device.wait();
  }

  Array shared, counter;
  std::atomic<int> wrong = 0;
};
INSTANTIATE_TEST_SUITE_P(On, Stress, every_device(), device_name);

TEST_P(Stress, OperationsFromEightThreadsLeaveMemoryFlat) {
  const int warming = 2000, operations = is_full_run() ? 1'000'000 : 4000;
  shared = arange(64, DType::i32).eval();
  counter = zeros({1}, DType::i32);
  run(warming);
  const std::int64_t heap = heap_bytes();
  const DeviceStatistics before = device.statistics();

  run(operations);
  const DeviceStatistics after = device.statistics();
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(counter.item<int>(), (warming + operations) / operations_per_round);
  EXPECT_GE(after.dispatches - before.dispatches, operations);
  EXPECT_EQ(after.kernels_compiled, before.kernels_compiled);
  EXPECT_EQ(after.bytes_in_use, before.bytes_in_use);
  // A byte for each of a million operations would show.
  constexpr std::int64_t slack = 900'000;
  EXPECT_LE(after.bytes_pooled, before.bytes_pooled + slack);
  EXPECT_LE(heap_bytes() - heap, slack);
  RecordProperty("heap_growth", static_cast<int>(heap_bytes() - heap));
}

}  // namespace
}  // namespace weft::test
