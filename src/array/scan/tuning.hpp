#pragma once

#include <cstdint>
#include <optional>

#include "weft/adapter.hpp"

namespace weft::arrays {

/// The numbers that shape the kernels of scans, segmented reductions and sorts. The defaults suit
/// a GPU. The sizes of workgroups are powers of two, and no less than a subgroup.
struct ScanTuning {
  int plain_group = 256;  ///< Invocations in a workgroup whose invocations do not cooperate.

  int scan_group = 256;       ///< Invocations in a workgroup of the one-pass scan.
  int scan_bytes = 256;       ///< Of the values that each of them holds.
  int most_strips = 16;       ///< The most runs that those may be.
  int unrolled_cost = 512;    ///< The most that their copies of a prologue may cost.
  int patience = 4096;        ///< Looks at a node before a workgroup computes it itself.
  bool tickets = false;       ///< Whether tiles are dealt in the order in which workgroups start.
  bool backwards = false;     ///< For tests: without tickets, deals the last tile first.
  int least_terms = 64;       ///< Of a column, that an invocation gets before more are used.
  int lanes_per_unit = 2048;  ///< Invocations for each compute unit, where columns are split.

  int segment_group = 256;  ///< Invocations in a workgroup of a segmented reduction.
  int segment_bytes = 64;   ///< Of the values that each of them has in a tile; a power of two.
  int segment_groups_per_unit = 24;

  int sort_group = 256;     ///< Invocations in a workgroup of a radix sort.
  int argsort_group = 256;  ///< The same with indices, if workgroup memory has room.
  int sort_items = 20;      ///< The most keys that each of them has in a tile.
  int argsort_items = 16;   ///< The same with indices.
  int sort_groups_per_unit = 16;
  int sort_span_bytes = 1 << 15;  ///< Of a long row's elements, that one workgroup takes.
  int least_sort_span = 4096;     ///< Elements whose counts then take a byte for every four.
  int few_spans = 128;        ///< The most in a row whose counts each workgroup adds up for itself.
  int few_merged = 1 << 20;   ///< Elements that are sorted by merging, if a row fits a workgroup.
  int short_row = 512;        ///< The longest row that is sorted so in a larger array.
  int short_group = 1024;     ///< The most invocations in a workgroup that does so.
  int few_searched = 50'000;  ///< Elements whose longer rows are merged too, in several rounds.
  int merge_bits = 3;         ///< A round merges two to the power of this many blocks.
  int merge_group = 128;      ///< Invocations in a workgroup of such a round.

  /// The most tiles that one workgroup may walk.
  std::int64_t most_tiles = std::int64_t{1} << 16;
};

/// The tuning for a device.
ScanTuning scan_tuning_for(const AdapterInfo& device);

/// Makes `scan_tuning_for` give `tuning` for every device, or its own choice again.
void set_scan_tuning(const std::optional<ScanTuning>& tuning);

}  // namespace weft::arrays
