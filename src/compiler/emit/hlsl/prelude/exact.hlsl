// Direct3D lets a quotient or a root be some ULP off, so that 6 / 3 need not be 2. These correct
// the device's estimate by its residual, in integers.

// Rounds 25 leading bits, which `inexact` says that more follow, and adds them to an exponent.
uint round_fraction(uint leading, bool inexact, uint biased_exponent) {
  const uint fraction = (leading + ((inexact ? 1u : 0u) | (leading >> 1 & 1u))) >> 1;
  return ((biased_exponent - 1u) << 23) + fraction;
}

float divide_f32(float a, float b) {
  const uint a_exponent = asuint(a) >> 23 & 0xffu, b_exponent = asuint(b) >> 23 & 0xffu;
  const uint divisor = (asuint(b) & 0x7fffffu) | 0x800000u;
  const uint fraction = (asuint(a) & 0x7fffffu) | 0x800000u;
  const uint borrow = fraction < divisor ? 1u : 0u;
  const uint dividend = fraction << borrow;
  const uint low = uint(float(dividend) / float(divisor) * 16777216.0f) - 16u;
  const uint residual = (dividend << 24) - low * divisor;
  const uint near = uint(float(residual) / float(divisor) + 0.5f);
  const int rest = int(residual - near * divisor);
  const uint exponent = a_exponent - b_exponent + 127u - borrow;
  const uint size = round_fraction(low + near - (rest < 0 ? 1u : 0u), rest != 0, exponent);
  const uint sign_bit = (asuint(a) ^ asuint(b)) & 0x80000000u;
  const uint bits = int(exponent) < 1 ? 0u : exponent > 254u ? 0x7f800000u : size;
  return a_exponent - 1u < 254u && b_exponent - 1u < 254u ? asfloat(sign_bit | bits) : a / b;
}

float sqrt_f32(float x) {
  const uint exponent = asuint(x) >> 23;
  const uint fraction = ((asuint(x) & 0x7fffffu) | 0x800000u) << (~exponent & 1u);
  const uint rough = uint(sqrt(float(fraction) * 33554432.0f));
  const float correction = float(int((fraction << 25) - rough * rough)) / float(2u * rough);
  const uint near = rough + uint(int(round(correction)));
  const int rest = int((fraction << 25) - near * near);
  const uint bits = round_fraction(near - (rest < 0 ? 1u : 0u), rest != 0, (exponent + 127u) >> 1);
  return exponent - 1u < 254u ? asfloat(bits) : sqrt(x);
}
