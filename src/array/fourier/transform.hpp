#pragma once

#include <cstdint>

#include "array/fourier/pass_kernel.hpp"
#include "array/graph/geometry.hpp"

// Forward complex transforms along one axis. Every other kind is one of these with other ends.

namespace weft::arrays::fourier {

/// Where the points of a transform come from, or where they go.
struct End {
  RawBuffer buffer;
  Walk walk;                ///< To position 0 of each line of the batch, in elements.
  std::int64_t stride = 1;  ///< Between positions.
  std::int64_t count = 0;   ///< Elements in a line. Others are read as 0, and are not written.
  Form form = Form::plain;
  bool real = false;       ///< Whether the elements are.
  bool conjugate = false;  ///< Whether the points are conjugated on their way.
  RawBuffer weights;       ///< If any, a factor for each position; a sink takes its conjugate.
};

/// A batch of transforms.
struct Transform {
  DType precision = DType::f32;
  std::int64_t length = 1;
  std::int64_t real_length = 0;  ///< Of the whole that a Hermitian or folded end is half of.
  Shape batch;
  End source;
  End sink;
  double scale = 1;
  bool in_place = false;  ///< Whether the ends are the same memory.
  /// Where the points of such a transform wait between passes, if it has several.
  End spare{};

  /// Whether the points are a real line's pairs, and the sink takes that line's spectrum. Only a
  /// transform that `goes_in_lanes` can.
  bool unfolds() const { return sink.form == Form::hermitian && 2 * length == real_length; }
};

/// Whether lines of `length` are done in one pass. `strided` is as for `pass_lengths`.
bool is_one_pass(const Device& device, DType precision, std::int64_t length, bool strided);

/// Whether each invocation takes a whole line, as on a CPU that has enough of them.
bool goes_in_lanes(const Device& device, const Transform& transform);

/// Queues the transforms. The caller holds `lock_graph`.
void run_transform(const Device& device, const Transform& transform);

/// New memory for `length` complex points in each line of `batch`.
End make_lines(const Device& device, DType precision, const Shape& batch, std::int64_t length);

}  // namespace weft::arrays::fourier
