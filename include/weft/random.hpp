#pragma once

#include <cstdint>

#include "weft/array.hpp"

namespace weft {

/// Seeded random arrays, with the same bits on every device. Each element comes from Philox4x32-10
/// of the seed, the number of the draw and its own position in C order. So the arrays are lazy,
/// fuse into what uses them, and need no memory of their own. They are not for cryptography.
///
/// Each call is one draw. A copy of a generator repeats its draws, and no two threads may share
/// one.
class Random {
 public:
  /// A generator whose first draw has the number `draw`.
  explicit Random(std::uint64_t seed, std::uint64_t draw = 0) : seed_(seed), draw_(draw) {}

  /// Floats from 0 up to 1, which is not included.
  Array uniform(const Shape& shape, DType dtype = DType::f32);
  /// Floats from `low` up to `high`, which only rounding can reach.
  Array uniform(const Shape& shape, double low, double high, DType dtype = DType::f32);
  /// Floats from the standard normal distribution.
  Array normal(const Shape& shape, DType dtype = DType::f32);
  /// Floats from a normal distribution.
  Array normal(const Shape& shape, double mean, double deviation, DType dtype = DType::f32);
  /// Integers from `low` up to `high`, which is not included.
  Array integers(const Shape& shape, Number low, Number high, DType dtype = DType::i64);

 private:
  std::uint64_t seed_;
  std::uint64_t draw_;
};

}  // namespace weft
