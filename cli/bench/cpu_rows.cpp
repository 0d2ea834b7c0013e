#include "cli/bench/cpu_rows.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <optional>

#include "base/format.hpp"
#include "base/subprocess.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "weft/npy.hpp"
#include "weft/ops.hpp"

namespace weft::benchmark {
namespace {

constexpr const char* chain_sum_text = "sum(sqrt(a*a + b*b) * exp(-a) + sin(b))";
constexpr std::uint64_t small_count = 1000;

Expected expected_chain_sum(Workload& workload) {
  const std::vector<float>&a = workload.a().host, &b = workload.b().host;
  const auto term = [&](std::uint64_t i) { return expected_chain(a[i], b[i]).value; };
  return expected_sum(a.size(), term, reduction_error);
}

void require_sum(float actual, const Expected& expected) {
  require_right(std::span(&actual, 1), [&](std::uint64_t) { return expected; });
}

Measurement chain_sum(Workload& workload) {
  const Array a(workload.a().buffer), b(workload.b().buffer);
  float total = 0;
  const double time = median_milliseconds(
      workload.device, [&] { total = sum(sqrt(a * a + b * b) * exp(-a) + sin(b)).item<float>(); });
  require_sum(total, expected_chain_sum(workload));
  return {time};
}

// The first runs fill the kernel cache, and the files are in the system's.
Measurement chain_from_files(Workload& workload) {
  const TemporaryFolder folder;
  const std::string a = folder.path() + "/a.npy", b = folder.path() + "/b.npy";
  save(a, Array(workload.a().buffer));
  save(b, Array(workload.b().buffer));
  const Command command{
      .arguments = {program_path(), "eval", chain_sum_text, "a=" + a, "b=" + b, "--device", "cpu"},
      .environment = {"WEFT_CACHE=on", "WEFT_CACHE_DIR=" + folder.path()}};
  CommandResult run;
  const double time = median_milliseconds(workload.device, [&] {
    run = run_command(command);
    if (!run.failure.empty()) fail(ErrorCode::internal, "{}", run.failure);
  });
  require_sum(std::strtof(run.output.c_str(), nullptr), expected_chain_sum(workload));
  return {time};
}

Measurement small_add(Workload& workload) {
  const Input left(workload.device, small_count, 0), right(workload.device, small_count, 1);
  const Array a(left.buffer), b(right.buffer);
  std::vector<float> result;
  const double time =
      median_milliseconds(workload.device, [&] { result = (a + b).to_vector<float>(); });
  require_right(result, [&](std::uint64_t i) { return Expected{left.host[i] + right.host[i]}; });
  return {time};
}

// Near the set's edge, rounding decides the count. Elsewhere a nearby point has the same.
Expected expected_steps(std::complex<double> point) {
  constexpr int limit = 256;
  const auto steps = [](std::complex<double> c) {
    int count = 0;
    for (std::complex<double> z; count < limit && std::norm(z) <= 4; ++count) z = z * z + c;
    return count;
  };
  const int count = steps(point);
  const bool is_deep_inside = std::abs(point + 0.2) < 0.4;
  const bool is_steady =
      count < 16 && steps(point * 1.0001) == count && steps(point * 0.9999) == count;
  return {static_cast<double>(count), is_deep_inside ? 0.0 : is_steady ? 1.0 : limit};
}

Measurement mandelbrot(Workload& workload, std::uint64_t side) {
  const Kernel kernel = workload.device.kernel(embedded_text(kernel_files(), "mandelbrot.wgsl"));
  const Buffer<float> steps = workload.poisoned(side * side);
  const double time = median_milliseconds(workload.device, [&] {
    kernel.run({.threads = {side, side}}, {{"steps", steps}, {"side", side}});
  });
  const auto expected = [&](std::uint64_t i) {
    const std::uint64_t x = i % side, y = i / side;
    return expected_steps({3.0 * x / side - 2, 3.0 * y / side - 1.5});
  };
  require_right(steps.read(), expected, 101);
  return {time};
}

bool is_users_kernel(const Row& row) { return row.name.starts_with("kernel "); }

Target target_for(const Row& row) {
  const std::vector<std::string> libraries{"NumPy", "numexpr", "jax.jit", "torch.compile"};
  const std::string work = row.work.substr(0, row.work.find(':'));
  if (is_users_kernel(row)) return {.rivals = {"PoCL"}, .speed = 1};
  if (work == "chain" || work == "chain_sum") return {.rivals = libraries, .speed = 3};
  if (work == "chain_files") return {.rivals = {"NumPy"}, .speed = 3};
  if (work == "small_add") return {.milliseconds = 0.005};
  const bool is_plain =
      work == "add" || work == "sum" || work == "distance" || work == "column_sums";
  return is_plain ? Target{.rivals = libraries, .speed = 1} : Target{};
}

}  // namespace

Row mandelbrot_row(const Sizes& sizes) {
  const std::uint64_t side = 2 * sizes.matrix_side;
  return {.name = formatted("kernel mandelbrot {}^2", side),
          .work = formatted("mandelbrot:{}", side),
          .measure = [side](Workload& workload) { return mandelbrot(workload, side); }};
}

std::vector<Row> cpu_rows(std::vector<Row> shared, const Sizes& sizes) {
  const std::uint64_t count = sizes.elements();
  std::vector<Row> rows = std::move(shared);
  rows.push_back(mandelbrot_row(sizes));
  rows.push_back({.name = "reduce sum of the chain " + sizes.elements_text(),
                  .work = formatted("chain_sum:{}", count),
                  .bytes = 2 * count * sizeof(float),
                  .measure = chain_sum});
  rows.push_back({.name = "process: sum of the chain from files " + sizes.elements_text(),
                  .work = formatted("chain_files:{}", count),
                  .measure = chain_from_files});
  rows.push_back({.name = formatted("small a + b, read, {} elements", small_count),
                  .work = formatted("small_add:{}", small_count),
                  .measure = small_add});
  for (Row& row : rows) row.target = target_for(row);
  return rows;
}

std::string add_lavapipe(const Sizes& sizes, std::span<Result> results) {
  if (std::ranges::none_of(results, is_users_kernel, &Result::row)) return {};
  const std::vector<AdapterInfo> all = adapters();
  const auto twin = std::ranges::find_if(all, [](const AdapterInfo& adapter) {
    return adapter.backend == Backend::vulkan && adapter.name.starts_with("llvmpipe");
  });
  std::optional<Workload> workload;
  double logarithms = 0;
  int count = 0;
  for (Result& result : results) {
    if (!is_users_kernel(result.row) || !result.own) continue;
    try {
      if (twin == all.end()) fail(ErrorCode::device_not_found, "Vulkan has no such device");
      if (!workload) workload.emplace(open_device(twin->id), sizes.elements());
      const double time = result.row.measure(*workload).milliseconds;
      result.peers.push_back({"lavapipe", twin->driver, time});
      std::ranges::sort(result.peers, {}, &PeerTime::milliseconds);
      logarithms += std::log(time / result.own->milliseconds);
      ++count;
    } catch (const Error& error) {
      result.unavailable.push_back(formatted("lavapipe: {}", error.what()));
    }
  }
  if (count == 0) return {};
  return formatted("{:.2f} times lavapipe's speed, as the geometric mean of {} kernels",
                   std::exp(logarithms / count), count);
}

}  // namespace weft::benchmark
