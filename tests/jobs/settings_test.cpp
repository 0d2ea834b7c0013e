#include <gmock/gmock.h>

#include <set>

#include "jobs/fixture.hpp"
#include "support/notices.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Telemetry

TEST_F(Jobs, EventsReachACallbackAChannelAndATrace) {
  config.max_batch_items = 100;
  std::uint64_t uploaded = 0;
  config.telemetry_sink = callback_sink([&](const TelemetryEvent& event) {
    if (event.phase == Phase::upload) uploaded += event.bytes;
  });
  EXPECT_EQ(run(Triple(1000)).devices[0].phase(Phase::download).bytes, 4000U);
  EXPECT_EQ(uploaded, 4000U);

  const auto channel = std::make_shared<TelemetryChannel>(1);
  config.telemetry_sink = channel;
  run(Triple(1000));
  EXPECT_EQ(channel->dropped(), 10 * phase_count - 1);
  EXPECT_EQ(channel->receive().value().phase, Phase::decode);
  EXPECT_FALSE(channel->receive());

  const auto trace = std::make_shared<Trace>();
  config.telemetry_sink = trace;
  rig->fault->site = Site::dispatch;
  rig->fault->passes = 0;
  run(Triple(1000));
  EXPECT_THAT(trace->json(), HasSubstr(R"("failure":"injected")"));
  EXPECT_THAT(trace->json(), HasSubstr("triple on cpu:0"));
}

// The keys of a file

TEST_F(Jobs, TheBudgetIsAShareOfTheStatedOrProbedMemory) {
  rig->free_bytes = 50'000;
  const auto budget = [&](const std::string& keys) {
    configure(R"({"execution_mode": "gpu_only")" + keys + "}");
    config.devices[0].trim();
    rig->peak = 0;
    const DeviceReport report = run(Triple(20'000)).devices[0];
    EXPECT_LE(rig->peak, report.budget_bytes);
    EXPECT_EQ(report.peak_bytes, rig->peak);
    return report.budget_bytes;
  };
  EXPECT_EQ(budget(""), 45'000U);
  EXPECT_EQ(budget(R"(, "memory_fill_ratio": 0.5)"), 25'000U);
  const ScratchVariable old_name("REV_GPU_AVAILABLE_BYTES", "40000");
  EXPECT_EQ(budget(""), 36'000U);
  const ScratchVariable new_name("WEFT_GPU_AVAILABLE_BYTES", "30000");
  EXPECT_EQ(budget(""), 27'000U);
  EXPECT_EQ(budget(R"(, "vram_override": 1e4)"), 9'000U);
}

TEST_F(Jobs, TheModeAndTheBoundsOfABatchDecideThePath) {
  configure(R"({"execution_mode": "prefer_cpu"})");
  EXPECT_EQ(run(Triple(5000)).path, Path::cpu_only);
  configure(R"({"execution_mode": "auto", "min_batch_bytes": 40001})");
  EXPECT_EQ(run(Triple(5000)).path, Path::cpu_only);
  configure(
      R"({"execution_mode": "prefer_gpu", "min_batch_bytes": 40001, "max_batch_bytes": 800})");
  const auto report = run(Triple(5000));
  EXPECT_EQ(report.path, Path::gpu_only);
  EXPECT_EQ(report.devices[0].batches, 50U);
}

TEST_F(Jobs, TheCpusThreadsAreBounded) {
  // Each batch waits, for a long while, until `expected` threads have come.
  const auto threads = [&](const std::string& keys, std::size_t expected) {
    configure(R"({"execution_mode": "prefer_cpu", "max_batch_bytes": 80, )" + keys + "}");
    std::mutex mutex;
    std::set<std::thread::id> seen;
    Triple job(400);
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    const auto arrive = [&] {
      const std::lock_guard lock(mutex);
      seen.insert(std::this_thread::get_id());
      return seen.size() >= expected || std::chrono::steady_clock::now() > deadline;
    };
    job.in_cpp = [&](BatchSpan) {
      do std::this_thread::sleep_for(2ms);
      while (!arrive());
    };
    run(job);
    return seen.size();
  };
  EXPECT_EQ(threads(R"("cpu_threads": 3)", 3), 3U);
  EXPECT_EQ(threads(R"("cpu_threads": 3, "parallel_fallback": false)", 1), 1U);
}

TEST_F(Jobs, TheShaderKeysDecideHowKernelsAreBuilt) {
  Triple job(300);
  job.options = {.unchecked = {"input"}, .fast_math = true};
  const auto compiles = [&](const std::string& keys) {
    configure(R"({"execution_mode": "gpu_only", "max_batch_bytes": 800, )" + keys + "}");
    rig->compiles = 0;
    run(job);
    return rig->compiles.load();
  };
  EXPECT_EQ(compiles(R"("shader_cache": true, "shader_optimization": "performance")"), 1);
  EXPECT_TRUE(rig->options.fast_math && rig->source == triple_source);
  EXPECT_EQ(compiles(R"("shader_cache": true)"), 0);
  EXPECT_EQ(compiles(R"("shader_cache": false)"), 3);
  EXPECT_EQ(compiles(R"("shader_optimization": "debug")"), 1);
  EXPECT_TRUE(!rig->options.fast_math && rig->options.unchecked.empty());
  EXPECT_EQ(compiles(R"("shader_optimization": "size")"), 1);
  EXPECT_THAT(rig->source,
              HasSubstr("array<u32>; var<storage, read_write> output: array<u32>; @c"));
}

TEST_F(Jobs, TheTelemetryKeysDecideWhatIsTold) {
  std::string log;
  const NoticeScope scope([&](std::string_view text) { log += text; });
  const auto told = [&](const std::string& keys) {
    configure(R"({"execution_mode": "gpu_only", )" + keys + "}");
    log.clear();
    return run(Triple(100)).devices[0].phase(Phase::upload).bytes;
  };
  EXPECT_EQ(told(R"("enable_telemetry": true, "telemetry_sink": "log")"), 400U);
  EXPECT_THAT(log, HasSubstr("job 'triple': 100 items"));
  EXPECT_EQ(told(R"("telemetry_sink": "none")"), 400U);
  EXPECT_EQ(log, "");
  EXPECT_EQ(told(R"("enable_telemetry": false)"), 0U);
  EXPECT_EQ(log, "");
}

}  // namespace
}  // namespace weft::test
