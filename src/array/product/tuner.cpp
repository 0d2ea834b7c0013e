#include "array/product/tuner.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <ctime>
#include <functional>
#include <span>
#include <sstream>
#include <thread>
#include <unordered_map>

#include "array/graph/lock.hpp"
#include "array/product/blas.hpp"
#include "array/product/kernels.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "device/disk_cache.hpp"

namespace weft::arrays {
namespace {

// Below this many terms, every way takes about as long as a launch does.
constexpr double least_tuned_terms = 1 << 24;
// A timing is too noisy to tell a smaller gain over the vendor's library.
constexpr double least_gain = 1.03;

std::optional<Choice> forced;  // Guarded by `lock_graph`.

// One way to do the product, or the pass that stands for an epilogue.
struct Trial {
  std::string name;
  std::function<void(const Product&, const RawBuffer& output)> run;
  double milliseconds = HUGE_VAL;
};

// Lengths that differ by less than a factor of two share their times.
std::string class_of(const AdapterInfo& device, const Product& product, bool with_blas) {
  const auto scale = [](std::int64_t count) {
    return std::bit_ceil(static_cast<std::uint64_t>(count));
  };
  const auto form = [](const Factor& factor) {
    const bool is_deep = factor.deep == 1;
    const bool in_runs = (factor.offset | (is_deep ? factor.outer : factor.deep)) % 8 == 0;
    return formatted("{}{}",
                     is_deep             ? "deep"
                     : factor.outer == 1 ? "flat"
                                         : "strided",
                     in_runs ? "" : "-odd");
  };
  const Arithmetic& arithmetic = product.arithmetic;
  return formatted("{} {} ({}, {} units): {} {}{} {}x{}x{}x{} {} {}{}", name_of(device.backend),
                   device.name, device.driver, device.compute_units, arithmetic.name,
                   name_of(arithmetic.type), arithmetic.tf32 ? " tf32" : "",
                   scale(product.matrices()), scale(product.rows()), scale(product.columns()),
                   scale(product.depth), form(product.left), form(product.right),
                   with_blas ? " blas" : "");
}

// The same product, with no more work than it takes to keep the device busy.
Product sample_of(const AdapterInfo& device, Product product) {
  const double most = std::ldexp(device.compute_units, device.kind == DeviceKind::cpu ? 29 : 30);
  for (std::int64_t& length : product.batch) {
    while (product.terms() > most && length > 1) length /= 2;
  }
  while (product.terms() > most && std::max(product.rows(), product.columns()) >= 1024) {
    std::int64_t& count =
        product.rows() >= product.columns() ? product.left.count : product.right.count;
    count = count / 512 * 256;
  }
  return product;
}

// The ways take turns, so that a clock which rises or falls favours none.
void measure_in_turns(const Device& device, const Product& product, std::span<Trial> trials) {
  const RawBuffer output =
      device.allocate(2 * product.results() * size_of(product.arithmetic.type) + 16,
                      {.label = "trial product", .zeroed = false});
  const auto time = [&](const Trial& trial, int calls) {
    device.wait();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) trial.run(product, output);
    device.wait();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    return taken.count() / calls;
  };
  for (const Trial& trial : trials) time(trial, 1);
  for (int round = 0; round < 3; ++round) {
    for (Trial& trial : trials) {
      if (round > 0 && trial.milliseconds > 200) continue;
      const int calls = static_cast<int>(std::clamp(3 / trial.milliseconds, 1.0, 32.0));
      trial.milliseconds = std::min(trial.milliseconds, time(trial, calls));
    }
  }
}

// Waits, for at most 0.3 s, until no thread of this process is busy.
void let_threads_rest() {
  for (int look = 0; look < 30; ++look) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
  }
}

// OpenBLAS's threads spin for a while after it is loaded or called, and would take half the cores
// from Weft's kernels. So on a CPU those go first, by themselves.
void measure(const Device& device, const Product& product, std::span<Trial> trials) {
  const auto own = std::ranges::find(trials, "blas", &Trial::name) - trials.begin();
  if (device.info().backend != Backend::cpu || own == std::ssize(trials)) {
    return measure_in_turns(device, product, trials);
  }
  let_threads_rest();
  measure_in_turns(device, product, trials.first(own));
  measure_in_turns(device, product, trials.subspan(own));
}

