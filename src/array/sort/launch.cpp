#include "array/sort/launch.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "array/evaluation/kernel_table.hpp"
#include "array/sort/argsort.hpp"
#include "array/sort/highway.hpp"
#include "array/sort/radix.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

void sort_short_rows(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan,
                     const ScanTuning& tuning, const RawBuffer& output) {
  const int rounds = std::bit_width(static_cast<std::uint64_t>(split.length - 1));
  // Several rows to a workgroup leave few of its invocations idle.
  const int group = std::min(std::max(2 << rounds, tuning.plain_group), tuning.short_group);
  const Sequence sequence(rows);
  const IndexType index(device, {sequence.extent()});
  const Prelude prelude = key_source(sequence, index, {rows.dtype, plan.descending}) +
                          alias_line("Result", plan.indices ? "i64" : "Stored") +
                          constant_line("GROUP", group) + constant_line("ROUNDS", rounds) +
                          switch_line("INDICES", plan.indices);
  sequence.dispatch(
      library_kernel(device, sort_name(plan.indices, rows.dtype), prelude, {"sort_short.wgsl"}),
      divide_up(split.lines(), group / split.length), index,
      {index(split.length), index(split.inner)}, {{"output", output}});
}

// The rounds write in turn to scratch and to the output, ending there.
void merge_rows(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan,
                const ScanTuning& tuning, const RawBuffer& output) {
  const Sequence sequence(rows);
  const IndexType index(device, {sequence.extent()});
  const Prelude prelude = key_source(sequence, index, {rows.dtype, plan.descending}) +
                          alias_line("Held", plan.indices ? "u32" : "Stored") +
                          constant_line("GROUP", tuning.merge_group) +
                          switch_line("INDICES", plan.indices);
  const std::size_t held_bytes = plan.indices ? sizeof(std::uint32_t) : size_of(rows.dtype);
  const RawBuffer scratch = allocate_scratch(device, split.count() * held_bytes);
  const int bits = std::max<int>(std::bit_width(static_cast<std::uint64_t>(split.length - 1)), 1);
  for (int done = 0; done < bits; done += tuning.merge_bits) {
    const std::int64_t rounds_left = divide_up(bits - done, tuning.merge_bits) - 1;
    const bool to_output = rounds_left % 2 == 0;
    const std::string round =
        alias_line("Result", plan.indices && rounds_left == 0 ? "i64" : "Held") +
        constant_line("WAYS", 1 << std::min(tuning.merge_bits, bits - done)) +
        switch_line("FIRST", done == 0);
    sequence.dispatch(
        library_kernel(device, sort_name(plan.indices, rows.dtype), prelude + round,
                       {"sort_merge.wgsl"}),
        divide_up(split.count(), tuning.merge_group), index,
        {split.length, 1 << done, index(rounds_left == 0 ? split.inner : 1)},
        {{"blocks", to_output ? scratch : output}, {"output", to_output ? output : scratch}});
  }
}

// The passes write in turn to scratch and to the output, ending there.
void sort_long_rows(const Device& device, const Placed& rows, AxisSplit split, bool descending,
                    const RawBuffer& output) {
  const RadixPasses passes(device, rows, split, false);
  const auto bytes = static_cast<int>(size_of(rows.dtype));
  const RawBuffer scratch = allocate_scratch(device, bytes > 1 ? split.count() * bytes : 0);
  for (Digits digits{rows, descending}; digits.byte < bytes; ++digits.byte) {
    const RawBuffer& to = (bytes - digits.byte) % 2 == 0 ? scratch : output;
    passes.count(digits, to);
    passes.move(digits, {{}, "sort_keys.wgsl", {{"sorted_keys", to}}, digits.byte + 1 == bytes});
    digits.keys = dense_elements(to, rows.dtype, split.count());
  }
}

}  // namespace

void launch_sort(const Device& device, const Placed& input, SortPlan plan,
                 const RawBuffer& output) {
  const AxisSplit split = split_at(input.shape, plan.axis);
  const Placed rows = moved_last(input, plan.axis);
  const ScanTuning tuning = scan_tuning_for(device.info());
  // Few elements are quicker to merge than the passes of a radix sort are to start.
  const bool is_short = split.length <= tuning.short_row || split.count() <= tuning.few_merged;
  // Narrow keys take few passes.
  const bool is_small = split.count() <= tuning.few_searched && size_of(rows.dtype) >= 4;
  if (suits_highway(device.info(), rows, split, plan)) {
    sort_with_highway(device, rows, split, plan, output);
  } else if (is_short && split.length <= tuning.short_group) {
    sort_short_rows(device, rows, split, plan, tuning, output);
  } else if (is_small) {
    merge_rows(device, rows, split, plan, tuning, output);
  } else if (plan.indices) {
    launch_radix_argsort(device, rows, split, plan.descending, output);
  } else {
    sort_long_rows(device, rows, split, plan.descending, output);
  }
}

void launch_search(const Device& device, const Placed& sorted, const Placed& values,
                   bool after_equals, const RawBuffer& output) {
  const int group = scan_tuning_for(device.info()).plain_group;
  const Sequence keys(sorted), sequence(values);
  const IndexType index(device, {keys.extent(), sequence.extent()});
  const std::int64_t offset = sorted.walk.offset - reach_of(sorted.shape, sorted.walk).first;
  const Kernel kernel =
      library_kernel(device, formatted("searchsorted.{}", name_of(values.dtype)),
                     key_source(sequence, index, {values.dtype}) + constant_line("GROUP", group),
                     {"sort_search.wgsl"});
  sequence.dispatch(
      kernel, divide_up(count_of(values.shape), group), index,
      {index(sorted.shape[0]), index(offset), index(sorted.walk.strides[0]), after_equals ? 1 : 0},
      {{"sorted", keys.buffer()}, {"output", output}});
}

}  // namespace weft::arrays
