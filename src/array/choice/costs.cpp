#include "array/choice/costs.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <span>
#include <vector>

namespace weft::arrays {
namespace {

// Round figures for a core with 256-bit vectors. They need only be of the right order, since the
// choice matters where the two devices are far apart.
constexpr double thread_operation_rate = 25e9;
constexpr double thread_byte_rate = 10e9;
constexpr double most_byte_rate = 100e9;
constexpr double gpu_operation_rate = 10e12;
constexpr double gpu_byte_rate = 500e9;
/// What queueing a kernel costs the host beyond calling one on the CPU.
constexpr double launch_seconds = 2.5e-6;
/// What it costs to share work among threads and to wait for the last of them.
constexpr double sharing_seconds = 1e-5;

double cpu_seconds(const Demand& demand, unsigned threads) {
  const auto on = [&](unsigned count) {
    return std::max(demand.operations / (thread_operation_rate * count),
                    demand.bytes / std::min(most_byte_rate, thread_byte_rate * count));
  };
  return std::min(on(1), on(threads) + sharing_seconds);
}

template <class Work>
double least_seconds(const Work& work) {
  double least = std::numeric_limits<double>::max();
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    least = std::min(least, spent.count());
  }
  return least;
}

}  // namespace

Link measure_link(const Device& device) {
  // Large enough to be staged by several threads, as the transfers that matter are.
  std::vector<std::byte> bytes(std::size_t{64} << 20);
  const RawBuffer large = device.allocate(bytes.size(), {.label = "probe", .zeroed = false});
  const RawBuffer small = large.slice_bytes(0, 4);
  const auto size = static_cast<double>(bytes.size());
  const double upload = least_seconds([&] {
    large.write_bytes(bytes);
    device.wait();
  });
  const double readback = least_seconds([&] { large.read_bytes(bytes); });
  const double latency = least_seconds([&] {
    small.write_bytes(std::span(bytes).first(4));
    small.read_bytes(std::span(bytes).first(4));
  });
  return {.upload_rate = size / upload, .readback_rate = size / readback, .latency = latency};
}

Estimate estimate(const Demand& demand, const Link& link, unsigned cpu_threads) {
  const double kernels =
      std::max(demand.operations / gpu_operation_rate, demand.bytes / gpu_byte_rate);
  // The host waits for the GPU whenever it reads, and once at least. Otherwise it only queues work.
  const bool reads = demand.read_bytes > 0;
  const double waiting = reads ? link.latency + demand.read_bytes / link.readback_rate : 0;
  // Reading a result on the CPU is a copy by one thread.
  return {.cpu = cpu_seconds(demand, cpu_threads) + demand.read_bytes / thread_byte_rate,
          .gpu = std::max(kernels, launch_seconds) + waiting,
          .upload = demand.upload_bytes / link.upload_rate + (reads ? 0 : link.latency)};
}

}  // namespace weft::arrays