// A file has its class on the first line, and then each trial's time and name.
bool read_times(const std::string& path, const std::string& heading, std::vector<Trial>& trials) {
  std::istringstream text(use_private_file(path).value_or(""));
  std::string line;
  if (!std::getline(text, line) || line != heading) return false;
  std::vector<double> times(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!(text >> times[i] >> std::ws) || !std::getline(text, line) || line != trials[i].name)
      return false;
  }
  for (std::size_t i = 0; i < trials.size(); ++i) trials[i].milliseconds = times[i];
  return true;
}

void write_times(const std::string& folder, const std::string& path, std::string text,
                 const std::vector<Trial>& trials) {
  for (const Trial& trial : trials)
    text += formatted("\n{:.5f} {}", trial.milliseconds, trial.name);
  try {
    make_private_folder(folder);
    AtomicFile file(path, AtomicFile::Access::owner);
    file.write(text + "\n");
    file.commit();
  } catch (const Error&) {
    return;  // The next process measures again.
  }
}

void find_times(const Device& device, const Product& product, const std::string& heading,
                std::vector<Trial>& trials) {
  const std::optional<std::string> cache = cache_folder();
  const std::string folder = cache.value_or("") + "/products";
  const std::string path =
      formatted("{}/{}", folder, hash_of(heading + detail::compiler_identity()).hex());
  if (cache && read_times(path, heading, trials)) return;
  measure(device, sample_of(device.info(), product), trials);
  if (cache) write_times(folder, path, heading, trials);
}

Choice tune(const Device& device, const Product& product, const std::vector<Tiling>& tilings,
            const std::string& heading, bool with_blas) {
  std::vector<Trial> trials;
  trials.reserve(tilings.size() + 2);
  for (const Tiling& tiling : tilings) {
    trials.push_back({tiling.name(), [&](const Product& sample, const RawBuffer& output) {
                        run_product_kernels(device, sample, tiling, output);
                      }});
  }
  if (with_blas) {
    trials.push_back({"blas", [&](const Product& sample, const RawBuffer& output) {
                        call_blas(device, sample, output);
                      }});
    trials.push_back({"pass", [](const Product& sample, const RawBuffer& output) {
                        const std::uint64_t bytes =
                            sample.results() * size_of(sample.arithmetic.type);
                        output.slice_bytes(bytes, bytes).copy_from(output.slice_bytes(0, bytes));
                      }});
  }
  find_times(device, product, heading, trials);
  const auto own = std::span(trials).first(tilings.size());
  const auto best = std::ranges::min_element(own, {}, &Trial::milliseconds);
  Choice choice{tilings[best - own.begin()]};
  if (with_blas) {
    const double blas = trials[own.size()].milliseconds;
    choice.blas_is_faster = blas < least_gain * best->milliseconds;
    choice.blas_and_pass_are_faster = blas + trials.back().milliseconds < best->milliseconds;
  }
  return choice;
}

}  // namespace

Choice choose_product(const Device& device, const Product& product) {
  // Never destroyed, as a global array may be evaluated after `main` has returned.
  static auto* const known = new std::unordered_map<std::string, Choice>;
  if (forced) return *forced;
  const AdapterInfo& info = device.info();
  const std::vector<Tiling> tilings = tilings_for(info, product);
  if (product.terms() < least_tuned_terms) return {tilings[0]};
  const bool with_blas = blas_could_do(info, product) && has_blas(device);
  if (tilings.size() == 1 && !with_blas) return {tilings[0]};
  const std::string heading = class_of(info, product, with_blas);
  if (const auto found = known->find(heading); found != known->end()) return found->second;
  try {
    return (*known)[heading] = tune(device, product, tilings, heading, with_blas);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    return {tilings[0], with_blas, with_blas};  // The product itself may still fit.
  }
}

void force_product_choice(const std::optional<Choice>& choice) {
  const auto lock = lock_graph();
  forced = choice;
}

}  // namespace weft::arrays
