#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "interpreter/code.hpp"
#include "interpreter/faults.hpp"
#include "interpreter/order.hpp"

namespace weft::interpreter {

/// Finds the data races of one dispatch, whose workgroups run one after another, x fastest.
///
/// Two uses of a byte by different invocations race if one writes, they are not both atomic, and
/// `Order` puts neither before the other. With barriers alone, it is enough to remember for each
/// kind of use one by an earlier workgroup, or else two by different invocations since the last
/// barrier: whatever races with any use races with one of those. An acquire can order some readers
/// and not others, so in a kernel that releases, each invocation's latest read is remembered.
class RaceDetector {
 public:
  /// `memories` has the bytes of each of the code's memories.
  RaceDetector(const Code& code, std::span<const std::span<std::byte>> memories,
               const std::array<std::uint32_t, 3>& groups);

  /// Notes that the next workgroup starts.
  void begin_workgroup();
  /// Notes that the whole workgroup has passed a barrier.
  void pass(ir::Op barrier) {
    (barrier == ir::Op::storage_barrier ? storage_ : shared_).pass_barrier();
  }
  /// Notes what `lane`'s part in the step `atomic` orders. `wrote` is false if it only read
  /// `place`.
  void synchronize(const Step& atomic, std::size_t lane, const std::byte* place, bool wrote);
  /// Whether anything can write the bytes of a memory, so that its uses must be noted.
  bool watches(std::uint32_t memory) const { return shadows_[views_[memory].shadow].written; }
  /// Notes a use of `size` bytes at `offset` of the access's memory, and throws if it races.
  void note(std::uint32_t access, Use use, std::size_t lane, std::uint64_t offset,
            std::uint64_t size);

 private:
  struct Record {
    std::uint32_t workgroup = 0;  ///< Counted from 1; 0 means no use.
    std::uint32_t time = 0;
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
    /// The reads that the pages have no room for, by cell and then by invocation.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Record> readers;
  };

  struct View {
    std::size_t shadow = 0;
    std::uint64_t start = 0;  ///< The memory's offset in the shadow.
  };

  void note_cell(Shadow& shadow, std::uint64_t cell, Use use, const Record& now);
  bool is_unordered(const Shadow& shadow, const Record& old, const Record& now) const;
  void check_readers(Shadow& shadow, std::uint64_t cell, Use use, const Record& now);
  Racer racer(const Record& record, Use use, std::uint64_t shadow_offset) const;

  const Code& code_;
  std::array<std::uint32_t, 3> groups_;
  std::vector<Shadow> shadows_;
  std::vector<View> views_;  ///< For each memory.
  std::uint32_t workgroup_ = 0;
  Order storage_;
  Order shared_;  ///< Of workgroup memory.
};

}  // namespace weft::interpreter
