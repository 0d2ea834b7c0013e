#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "weft/executor.hpp"

// One job on all the ranks of an MPI program. This is the optional library `weft::mpi`, so
// weft/weft.hpp leaves it out.

namespace weft::mpi {

/// The ranks of `MPI_COMM_WORLD`. Every rank makes one, and makes the same calls in the same order.
class World {
 public:
  /// Starts MPI, unless the program has, with at least `MPI_THREAD_SERIALIZED`.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// Ends MPI, if this started it and no exception is on its way.
  ~World();

  int rank() const;
  int size() const;

  /// `config`, with this rank's share of its host: the ranks there get different GPUs, or else
  /// parts of one GPU's memory, and parts of the processors.
  ExecutorConfig share(ExecutorConfig config) const;

  /// Runs `job`, which is the same on every rank. Rank 0 hands out its items as ranks ask for them,
  /// and gets the outputs and a report with devices such as "rank 2 cuda:0". Any other rank gets no
  /// outputs, and a report of its own part. If a rank's executor fails, the others take its items;
  /// once all have failed, every rank throws.
  template <class Output>
  JobReport<Output> execute(const Executor& executor, const Job<Output>& job) const {
    static_assert(std::is_trivially_copyable_v<Output> && !std::is_same_v<Output, bool>,
                  "outputs travel as bytes");
    JobReport<Output> report;
    if (rank() == 0) report.outputs.resize(job.size());
    static_cast<JobSummary&>(report) = run(
        executor, job, sizeof(Output),
        [](const void* outputs) {
          return std::as_bytes(std::span(*static_cast<const std::vector<Output>*>(outputs)));
        },
        std::as_writable_bytes(std::span(report.outputs)));
    return report;
  }

 private:
  struct State;
  JobSummary run(const Executor& executor, const JobBase& job, std::size_t output_size,
                 std::span<const std::byte> (*bytes_of)(const void* outputs),
                 std::span<std::byte> outputs) const;

  std::unique_ptr<State> state_;
};

}  // namespace weft::mpi
