#include "cli/bench/job_rows.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <future>
#include <memory>
#include <numeric>

#include "base/format.hpp"
#include "base/pages.hpp"
#include "base/process.hpp"
#include "base/threads.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "device/streaming.hpp"
#include "jobs/staging.hpp"
#include "weft/executor.hpp"

namespace weft::benchmark {
namespace {

using Word = std::uint32_t;

constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30, budget = 2 * gibibyte;
constexpr const char *ceiling = "transfer ceiling", *summed = "sum of both rates",
                     *silent = "telemetry off";

/// 32 GiB where the host has room.
std::uint64_t map_bytes() {
  return std::min(32 * gibibyte, std::bit_floor(host_memory_bytes() / 2));
}

/// Ordinary host memory, in which word i is i plus the number of maps so far.
class Counters {
 public:
  explicit Counters(std::uint64_t bytes)
      : words(reinterpret_cast<Word*>(allocate_pages(bytes)), bytes / sizeof(Word)) {
    if (words.data() == nullptr) fail(ErrorCode::out_of_memory, "the host lacks {} bytes", bytes);
    parallel_for(words.size(), 1 << 20, [&](std::uint64_t first, std::uint64_t end) {
      for (; first < end; ++first) words[first] = static_cast<Word>(first);
    });
  }
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;
  ~Counters() { free_pages(reinterpret_cast<std::byte*>(words.data()), words.size_bytes()); }

  double time_map(const ExecutorConfig& config) {
    const MapKernel kernel{std::string(embedded_text(kernel_files(), "successor.wgsl"))};
    ++maps_;
    return milliseconds_of([&] { Executor(config).map_into(kernel, words, words); });
  }
  void require_right() const {
    parallel_for(words.size(), 1 << 20, [&](std::uint64_t first, std::uint64_t end) {
      Word wrong = 0;
      for (std::uint64_t i = first; i < end; ++i) wrong |= words[i] ^ static_cast<Word>(i + maps_);
      if (wrong != 0) fail(ErrorCode::internal, "a result from element {} on is wrong", first);
    });
  }

  const std::span<Word> words;

