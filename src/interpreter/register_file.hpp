#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "interpreter/code.hpp"
#include "interpreter/lane_set.hpp"

namespace weft::interpreter {

/// A view of one value for each lane, whether they are stored once or each on its own.
struct LaneValues {
  const Bits* values = nullptr;
  std::size_t lane_mask = 0;  ///< All ones, or 0 if the value is stored once.

  bool varies() const { return lane_mask != 0; }
  Bits operator[](std::size_t lane) const { return values[lane & lane_mask]; }
};

/// The registers of one workgroup. A register that is the same in all lanes holds a single value
/// and leaves its row untouched, so uniform work costs one lane's, and so does zeroing an array.
class RegisterFile {
 public:
  explicit RegisterFile(const Code& code);

  /// The bytes that each writable register can come to take.
  static std::uint64_t bytes_per_register(std::uint32_t lanes);

  LaneValues read(Register source) const {
    const State& state = states_[source];
    return state.varies ? LaneValues{row(source), ~std::size_t{0}} : LaneValues{&state.value, 0};
  }
  /// Gives all lanes one value.
  void set(Register target, Bits value) {
    states_[target].value = value;
    states_[target].varies = false;
  }
  /// A row for the caller to fill; what the register held is lost.
  Bits* overwrite(Register target) {
    states_[target].varies = true;
    return row(target);
  }
  /// A row for the caller to change in part.
  Bits* modify(Register target) {
    const State& state = states_[target];
    if (!state.varies) fill(row(target), state.value, 0, lanes_);
    return overwrite(target);
  }

  /// Does an `Action::compute`.
  void compute(const Step& step, const LaneSet& lanes);
  /// Copies a register that from now on matters only to `lanes`.
  void copy(Register target, Register source, const LaneSet& lanes);
  /// Changes `lanes` of a register that `copy` began, and keeps the others that it matters to.
  void assign(Register target, Register source, const LaneSet& lanes);

 private:
  struct State {
    Bits value = 0;
    std::uint32_t owners = 0;  ///< How many lanes the register matters to.
    bool varies = false;
  };

  Bits* row(std::size_t number) const { return rows_.get() + number * stride_; }
  static void fill(Bits* row, Bits value, std::size_t begin, std::size_t end);

  std::size_t lanes_;
  std::size_t stride_;
  std::size_t first_spare_row_;
  std::vector<State> states_;
  std::unique_ptr<Bits[]> rows_;
};

}  // namespace weft::interpreter
