#include "cli/conform/suite.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "base/format.hpp"
#include "base/process.hpp"
#include "cli/conform/texture_cases.hpp"
#include "device/features.hpp"

namespace weft::conformance {

Device reference_for(const Device& device) {
  return open_device(device.info().backend == Backend::check ? "cpu" : "check");
}

std::string Totals::text() const {
  return formatted("{} passed, {} failed, {} skipped", passed, failed, skipped);
}

Totals run_cases(const Device& device, std::span<const Case> cases, std::string_view filter,
                 const std::function<void(const std::string&)>& report) {
  Totals totals;
  std::mutex mutex;
  std::atomic<bool> lost = false;
  const auto run = [&](const Case& one) {
    int* count = &totals.passed;
    std::string line;
    try {
      if (lost) throw Skipped("the device was lost");
      one.run(device);
    } catch (const Skipped& reason) {
      count = &totals.skipped;
      line = formatted("skipped {}: {}", one.name, reason.what());
    } catch (const detail::MissingFeature& missing) {
      count = &totals.skipped;
      line = formatted("skipped {}: the device lacks {}", one.name, missing.names());
    } catch (const std::exception& failure) {
      count = &totals.failed;
      line = formatted("FAILED {}: {}", one.name, failure.what());
      const auto* error = dynamic_cast<const Error*>(&failure);
      if (error != nullptr && error->code() == ErrorCode::device_lost) lost = true;
    }
    const std::scoped_lock lock(mutex);
    ++*count;
    // One failure explains all that follow a loss, and a line for each would bury it.
    if (!line.empty() && !(lost && count == &totals.skipped)) report(line);
  };

  // Most of the time goes to compiling kernels, which threads can share.
  std::atomic<std::size_t> next = 0;
  // The languages' cases fork, and ThreadSanitizer leaves a child the locks that other threads
  // hold.
  const bool forks = !cases.empty() && cases[0].name.starts_with("language/");
  std::vector<std::jthread> threads(forks ? 1 : std::min(host_threads(), 16U));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t i = next++; i < cases.size(); i = next++) {
        if (cases[i].name.find(filter) != std::string::npos) run(cases[i]);
      }
    });
  }
  threads.clear();
  return totals;
}

Totals run_suite(const Device& device, std::string_view filter,
                 const std::function<void(const std::string&)>& report) {
  // The groups take turns, so that a fault which a kernel case provokes reaches no other case.
  Totals totals;
  for (const std::vector<Case>& group :
       {kernel_cases(), device_cases(), language_cases(device.info().backend), texture_cases(),
        sampling_cases(), array_cases()}) {
    const Totals part = run_cases(device, group, filter, report);
    totals.passed += part.passed;
    totals.failed += part.failed;
    totals.skipped += part.skipped;
  }
  return totals;
}

}  // namespace weft::conformance
