#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "interpreter/code.hpp"

namespace weft::interpreter {

/// Some of a workgroup's invocations.
class LaneSet {
 public:
  /// The lanes below `count`.
  static LaneSet first(std::uint32_t count) {
    LaneSet set;
    std::fill_n(set.words_.begin(), count / 64, ~std::uint64_t{0});
    if (count % 64 != 0) set.words_[count / 64] = (std::uint64_t{1} << (count % 64)) - 1;
    set.count_ = set.end_ = count;
    return set;
  }

  bool empty() const { return count_ == 0; }
  std::uint32_t count() const { return count_; }
  /// The lowest lane.
  std::uint32_t begin() const { return begin_; }
  /// One more than the highest lane.
  std::uint32_t end() const { return end_; }
  bool has_gaps() const { return count_ != end_ - begin_; }
  /// Whether visiting each lane is likely to beat working on all from `begin` to `end`.
  bool is_sparse() const { return count_ * 6 < end_ - begin_; }
  bool contains(std::size_t lane) const { return ((words_[lane / 64] >> (lane % 64)) & 1) != 0; }

  /// Calls `visit` with each lane, lowest first.
  template <class Visit>
  void for_each(Visit visit) const {
    const std::size_t end = end_;
    if (!has_gaps()) {
      for (std::size_t lane = begin_; lane < end; ++lane) visit(lane);
      return;
    }
    for (std::size_t word = begin_ / 64; word * 64 < end; ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(word * 64 + std::countr_zero(bits));
      }
    }
  }

  /// Removes the lanes for which `test` holds, and returns them.
  template <class Test>
  LaneSet remove_if(Test test) {
    LaneSet removed;
    for (std::size_t word = begin_ / 64; word * 64 < end_; ++word) {
      std::uint64_t chosen = 0;
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        chosen |= static_cast<std::uint64_t>(test(word * 64 + bit)) << bit;
      }
      removed.words_[word] = chosen;
      words_[word] ^= chosen;
    }
    removed.measure(begin_, end_);
    if (!removed.empty()) measure(begin_, end_);
    return removed;
  }

  /// Moves here all the lanes of `other`, which has none in common with this set.
  void take(LaneSet& other) {
    if (other.empty()) return;
    for (std::size_t word = other.begin_ / 64; word * 64 < other.end_; ++word) {
      words_[word] |= other.words_[word];
      other.words_[word] = 0;
    }
    begin_ = empty() ? other.begin_ : std::min(begin_, other.begin_);
    end_ = std::max(end_, other.end_);
    count_ += other.count_;
    other.count_ = other.begin_ = other.end_ = 0;
  }

 private:
  // Brings the summary up to date, given that no lane lies outside `from` to `to`.
  void measure(std::uint32_t from, std::uint32_t to) {
    count_ = begin_ = end_ = 0;
    for (std::uint32_t word = from / 64; word * 64 < to; ++word) {
      const std::uint64_t bits = words_[word];
      if (bits == 0) continue;
      if (count_ == 0) begin_ = word * 64 + std::countr_zero(bits);
      end_ = word * 64 + 64 - std::countl_zero(bits);
      count_ += std::popcount(bits);
    }
  }

  std::array<std::uint64_t, max_lanes / 64> words_{};
  std::uint32_t count_ = 0;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
};

}  // namespace weft::interpreter
