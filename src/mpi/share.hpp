#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weft/executor.hpp"

namespace weft::mpi {

/// What one rank did in one round.
struct Share {
  JobSummary summary;
  std::optional<ErrorCode> code;  ///< If its executor failed.
  std::string cause;

  std::string to_bytes() const;
  static Share from_bytes(std::string_view bytes);
};

/// Runs the items that `ask` gives until it gives none, and passes their outputs to `send`.
Share work(const Executor& executor, const JobBase& job, const std::function<BatchSpan()>& ask,
           const std::function<void(const void* outputs)>& send);

/// Adds the share of `rank` to `total`.
void merge(JobSummary& total, const Share& share, int rank);

}  // namespace weft::mpi
