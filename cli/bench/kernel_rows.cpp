#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "bench/peers/relay.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"

namespace weft::benchmark {
namespace {

Kernel load_kernel(const Device& device, const std::string& file) {
  return device.kernel(embedded_text(kernel_files(), file), {.file = file});
}

Measurement nbody(Workload& workload, std::uint64_t count) {
  const Kernel kernel = load_kernel(workload.device, "nbody.wgsl");
  const Input bodies(workload.device, 4 * count, 0);
  const Buffer<float> accelerations = workload.poisoned(4 * count);
  const double time = median_milliseconds(workload.device, [&] {
    kernel.run({.threads = count}, {{"bodies", bodies.buffer}, {"accelerations", accelerations}});
  });
  const auto expected = [&](std::uint64_t i) {
    if (i % 4 == 3) return Expected{};
    const auto pull = [&](std::uint64_t other) {
      const auto apart = [&](std::uint64_t axis) {
        return double{bodies.host[4 * other + axis]} - bodies.host[i / 4 * 4 + axis];
      };
      const double square = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) + 0.01;
      return apart(i % 4) * bodies.host[4 * other + 3] / (square * std::sqrt(square));
    };
    return expected_sum(count, pull, 1e-5);
  };
  require_right(accelerations.read(), expected, count / 128 + 1);
  return {time};
}

Measurement matmul(Workload& workload, std::uint64_t side) {
  const Kernel kernel = load_kernel(workload.device, "matmul.wgsl");
  const Input a(workload.device, side * side, 0);
  const Input b(workload.device, side * side, 1);
  const Buffer<float> product = workload.poisoned(side * side);
  const double time = median_milliseconds(workload.device, [&] {
    kernel.run({.threads = {side, side}},
               {{"a", a.buffer}, {"b", b.buffer}, {"product", product}, {"side", side}});
  });
  const auto expected = [&](std::uint64_t i) {
    const auto term = [&](std::uint64_t k) {
      return double{a.host[i / side * side + k]} * b.host[k * side + i % side];
    };
    return expected_sum(side, term, 4e-6);
  };
  require_right(product.read(), expected, side - 3);
  return {time};
}

Measurement stencil(Workload& workload, std::uint64_t side) {
  const Kernel kernel = load_kernel(workload.device, "stencil.wgsl");
  const Input& before = workload.a();
  const Buffer<float> after = workload.poisoned(side * side);
  const double time = median_milliseconds(workload.device, [&] {
    kernel.run({.threads = {side, side}},
               {{"before", before.buffer}, {"after", after}, {"side", side}});
  });
  require_right(after.read(), [&](std::uint64_t i) {
    const std::uint64_t x = i % side;
    const std::uint64_t y = i / side;
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return Expected{before.host[i]};
    double sum = 0;
    for (const std::uint64_t j : {i, i - 1, i + 1, i - side, i + side}) sum += before.host[j];
    return Expected{0.2 * sum, 1e-6};
  });
  return {time};
}

Measurement histogram(Workload& workload, std::uint64_t count) {
  constexpr std::uint64_t bins = 256;
  constexpr std::uint64_t values_per_invocation = 128;
  const Kernel kernel = load_kernel(workload.device, "histogram.wgsl");
  const Input& values = workload.a();
  const Buffer<std::uint32_t> counts(workload.poisoned(bins));
  const double time = median_milliseconds(workload.device, [&] {
    counts.fill_bytes(std::byte{0});
    kernel.run({.threads = count / values_per_invocation},
               {{"values", values.buffer}, {"counts", counts}});
  });
  std::vector<std::uint32_t> expected(bins);
  for (const float value : values.host) ++expected[static_cast<int>((value + 1) * bins / 2)];
  if (counts.read() != expected) fail(ErrorCode::internal, "wrong result: the counts differ");
  return {time};
}

Measurement dispatches(Workload& workload, std::uint64_t count, bool replayed) {
  constexpr std::uint32_t amount = 3;
  const Kernel kernel = load_kernel(workload.device, "increment.wgsl");
  const auto counters = workload.device.buffer<std::uint32_t>(256);
  CommandList list = workload.device.record();
  for (std::uint64_t i = 0; replayed && i < count; ++i) {
    list.run(kernel, {.threads = 256}, {{"counters", counters}, {"amount", amount}});
  }

  std::uint32_t total = 0;
  const double time = median_milliseconds(workload.device, [&] {
    total += count * amount;
    if (replayed) return list.replay();
    for (std::uint64_t i = 0; i < count; ++i) {
      kernel.run({.threads = 256}, {{"counters", counters}, {"amount", amount}});
    }
  });
  for (const std::uint32_t counter : counters.read()) {
    if (counter != total) fail(ErrorCode::internal, "wrong result: {}, not {}", counter, total);
  }
  return {time};
}

Measurement relay(const Device& device, std::uint32_t count) {
  const Kernel kernel = load_kernel(device, "relay.wgsl");
  const std::array buffers{device.buffer<std::uint32_t>(relay_elements),
                           device.buffer<std::uint32_t>(relay_elements)};
  const auto submit = [&] {
    for (std::uint32_t i = 0; i < count; ++i) {
      kernel.run({.groups = 1},
                 {{"before", buffers[i % 2]}, {"after", buffers[1 - i % 2]}, {"amount", i}});
    }
    static_cast<void>(device.finished());
  };
  const double time = relay_milliseconds(submit, [&] { device.wait(); });
  for (const std::uint32_t value : buffers[0].read()) {
    if (value == relay_total(count)) continue;
    fail(ErrorCode::internal, "wrong result: {}, not {}", value, relay_total(count));
  }
  return {time};
}

}  // namespace

Row relay_row(const Sizes& sizes) {
  const auto count = std::min<std::uint32_t>(sizes.dispatches, 2000);
  return {.name = formatted("dispatch host time x{}", count),
          .work = formatted("relay:{}", count),
          .target = {.rivals = {"raw Vulkan"},
                     .speed = 1 / 1.5,
                     .second_rival = "wgpu-native",
                     .second_speed = 3},
          .measure = [count](Workload& workload) { return relay(workload.device, count); }};
}

std::vector<Row> kernel_rows(const Sizes& sizes) {
  const auto kernel = [](std::string_view work, const std::string& size_text, std::uint64_t size,
                         std::uint64_t bytes, Measurement (*measure)(Workload&, std::uint64_t)) {
    return Row{formatted("kernel {} {}", work, size_text), formatted("{}:{}", work, size), bytes,
               Target{.rivals = {"CUDA C++"}, .speed = 0.9},
               [=](Workload& workload) { return measure(workload, size); }};
  };
  const auto dispatch = [count = sizes.dispatches](std::string_view how, double speed,
                                                   bool replayed) {
    return Row{formatted("dispatch {} x{}", how, count), formatted("launches:{}", count), 0,
               Target{.rivals = {"cuLaunchKernel"}, .speed = speed},
               [=](Workload& workload) { return dispatches(workload, count, replayed); }};
  };
  const std::uint64_t bytes = sizes.elements() * sizeof(float);
  return {
      kernel("nbody", formatted("{}", sizes.bodies), sizes.bodies, 0, nbody),
      kernel("matmul", formatted("{}^2", sizes.matrix_side), sizes.matrix_side, 0, matmul),
      kernel("stencil", sizes.square_text(), sizes.side, 2 * bytes, stencil),
      kernel("histogram", sizes.elements_text(), sizes.elements(), bytes, histogram),
      dispatch("by name", 1 / 1.2, false),
      dispatch("replayed", 1, true),
  };
}

}  // namespace weft::benchmark
