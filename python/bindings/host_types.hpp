#pragma once

#include <cstdint>

#include "weft/dtype.hpp"

namespace weft::python {

/// Calls `visit` with a zero of the C++ type that a kernel sees in an array of `type`: a byte for a
/// boolean, and one part of a complex number.
template <class Visit>
auto with_scalar(DType type, Visit visit) {
  switch (type) {
    case DType::i8: return visit(std::int8_t{});
    case DType::i16: return visit(std::int16_t{});
    case DType::u16: return visit(std::uint16_t{});
    case DType::i32: return visit(std::int32_t{});
    case DType::u32: return visit(std::uint32_t{});
    case DType::i64: return visit(std::int64_t{});
    case DType::u64: return visit(std::uint64_t{});
    case DType::f16: return visit(Half{});
    case DType::bf16: return visit(BFloat16{});
    case DType::f32:
    case DType::c64: return visit(float{});
    case DType::f64:
    case DType::c128: return visit(double{});
    default: return visit(std::uint8_t{});
  }
}

}  // namespace weft::python
