#include "weft/complex.hpp"

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

Operand Operand::complex_number(double real, double imaginary) {
  Operand number = make_complex(real, imaginary);
  number.complex_number_ = true;
  return number;
}

Array make_complex(const Operand& real, const Operand& imaginary) {
  const DType parts = common_type("make_complex", {&real, &imaginary});
  const DType type = complex_type(parts);
  return apply_as("make_complex", Function::make_complex, {&real, &imaginary},
                  is_complex(parts) ? parts : part_type(type), type);
}

Array real(const Operand& x) { return apply(Function::real_part, {&x}); }

Array imag(const Operand& x) {
  const DType type = common_type("imag", {&x});
  return is_complex(type) ? apply(Function::imaginary_part, {&x}) : zeros(asarray(x).shape(), type);
}

Array conj(const Operand& x) { return apply(Function::conjugate, {&x}); }

Array angle(const Operand& x) { return atan2(imag(x), real(x)); }

}  // namespace weft
