#pragma once

#include <memory>
#include <span>

#include "jobs/scheduler.hpp"

namespace weft::jobs {

/// Runs `flow` on `stations`, with a thread for each lane and one for a stream's source. The
/// calling thread delivers. `whole` is the plan of `flow.job`, if there is one.
JobSummary run(const ExecutorConfig& config, std::span<Station> stations, const detail::Flow& flow,
               std::shared_ptr<const Part> whole, const JobControl& control);

}  // namespace weft::jobs
