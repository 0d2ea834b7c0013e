#include "array/sort/radix.hpp"

#include <algorithm>
#include <vector>

#include "array/evaluation/kernel_table.hpp"
#include "array/graph/types.hpp"
#include "array/scan/launch.hpp"

namespace weft::arrays {
namespace {

constexpr std::int64_t radix = 256;

}  // namespace

RadixPasses::RadixPasses(const Device& device, const Placed& rows, AxisSplit split, bool carries)
    : device_(device),
      name_(sort_name(carries, rows.dtype)),
      split_(split),
      carries_(carries),
      index_(device, {Sequence(rows).extent()}),
      column_(IndexType(device, {split.length / 2}).dtype()),
      key_bytes_(size_of(rows.dtype)) {
  const ScanTuning tuning = scan_tuning_for(device.info());
  choose_tile(tuning);
  choose_spans(tuning);
  const std::int64_t counts = spans_ > 1 ? split.lines() * spans_ * radix : 0;
  counts_ = allocate_scratch(device, counts * size_of(index_.dtype()));
}

void RadixPasses::choose_tile(const ScanTuning& tuning) {
  const AdapterInfo& info = device_.info();
  const auto width = static_cast<int>(info.subgroup_size);
  group_ = tuning.sort_group;
  const std::int64_t staged = element_bytes() + std::max(4 - static_cast<int>(key_bytes_), 0);
  // The items that fit in workgroup memory, beside the counters.
  const auto room = [&](std::int64_t group) {
    const auto bytes = static_cast<std::int64_t>(info.limits.workgroup_bytes);
    return (bytes - (4 * group / width + 9) * radix) / (group * staged);
  };
  // Larger elements go fewer to a tile, so that as many workgroups run at once.
  const std::int64_t wanted =
      (carries_ ? tuning.argsort_items : tuning.sort_items) * 8 / std::max<std::int64_t>(staged, 8);
  if (carries_ && room(tuning.argsort_group) >= wanted) group_ = tuning.argsort_group;
  items_ = static_cast<int>(std::max<std::int64_t>(std::min(room(group_), wanted), 1));
  const auto is_half_empty = [&] { return 2 * split_.length <= std::int64_t{group_} * items_; };
  while (group_ > std::max(width, 64) && is_half_empty()) group_ /= 2;
  while (items_ >= 8 && is_half_empty()) items_ /= 2;
}

// Short spans are faster: the workgroups that write to one cache line then run together. But each
// needs its counts, and a row that is one span needs none.
void RadixPasses::choose_spans(const ScanTuning& tuning) {
  const std::int64_t tile = std::int64_t{group_} * items_;
  const std::int64_t groups =
      std::int64_t{tuning.sort_groups_per_unit} * device_.info().compute_units;
  std::int64_t tiles = divide_up(divide_up(split_.length, tile), divide_up(groups, split_.lines()));
  const std::int64_t enough =
      divide_up(tuning.sort_span_bytes * (index_.wide() ? 2 : 1), tile * element_bytes());
  if (split_.length > 4 * enough * tile) tiles = std::min(tiles, enough);
  // A few more tiles to a span take less time than the scan of their counts.
  const std::int64_t unscanned = divide_up(split_.length, tile * tuning.few_spans);
  if (unscanned <= enough) tiles = std::max(tiles, unscanned);
  tiles = std::max(tiles, divide_up(tuning.least_sort_span * (index_.wide() ? 2 : 1), tile));
  span_ = std::min(tiles, tuning.most_tiles) * tile;
  spans_ = divide_up(split_.length, span_);
  few_spans_ = std::clamp<std::int64_t>(UINT32_MAX / span_, 1, tuning.few_spans);
}

void RadixPasses::count(const Digits& digits, const RawBuffer& spare) const {
  if (spans_ == 1) return;
  if (!scans_counts())
    return run("count_digits", digits, {{}, "sort_keys.wgsl", {{"counts", counts_}}});
  const std::uint64_t bytes = counts_.size_bytes();
  const RawBuffer counts =
      spare.size_bytes() >= bytes ? spare.slice_bytes(0, bytes) : allocate_scratch(device_, bytes);
  run("count_digits", digits, {{}, "sort_keys.wgsl", {{"counts", counts}}});
  const AxisSplit lines{split_.lines(), radix * spans_, 1};
  const Placed terms = dense_elements(counts, index_.dtype(), lines.count());
  launch_scan(device_, Monoid::of("sort", Fold::sum, index_.dtype()), terms, lines, false, counts_);
}

void RadixPasses::move(const Digits& digits, const Moved& moved) const {
  std::vector<Argument> arguments(moved.arguments.begin(), moved.arguments.end());
  arguments.emplace_back("found_counts", counts_);
  run("move_keys", digits, {moved.declarations, moved.file, arguments, moved.is_last});
}

void RadixPasses::run(std::string_view entry, const Digits& digits, const Moved& moved) const {
  const Sequence keys(digits.keys);
  const std::uint32_t width = device_.info().subgroup_size;
  const Prelude prelude =
      key_source(keys, index_, {digits.keys.dtype, digits.descending}) +
      constant_line("GROUP", group_) + constant_line("WIDTH", width) +
      constant_line("ITEMS", items_) + switch_line("SHARED_ROWS", spans_ > 1) +
      switch_line("SCANNED", scans_counts()) +
      switch_line("STRIDED", moved.is_last && split_.inner > 1) +
      alias_line("Members", width > 32 ? "u64" : "u32") +
      "fn members_where(vote: bool) -> Members { return " +
      (width > 32 ? "bitcast<u64>(subgroupBallot(vote).xy); }\n" : "subgroupBallot(vote).x; }\n") +
      moved.declarations;
  // Whatever the keys are, a digit has its counters, and a key its slot in the tile.
  const Kernel kernel = library_kernel(device_, name_, prelude, {"sort_radix.wgsl", moved.file},
                                       entry, {"counters", "staged_keys"});
  keys.dispatch(kernel, split_.lines() * spans_, index_,
                {index_(split_.length), index_(span_), index_(spans_), index_(split_.inner),
                 8 * digits.byte, 1},
                moved.arguments);
}

}  // namespace weft::arrays
