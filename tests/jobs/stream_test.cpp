#include <gmock/gmock.h>

#include <future>

#include "jobs/fixture.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

TEST_F(Jobs, SubmittedJobsShareOneBudgetAndReportProgress) {
  config.vram_override = 20'000;
  const Executor executor(config);
  std::vector<std::uint64_t> seen;
  const auto job = std::make_shared<Triple>(10'000);
  const auto first =
      executor.submit(job, {.on_progress = [&](auto& now) { seen.push_back(now.done); }});
  const auto second = executor.submit(job);
  EXPECT_EQ(first.get()->outputs, tripled(10'000));
  EXPECT_EQ(second.get()->outputs, tripled(10'000));
  EXPECT_TRUE(first.ready() && first.progress().total == 10'000U);
  EXPECT_TRUE(seen.size() > 2 && std::ranges::is_sorted(seen) && seen.back() == 10'000);
  EXPECT_LE(rig->peak, 18'000U);
}

TEST_F(Jobs, CancellingEndsAnEndlessStream) {
  const Executor executor(config);
  std::promise<void> flowing;
  const auto future = executor.submit([&](const JobControl& control) {
    return executor.stream<std::uint32_t>([] { return std::make_shared<Triple>(50); },
                                          [&](BatchSpan span, const Words&) {
                                            if (span.first == 500) flowing.set_value();
                                          },
                                          control);
  });
  flowing.get_future().wait();
  future.cancel();
  EXPECT_TRUE(fails(ErrorCode::cancelled, {"'triple'"}, [&] { future.get(); }));
  EXPECT_FALSE(future.progress().total);
}

TEST_F(Jobs, CancellingDoesNotWaitForTheJobsOwnCode) {
  // It stops halfway through `item_bytes` until another thread has cancelled it.
  struct Waiting : Triple {
    using Triple::Triple;
    ItemBytes item_bytes(std::uint64_t index) const override {
      if (calls_left-- == 0) {
        cancelling = std::async(std::launch::async, [this] { stop.request_stop(); });
        EXPECT_EQ(cancelling.wait_for(10s), std::future_status::ready);
      }
      return Triple::item_bytes(index);
    }
    mutable std::atomic<int> calls_left = 0;
    mutable std::stop_source stop;
    mutable std::future<void> cancelling;
  };
  config.max_batch_items = 10;
  for (const int calls : {0, 250, 1000}) {
    const Waiting job(200);
    job.calls_left = calls;
    EXPECT_TRUE(fails(ErrorCode::cancelled, {"'triple'"},
                      [&] { Executor(config).execute(job, {.stop = job.stop.get_token()}); }));
  }
}

TEST_F(Jobs, AStreamReadsNoFurtherAheadOfASlowSinkThanItsWindow) {
  config.window_bytes = 4096;
  constexpr std::uint32_t total = 20'000;
  std::atomic<std::uint32_t> read = 0;
  Words outputs;
  Executor(config).map_stream<std::uint32_t, std::uint32_t>(
      {triple_source},
      [&](std::span<std::uint32_t> room) {
        const std::size_t count = std::min<std::size_t>(room.size(), total - read);
        std::iota(room.begin(), room.end(), read.fetch_add(count));
        return count;
      },
      [&](BatchSpan span, const Words& words) {
        if (span.first == 0) std::this_thread::sleep_for(100ms);
        EXPECT_LE(8 * (read - span.first), 4096U + 4096 / 8 + 8);
        outputs.insert(outputs.end(), words.begin(), words.end());
      });
  EXPECT_EQ(outputs, tripled(total));
}

TEST_F(Jobs, AnErrorInASourceOrASinkEndsTheRun) {
  const Executor executor(config);
  const auto refuse = [](BatchSpan, const Words&) { throw std::domain_error("full"); };
  EXPECT_THROW(executor.stream(Triple(10'000), refuse), std::domain_error);
  const auto broken = []() -> std::shared_ptr<Triple> { throw std::range_error("unreadable"); };
  EXPECT_THROW(executor.stream<std::uint32_t>(broken, refuse), std::range_error);
}

}  // namespace
}  // namespace weft::test
