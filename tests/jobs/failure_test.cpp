#include <gmock/gmock.h>

#include "jobs/fixture.hpp"
#include "support/errors.hpp"
#include "support/notices.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// Runs a job of six batches on two GPUs and the CPU, with one failure. False if it never came.
bool survives(Mode mode, Site site, ErrorCode code, int passes) {
  Triple job(96);
  job.fault->site = site;
  job.fault->code = code;
  job.fault->passes = passes;
  // The CPU is slow enough to leave batches to the GPUs.
  if (mode == Mode::automatic) job.in_cpp = [](BatchSpan) { std::this_thread::sleep_for(1ms); };
  ExecutorConfig config{.min_batch_bytes = 0, .execution_mode = mode, .max_batch_items = 16};
  config.shader_cache = site != Site::compile;
  for (const bool has_channels : {true, false}) {
    const auto rig = std::make_shared<Rig>();
    rig->fault = job.fault;
    rig->has_channels = has_channels;
    config.devices.push_back(open_rigged(rig, has_channels ? "rig:0" : "rig:1"));
  }
  config.devices.push_back(open_device("cpu"));
  Words outputs;
  const JobSummary summary = Executor(config).stream(job, [&](BatchSpan span, const Words& words) {
    EXPECT_EQ(span, (BatchSpan{outputs.size(), words.size()}));
    outputs.insert(outputs.end(), words.begin(), words.end());
  });
  EXPECT_EQ(outputs, tripled(96));
  EXPECT_EQ(summary.items, 96U);
  if (job.fault->fired && code != ErrorCode::out_of_memory) {
    EXPECT_FALSE(summary.fallbacks.empty());
    for (const Fallback& one : summary.fallbacks) EXPECT_THAT(one.cause, HasSubstr("injected"));
  }
  return job.fault->fired;
}

TEST(JobFailures, EachFailureAtEveryPhaseOfEveryBatchGivesTheOutputsOfACleanRun) {
  for (const Mode mode : {Mode::prefer_gpu, Mode::automatic}) {
    for (const Site site : {Site::encode, Site::compile, Site::allocate, Site::copy, Site::dispatch,
                            Site::wait, Site::decode}) {
      for (const ErrorCode code :
           {ErrorCode::out_of_memory, ErrorCode::device_lost, ErrorCode::internal}) {
        int passes = 0;
        for (bool fired = true; fired; passes += fired ? 1 : 0) {
          SCOPED_TRACE(testing::Message() << "mode " << int(mode) << ", site " << int(site)
                                          << ", code " << int(code) << ", pass " << passes);
          fired = survives(mode, site, code, passes);
        }
        if (mode == Mode::prefer_gpu) {
          EXPECT_GE(passes, site == Site::allocate ? 2 : 6) << int(site);
        }
      }
    }
  }
}

TEST_F(Jobs, ALostDeviceLeavesTheRestToTheCpu) {
  rig->fault->site = Site::dispatch;
  rig->fault->code = ErrorCode::device_lost;
  rig->fault->passes = 1;
  config.max_batch_items = 100;
  const auto report = run(Triple(1000));
  EXPECT_EQ(report.path, Path::gpu_with_fallback);
  EXPECT_EQ(report.devices[0].items, 100U);
  EXPECT_EQ(report.fallbacks.at(0).code, ErrorCode::device_lost);
  EXPECT_EQ(run(Triple(1000)).devices[1].items, 1000U);
}

TEST_F(Jobs, AMapInPlaceSurvivesAFailedDownload) {
  rig->fault->site = Site::copy;
  rig->fault->passes = 1;
  Words words = counting(1000);
  const JobSummary summary = Executor(config).map_into({triple_source}, words, words);
  EXPECT_EQ(words, tripled(1000));
  EXPECT_EQ(summary.fallbacks.at(0).phase, Phase::download);
}

