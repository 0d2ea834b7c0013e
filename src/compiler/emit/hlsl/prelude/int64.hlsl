// A 64-bit integer is two words, the low one first.
typedef uint2 i64;
typedef uint2 u64;

bool is_negative_i64(i64 a) { return int(a.y) < 0; }
bool less_u64(u64 a, u64 b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }
bool less_i64(i64 a, i64 b) { return int(a.y) < int(b.y) || (a.y == b.y && a.x < b.x); }
u64 min_u64(u64 a, u64 b) { return less_u64(a, b) ? a : b; }
u64 max_u64(u64 a, u64 b) { return less_u64(a, b) ? b : a; }
i64 min_i64(i64 a, i64 b) { return less_i64(a, b) ? a : b; }
i64 max_i64(i64 a, i64 b) { return less_i64(a, b) ? b : a; }

u64 add_u64(u64 a, u64 b) { return uint2(a.x + b.x, a.y + b.y + (a.x + b.x < a.x ? 1u : 0u)); }
u64 subtract_u64(u64 a, u64 b) { return uint2(a.x - b.x, a.y - b.y - (a.x < b.x ? 1u : 0u)); }
u64 negate_u64(u64 a) { return subtract_u64(uint2(0u, 0u), a); }
i64 abs_i64(i64 a) { return is_negative_i64(a) ? negate_u64(a) : a; }

u64 multiply_u64(u64 a, u64 b) {
  const uint a0 = a.x & 0xffffu, a1 = a.x >> 16, b0 = b.x & 0xffffu, b1 = b.x >> 16;
  const uint middle = a1 * b0 + (a0 * b0 >> 16);
  const uint carry = (middle >> 16) + ((a0 * b1 + (middle & 0xffffu)) >> 16);
  return uint2(a.x * b.x, a1 * b1 + carry + a.x * b.y + a.y * b.x);
}

// For counts below 64.
u64 shift_left_u64(u64 a, uint count) {
  const uint n = count & 31u;
  return count < 32u ? uint2(a.x << n, a.y << n | a.x >> 1 >> (31u - n)) : uint2(0u, a.x << n);
}
u64 shift_right_u64(u64 a, uint count) {
  const uint n = count & 31u;
  return count < 32u ? uint2(a.x >> n | a.y << 1 << (31u - n), a.y >> n) : uint2(a.y >> n, 0u);
}
i64 shift_right_i64(i64 a, uint count) {
  const uint fill = uint(int(a.y) >> 31);
  return shift_right_u64(a ^ fill, count) ^ fill;
}

// The quotient and then the remainder, for a divisor other than 0.
uint4 long_division(u64 a, u64 b) {
  u64 quotient = uint2(0u, 0u);
  u64 rest = a;
  [branch] if ((a.y | b.y) == 0u) {
    quotient.x = a.x / max(b.x, 1u);
    rest.x = a.x - quotient.x * b.x;
  } else {
    const int a_top = int(a.y != 0u ? 32u + firstbithigh(a.y) : firstbithigh(a.x));
    const int b_top = int(b.y != 0u ? 32u + firstbithigh(b.y) : firstbithigh(b.x));
    [loop] for (int place = a_top - b_top; place >= 0; --place) {
      const u64 part = shift_left_u64(b, uint(place));
      const bool fits = !less_u64(rest, part);
      rest = fits ? subtract_u64(rest, part) : rest;
      quotient = shift_left_u64(quotient, 1u) | uint2(fits ? 1u : 0u, 0u);
    }
  }
  return uint4(quotient, rest);
}
u64 divide_u64(u64 a, u64 b) { return long_division(a, b).xy; }
u64 remainder_u64(u64 a, u64 b) { return long_division(a, b).zw; }
i64 divide_i64(i64 a, i64 b) {
  const u64 size = divide_u64(abs_i64(a), abs_i64(b));
  return is_negative_i64(a ^ b) ? negate_u64(size) : size;
}

i64 i64_of_i32(int x) { return uint2(uint(x), uint(x >> 31)); }

// The bits that are shifted out are gathered in the last one, so that only one step rounds.
float f32_of_u64(u64 a) {
  const uint count = firstbithigh(a.y) + 1u;
  const u64 kept = shift_right_u64(a, count);
  const uint inexact = any(shift_left_u64(kept, count) != a) ? 1u : 0u;
  return float(kept.x | inexact) * asfloat((127u + count) << 23);
}
float f32_of_i64(i64 a) { return asfloat(asuint(f32_of_u64(abs_i64(a))) | (a.y & 0x80000000u)); }

// `fraction` times 2 to the `power`, without what is left of the point, and negated if asked.
i64 whole_part(u64 fraction, int power, bool is_negative) {
  const u64 size = power >= 0 ? shift_left_u64(fraction, uint(power))
                              : shift_right_u64(fraction, min(uint(-power), 63u));
  return is_negative ? negate_u64(size) : size;
}
i64 i64_of_f32(float x) {
  const uint bits = asuint(x);
  return whole_part(uint2((bits & 0x7fffffu) | 0x800000u, 0u), int(bits >> 23 & 0xffu) - 150,
                    int(bits) < 0);
}
u64 u64_of_f32(float x) { return i64_of_f32(x); }
