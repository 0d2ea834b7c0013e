// The operators of `Array`.

#include "array/evaluation/write.hpp"
#include "weft/ops.hpp"

namespace weft {

using arrays::Function;

Array operator+(const Operand& a, const Operand& b) { return add(a, b); }
Array operator-(const Operand& a, const Operand& b) { return subtract(a, b); }
Array operator*(const Operand& a, const Operand& b) { return multiply(a, b); }
Array operator/(const Operand& a, const Operand& b) { return divide(a, b); }
Array operator%(const Operand& a, const Operand& b) { return remainder(a, b); }
Array operator&(const Operand& a, const Operand& b) { return bitwise_and(a, b); }
Array operator|(const Operand& a, const Operand& b) { return bitwise_or(a, b); }
Array operator^(const Operand& a, const Operand& b) { return bitwise_xor(a, b); }
Array operator<<(const Operand& a, const Operand& b) { return left_shift(a, b); }
Array operator>>(const Operand& a, const Operand& b) { return right_shift(a, b); }
Array operator&&(const Operand& a, const Operand& b) { return logical_and(a, b); }
Array operator||(const Operand& a, const Operand& b) { return logical_or(a, b); }
Array operator==(const Operand& a, const Operand& b) { return equal(a, b); }
Array operator!=(const Operand& a, const Operand& b) { return not_equal(a, b); }
Array operator<(const Operand& a, const Operand& b) { return less(a, b); }
Array operator<=(const Operand& a, const Operand& b) { return less_equal(a, b); }
Array operator>(const Operand& a, const Operand& b) { return greater(a, b); }
Array operator>=(const Operand& a, const Operand& b) { return greater_equal(a, b); }

Array Array::operator+() const { return copy(*this); }
Array Array::operator-() const { return negative(*this); }
Array Array::operator~() const { return invert(*this); }
Array Array::operator!() const { return logical_not(*this); }

const Array& Array::operator+=(const Operand& value) const {
  arrays::update(*this, Function::add, value);
  return *this;
}
const Array& Array::operator-=(const Operand& value) const {
  arrays::update(*this, Function::subtract, value);
  return *this;
}
const Array& Array::operator*=(const Operand& value) const {
  arrays::update(*this, Function::multiply, value);
  return *this;
}
const Array& Array::operator/=(const Operand& value) const {
  arrays::update(*this, Function::divide, value);
  return *this;
}
const Array& Array::operator%=(const Operand& value) const {
  arrays::update(*this, Function::remainder, value);
  return *this;
}
const Array& Array::operator&=(const Operand& value) const {
  arrays::update(*this, Function::bitwise_and, value);
  return *this;
}
const Array& Array::operator|=(const Operand& value) const {
  arrays::update(*this, Function::bitwise_or, value);
  return *this;
}
const Array& Array::operator^=(const Operand& value) const {
  arrays::update(*this, Function::bitwise_xor, value);
  return *this;
}
const Array& Array::operator<<=(const Operand& value) const {
  arrays::update(*this, Function::left_shift, value);
  return *this;
}
const Array& Array::operator>>=(const Operand& value) const {
  arrays::update(*this, Function::right_shift, value);
  return *this;
}

}  // namespace weft
