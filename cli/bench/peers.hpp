#pragma once

#include <span>
#include <string_view>

#include "base/subprocess.hpp"
#include "cli/bench/results.hpp"

// A peer is a program of bench/peers. It is given the device's number (on Vulkan, its name) and
// each `WORK:SIZE`, checks its own results, and prints lines whose fields are separated by tabs:
//
//   version PEER TEXT
//   time    PEER WORK:SIZE MILLISECONDS
//   error   PEER WORK:SIZE TEXT
//   absent  TEXT                          when it cannot start at all
//
// The programs are looked for in `WEFT_BENCH_PEERS`, or else beside `weft` and then in the source
// tree above it. `WEFT_BENCH_PYTHON` names the interpreter, by default python3.

namespace weft::benchmark {

/// Runs the peers that do the work of `results` on `device`, one at a time, and adds
/// their times or the reasons for having none.
void measure_peers(const AdapterInfo& device, std::span<Result> results);

/// Adds what one run of `program` says to the results that it was asked for.
void add_peer_output(std::string_view program, const CommandResult& run,
                     std::span<Result* const> asked);

}  // namespace weft::benchmark
