// The functions of weft/ops.hpp that work on the bits of floats.

#include "array/graph/definitions.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

Array on_bits(std::string_view name, Operands operands) {
  const DType type = real_type(common_type(name, operands));
  refuse_complex(name, type);
  const std::string prelude =
      formatted("{}alias Real = {};\nalias Bits = u{};\n",
                type == DType::f16 ? "enable f16;\n" : "", name_of(type), 8 * size_of(type));
  return apply(library_function("float_bits.wgsl", name, prelude), operands);
}

}  // namespace

Array signbit(const Operand& x) { return on_bits("signbit", {&x}); }

Array copysign(const Operand& a, const Operand& b) { return on_bits("copysign", {&a, &b}); }

Array nextafter(const Operand& a, const Operand& b) { return on_bits("nextafter", {&a, &b}); }

}  // namespace weft
