// Each test of `Mpi` starts this program again on three real ranks, with one test of `OnRanks`.

#include <gmock/gmock.h>

#include <csignal>

#include "base/process.hpp"
#include "base/subprocess.hpp"
#include "jobs/rig.hpp"
#include "support/errors.hpp"
#include "weft/mpi.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

CommandResult on_ranks(const std::string& test) {
  return run_command(
      {.arguments = {WEFT_MPIEXEC, "-n", "3", program_path(), "--gtest_also_run_disabled_tests",
                     "--gtest_print_time=0", "--gtest_color=no",
                     "--gtest_filter=DISABLED_OnRanks." + test},
       .environment = {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                       "OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_plm_rsh_agent=false",
                       "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "ASAN_OPTIONS=detect_leaks=0",
                       "OMPI_MCA_btl_vader_single_copy_mechanism=none"},
       .timeout_seconds = 120});
}

TEST(Mpi, RanksShareJobsAndSurviveEachOthersFailures) {
  const CommandResult result = on_ranks("ShareAndRescueWork");
  EXPECT_EQ(result.failure, "") << result.output;
  EXPECT_THAT(result.output, HasSubstr("[  PASSED  ] 1 test"));
}

TEST(Mpi, ARankThatDiesEndsTheProgramWithNoResult) {
  const CommandResult result = on_ranks("DieTogether");
  EXPECT_THAT(result.failure, HasSubstr("status"));
  EXPECT_THAT(result.output, HasSubstr("DISABLED_OnRanks.DieTogether"));
  EXPECT_THAT(result.output, testing::Not(HasSubstr("finished")));
}

std::uint64_t items_of(const JobSummary& summary, int rank) {
  std::uint64_t items = 0;
  for (const DeviceReport& device : summary.devices) {
    if (device.device.starts_with("rank " + std::to_string(rank))) items += device.items;
  }
  return items;
}

TEST(DISABLED_OnRanks, ShareAndRescueWork) {
  const mpi::World world;
  const bool leads = world.rank() == 0;
  const auto expected = [&](std::size_t count) { return leads ? tripled(count) : Words(); };
  const Executor own(world.share({}));
  EXPECT_EQ(world.execute(own, Triple(100'003)).outputs, expected(100'003));
  EXPECT_EQ(world.execute(own, Triple(0)).outputs, Words());

  // A slow rank asks less often.
  const Executor cpu({.execution_mode = ExecutionMode::prefer_cpu, .cpu_threads = 1});
  Triple job(3000);
  job.in_cpp = [&](BatchSpan span) {
    std::this_thread::sleep_for(span.count * (world.rank() == 2 ? 3000us : 200us));
  };
  const auto uneven = world.execute(cpu, job);
  EXPECT_EQ(uneven.outputs, expected(3000));
  if (leads) {
    EXPECT_GT(items_of(uneven, 1), 2 * items_of(uneven, 2));
    EXPECT_EQ(items_of(uneven, 0) + items_of(uneven, 1) + items_of(uneven, 2), 3000U);
  }

  // Ranks 0 and 1 fail part of the way through, and rank 2 ends their work.
  std::atomic<int> batches = 0;
  job.in_cpp = [&](BatchSpan span) {
    std::this_thread::sleep_for(span.count * 100us);
    if (world.rank() < 2 && ++batches > 3) throw std::runtime_error("worn out");
  };
  const auto rescued = world.execute(cpu, job);
  EXPECT_EQ(rescued.outputs, expected(3000));
  if (leads) {
    EXPECT_EQ(rescued.fallbacks.at(0).cause, "worn out");
  }

  job.in_cpp = [](BatchSpan) { throw std::runtime_error("hopeless"); };
  EXPECT_TRUE(
      fails(ErrorCode::invalid_argument, {"rank ", "hopeless"}, [&] { world.execute(cpu, job); }));
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"0 to 2 items"},
                    [&] { world.execute(cpu, Triple(world.rank())); }));
}

TEST(DISABLED_OnRanks, DieTogether) {
  const mpi::World world;
  Triple job(100'000);
  job.in_cpp = [&](BatchSpan span) {
    if (world.rank() == 1) std::raise(SIGKILL);
    std::this_thread::sleep_for(span.count * 100us);
  };
  world.execute(Executor({.execution_mode = ExecutionMode::prefer_cpu}), job);
  ADD_FAILURE() << "finished";
}

}  // namespace
}  // namespace weft::test
