#include "array/sort/launch.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "array/evaluation/kernel_table.hpp"
#include "array/graph/types.hpp"
#include "array/scan/launch.hpp"
#include "array/scan/tuning.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

constexpr std::int64_t digits = 256;

std::string bits_name(DType type) { return formatted("u{}", 8 * size_of(type)); }

std::uint64_t infinity_bits(DType type) {
  switch (type) {
    case DType::f16: return 0x7c00;
    case DType::bf16: return 0x7f80;
    case DType::f32: return 0x7f80'0000;
    case DType::f64: return 0x7ff0'0000'0000'0000;
    default: return 0;
  }
}

// What sequence.wgsl and sort_order.wgsl need, for keys of `type`.
std::string key_declarations(const Sequence& sequence, IndexType index, DType type,
                             bool descending) {
  const bool has_sign = is_real(type) || kind_of(type) == Kind::signed_integer;
  return sequence.declarations(index, bits_name(type)) +
         formatted(
             "alias Key = {0};\nconst SIGN = {1}{2};\nconst INFINITY = {3}{2};\n"
             "const FLIP = {4}Key(0);\n",
             size_of(type) == 8 ? "u64" : "u32",
             has_sign ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0,
             size_of(type) == 8 ? "lu" : "u", infinity_bits(type), descending ? "~" : "");
}

std::string profile_name(const Placed& input, SortPlan plan) {
  return formatted("{}.{}", plan.indices ? "argsort" : "sort", name_of(input.dtype));
}

void sort_short_rows(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan,
                     const RawBuffer& output) {
  const int group = scan_tuning_for(device.info()).plain_group;
  const Sequence sequence(rows);
  const IndexType index(device, {sequence.extent()});
  const std::string prelude = key_declarations(sequence, index, rows.dtype, plan.descending) +
                              alias_line("Result", plan.indices ? "i64" : "Stored") +
                              constant_line("GROUP", group) + switch_line("INDICES", plan.indices);
  library_kernel(device, profile_name(rows, plan), prelude,
                 {"sequence.wgsl", "sort_order.wgsl", "sort_short.wgsl"})
      .run({.groups = divide_up(split.lines(), group / split.length)},
           {{"params", {index(split.length), index(split.inner)}},
            {"walk", std::span<const Number>(sequence.walk(index))},
            {"input", sequence.buffer()},
            {"output", output}});
}

// The passes of sort_radix.wgsl. They write in turn to scratch and to the output, ending there.
class RadixSort {
 public:
  RadixSort(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan)
      : device_(device),
        rows_(rows),
        split_(split),
        plan_(plan),
        index_(device, {Sequence(rows).extent()}),
        column_(IndexType(device, {split.length}).dtype()),
        key_bytes_(size_of(rows.dtype)) {
    const ScanTuning tuning = scan_tuning_for(device.info());
    choose_tile(tuning);
    choose_spans(tuning);
    const std::int64_t counts = spans_ > 1 ? split.lines() * spans_ * digits : 0;
    running_counts_ = allocate_scratch(device, counts * size_of(index_.dtype()));
  }

  void run(const RawBuffer& output) const {
    const std::array<Stage, 2> stages = stages_for(output);
    Placed keys = rows_;
    // A kernel is given something for each of its variables, whether or not this pass uses it.
    const RawBuffer unused = allocate_scratch(device_, 0);
    RawBuffer columns = running_counts_;
    for (std::size_t pass = 0; pass < key_bytes_; ++pass) {
      Stage to = stages[pass % 2];
      if (pass + 1 == key_bytes_) to = plan_.indices ? Stage{unused, output} : Stage{output};
      run_pass(pass, Sequence(keys), columns, to);
      keys = dense_elements(to.keys, rows_.dtype, split_.count());
      columns = to.columns;
    }
  }

 private:
  struct Stage {
    RawBuffer keys;
    RawBuffer columns{};
  };

  // The bytes that move with each element.
  std::int64_t element_bytes() const { return key_bytes_ + (plan_.indices ? size_of(column_) : 0); }

