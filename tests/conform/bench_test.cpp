#include <gmock/gmock.h>

#include <cmath>

#include "base/file.hpp"
#include "base/subprocess.hpp"
#include "cli/bench/peers.hpp"
#include "cli/bench/workload.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"

namespace weft::benchmark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Bench, MeasuresEveryRowOnTheCpu) {
  const CommandResult run = run_command(
      {{WEFT_PROGRAM, "bench", "--device", "cpu", "--json"}, {"WEFT_BENCH_SMALL=1"}, 600});
  EXPECT_EQ(run.failure, "");
  EXPECT_THAT(run.output, Not(HasSubstr("null")));
  for (const char* name : {"copy", "a + b", "logsumexp", "column sums", "nbody", "matmul",
                           "stencil", "histogram", "replayed", "disk cache", "temporary_bytes"}) {
    EXPECT_THAT(run.output, HasSubstr(name));
  }
}

TEST(Bench, MeasuresOnlyWhatTheFilterNames) {
  const CommandResult run = run_command({{WEFT_PROGRAM, "bench", "stencil", "--device", "check"}});
  EXPECT_EQ(run.failure, "");
  EXPECT_THAT(run.output, HasSubstr("kernel stencil"));
  EXPECT_THAT(run.output, Not(HasSubstr("copy")));
}

TEST(Bench, AFilterThatNamesNothingIsAnError) {
  for (const char* verb : {"bench", "conform"}) {
    EXPECT_THAT(run_command({{WEFT_PROGRAM, verb, "zebra", "--device", "cpu"}}).failure,
                HasSubstr("status 1"));
  }
}

using BenchOnGpu = test::OnDevice;
INSTANTIATE_TEST_SUITE_P(On, BenchOnGpu, testing::Values("cuda"), test::device_name);

TEST_P(BenchOnGpu, LeavesOutWhatTheCpuWouldInterpret) {
  const auto without_llvm = [](const char* filter) {
    return run_command({{WEFT_PROGRAM, "bench", filter, "--device", "cuda", "--no-peers"},
                        {"WEFT_LLVM_LIBRARY=absent.so"}});
  };
  const CommandResult some = without_llvm("chain");
  EXPECT_EQ(some.failure, "");
  EXPECT_THAT(some.output, HasSubstr("shape the chain"));
  EXPECT_THAT(some.output, Not(HasSubstr("auto")));
  EXPECT_THAT(without_llvm("auto").failure, HasSubstr("status 1"));
}

TEST(Bench, RefusesAWrongOrUnwrittenElement) {
  const auto is_one = [](std::uint64_t) { return Expected{1, 0.25}; };
  require_right(std::vector{1.0F, 1.25F}, is_one);
  EXPECT_TRUE(test::fails(ErrorCode::internal, {"element 1 is 1.5"},
                          [&] { require_right(std::vector{1.0F, 1.5F}, is_one); }));
  EXPECT_TRUE(test::fails(ErrorCode::internal, {"element 1 is NaN"},
                          [&] { require_right(std::vector{1.0F, NAN}, is_one, 7); }));
}

Result timed(double own, const Target& target, std::vector<PeerTime> peers) {
  return {.row = {.bytes = 300, .target = target}, .own = {{own}}, .peers = std::move(peers)};
}

TEST(Verdicts, FollowTheFastestRival) {
  const Target target{.rivals = {"x", "y"}, .speed = 0.98};
  const std::vector<PeerTime> peers{{"other", "", 1}, {"y", "", 98}, {"x", "", 200}};
  EXPECT_EQ(judge(timed(99, target, peers), nullptr)->met, true);
  EXPECT_EQ(judge(timed(101, target, peers), nullptr)->met, false);
  EXPECT_EQ(judge(timed(101, target, peers), nullptr)->reached, "97%");
}

TEST(Verdicts, NameNoMoreThanTwoRivals) {
  EXPECT_EQ(judge(timed(1, {.rivals = {"x", "y"}, .speed = 1}, {}), nullptr)->target,
            "100% of x and y");
  EXPECT_EQ(judge(timed(1, {.rivals = {"x", "y", "z"}, .speed = 1}, {}), nullptr)->target,
            "100% of the fastest");
}

TEST(Verdicts, StayOpenWhileAnAbsentRivalCouldDecide) {
  const Target target{.rivals = {"x", "y"}, .speed = 1};
  EXPECT_EQ(judge(timed(1, target, {}), nullptr)->met, std::nullopt);
  EXPECT_EQ(judge(timed(1, target, {{"x", "", 2}}), nullptr)->met, std::nullopt);
  EXPECT_EQ(judge(timed(3, target, {{"x", "", 2}}), nullptr)->met, false);
}

TEST(Verdicts, TakeTheFastestCopyAsTheCeiling) {
  Result copy{.row = {.bytes = 200}, .own = {{2}}};
  const Result map = timed(3, {.share_of_copy = 0.95}, {});
  EXPECT_EQ(judge(map, &copy)->met, true);
  copy.peers = {{"faster", "", 1}};
  EXPECT_EQ(judge(map, &copy)->met, false);
}

TEST(Peers, KeepTheTimesBeforeACrashAndExplainTheRest) {
  Result first{.row = {.work = "add:4"}};
  Result second{.row = {.work = "chain:4"}};
  const CommandResult run{
      "a warning\nversion\tfast\t1.2\ntime\tslow\tadd:4\t9\ntime\tfast\tadd:4\t0.5\n"
      "error\tbroken\tadd:4\twrong result\n",
      "python3 was ended by signal 11"};
  add_peer_output("library", run, std::vector{&first, &second});
  EXPECT_THAT(first.unavailable, ElementsAre("broken on add:4: wrong result"));
  EXPECT_THAT(second.unavailable, ElementsAre("library: python3 was ended by signal 11"));

  first.own = {{1}};
  const std::string json = results_json(std::vector{first}, {.id = "cuda:0"});
  for (const char* part : {R"("peer": "fast")", R"("peer_ms": 0.5)", R"("version": "1.2")"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
}

TEST(Report, HasATableAndTheConformanceTotals) {
  const TemporaryFolder folder;
  // A bundle is the scripts next to the program; this one's suite is a single case.
  const std::string script = R"(
    cp bench/report.py "$1/report" && cp bench/table.py "$1" &&
    printf '#!/bin/sh\n[ $1 = conform ] && set -- "$@" kernel/division\nexec %s "$@"\n' "$2" \
      > "$1/weft" && chmod +x "$1/weft" &&
    WEFT_BENCH_SMALL=1 "$1/report" --device cpu --filter stencil -o "$1/out")";
  EXPECT_EQ(run_command({{"sh", "-c", script, "sh", folder.path(), WEFT_PROGRAM}, {}, 600}).failure,
            "");
  const std::string page = read_file(folder.path() + "/out/report.md");
  EXPECT_THAT(page, HasSubstr("Conformance: 1 passed, 0 failed, 0 skipped"));
  EXPECT_THAT(page, HasSubstr("| `kernel stencil 256^2` |"));
}

}  // namespace
}  // namespace weft::benchmark
