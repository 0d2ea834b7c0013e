#pragma once

#include <string>

#include "array/scan/sequence.hpp"

namespace weft::arrays {

/// How elements compare.
struct KeyOrder {
  DType type = DType::f32;
  bool descending = false;
};

/// The WGSL that reads `sequence` as keys, with sort_order.wgsl.
std::string key_source(const Sequence& sequence, IndexType index, KeyOrder order);

/// The name in profiles, such as "argsort.f32".
std::string sort_name(bool indices, DType type);

}  // namespace weft::arrays
