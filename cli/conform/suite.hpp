#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "weft/device.hpp"

// The conformance suite: what every device must compute.

namespace weft::conformance {

/// Thrown by a case whose result is wrong.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Thrown by a case that this device cannot run. An `ErrorCode::unsupported` error is a failure
/// unless it names a feature that the device does not claim.
struct Skipped : std::runtime_error {
  using runtime_error::runtime_error;
};

/// One check of a device, which passes by returning.
struct Case {
  std::string name;
  std::function<void(const Device&)> run;
};

/// The cases in cases/, named "kernel/FILE" or "kernel/FILE<TYPE>".
std::vector<Case> kernel_cases();
/// The cases on buffers, queues and command lists, named "device/...".
std::vector<Case> device_cases();
/// The cases on tables of buffers, and on the languages that only `backend` takes: "language/...".
std::vector<Case> language_cases(Backend backend);
/// The cases on array expressions, named "array/...".
std::vector<Case> array_cases();

/// What `device` is compared with: the interpreter, or `cpu` if it is the interpreter itself.
Device reference_for(const Device& device);

/// How many cases ended in each way.
struct Totals {
  int passed = 0;
  int failed = 0;
  int skipped = 0;

  /// "N passed, N failed, N skipped".
  std::string text() const;
};

/// Runs the cases whose names contain `filter`, on several threads. Gives `report` one line for
/// each that does not pass, as it ends.
Totals run_cases(const Device& device, std::span<const Case> cases, std::string_view filter,
                 const std::function<void(const std::string&)>& report);

/// `run_cases` on the whole suite.
Totals run_suite(const Device& device, std::string_view filter,
                 const std::function<void(const std::string&)>& report);

}  // namespace weft::conformance
