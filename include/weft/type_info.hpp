#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "weft/array.hpp"

namespace weft {

/// The limits of a float type.
struct FloatInfo {
  int bits = 0;
  double eps = 0;  ///< The gap between 1 and the next number.
  double max = 0;  ///< The greatest finite number.
  double min = 0;  ///< The least finite number, which is `-max`.
  double smallest_normal = 0;
  DType dtype = DType::f32;
};

/// The limits of an integer type.
struct IntegerInfo {
  int bits = 0;
  std::uint64_t max = 0;
  std::int64_t min = 0;
  DType dtype = DType::i32;
};

/// The limits of a float type, or of the parts of a complex one.
FloatInfo finfo(DType type);
/// The limits of an integer type.
IntegerInfo iinfo(DType type);
/// Whether `from` promotes to `to`: NumPy's safe casting.
bool can_cast(DType from, DType to);
/// Whether `type` is of a `kind`: "bool", "signed integer", "unsigned integer", "integral",
/// "real floating", "complex floating" or "numeric".
bool isdtype(DType type, std::string_view kind);
/// The type in which arrays and numbers meet.
DType result_type(const std::vector<Operand>& operands);

}  // namespace weft
