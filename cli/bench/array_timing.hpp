#pragma once

#include <functional>

#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "weft/array.hpp"
#include "weft/vendor.hpp"

namespace weft::benchmark {

/// A measurement, and a result for the row to check.
struct TimedArray {
  Measurement measurement;
  Array result;
};

/// Keeps the vendors' libraries out while it lives.
class OwnKernels {
 public:
  OwnKernels() { allow_vendor_libraries(false); }
  OwnKernels(const OwnKernels&) = delete;
  OwnKernels& operator=(const OwnKernels&) = delete;
  ~OwnKernels() { allow_vendor_libraries(allowed_); }

 private:
  bool allowed_ = vendor_libraries_allowed();
};

/// Times building and evaluating `expression`, and finds its temporary memory.
TimedArray time_array(Workload& workload, const std::function<Array()>& expression,
                      BatchLength length = BatchLength::usual);

}  // namespace weft::benchmark