  void choose_tile(const ScanTuning& tuning) {
    const AdapterInfo& info = device_.info();
    const auto width = static_cast<int>(info.subgroup_size);
    group_ = tuning.sort_group;
    const std::int64_t staged = element_bytes() + std::max(4 - static_cast<int>(key_bytes_), 0);
    // The items that fit in workgroup memory, beside the counters.
    const auto room = [&](std::int64_t group) {
      const auto bytes = static_cast<std::int64_t>(info.limits.workgroup_bytes);
      return (bytes - (4 * group / width + 9) * digits) / (group * staged);
    };
    // Larger elements go fewer to a tile, so that as many workgroups run at once.
    const std::int64_t wanted = tuning.sort_items * 8 / std::max<std::int64_t>(staged, 8);
    if (plan_.indices && room(tuning.argsort_group) >= wanted) group_ = tuning.argsort_group;
    items_ = static_cast<int>(std::max<std::int64_t>(std::min(room(group_), wanted), 1));
    const auto is_half_empty = [&] { return 2 * split_.length <= std::int64_t{group_} * items_; };
    while (group_ > std::max(width, 64) && is_half_empty()) group_ /= 2;
    while (items_ >= 8 && is_half_empty()) items_ /= 2;
  }

  // Short spans are faster: the workgroups that write to one cache line then run together. But each
  // needs its counts, and a row that is one span needs none.
  void choose_spans(const ScanTuning& tuning) {
    const std::int64_t tile = std::int64_t{group_} * items_;
    const std::int64_t groups =
        std::int64_t{tuning.sort_groups_per_unit} * device_.info().compute_units;
    std::int64_t tiles =
        divide_up(divide_up(split_.length, tile), divide_up(groups, split_.lines()));
    const std::int64_t enough =
        divide_up(tuning.sort_span_bytes * (index_.wide() ? 2 : 1), tile * element_bytes());
    if (split_.length > 4 * enough * tile) tiles = std::min(tiles, enough);
    span_ = std::min(tiles, tuning.most_tiles) * tile;
    spans_ = divide_up(split_.length, span_);
  }

  // Where the even and the odd passes write, but for the last. The output has room for what the
  // odd ones write, or for their keys.
  std::array<Stage, 2> stages_for(const RawBuffer& output) const {
    if (key_bytes_ == 1) return {};
    const std::uint64_t key_bytes = split_.count() * key_bytes_;
    const std::uint64_t column_bytes = split_.count() * size_of(column_);
    if (!plan_.indices) return {Stage{allocate_scratch(device_, key_bytes)}, Stage{output}};
    const Stage even{allocate_scratch(device_, key_bytes), allocate_scratch(device_, column_bytes)};
    if (key_bytes_ == 2) return {even};
    if (key_bytes_ + size_of(column_) > 8) {
      return {even, {output, allocate_scratch(device_, column_bytes)}};
    }
    return {even,
            {output.slice_bytes(column_bytes, key_bytes), output.slice_bytes(0, column_bytes)}};
  }

  std::string prelude_for(const Sequence& keys, bool first, bool last) const {
    const std::uint32_t width = device_.info().subgroup_size;
    std::string text = key_declarations(keys, index_, rows_.dtype, plan_.descending) +
                       constant_line("GROUP", group_) + constant_line("WIDTH", width) +
                       constant_line("ITEMS", items_) + switch_line("SHARED_ROWS", spans_ > 1) +
                       switch_line("STRIDED", last && split_.inner > 1) +
                       alias_line("Members", width > 32 ? "u64" : "u32");
    text +=
        formatted("fn members_where(vote: bool) -> Members {{ return {}; }}\n",
                  width > 32 ? "bitcast<u64>(subgroupBallot(vote).xy)" : "subgroupBallot(vote).x");
    if (!plan_.indices) return text;
    return text + alias_line("Column", name_of(column_)) +
           alias_line("Result", last ? "i64" : "Column") + switch_line("FIRST_PASS", first) +
           switch_line("LAST_PASS", last);
  }

