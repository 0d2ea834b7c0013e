#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "array/scan/tuning.hpp"
#include "array/sort/keys.hpp"

// These queue work on a device. The caller holds `lock_graph`.

namespace weft::arrays {

/// One byte of some keys.
struct Digits {
  Placed keys;  ///< Row after row.
  bool descending = false;
  int byte = 0;
};

/// What a pass writes, as WGSL for sort_radix.wgsl and its arguments.
struct Moved {
  std::string declarations;
  std::string_view file;
  Arguments arguments;
  bool is_last = false;  ///< Whether it writes along the result's axis, and not row after row.
};

/// The passes of sort_radix.wgsl over the rows of one array.
class RadixPasses {
 public:
  /// If `carries`, four bytes move with each key, or eight in a row that needs them.
  RadixPasses(const Device& device, const Placed& rows, AxisSplit split, bool carries);

  IndexType index() const { return index_; }
  /// The type of a position in a row.
  DType column() const { return column_; }

  /// Finds where the keys go. It may overwrite `spare`, which starts aligned.
  void count(const Digits& digits, const RawBuffer& spare) const;
  /// Moves something there for each key.
  void move(const Digits& digits, const Moved& moved) const;

 private:
  std::int64_t element_bytes() const { return key_bytes_ + (carries_ ? size_of(column_) : 0); }
  /// Whether the counts are too many for each workgroup to add up.
  bool scans_counts() const { return spans_ > few_spans_; }
  void choose_tile(const ScanTuning& tuning);
  void choose_spans(const ScanTuning& tuning);
  void run(std::string_view entry, const Digits& digits, const Moved& moved) const;

  const Device& device_;
  std::string name_;
  AxisSplit split_;
  bool carries_;
  IndexType index_;
  DType column_;
  std::size_t key_bytes_;
  int group_ = 1;
  int items_ = 1;
  std::int64_t few_spans_ = 1;
  std::int64_t span_ = 1;
  std::int64_t spans_ = 1;
  RawBuffer counts_;
};

}  // namespace weft::arrays