TEST_F(Jobs, RunningOutOfMemorySplitsTheBatchEvenInGpuOnly) {
  rig->real_bytes = 3000;
  config.execution_mode = Mode::gpu_only;
  const auto report = run(Triple(5000));
  EXPECT_EQ(report.path, Path::gpu_only);
  EXPECT_GT(report.devices[0].splits, 0U);
}

TEST_F(Jobs, GpuOnlyReturnsTheError) {
  config.execution_mode = Mode::gpu_only;
  rig->fault->site = Site::dispatch;
  rig->fault->passes = 0;
  EXPECT_TRUE(fails(ErrorCode::internal, {"'triple'", "items 0 to 99", "rig:0", "injected"},
                    [&] { run(Triple(100)); }));
  config.devices = {open_device("cpu")};
  EXPECT_TRUE(fails(ErrorCode::device_not_found, {"gpu_only"}, [&] { run(Triple(100)); }));
}

TEST_F(Jobs, AnItemLargerThanTheBudgetGoesToTheCpuOrIsNamed) {
  Triple job(100);
  job.huge_item = 37;
  const auto report = run(job);
  EXPECT_EQ(report.devices[1].items, 1U);
  EXPECT_THAT(report.fallbacks.at(0).cause, HasSubstr("item 37 needs 4294967300 bytes"));
  config.execution_mode = Mode::gpu_only;
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"item 37", "budget"}, [&] { run(job); }));
}

TEST_F(Jobs, AKernelThatNeedsWhatTheGpuLacksRunsOnTheCpuAndSaysSo) {
  AdapterInfo info = config.devices[0].info();
  info.features.f64 = false;
  config.devices[0] = detail::adopt_device(info, std::make_unique<RiggedDriver>(rig));
  std::vector<std::string> notices;
  const NoticeScope scope([&](std::string_view notice) { notices.emplace_back(notice); });
  const auto report = Executor(config).map<double>({R"(
    var<storage, read> input: array<f64>;
    var<storage, read_write> output: array<f64>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&output) { output[id.x] = input[id.x] + 1; }
    })"},
                                                   std::vector{0x1p-40});
  EXPECT_EQ(report.outputs, std::vector{1 + 0x1p-40});
  EXPECT_THAT(notices, testing::Contains(HasSubstr("without rig:0: kernel 'main' needs f64")));
}

TEST_F(Jobs, WhatNoDeviceCanRunIsAnError) {
  Triple job(100);
  job.source = "fn main( {";
  EXPECT_TRUE(fails(ErrorCode::invalid_source, {"kernel.wgsl:1:"}, [&] { run(job); }));
  job.in_cpp = [](BatchSpan) {};
  EXPECT_EQ(run(job).fallbacks.at(0).phase, Phase::compile);
  job.in_cpp = [](BatchSpan) { throw std::domain_error("mine"); };
  EXPECT_THROW(run(job), std::domain_error);
}

TEST_F(Jobs, MistakesAreNamed) {
  struct Short : Triple {
    using Triple::Triple;
    Words decode(const BatchResult& /*result*/) const override { return {}; }
  };
  const Executor executor(config);
  Words words(10), fewer(9);
  EXPECT_TRUE(refused({"decode gave 0 outputs"}, [&] { run(Short(10)); }));
  EXPECT_TRUE(
      refused({"'input'"}, [&] { executor.map<float>({triple_source}, std::vector{1.0F}); }));
  EXPECT_TRUE(refused({"output 9"}, [&] { executor.map_into({triple_source}, words, fewer); }));
  EXPECT_TRUE(refused({"overlap"}, [&] {
    executor.map_into({triple_source}, std::span(words).first(9), std::span(words).last(9));
  }));
  EXPECT_TRUE(refused({"is an input"}, [&] {
    executor.map<std::uint32_t>({.source = triple_source, .input = "output", .output = "input"},
                                words);
  }));
  EXPECT_TRUE(refused({"'cpu_threads'"}, [] { Executor({.cpu_threads = 0}); }));
}

}  // namespace
}  // namespace weft::test
