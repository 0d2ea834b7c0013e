#include "array/fourier/transform.hpp"

#include <cstdlib>
#include <vector>

#include "array/fourier/chirp.hpp"
#include "array/fourier/lengths.hpp"
#include "array/fourier/pass.hpp"

namespace weft::arrays::fourier {
namespace {

using Lengths = std::vector<std::int64_t>;

bool is_strided(const Shape& batch, const End& end) {
  for (std::size_t axis = 0; axis < batch.size(); ++axis) {
    const std::int64_t between_lines = std::abs(end.walk.strides[axis]);
    if (batch[axis] > 1 && between_lines != 0 && between_lines < std::abs(end.stride)) return true;
  }
  return false;
}

// Whether the sink has room for every point, and so can keep them between passes.
bool keeps_points(const Transform& transform) {
  const End& sink = transform.sink;
  if (sink.form == Form::pairs) return sink.count == 2 * transform.length;
  return sink.form == Form::plain && !sink.real && sink.count == transform.length;
}

// With lengths N1, N2 and N3, the first pass takes the points at n3 + N3 * n2 + N3 * N2 * n1 along
// n1, and leaves its results at k1 + N1 * n2 + N1 * N2 * n3.
Pass first_pass(const Transform& transform, const Lengths& lengths) {
  Pass pass{.length = lengths[0], .source_step = transform.length / lengths[0]};
  if (transform.source.form == Form::folded || transform.unfolds()) {
    pass.root_order = transform.real_length;
  }
  std::int64_t span = lengths[0];
  for (std::size_t later = 1; later < lengths.size(); ++later) {
    pass.axes.push_back({.length = lengths[later],
                         .source_position = transform.length / span / lengths[later],
                         .sink_position = span});
    span *= lengths[later];
  }
  return pass;
}

// Each later pass joins `length` finished transforms of `span` points where they lie.
Pass later_pass(const Transform& transform, std::int64_t span, std::int64_t length) {
  const std::int64_t joined = span * length;
  const End& source = transform.source;
  const std::int64_t between_points = source.stride * (source.form == Form::pairs ? 2 : 1);
  return {.length = length,
          .source_step = span,
          .sink_step = span,
          .axes = {{.length = span, .source_position = 1, .sink_position = 1},
                   {.length = transform.length / joined,
                    .source_offset = joined * between_points,
                    .sink_position = joined}},
          .root_order = joined,
          .twisted = true};
}

void run_passes(const Device& device, const Transform& transform, const Lengths& lengths) {
  if (lengths.size() == 1) return run_pass(device, transform, first_pass(transform, lengths));
  const bool in_sink = keeps_points(transform) && !transform.in_place;
  End middle = in_sink ? transform.sink : transform.spare;
  if (!middle.buffer) {
    middle = make_lines(device, transform.precision, transform.batch, transform.length);
  }
  middle.conjugate = false;
  middle.weights = {};

  Transform part = transform;
  part.sink = middle;
  part.scale = 1;
  part.in_place = false;
  run_pass(device, part, first_pass(part, lengths));
  part.source = middle;
  part.in_place = true;
  std::int64_t span = lengths[0];
  for (std::size_t number = 1; number < lengths.size(); ++number) {
    if (number + 1 == lengths.size()) {
      part.sink = transform.sink;
      part.scale = transform.scale;
      part.in_place = in_sink;
    }
    run_pass(device, part, later_pass(part, span, lengths[number]));
    span *= lengths[number];
  }
}

// Bluestein's method for a prime factor that no workgroup can hold. The products with the chirp and
// with its spectrum are made by the ends of two longer transforms.
void run_chirped(const Device& device, const Transform& transform) {
  const std::int64_t points = fast_length(2 * transform.length - 1);
  const Chirp chirp = chirp_for(device, transform.precision, transform.length);
  const End spectrum = make_lines(device, transform.precision, transform.batch, points);

  Transform there = transform;
  there.in_place = false;
  there.spare = {};
  there.length = points;
  there.source.weights = chirp.values;
  there.sink = spectrum;
  there.scale = 1;
  run_transform(device, there);

  Transform back = there;
  back.sink = transform.sink;
  back.scale = transform.scale;
  back.source = spectrum;
  back.source.conjugate = true;
  back.source.weights = chirp.spectrum;
  back.sink.weights = chirp.values;
  back.sink.conjugate = !transform.sink.conjugate;
  run_transform(device, back);
}

}  // namespace

bool is_one_pass(const Device& device, DType precision, std::int64_t length, bool strided) {
  return pass_lengths(length, strided, tuning_for(device.info(), precision)).size() == 1;
}

bool goes_in_lanes(const Device& device, const Transform& transform) {
  const Tuning tuning = tuning_for(device.info(), transform.precision);
  return transform.length <= tuning.lane_points && count_of(transform.batch) >= tuning.lanes &&
         points_for(transform.length, tuning) == transform.length;
}

void run_transform(const Device& device, const Transform& transform) {
  if (goes_in_lanes(device, transform)) {
    Pass pass = first_pass(transform, {transform.length});
    pass.in_lanes = true;
    return run_pass(device, transform, pass);
  }
  const bool strided =
      is_strided(transform.batch, transform.source) || is_strided(transform.batch, transform.sink);
  const Lengths lengths =
      pass_lengths(transform.length, strided, tuning_for(device.info(), transform.precision));
  if (lengths.empty()) return run_chirped(device, transform);
  run_passes(device, transform, lengths);
}

End make_lines(const Device& device, DType precision, const Shape& batch, std::int64_t length) {
  Shape shape = batch;
  shape.push_back(length);
  const std::uint64_t bytes = 2 * size_of(precision) * checked_count("fft", shape);
  Walk walk{0, dense_strides(shape)};
  walk.strides.pop_back();
  return {.buffer = device.allocate(bytes, {.label = "fft scratch", .zeroed = false}),
          .walk = walk,
          .count = length};
}

}  // namespace weft::arrays::fourier
