#pragma once

#include <cstdint>
#include <vector>

#include "compiler/emit/llvm/gang.hpp"

namespace weft::simd {

/// Where each lane's pointer leads. It means something only for the lanes that make an access,
/// whose indices are in bounds.
struct Address {
  /// An index that differs between lanes, as a signed number of 32 or 64 bits.
  struct Term {
    Value index;
    std::uint64_t stride = 0;
  };

  Operand base;
  std::uint64_t offset = 0;
  std::vector<Term> terms;
  /// Whether each lane has its own copy, with the copies of each scalar side by side. Offsets and
  /// strides then count the bytes of all the copies.
  bool interleaved = false;
  bool invariant = false;  ///< Whether nothing writes the memory while the kernel runs.
  bool settled = false;    ///< Whether `base` is in the prologue, and the memory can be read there.
  bool large = false;      ///< Whether the variable may have 2^31 bytes or more.

  /// Moves on by `bytes` of the variable's layout.
  void advance(const Gang& gang, std::uint64_t bytes);
  /// Moves on by `index` elements. Unless `is_long`, the array has under 2^31 of them.
  void advance(Gang& gang, const Value& index, std::uint64_t stride, bool is_long);
};

/// Addresses that lie `step` bytes apart, if `holds`.
struct Progression {
  Operand first;  ///< None if the addresses have no pattern.
  std::uint64_t step = 0;
  Operand holds;

  bool is_uniform() const { return first && step == 0 && !holds; }
};

/// The pattern of the lanes' addresses.
Progression progression_of(Gang& gang, const Address& address);

/// Each lane's distance from `base` and `offset`, in units of `unit` bytes.
Operand distances(Gang& gang, const Address& address, std::uint64_t unit);

}  // namespace weft::simd
