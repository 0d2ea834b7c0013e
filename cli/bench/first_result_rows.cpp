#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sstream>

#include "base/format.hpp"
#include "base/process.hpp"
#include "base/subprocess.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "weft/ops.hpp"

// A new process opens the device and uploads two inputs. It then times five expressions that it
// has not met, once each, from building the expression to having its values on the host. The row
// has their median and their slowest. A second process with the same cache folder gives the row
// for the disk cache.

namespace weft::benchmark {
namespace {

constexpr const char* child_marker = "WEFT_BENCH_FIRST_RESULTS";
constexpr std::uint64_t elements = 1 << 16;

struct NewExpression {
  Array (*expression)(const Array& a, const Array& b);
  double (*term)(double a, double b);
  bool summed = false;
};

const NewExpression new_expressions[] = {
    {[](const Array& a, const Array& b) { return sqrt(a * a + b * b) * exp(-a) + sin(b); },
     [](double a, double b) { return std::hypot(a, b) * std::exp(-a) + std::sin(b); }},
    {[](const Array& a, const Array& b) { return a + b; },
     [](double a, double b) { return a + b; }},
    {[](const Array& a, const Array& b) { return where(a > b, tanh(a), b * 0.5); },
     [](double a, double b) { return a > b ? std::tanh(a) : b * 0.5; }},
    {[](const Array& a, const Array& b) { return log(a + 2) * cos(b); },
     [](double a, double b) { return std::log(a + 2) * std::cos(b); }},
    {[](const Array& a, const Array& b) { return sum(pow(a - b, 2)); },
     [](double a, double b) { return (a - b) * (a - b); }, true},
};

Measurement run_child(const Device& device, const std::string& cache, bool cached) {
  // The driver keeps a cache of its own, which would hide the compiler's time.
  const CommandResult result =
      run_command({.arguments = {program_path(), "bench", "--device", device.info().id},
                   .environment = {formatted("{}=1", child_marker), "WEFT_CACHE=on",
                                   "WEFT_CACHE_DIR=" + cache, "CUDA_CACHE_DISABLE=1"}});
  if (!result.failure.empty()) fail(ErrorCode::internal, "{}", result.failure);

  std::istringstream output(result.output);
  std::vector<double> times(std::size(new_expressions));
  std::uint64_t from_disk = 0;
  std::uint64_t compiled = 0;
  for (double& time : times) output >> time;
  if (!(output >> compiled >> from_disk)) {
    fail(ErrorCode::internal, "the new process printed \"{}\", not its times", result.output);
  }
  // An interpreter makes no code, so it has none to keep on disk.
  if (device.info().kind == DeviceKind::discrete_gpu && (cached ? compiled : from_disk) != 0) {
    fail(ErrorCode::internal, "{} kernels were compiled and {} came from the disk cache", compiled,
         from_disk);
  }
  return {.milliseconds = median(times), .slowest_milliseconds = std::ranges::max(times)};
}

Measurement measure(const Device& device, bool cached) {
  const TemporaryFolder cache;
  const Measurement first = run_child(device, cache.path(), false);
  return cached ? run_child(device, cache.path(), true) : first;
}

}  // namespace

std::vector<Row> first_result_rows() {
  return {
      {.name = "first result, empty cache",
       .target = {.milliseconds = 150},
       .measure = [](Workload& workload) { return measure(workload.device, false); }},
      {.name = "first result, disk cache",
       .target = {.milliseconds = 5},
       .measure = [](Workload& workload) { return measure(workload.device, true); }},
  };
}

bool serve_first_results(const Device& device) {
  if (!environment(child_marker)) return false;
  const Input a(device, elements, 0);
  const Input b(device, elements, 1);
  device.wait();
  std::string line;
  for (const NewExpression& one : new_expressions) {
    std::vector<float> result;
    const double time = milliseconds_of(
        [&] { result = one.expression(Array(a.buffer), Array(b.buffer)).to_vector<float>(); });
    const auto term = [&](std::uint64_t i) { return one.term(a.host[i], b.host[i]); };
    require_right(result, [&](std::uint64_t i) {
      return one.summed ? expected_sum(elements, term, reduction_error) : Expected{term(i), 1e-5};
    });
    line += formatted("{} ", time);
  }
  const DeviceStatistics counts = device.statistics();
  std::puts(formatted("{}{} {}", line, counts.kernels_compiled, counts.kernels_from_disk).c_str());
  return true;
}

}  // namespace weft::benchmark