 private:
  Word maps_ = 0;
};

ExecutorConfig only(const Device& device) {
  const bool on_cpu = device.info().backend == Backend::cpu;
  return {.vram_override = budget,
          .memory_fill_ratio = 1,
          .execution_mode = on_cpu ? ExecutionMode::prefer_cpu : ExecutionMode::gpu_only,
          .telemetry_sink = nullptr,
          .devices = {device}};
}

/// The time for `work(thread)` on `count` threads at once.
double milliseconds_on(unsigned count, const std::function<void(unsigned)>& work) {
  return milliseconds_of([&] {
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (unsigned i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, work, i));
    for (std::future<void>& thread : threads) thread.get();
  });
}

/// The time to move `bytes` up from pinned memory while as many come down.
double pinned_milliseconds(const Device& device, std::uint64_t bytes) {
  const std::uint64_t piece = std::min<std::uint64_t>(bytes, 128 << 20), pieces = 16;
  const BufferOptions pinned{.memory = Memory::readback};
  const RawBuffer from[] = {device.allocate(piece, pinned), device.allocate(piece)};
  const RawBuffer to[] = {device.allocate(piece), device.allocate(piece, pinned)};
  device.wait();
  const auto one_way = [&](unsigned way) {
    detail::Conveyor conveyor(device);
    for (std::uint64_t i = 0; i < pieces; ++i) conveyor.copy(to[way], from[way], "copy");
    conveyor.wait();
  };
  const double least = std::min(milliseconds_on(2, one_way), milliseconds_on(2, one_way));
  return least * static_cast<double>(bytes) / static_cast<double>(piece * pieces);
}

/// The time for all threads to copy `memory` into pinned pieces and back.
double staging_milliseconds(const Device& device, std::span<std::byte> memory, std::uint64_t piece,
                            bool past_cache) {
  piece = std::min<std::uint64_t>(piece, memory.size());
  const RawBuffer pinned = device.allocate(piece * thread_count(), {.memory = Memory::readback});
  std::atomic<std::uint64_t> next = 0;
  return milliseconds_on(thread_count(), [&](unsigned thread) {
    std::byte* own = jobs::host_memory(pinned) + thread * piece;
    for (std::uint64_t at = 0; (at = next.fetch_add(piece)) < memory.size();) {
      std::memcpy(own, &memory[at], piece);
      if (past_cache) {
        jobs::copy_past_cache(&memory[at], own, piece);
      } else {
        std::memcpy(&memory[at], own, piece);
      }
    }
  });
}

/// The same in the fastest way, each tried on an eighth of `memory`. A piece is copied back only
/// after it has left the core's own cache, as it would by way of a device.
double least_staging_milliseconds(const Device& device, std::span<std::byte> memory) {
  std::vector<double> times;
  for (const std::uint64_t piece : {4 << 20, 8 << 20, 16 << 20}) {
    for (const bool past_cache : {false, true}) {
      const auto part = memory.subspan(times.size() * memory.size() / 8, memory.size() / 8);
      times.push_back(8 * staging_milliseconds(device, part, piece, past_cache));
    }
  }
  return std::ranges::min(times);
}

Measurement measure_map(const Device& device) {
  Counters counters(is_trial(device.info()) ? 1 << 18 : map_bytes());
  device.trim();
  device.reset_peak();
  const std::uint64_t before = device.statistics().bytes_in_use;
  std::vector<double> times;
  for (int round = 0; round < 3; ++round) {
    device.trim();  // So that each round pins its memory anew.
    times.push_back(counters.time_map(only(device)));
  }
  Measurement result{.milliseconds = median(times),
                     .temporary_bytes = device.statistics().peak_bytes - before};
  const double bus = pinned_milliseconds(device, counters.words.size_bytes());
  const double host = least_staging_milliseconds(device, std::as_writable_bytes(counters.words));
  counters.require_right();
  result.baselines = {
      {ceiling, std::max(bus, host)}, {"pinned, both ways", bus}, {"staging, both ways", host}};
  return result;
}

Measurement measure_telemetry(const Device& device) {
  const bool trial = is_trial(device.info());
  Counters counters(trial ? 1 << 16 : map_bytes() / 16);
  ExecutorConfig on = only(device), off = on;
  off.enable_telemetry = false;
  std::vector<double> with, without;
  for (int round = 0; round < (trial ? 1 : 41); ++round) {
    on.telemetry_sink = std::make_shared<Trace>();
    for (const bool told : {round % 2 == 0, round % 2 != 0}) {
      (told ? with : without).push_back(counters.time_map(told ? on : off));
    }
  }
  counters.require_right();
  return {.milliseconds = median(with), .baselines = {{silent, median(without)}}};
}

/// Hashes each item's number. A GPU gets only `groups` workgroups, which makes it a small one, and
/// the CPU runs C++.
class Churn final : public Job<Word> {
 public:
  static constexpr Word rounds = 1024;
  Churn(std::uint64_t count, std::uint64_t groups) : count_(count), groups_(groups) {}

  std::string label() const override { return "churn"; }
  std::uint64_t size() const override { return count_; }
  ItemBytes item_bytes(std::uint64_t /*index*/) const override { return {0, sizeof(Word)}; }
  bool uniform() const override { return true; }
  void encode(Batch& batch) const override {
    batch.output<Word>("output", batch.span().count);
    batch.compute([this, span = batch.span()](const DeviceBatch& on) {
      on.device()
          .kernel(embedded_text(kernel_files(), "churn.wgsl"))
          .run({.groups = std::min((span.count + 31) / 32, groups_)},
               {{"output", on.buffer("output")}, {"first", span.first}, {"rounds", rounds}});
    });
  }
  std::vector<Word> decode(const BatchResult& result) const override {
    return result.read<Word>("output");
  }
  std::optional<std::vector<Word>> cpu_fallback(BatchSpan span) const override {
    std::vector<Word> words(span.count);
    std::iota(words.begin(), words.end(), static_cast<Word>(span.first));
    for (std::size_t first = 0; first < words.size(); first += 256) {
      const auto block =
          std::span(words).subspan(first, std::min<std::size_t>(256, words.size() - first));
      for (Word round = 0; round < rounds; ++round) {
        for (Word& x : block) x = (x ^ x >> 15) * 0x2c1b3c6dU + round;
      }
    }
    return words;
  }

