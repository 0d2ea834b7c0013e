#pragma once

#include <functional>

#include "cli/bench/workload.hpp"
#include "weft/array.hpp"

namespace weft::benchmark {

/// A measurement, and a result for the row to check.
struct TimedArray {
  Measurement measurement;
  Array result;
};

/// Times building and evaluating `expression`, and finds its temporary memory.
TimedArray time_array(Workload& workload, const std::function<Array()>& expression);

}  // namespace weft::benchmark
