#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/dtype.hpp"
#include "weft/number.hpp"

namespace weft::arrays {

/// NumPy's kinds of type, lowest first.
enum class Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, real, complex };

Kind kind_of(DType type);
inline bool is_real(DType type) { return kind_of(type) == Kind::real; }
inline bool is_complex(DType type) { return kind_of(type) == Kind::complex; }
inline bool is_inexact(DType type) { return kind_of(type) >= Kind::real; }
inline bool is_integer(DType type) { return type != DType::boolean && !is_inexact(type); }

/// An error about `operation` if `type` is complex.
void refuse_complex(std::string_view operation, DType type);

/// The type of each part of a complex number; any other type itself.
DType part_type(DType type);

/// The narrowest complex type that NumPy gives the values of `type`.
DType complex_type(DType type);

/// The type in WGSL, where a complex number is a vector.
std::string_view wgsl_name(DType type);

/// The type in which kernels hold a value: f32 for the 16-bit floats, and otherwise the same.
DType register_type(DType type);

/// The narrowest type of 32 bits or more, not bool, that holds every value of `type`.
DType wide_type(DType type);

/// The narrowest float type that NumPy gives the values of `type`; a complex type itself.
DType real_type(DType type);

/// The type that a number has by itself.
DType default_type(Number number);

/// The type in which an array of `type` meets a weak number.
DType promote_weak(DType type, Number number);

/// False only if both are integers, and `type` cannot hold `number`.
bool fits(Number number, DType type);

/// The nearest value of a real `type`.
double rounded_to(DType type, double value);

/// `number`, converted to `type`, as the bits of `wide_type(type)` or of its real part. It is an
/// error about `operation` if an integer type cannot hold it.
std::uint64_t encode(std::string_view operation, Number number, DType type);

/// The number as a message shows it.
std::string text_of(Number number);

}  // namespace weft::arrays
