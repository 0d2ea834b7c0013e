#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "weft/job.hpp"

namespace weft::mpi {

/// Rank 0's account of which rank has which items. Any thread may use it.
class Dealer {
 public:
  /// `outputs` has room for all the job's outputs.
  Dealer(const JobBase& job, int ranks, std::size_t output_size, std::span<std::byte> outputs);

  /// More items for `rank`; none if none is left for now.
  BatchSpan deal(int rank);
  /// Where the next `size` bytes of outputs from `rank` go. A rank sends them in the order of its
  /// items, and never for two deals at once.
  std::span<std::byte> accept(int rank, std::size_t size);
  /// Takes back the items that `rank` has not answered.
  void recall(int rank);
  bool has_items() const;

 private:
  mutable std::mutex mutex_;
  std::size_t output_size_;
  std::span<std::byte> outputs_;
  std::uint64_t left_, least_, most_;
  std::deque<BatchSpan> undealt_;
  std::vector<std::deque<BatchSpan>> hands_;
};

}  // namespace weft::mpi
