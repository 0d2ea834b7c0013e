#include "array/fourier/pass.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/divide_up.hpp"
#include "array/fourier/chirp.hpp"
#include "array/fourier/lengths.hpp"
#include "array/fourier/roots.hpp"
#include "array/fourier/scalars.hpp"

namespace weft::arrays::fourier {
namespace {

std::int64_t elements_per_point(const End& end) { return end.form == Form::pairs ? 2 : 1; }

std::int64_t elements_in(const End& end, DType precision) {
  return static_cast<std::int64_t>(end.buffer.size_bytes() / size_of(precision)) /
         (end.real ? 1 : 2);
}

// A CPU gathers slowly unless it knows how far apart the lanes are, so usual gaps are constants.
EndForm form_of(const End& end, std::int64_t elements_met, const Pass& pass, std::int64_t gap) {
  const bool is_usual =
      gap == 1 || gap == pass.length || gap == pass.length + 1 || gap == pass.length / 2 + 1;
  return {end.form, end.real, end.count < elements_met, static_cast<bool>(end.weights),
          pass.in_lanes && is_usual ? static_cast<int>(gap) : 0};
}

bool continues(const LineAxis& inner, const LineAxis& outer) {
  return outer.source_offset == inner.length * inner.source_offset &&
         outer.sink_offset == inner.length * inner.sink_offset &&
         outer.source_position == inner.length * inner.source_position &&
         outer.sink_position == inner.length * inner.sink_position;
}

// Lines that repeat are no reason to load across them.
std::int64_t source_gap(const LineAxis& axis) {
  return axis.source_offset == 0 ? INT64_MAX : std::abs(axis.source_offset);
}

std::int64_t sink_gap(const LineAxis& axis) { return std::abs(axis.sink_offset); }

// The lines of a pass, numbered so that neighbouring lanes reach neighbouring memory at both ends.
class Lines {
 public:
  Lines(const Transform& transform, const Pass& pass) {
    const std::int64_t source_unit = transform.source.stride * elements_per_point(transform.source);
    const std::int64_t sink_unit = transform.sink.stride * elements_per_point(transform.sink);
    std::vector<LineAxis> all = pass.axes;
    for (LineAxis& axis : all) {
      axis.source_offset += axis.source_position * source_unit;
      axis.sink_offset += axis.sink_position * sink_unit;
    }
    for (std::size_t axis = 0; axis < transform.batch.size(); ++axis) {
      all.push_back({transform.batch[axis], transform.source.walk.strides[axis],
                     transform.sink.walk.strides[axis]});
    }
    std::erase_if(all, [](const LineAxis& axis) { return axis.length == 1; });
    if (all.empty()) {
      axes.emplace_back();
      return;
    }
    std::ranges::stable_sort(all, {}, sink_gap);
    const auto nearest = std::ranges::min_element(all, {}, source_gap);
    loads_across = source_gap(*nearest) < std::abs(source_unit * pass.source_step);
    if (loads_across) std::rotate(all.begin(), nearest, nearest + 1);
    stores_across = sink_gap(all[0]) < std::abs(sink_unit * pass.sink_step);
    for (const LineAxis& axis : all) {
      count *= axis.length;
      if (!axes.empty() && continues(axes.back(), axis)) {
        axes.back().length *= axis.length;
      } else {
        axes.push_back(axis);
      }
    }
  }