  void run_pass(std::size_t pass, const Sequence& keys, const RawBuffer& columns,
                const Stage& to) const {
    const Number params[] = {index_(split_.length), index_(span_), index_(spans_),
                             index_(split_.inner),  8 * pass,      1};
    const std::vector<Number> walk = keys.walk(index_);
    const std::vector<Argument> common{{"params", std::span<const Number>(params)},
                                       {"walk", std::span<const Number>(walk)},
                                       {"input", keys.buffer()}};
    const auto run = [&](std::string_view entry, const std::string& prelude,
                         std::vector<Argument> arguments) {
      arguments.insert(arguments.end(), common.begin(), common.end());
      library_kernel(device_, profile_name(rows_, plan_), prelude,
                     {"sequence.wgsl", "sort_order.wgsl", "sort_radix.wgsl",
                      plan_.indices ? "sort_indices.wgsl" : "sort_keys.wgsl"},
                     entry)
          .run({.groups = split_.lines() * spans_}, arguments);
    };
    if (spans_ > 1) {
      // The counts are done with before the pass writes anything, so they can lie where it will.
      const RawBuffer& spare = plan_.indices ? to.columns : to.keys;
      const std::uint64_t bytes = running_counts_.size_bytes();
      const RawBuffer counts = spare.size_bytes() >= bytes ? spare.slice_bytes(0, bytes)
                                                           : allocate_scratch(device_, bytes);
      run("count_digits", prelude_for(keys, false, false), {{"counts", counts}});
      const AxisSplit lines{split_.lines(), digits * spans_, 1};
      launch_scan(device_, Monoid::of("sort", Fold::sum, index_.dtype()),
                  dense_elements(counts, index_.dtype(), lines.count()), lines, false,
                  running_counts_);
    }
    std::vector<Argument> arguments{{"running_counts", running_counts_}, {"sorted_keys", to.keys}};
    if (plan_.indices) {
      arguments.insert(arguments.end(), {{"columns", columns}, {"sorted_columns", to.columns}});
    }
    run("move_keys", prelude_for(keys, pass == 0, pass + 1 == key_bytes_), arguments);
  }

  const Device& device_;
  const Placed& rows_;
  AxisSplit split_;
  SortPlan plan_;
  IndexType index_;
  DType column_;
  std::size_t key_bytes_;
  int group_ = 1;
  int items_ = 1;
  std::int64_t span_ = 1;
  std::int64_t spans_ = 1;
  RawBuffer running_counts_;
};

}  // namespace

void launch_sort(const Device& device, const Placed& input, SortPlan plan,
                 const RawBuffer& output) {
  const AxisSplit split = split_at(input.shape, plan.axis);
  const Placed rows = moved_last(input, plan.axis);
  const ScanTuning tuning = scan_tuning_for(device.info());
  if (split.length <= std::min(tuning.short_row, tuning.plain_group)) {
    sort_short_rows(device, rows, split, plan, output);
  } else {
    RadixSort(device, rows, split, plan).run(output);
  }
}

void launch_search(const Device& device, const Placed& sorted, const Placed& values,
                   bool after_equals, const RawBuffer& output) {
  const int group = scan_tuning_for(device.info()).plain_group;
  const Sequence keys(sorted), sequence(values);
  const IndexType index(device, {keys.extent(), sequence.extent()});
  const std::int64_t offset = sorted.walk.offset - reach_of(sorted.shape, sorted.walk).first;
  library_kernel(
      device, formatted("searchsorted.{}", name_of(values.dtype)),
      key_declarations(sequence, index, values.dtype, false) + constant_line("GROUP", group),
      {"sequence.wgsl", "sort_order.wgsl", "sort_search.wgsl"})
      .run({.groups = divide_up(count_of(values.shape), group)},
           {{"params",
             {index(sorted.shape[0]), index(offset), index(sorted.walk.strides[0]),
              after_equals ? 1 : 0}},
            {"walk", std::span<const Number>(sequence.walk(index))},
            {"input", sequence.buffer()},
            {"sorted", keys.buffer()},
            {"output", output}});
}

}  // namespace weft::arrays
