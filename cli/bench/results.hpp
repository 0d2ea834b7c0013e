#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// What one peer took for a row.
struct PeerTime {
  std::string name;
  std::string version;
  double milliseconds = 0;
};

/// How a row stands against its target.
struct Verdict {
  std::string target;
  std::string reached;
  std::optional<bool> met;  ///< Nothing if no part is missed but some part was not measured.
};

/// All that is known of one row.
struct Result {
  Row row;
  std::optional<Measurement> own;  ///< Nothing if there is an `error`.
  std::string error;
  std::vector<PeerTime> peers;           ///< The fastest first.
  std::vector<std::string> unavailable;  ///< "PEER: why", for those that gave no time.
  std::optional<Verdict> verdict;
};

/// The verdict on `result`, if it has a target. `copy` is the copy's row, whose fastest time, be it
/// Weft's or a peer's, is the ceiling.
std::optional<Verdict> judge(const Result& result, const Result* copy);

/// The results as a table for people.
std::string results_table(std::span<const Result> results, const AdapterInfo& device);

/// The results as a JSON list with an object for each row.
std::string results_json(std::span<const Result> results, const AdapterInfo& device);

}  // namespace weft::benchmark
