#pragma once

#include <cstdint>
#include <string_view>

#include "weft/array.hpp"
#include "weft/semiring.hpp"

// Reductions of any number of ragged arrays that lie end to end, in one dispatch. The work is
// balanced whatever their lengths, and gives the same bits on each run on one device.

namespace weft {

/// A list of offsets that has been checked. Segment i runs from `offsets[i]` up to `offsets[i +
/// 1]`. Checking offsets that are on a device waits for it, so keep this where they are used again.
class Segments {
 public:
  /// `offsets` has one axis and at least one integer. None may be negative, or less than the one
  /// before it. The array is shared, and must not be written while this is in use.
  Segments(const Array& offsets);

  /// The number of segments.
  std::int64_t size() const { return offsets_.size() - 1; }
  /// The offsets.
  const Array& offsets() const { return offsets_; }
  /// The last offset.
  std::int64_t end() const { return end_; }

 private:
  Array offsets_;
  std::int64_t end_ = 0;
};

/// A reduction of each segment, with the type that the function of its name gives.
enum class SegmentOp : std::uint8_t {
  sum,        ///< 0 of nothing.
  prod,       ///< 1 of nothing.
  mean,       ///< NaN of nothing.
  min,        ///< Infinity of nothing, or an integer type's greatest value.
  max,        ///< Minus infinity of nothing, or an integer type's least value.
  logsumexp,  ///< Minus infinity of nothing.
  argmin,     ///< The index along the whole axis of the first least element; -1 of nothing.
  argmax,     ///< The same, of the greatest.
};

/// The operation that has the name of its enumerator, or an error that lists them.
SegmentOp segment_op_named(std::string_view name);

/// Cuts `axis` of `x` into segments and reduces each, so that it has one element for each.
Array segment_reduce(const Array& x, const Segments& segments, SegmentOp op = SegmentOp::sum,
                     int axis = 0);
/// The same by a semiring's sum, which is its zero of nothing.
Array segment_reduce(const Array& x, const Segments& segments, const Semiring& semiring,
                     int axis = 0);

}  // namespace weft
