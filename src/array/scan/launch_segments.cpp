#include "array/scan/launch_segments.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "array/codegen/expression.hpp"
#include "array/evaluation/kernel_table.hpp"
#include "array/scan/tuning.hpp"

namespace weft::arrays {
namespace {

// As in segment_fold.wgsl.
constexpr std::int64_t tile_alignment = 32;

Prelude enabling_f16(const Prelude& prelude) {
  return {"f16 " + prelude.key(), [&prelude] { return "enable f16;\n" + prelude.text(); }};
}

// One dispatch of segment_fold.wgsl, along the middle axis of `split`.
class SegmentFold {
 public:
  SegmentFold(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
              const Placed& offsets, int run, bool in_step)
      : device_(device),
        monoid_(monoid),
        tuning_(scan_tuning_for(device.info())),
        sequence_(input, run, in_step),
        run_(run),
        from_(input.dtype),
        split_(split),
        offsets_(offsets),
        segments_(offsets.shape[0] - 1),
        index_(device, {sequence_.extent(), split.lines() * (split.length + segments_)}) {}

  // `declarations` and `file` define `terms`.
  void run(const std::string& declarations, std::string_view file, std::vector<Argument> arguments,
           const RawBuffer& output) const {
    const auto value_bytes = static_cast<int>(monoid_.value_bytes(index_));
    // A tile takes at most half of the workgroup memory.
    const std::uint64_t room = device_.info().limits.workgroup_bytes / 2 / tuning_.segment_group;
    const auto bytes = std::min<std::uint64_t>(tuning_.segment_bytes, std::bit_floor(room));
    const int items = std::max(static_cast<int>(bytes) / value_bytes, run_);
    const std::int64_t span = span_for(tuning_.segment_group * items);
    const std::int64_t spans = divide_up(split_.length + segments_, span);

    const Prelude prelude = monoid_.source(sequence_, index_, from_) + declarations +
                            alias_line("Offset", name_of(offsets_.dtype)) +
                            constant_line("GROUP", tuning_.segment_group) +
                            constant_line("WIDTH", device_.info().subgroup_size) +
                            constant_line("ITEMS", items);
    const bool halves = declarations.find("f16") != std::string::npos;
    const Kernel kernel =
        library_kernel(device_, monoid_.name(), halves ? enabling_f16(prelude) : prelude,
                       {file, "segment_fold.wgsl"});

    // Where no segment is shared, no workgroup touches these.
    const std::int64_t groups = spans * split_.lines();
    const std::int64_t sharers = spans > 1 ? groups : 1;
    const RawBuffer pieces = allocate_scratch(device_, 2 * sharers * value_bytes);
    const RawBuffer arrivals = device_.allocate(4 * sharers, {.label = "arrivals"});
    const Sequence bounds(offsets_);
    arguments.insert(arguments.end(), {{"offsets", bounds.buffer()},
                                       {"output", output},
                                       {"pieces", pieces},
                                       {"arrivals", arrivals}});
    sequence_.dispatch(kernel, groups, index_,
                       {index_(segments_), index_(split_.length), index_(span), index_(spans),
                        index_(split_.lines()), index_(split_.inner)},
                       arguments);
  }

 private:
  // A span's first tile starts a little before it does.
  std::int64_t span_for(std::int64_t tile) const {
    const std::int64_t groups =
        std::int64_t{tuning_.segment_groups_per_unit} * device_.info().compute_units;
    const std::int64_t share =
        divide_up(split_.length + segments_, divide_up(groups, split_.lines()));
    return std::min(divide_up(share + tile_alignment, tile), tuning_.most_tiles) * tile -
           tile_alignment;
  }

  const Device& device_;
  const Monoid& monoid_;
  ScanTuning tuning_;
  Sequence sequence_;
  int run_;
  DType from_;
  AxisSplit split_;
  const Placed& offsets_;
  std::int64_t segments_;
  IndexType index_;
};

}  // namespace

void launch_segments(const Device& device, const Monoid& monoid, const Placed& input, int axis,
                     const Placed& offsets, const RawBuffer& output) {
  const AxisSplit split = split_at(input.shape, axis);
  const int run = size_of(input.dtype) == 8 ? 2 : 4;
  const bool in_step = split.lines() == 1 || split.length % run == 0;
  SegmentFold(device, monoid, moved_last(input, axis), split, offsets, run, in_step)
      .run({}, "segment_values.wgsl", {}, output);
}

void launch_sparse_product(const Device& device, const Monoid& monoid, const Placed& weights,
                           const Placed& columns, const Placed& offsets, const Placed& x,
                           const RawBuffer& output) {
  const AxisSplit split{1, weights.shape[0], x.shape.size() > 1 ? x.shape[1] : 1};
  const Sequence factors(weights), rows(columns);
  const std::string declarations = alias_line("Weight", memory_name(weights.dtype)) +
                                   alias_line("Column", name_of(columns.dtype)) +
                                   term_function("weight_term", weights.dtype);
  SegmentFold(device, monoid, x, split, offsets, 4, false)
      .run(declarations, "segment_products.wgsl",
           {{"weights", factors.buffer()}, {"columns", rows.buffer()}}, output);
}

}  // namespace weft::arrays