  std::vector<LineAxis> axes;  // The fastest first. Their offsets include their positions.
  std::int64_t count = 1;
  bool loads_across = false;
  bool stores_across = false;
};

PassForm form_of(const Transform& transform, const Pass& pass, const Lines& lines,
                 const Tuning& tuning) {
  const End& source = transform.source;
  const End& sink = transform.sink;
  const auto points = static_cast<int>(points_for(pass.length, tuning));
  const bool together = points % tuning.whole_line != 0 && points > tuning.whole_line &&
                        points * tuning.lines_across <= tuning.capacity &&
                        lines.count >= tuning.lines_across;
  const bool halved = source.form == Form::hermitian || source.form == Form::folded;
  return {
      .precision = transform.precision,
      .line = pass.in_lanes
                  ? LineForm{.points = points, .in_lanes = true}
                  : LineForm{points, points != pass.length, together || lines.loads_across,
                             together || lines.stores_across},
      .source = form_of(
          source,
          halved ? transform.real_length / 2 + 1 : transform.length * elements_per_point(source),
          pass, lines.axes[0].source_offset),
      .sink = form_of(sink, transform.length * elements_per_point(sink), pass,
                      lines.axes[0].sink_offset),
      .rank = static_cast<int>(lines.axes.size()),
      .wide = is_wide({elements_in(source, transform.precision),
                       elements_in(sink, transform.precision), 2 * transform.length, lines.count}),
      .twisted = pass.twisted,
      .streams = pass.in_lanes && !lines.loads_across && lines.count * points >= 1 << 18,
      .unfolds = transform.unfolds(),
      .in_place = transform.in_place,
      .tuning = tuning};
}

// As `Params` of kernels/fourier/fft_ends.wgsl.
Scalars parameters(const Transform& transform, const Pass& pass, const Lines& lines,
                   const Roots& roots, bool wide) {
  const End& source = transform.source;
  const End& sink = transform.sink;
  const std::uint64_t weights =
      source.weights ? source.weights.size_bytes() / (2 * size_of(transform.precision)) : 0;
  Scalars values(wide);
  values.numbers({source.conjugate ? -1 : 1, sink.conjugate ? -1 : 1, transform.scale, roots.bits});
  values.indices(
      {lines.count, pass.length, transform.real_length, static_cast<std::int64_t>(weights)});
  // A repeated element can make a line longer than an index can count.
  values.indices({source.walk.offset, source.stride, pass.source_step,
                  std::min(source.count, 2 * transform.length)});
  values.indices(
      {sink.walk.offset, sink.stride, pass.sink_step, sink.count / elements_per_point(sink)});
  for (const LineAxis& axis : lines.axes) {
    values.indices({axis.length, axis.source_offset, axis.sink_offset, axis.source_position,
                    axis.sink_position});
  }
  return values;
}

}  // namespace

void run_pass(const Device& device, const Transform& transform, const Pass& pass) {
  const Lines lines(transform, pass);
  Tuning tuning = tuning_for(device.info(), transform.precision);
  // Folding loads four numbers for each point, which takes registers too.
  if (transform.source.form == Form::folded) {
    tuning.radix = std::min(tuning.radix, tuning.light_radix);
  }
  const PassForm form = form_of(transform, pass, lines, tuning);
  const PassKernel compiled = pass_kernel(device, form);
  const Roots roots = roots_of(device, transform.precision, pass.root_order);
  const Chirp chirp =
      form.line.chirped ? chirp_for(device, transform.precision, pass.length) : Chirp();
  const Scalars values = parameters(transform, pass, lines, roots, form.wide);
  // A table that this form never reads is bound all the same.
  const auto table = [&](const RawBuffer* own) { return *own ? own : &roots.table; };
  std::vector<Argument> arguments{{"params", values.all()},
                                  {"output", transform.sink.buffer},
                                  {"roots", roots.table},
                                  {"twiddles", compiled.twiddles},
                                  {"source_weights", *table(&transform.source.weights)},
                                  {"sink_weights", *table(&transform.sink.weights)}};
  if (!pass.in_lanes) {
    arguments.insert(arguments.end(), {{"chirp", *table(&chirp.values)},
                                       {"chirp_spectrum", *table(&chirp.spectrum)}});
  }
  if (!transform.in_place) arguments.emplace_back("input", transform.source.buffer);
  compiled.kernel.run({.groups = divide_up(lines.count, compiled.lines)}, arguments);
}

}  // namespace weft::arrays::fourier
