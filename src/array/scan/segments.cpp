#include "weft/segments.hpp"

#include <iterator>
#include <string>
#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/reduction.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/scan/index_lists.hpp"
#include "array/scan/launch_segments.hpp"
#include "array/semiring/source.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

constexpr std::string_view name = "segment_reduce";

// `type` is the monoid's result, or a complex one whose parts are.
Array reduce(const Array& x, const Segments& segments, const Monoid& monoid, DType type,
             int given_axis) {
  Shape shape = x.shape();
  const int axis = checked_axis(name, given_axis, shape);
  if (segments.end() > shape[axis]) {
    fail(ErrorCode::invalid_argument,
         "{}: offsets[{}] is {}, which is past the end of axis {} of shape {}", name,
         segments.size(), segments.end(), given_axis, text_of(shape));
  }
  shape[axis] = segments.size();
  if (x.size() == 0) return constant(name, shape, monoid.of_nothing(), type);
  const Array inputs[] = {x, segments.offsets()};
  Launcher launch = [monoid, axis](const Device& device, std::span<const Placed> placed,
                                   const RawBuffer& output) {
    const Placed values = is_complex(placed[0].dtype) ? complex_parts(placed[0]) : placed[0];
    launch_segments(device, monoid, values, axis, placed[1], output);
  };
  return make_fusing_primitive(name, type, std::move(shape), inputs, std::move(launch));
}

Array fold_segments(const Array& x, const Segments& segments, Fold fold, DType type, int axis) {
  if (fold != Fold::sum) refuse_complex(name, type);
  return reduce(x, segments, Monoid::of(name, fold, part_type(type)), type, axis);
}

Array segment_means(const Array& x, const Segments& segments, int axis) {
  const DType type = folded_type(Fold::mean, x.dtype());
  const Array sums = fold_segments(x, segments, Fold::sum, wide_type(type), axis);
  Shape shape(x.ndim() - checked_axis(name, axis, x.shape()), 1);
  shape[0] = segments.size();
  const Array lengths = segments.offsets()[Slice{1}] - segments.offsets()[Slice{.stop = -1}];
  return astype(sums / astype(reshape(lengths, shape), sums.dtype()), type);
}

}  // namespace

Segments::Segments(const Array& offsets) : offsets_(offsets), end_(checked_offsets(offsets)) {
  if (!offsets.contiguous()) offsets_ = copy(offsets);
}

SegmentOp segment_op_named(std::string_view wanted) {
  constexpr std::string_view names[] = {"sum", "prod",      "mean",   "min",
                                        "max", "logsumexp", "argmin", "argmax"};
  std::string known;
  for (std::size_t number = 0; number < std::size(names); ++number) {
    if (names[number] == wanted) return static_cast<SegmentOp>(number);
    known += formatted("{}{}", known.empty() ? "" : ", ", names[number]);
  }
  fail(ErrorCode::invalid_argument, "{}: no operation is called '{}'; there are {}", name, wanted,
       known);
}

Array segment_reduce(const Array& x, const Segments& segments, SegmentOp op, int axis) {
  const DType own = view_of(name, x).storage->dtype;
  const auto by = [&](Fold fold) {
    return fold_segments(x, segments, fold, folded_type(fold, own), axis);
  };
  const auto winner = [&](Fold fold) {
    return reduce(x, segments, Monoid::of(name, fold, own).winner(), DType::i64, axis);
  };
  switch (op) {
    case SegmentOp::sum: return by(Fold::sum);
    case SegmentOp::prod: return by(Fold::prod);
    case SegmentOp::mean: return segment_means(x, segments, axis);
    case SegmentOp::min: return by(Fold::min);
    case SegmentOp::max: return by(Fold::max);
    case SegmentOp::logsumexp: return by(Fold::logsumexp);
    case SegmentOp::argmin: return winner(Fold::min);
    case SegmentOp::argmax: return winner(Fold::max);
  }
  fail(ErrorCode::invalid_argument, "{}: {} is no operation", name, static_cast<int>(op));
}

Array segment_reduce(const Array& x, const Segments& segments, const Semiring& semiring, int axis) {
  const DType type = semiring_type(name, semiring, view_of(name, x).storage->dtype);
  return reduce(x, segments, Monoid::of(name, semiring, type), type, axis);
}

}  // namespace weft
