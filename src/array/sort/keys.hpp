#pragma once

#include <cstdint>
#include <string>

#include "array/codegen/prelude.hpp"
#include "array/scan/sequence.hpp"

namespace weft::arrays {

/// How elements compare.
struct KeyOrder {
  DType type = DType::f32;
  bool descending = false;
};

/// The bits that decide how the keys of a type compare.
struct KeyBits {
  std::uint64_t sign = 0;      ///< Or 0, if there is none.
  std::uint64_t infinity = 0;  ///< Or 0, for integers.
};

KeyBits key_bits(DType type);

/// The WGSL that reads `sequence` as keys, with sort_order.wgsl. It refers to `sequence`.
Prelude key_source(const Sequence& sequence, IndexType index, KeyOrder order);

/// The name in profiles, such as "argsort.f32".
std::string sort_name(bool indices, DType type);

}  // namespace weft::arrays
