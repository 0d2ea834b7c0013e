#pragma once

#include <cstdint>
#include <vector>

#include "weft/job.hpp"

namespace weft::jobs {

/// The bytes of some items of a job, from which batches of any size can be cut. An item counts as
/// at least one byte.
class Plan {
 public:
  Plan(const JobBase& job, BatchSpan items);

  /// The bytes of the plan's items before `index`.
  std::uint64_t bytes_before(std::uint64_t index) const;
  /// The longest start of `span` within both bounds, but at least one item.
  BatchSpan cut(BatchSpan span, std::uint64_t most_bytes, std::uint64_t most_items) const;

 private:
  std::uint64_t weight(std::uint64_t index) const;

  const JobBase& job_;
  BatchSpan items_;
  std::uint64_t each_ = 0;            ///< If the items are all alike.
  std::vector<std::uint64_t> marks_;  ///< Otherwise, the bytes before each block of them.
};

}  // namespace weft::jobs