  double time(const ExecutorConfig& config) const {
    JobReport<Word> report = Executor(config).execute(*this);
    for (std::uint64_t i = 0; i < count_; i += 4099) {
      auto x = static_cast<Word>(i);
      for (Word round = 0; round < rounds; ++round) x = (x ^ x >> 15) * 0x2c1b3c6dU + round;
      if (report.outputs[i] != x) fail(ErrorCode::internal, "output {} is wrong", i);
    }
    return report.milliseconds;
  }

 private:
  std::uint64_t count_, groups_;
};

Measurement measure_two_devices(const Device& device) {
  const bool trial = is_trial(device.info());
  const ExecutorConfig gpu = only(device), cpu = only(open_device("cpu"));
  ExecutorConfig both = gpu;
  both.execution_mode = ExecutionMode::automatic;
  both.devices.push_back(cpu.devices[0]);
  const auto time = [&](const Churn& job, const ExecutorConfig& config) {
    return trial ? job.time(config)
                 : median({job.time(config), job.time(config), job.time(config)});
  };
  // The GPU is given the workgroups that make it somewhat faster than the CPU, for 0.6 s there.
  constexpr double sample_items = 1 << 20, sample_groups = 16;
  std::uint64_t items = 1 << 8, groups = 1;
  if (!trial) {
    const Churn sample(sample_items, sample_groups);
    const double on_cpu = time(sample, cpu);
    groups = static_cast<std::uint64_t>(1.5 * sample_groups * time(sample, gpu) / on_cpu) + 1;
    items = static_cast<std::uint64_t>(sample_items * 600 / on_cpu);
  }
  const Churn job(items, groups);
  const double on_gpu = time(job, gpu), on_cpu = time(job, cpu);
  return {
      .milliseconds = time(job, both),
      .baselines = {
          {summed, 1 / (1 / on_gpu + 1 / on_cpu)}, {"GPU alone", on_gpu}, {"CPU alone", on_cpu}}};
}

Measurement measure_plan(const Device& device) {
  struct Ragged final : Job<void> {
    std::string label() const override { return "ragged"; }
    std::uint64_t size() const override { return items.size(); }
    ItemBytes item_bytes(std::uint64_t index) const override { return items[index]; }
    void encode(Batch& /*batch*/) const override {}
    std::vector<ItemBytes> items{10'000'000};
  } job;
  for (std::uint64_t i = 0; i < job.size(); ++i) job.items[i] = {i * 2654435761U % 4096, 16};
  const Executor executor(only(device));
  std::vector<BatchSpan> batches;
  std::vector<double> times(5);
  for (double& time : times) time = milliseconds_of([&] { batches = executor.plan(job); });
  if (batches.back().end() != job.size()) fail(ErrorCode::internal, "the plan leaves items out");
  return {.milliseconds = median(times)};
}

}  // namespace

std::vector<Row> job_rows(Backend backend) {
  const auto on_device = [](Measurement (*measure)(const Device&)) {
    return [measure](Workload& workload) { return measure(workload.device); };
  };
  std::vector<Row> rows = {{.name = "job plan, 10^7 items",
                            .target = {.milliseconds = 50},
                            .measure = on_device(measure_plan)}};
  if (backend == Backend::cpu) return rows;
  Target streamed{.rivals = {ceiling}, .speed = 0.8, .temporary_bytes = budget};
  if (backend == Backend::cuda) {
    streamed.second_rival = "PyTorch loop";
    streamed.second_speed = 3;
  }
  rows.push_back({.name = formatted("job map, {} GiB through 2 GiB", map_bytes() / gibibyte),
                  .work = backend == Backend::cuda ? formatted("stream:{}", map_bytes()) : "",
                  .target = streamed,
                  .measure = on_device(measure_map)});
  rows.push_back({.name = "job on the GPU and the CPU",
                  .target = {.rivals = {summed}, .speed = 0.85},
                  .measure = on_device(measure_two_devices),
                  .times_cpu = true});
  rows.push_back({.name = "job with telemetry",
                  .target = {.rivals = {silent}, .speed = 0.99},
                  .measure = on_device(measure_telemetry)});
  return rows;
}

}  // namespace weft::benchmark
