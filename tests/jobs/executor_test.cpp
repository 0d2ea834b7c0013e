#include <gmock/gmock.h>

#include <fstream>
#include <future>
#include <random>
#include <set>

#include "jobs/devices.hpp"
#include "jobs/rig.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "weft/notice.hpp"
#include "weft/threads.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Mode = ExecutionMode;
using Path = ExecutionPath;

/// A rigged GPU, and the CPU behind it.
class Jobs : public testing::Test {
 protected:
  JobReport<std::uint32_t> run(const Triple& job) const {
    JobReport<std::uint32_t> report = Executor(config).execute(job);
    EXPECT_EQ(report.outputs, tripled(job.count));
    return report;
  }
  /// The settings of a file, on the same devices.
  void configure(const std::string& json) {
    std::ofstream(folder / "weft.config.json") << json;
    const std::vector<Device> devices = config.devices;
    config = load_config(folder / "weft.config.json");
    config.devices = devices;
  }

  ScratchFolder folder;
  std::shared_ptr<Rig> rig = std::make_shared<Rig>();
  ExecutorConfig config{.execution_mode = Mode::prefer_gpu,
                        .devices = {open_rigged(rig), open_device("cpu")}};
};

// Real devices

class JobsOn : public OnDevice {
 protected:
  ExecutorConfig config() const {
    const bool on_cpu = device.info().backend == Backend::cpu;
    return {.vram_override = size() / 2,
            .execution_mode = on_cpu ? Mode::prefer_cpu : Mode::gpu_only,
            .devices = {device}};
  }
  std::size_t size() const { return device.info().backend == Backend::check ? 20'011 : 1'000'003; }
};
INSTANTIATE_TEST_SUITE_P(On, JobsOn, every_device(), device_name);

TEST_P(JobsOn, AMapIsOneCallAndStaysWithinItsBudget) {
  device.reset_peak();
  const auto report = Executor(config()).map<std::uint32_t>({triple_source}, counting(size()));
  EXPECT_EQ(report.outputs, tripled(size()));
  EXPECT_LE(device.statistics().peak_bytes, size() / 2);
  EXPECT_EQ(report.devices.at(0).phase(Phase::encode).bytes, 4 * size());
}

TEST_P(JobsOn, AMapWorksInPlaceAndKnowsItsPosition) {
  Words words = counting(size());
  Executor(config()).map_into({.source = R"(
    var<storage, read> input: array<u32>;
    var<storage, read_write> output: array<u32>;
    var<uniform> first: u32;
    var<uniform> one: u32;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&input) { output[id.x] = 2 * input[id.x] + first + id.x + one; }
    })",
                               .values = {{"one", 1}},
                               .first = "first"},
                              words, words);
  EXPECT_EQ(words, tripled(size()));
}

TEST_P(JobsOn, BuffersOfEveryRoleServeSeveralKernels) {
  struct Roles : Triple {
    using Triple::Triple;
    void encode(Batch& batch) const override {
      const auto [first, items] = batch.span();
      batch.in_out("both", std::span(values).subspan(first, items));
      batch.scratch<std::uint32_t>("between", items);
      batch.compute([threads = items](const DeviceBatch& on) {
        const Kernel kernel = on.device().kernel(triple_source);
        const RawBuffer &both = on.buffer("both"), &between = on.buffer("between");
        kernel.run({.threads = threads}, {{"input", both}, {"output", between}});
        both.copy_from(between);
      });
    }
    Words decode(const BatchResult& result) const override {
      return result.read<std::uint32_t>("both");
    }
    Words values = counting(count);
  };
  EXPECT_EQ(Executor(config()).execute(Roles(size())).outputs, tripled(size()));
}

TEST_P(JobsOn, TheCpuTakesOverWhenTheDevicesMemoryIsGone) {
  if (device.info().backend == Backend::cpu) GTEST_SKIP() << "the CPU has no device memory";
  device.set_memory_limit(16);
  const auto report = Executor({.vram_override = 1 << 20,
                                .execution_mode = Mode::prefer_gpu,
                                .devices = {device, open_device("cpu")}})
                          .execute(Triple(5000));
  device.set_memory_limit(std::nullopt);
  EXPECT_EQ(report.outputs, tripled(5000));
  EXPECT_EQ(report.path, Path::gpu_with_fallback);
}

