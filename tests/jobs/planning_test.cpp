#include <gmock/gmock.h>

#include <future>
#include <random>

#include "jobs/fixture.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

TEST_F(Jobs, APlanCoversTheItemsWithTheLongestBatchesThatFit) {
  struct Ragged : Triple {
    using Triple::Triple;
    ItemBytes item_bytes(std::uint64_t index) const override { return {sizes[index], 1}; }
    std::vector<std::uint64_t> sizes;
  } job(5000);
  std::mt19937 random(1);
  for (std::uint64_t i = 0; i < job.count; ++i)
    job.sizes.push_back(random() % (i % 700 == 0 ? 90'000 : 60));
  config.max_batch_bytes = 20'000;
  std::uint64_t next = 0;
  for (const BatchSpan span : Executor(config).plan(job)) {
    ASSERT_EQ(span.first, next);
    std::uint64_t bytes = 0;
    for (; next < span.end(); ++next) bytes += job.sizes[next] + 1;
    EXPECT_TRUE(bytes <= 20'000 || span.count == 1);
    EXPECT_TRUE(next == job.count || bytes + job.sizes[next] + 1 > 20'000);
  }
  EXPECT_EQ(next, job.count);
  EXPECT_EQ(run(Triple(0)).items, 0U);
}

TEST_F(Jobs, ASlowKernelGetsShortDispatches) {
  // The first batch has 128 workgroups; unchecked growth would give the second the other 1920.
  rig->per_group = 400us;
  config.max_dispatch_milliseconds = 10;
  run(Triple(64 * 1024));
  EXPECT_LE(rig->most_groups, 1000U);
}

TEST_F(Jobs, BatchesOverlap) {
  struct Meeting : Triple {
    using Triple::Triple;
    void encode(Batch& batch) const override {
      Triple::encode(batch);
      if (batch.span().first == 200) encoded.set_value();
    }
    Words decode(const BatchResult& result) const override {
      if (result.span().first == 100)
        met = encoded.get_future().wait_for(20s) == std::future_status::ready;
      return Triple::decode(result);
    }
    mutable std::promise<void> encoded;
    mutable bool met = false;
  } job(300);
  config.max_batch_items = 100;
  run(job);
  EXPECT_TRUE(job.met);
}

TEST_F(Jobs, AutoGivesTheFasterDeviceMore) {
  config.execution_mode = Mode::automatic;
  config.cpu_threads = 1;
  // Neither can end the job before the other has begun.
  struct Fair : Triple {
    using Triple::Triple;
    void encode(Batch& batch) const override {
      gpu_began = true;
      while (!cpu_began) std::this_thread::sleep_for(1ms);
      Triple::encode(batch);
    }
    mutable std::atomic<bool> gpu_began = false, cpu_began = false;
  } job(20'000);
  job.in_cpp = [&](BatchSpan span) {
    job.cpu_began = true;
    do std::this_thread::sleep_for(span.count * 500us);
    while (!job.gpu_began);
  };
  const auto report = run(job);
  EXPECT_EQ(report.path, Path::mixed);
  EXPECT_GT(report.devices[0].items, report.devices[1].items);
}

}  // namespace
}  // namespace weft::test
