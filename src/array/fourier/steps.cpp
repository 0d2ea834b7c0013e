#include "array/fourier/steps.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "array/evaluation/kernel_table.hpp"
#include "array/fourier/cufft.hpp"
#include "array/fourier/roots.hpp"
#include "array/fourier/scalars.hpp"
#include "array/fourier/transform.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"

namespace weft::arrays::fourier {
namespace {

std::int64_t count_after(const Shape& shape, int axis) {
  return count_of(std::span(shape).subspan(axis + 1));
}

End end_of(const Placed& array, int axis) {
  Walk walk = broadcast_walk(array.shape, array.walk, array.shape);
  const std::int64_t stride = walk.strides[axis];
  walk.strides.erase(walk.strides.begin() + axis);
  return {array.buffer, walk, stride, array.shape[axis], Form::plain, !is_complex(array.dtype)};
}

// Real elements as the parts of half as many points. If they lie as complex elements would, they
// move as those.
End paired(End end, DType precision, bool aligned) {
  const auto is_odd = [](std::int64_t number) { return number % 2 != 0; };
  if (!aligned || end.stride != 1 || is_odd(end.count) || is_odd(end.walk.offset) ||
      std::ranges::any_of(end.walk.strides, is_odd)) {
    end.form = Form::pairs;
    return end;
  }
  const std::uint64_t size = 2 * size_of(precision);
  end.buffer = end.buffer.slice_bytes(0, end.buffer.size_bytes() / size * size);
  end.walk.offset /= 2;
  for (std::int64_t& stride : end.walk.strides) stride /= 2;
  end.count /= 2;
  end.real = false;
  return end;
}

void unfold(const Device& device, const Steps& steps, const Step& step, const Placed& spectrum) {
  const std::int64_t half = step.length / 2;
  const std::int64_t elements = count_of(spectrum.shape);
  const std::int64_t count = elements / (half + 1) * (half / 2 + 1);
  const bool wide = is_wide({elements});
  const Roots roots = roots_of(device, steps.precision, step.length);
  Scalars parameters(wide);
  parameters.numbers({steps.inverse ? -1 : 1, roots.bits});
  const std::int64_t inner = count_after(spectrum.shape, step.axis);
  parameters.indices({count, half, inner});
  const std::string prelude =
      type_prelude(steps.precision, wide) + formatted("const LAST_AXIS = {};\n", inner == 1);
  library_kernel(device, "unfold", prelude, {"fft_roots.wgsl", "fft_unfold.wgsl"})
      .run({.threads = count},
           {{"params", parameters.all()}, {"roots", roots.table}, {"output", spectrum.buffer}});
}

// An inverse transform is a forward one between two conjugates.
Transform transform_for(const Steps& steps, const Step& step, const Placed& from,
                        const Placed& to) {
  Transform transform{.precision = steps.precision,
                      .length = step.length,
                      .real_length = step.length,
                      .batch = to.shape,
                      .source = end_of(from, step.axis),
                      .sink = end_of(to, step.axis),
                      .scale = &step == &steps.list.back() ? steps.scale : 1};
  transform.batch.erase(transform.batch.begin() + step.axis);
  transform.source.conjugate = steps.inverse && !transform.source.real;
  transform.sink.conjugate = steps.inverse && !transform.sink.real;
  return transform;
}

void run_step(const Device& device, const Steps& steps, const Step& step, const Placed& from,
              const Placed& to) {
  Transform transform = transform_for(steps, step, from, to);
  const bool strided = count_after(to.shape, step.axis) > 1;
  if (step.kind == StepKind::from_real && step.length % 2 == 0) {
    Transform halved = transform;
    halved.length /= 2;
    halved.source = paired(transform.source, steps.precision, from.aligned);
    if (goes_in_lanes(device, halved)) {
      halved.sink.form = Form::hermitian;
      return run_transform(device, halved);
    }
    // Otherwise it costs a pass to unfold, which pays only if the line needs several anyway.
    if (!is_one_pass(device, steps.precision, step.length, strided)) {
      halved.sink.count = halved.length;
      halved.sink.conjugate = false;
      run_transform(device, halved);
      return unfold(device, steps, step, to);
    }
  }
  if (step.kind == StepKind::from_real) transform.sink.form = Form::hermitian;
  if (step.kind == StepKind::to_real && step.length % 2 == 0) {
    transform.length /= 2;
    transform.source.form = Form::folded;
    transform.sink = paired(transform.sink, steps.precision, true);
  } else if (step.kind == StepKind::to_real) {
    transform.source.form = Form::hermitian;
  }
  run_transform(device, transform);
}

Placed dense_array(DType type, const Shape& shape) {
  return {{}, type, shape, {0, dense_strides(shape)}};
}

std::uint64_t bytes_of(const Placed& array) {
  return size_of(array.dtype) * checked_count("fft", array.shape);
}

RawBuffer scratch_for(const Device& device, const Placed& array) {
  return device.allocate(bytes_of(array), {.label = "fft scratch", .zeroed = false});
}

// A step of several passes needs a second place for its points, so it takes half of the lines at a
// time. `idle` is that place, if it has room.
void run_step_in_place(const Device& device, const Steps& steps, const Step& step,
                       const Placed& array, const RawBuffer& idle) {
  Shape others = array.shape;
  others[step.axis] = 0;
  const auto cut = std::ranges::max_element(others) - others.begin();
  Shape part_shape = array.shape;
  Placed spare;
  if (!is_one_pass(device, steps.precision, step.length, count_after(array.shape, step.axis) > 1)) {
    if (others[cut] > 1) part_shape[cut] = (others[cut] + 1) / 2;
    spare = dense_array(array.dtype, part_shape);
    const std::uint64_t bytes = bytes_of(spare);
    spare.buffer =
        idle.size_bytes() >= bytes ? idle.slice_bytes(0, bytes) : scratch_for(device, spare);
  }
  for (std::int64_t first = 0; first < array.shape[cut]; first += part_shape[cut]) {
    Placed part = array;
    part.shape[cut] = std::min(part_shape[cut], array.shape[cut] - first);
    part.walk.offset += first * array.walk.strides[cut];
    Transform transform = transform_for(steps, step, part, part);
    transform.in_place = true;
    if (spare.buffer) transform.spare = end_of(spare, step.axis);
    run_transform(device, transform);
  }
}

// The array after a step, which has no buffer yet.
struct Outcome {
  Placed array;
  bool in_place = false;
  bool in_output = false;
};

// Steps that keep the shape work in place. The others go back and forth between the output and one
// other buffer.
std::vector<Outcome> outcomes_of(const Steps& steps, Shape shape, std::uint64_t output_bytes) {
  std::vector<Outcome> outcomes;
  for (const Step& step : steps.list) {
    const bool in_place =
        !outcomes.empty() && step.kind == StepKind::complex && shape[step.axis] == step.length;
    shape[step.axis] = step.results();
    const DType type =
        step.kind == StepKind::to_real ? steps.precision : complex_type(steps.precision);
    outcomes.push_back({dense_array(type, shape), in_place, true});
  }
  for (std::size_t next = outcomes.size() - 1; next > 0; --next) {
    Outcome& outcome = outcomes[next - 1];
    outcome.in_output = outcomes[next].in_place == outcomes[next].in_output &&
                        bytes_of(outcome.array) <= output_bytes;
  }
  return outcomes;
}

}  // namespace

void run_steps(const Device& device, const Steps& steps, const Placed& input,
               const RawBuffer& output) {
  if (run_cufft(device, steps, input, output)) return;
  const std::vector<Outcome> outcomes = outcomes_of(steps, input.shape, output.size_bytes());
  Placed from = input;
  for (std::size_t number = 0; number < outcomes.size(); ++number) {
    const Outcome& outcome = outcomes[number];
    const Step& step = steps.list[number];
    if (outcome.in_place) {
      run_step_in_place(device, steps, step, from, outcome.in_output ? RawBuffer() : output);
      continue;
    }
    Placed to = outcome.array;
    to.buffer = outcome.in_output ? output : scratch_for(device, to);
    run_step(device, steps, step, from, to);
    from = std::move(to);
  }
}

}  // namespace weft::arrays::fourier