TEST(JobDevices, TheDefaultsUseWhatThisMachineHas) {
  const auto report =
      Executor(ExecutorConfig()).map<std::uint32_t>({triple_source}, counting(1 << 18));
  EXPECT_EQ(report.outputs, tripled(1 << 18));
  EXPECT_EQ(report.devices.size(), jobs::gpus_for_jobs().size() + 1);
}

TEST(JobDevices, ACardThatTwoBackEndsSeeCountsOnce) {
  const auto card = [](const char* id, Backend backend, const char* vendor, DeviceKind kind) {
    return AdapterInfo{.id = id, .backend = backend, .kind = kind, .name = id, .vendor = vendor};
  };
  const std::vector all = {card("cuda:0", Backend::cuda, "NVIDIA", DeviceKind::discrete_gpu),
                           card("cuda:1", Backend::cuda, "NVIDIA", DeviceKind::discrete_gpu),
                           card("vulkan:0", Backend::vulkan, "NVIDIA", DeviceKind::discrete_gpu),
                           card("vulkan:1", Backend::vulkan, "Intel", DeviceKind::integrated_gpu),
                           card("vulkan:2", Backend::vulkan, "Mesa", DeviceKind::software)};
  std::string ids;
  for (const AdapterInfo& gpu : jobs::distinct_gpus(all)) ids += gpu.id + " ";
  EXPECT_EQ(ids, "cuda:0 cuda:1 vulkan:1 ");
}

// Failure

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
  set_notice_handler([&](std::string_view notice) { notices.emplace_back(notice); });
  const auto report = Executor(config).map<double>({R"(
    var<storage, read> input: array<f64>;
    var<storage, read_write> output: array<f64>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&output) { output[id.x] = input[id.x] + 1; }
    })"},
                                                   std::vector{0x1p-40});
  set_notice_handler({});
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
  const auto refused = [](std::string_view words, const std::function<void()>& action) {
    return fails(ErrorCode::invalid_argument, {words}, action);
  };
  Words words(10), fewer(9);
  EXPECT_TRUE(refused("decode gave 0 outputs", [&] { run(Short(10)); }));
  EXPECT_TRUE(refused("'input'", [&] { executor.map<float>({triple_source}, std::vector{1.0F}); }));
  EXPECT_TRUE(refused("output 9", [&] { executor.map_into({triple_source}, words, fewer); }));
  EXPECT_TRUE(refused("overlap", [&] {
    executor.map_into({triple_source}, std::span(words).first(9), std::span(words).last(9));
  }));
  EXPECT_TRUE(refused("is an input", [&] {
    executor.map<std::uint32_t>({.source = triple_source, .input = "output", .output = "input"},
                                words);
  }));
  EXPECT_TRUE(refused("'cpu_threads'", [] { Executor({.cpu_threads = 0}); }));
}

// Planning and pace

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

// Futures and streams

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
  const auto threads = [&](const std::string& keys) {
    configure(R"({"execution_mode": "prefer_cpu", "max_batch_bytes": 80, )" + keys + "}");
    std::mutex mutex;
    std::set<std::thread::id> seen;
    Triple job(400);
    job.in_cpp = [&](BatchSpan) {
      std::this_thread::sleep_for(2ms);
      const std::lock_guard lock(mutex);
      seen.insert(std::this_thread::get_id());
    };
    run(job);
    return seen.size();
  };
  EXPECT_EQ(threads(R"("cpu_threads": 3)"), 3U);
  EXPECT_EQ(threads(R"("cpu_threads": 3, "parallel_fallback": false)"), 1U);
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
  set_notice_handler([&](std::string_view text) { log += text; });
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
  set_notice_handler({});
}

}  // namespace
}  // namespace weft::test
