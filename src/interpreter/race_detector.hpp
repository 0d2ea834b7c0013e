#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "interpreter/code.hpp"
#include "interpreter/faults.hpp"

namespace weft::interpreter {

/// Finds the data races of one dispatch, whose workgroups run one after another, x fastest.
///
/// Two uses of a byte by different invocations race if one writes, they are not both atomic, and
/// they are in different workgroups or have no barrier for that memory between them. For each kind
/// of use it is enough to remember one by an earlier workgroup, or else two by different
/// invocations since the last barrier: whatever races with any use races with one of those.
class RaceDetector {
 public:
  /// `memories` has the bytes of each of the code's memories.
  RaceDetector(const Code& code, std::span<const std::span<std::byte>> memories,
               const std::array<std::uint32_t, 3>& groups);

  void begin_workgroup() { ++workgroup_; }
  /// Notes that the whole workgroup has passed a barrier.
  void pass(ir::Op barrier) { ++(barrier == ir::Op::storage_barrier ? storage_ : shared_); }
  /// Whether anything can write the bytes of a memory, so that its uses must be noted.
  bool watches(std::uint32_t memory) const { return shadows_[views_[memory].shadow].written; }
  /// Notes a use of `size` bytes at `offset` of the access's memory, and throws if it races.
  void note(std::uint32_t access, Use use, std::size_t lane, std::uint64_t offset,
            std::uint64_t size);

 private:
  struct Record {
    std::uint32_t workgroup = 0;  ///< Counted from 1; 0 means no use.
    std::uint32_t epoch = 0;
    std::uint32_t access : 22 = 0;
    std::uint32_t lane : 10 = 0;
  };

  static constexpr std::size_t page_cells = 1024;
  using Plane = std::array<Record, page_cells>;
  /// Two planes for each `Use`, made when they are first needed.
  using Page = std::array<std::unique_ptr<Plane>, 8>;

  /// The records for memories that overlap, or for one that overlaps no other.
  struct Shadow {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    std::uint32_t cell_shift = 3;  ///< A cell is the most bytes that are always used together.
    bool written = false;
    bool per_workgroup = false;
    std::vector<std::unique_ptr<Page>> pages;
  };

  struct View {
    std::size_t shadow = 0;
    std::uint64_t start = 0;  ///< The memory's offset in the shadow.
  };

  void note_cell(Shadow& shadow, std::uint64_t cell, Use use, const Record& now);
  Racer racer(const Record& record, Use use, std::uint64_t shadow_offset) const;

  const Code& code_;
  std::array<std::uint32_t, 3> groups_;
  std::vector<Shadow> shadows_;
  std::vector<View> views_;  ///< For each memory.
  std::uint32_t workgroup_ = 0;
  // The epochs: how many barriers of each kind have been passed.
  std::uint32_t storage_ = 0;
  std::uint32_t shared_ = 0;
};

}  // namespace weft::interpreter
