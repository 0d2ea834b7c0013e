// An f64 is held as its bits, and is a double only while it is computed with. HLSL's doubles have no
// math functions, FXC mistakes their literals and their comparisons with a NaN, and Wine 8 cannot
// move, compare or narrow them.
typedef uint2 f64;

double double_of(f64 x) { return asdouble(x.x, x.y); }
f64 f64_of(double x) {
  uint low, high;
  asuint(x, low, high);
  return uint2(low, high);
}
f64 add_f64(f64 a, f64 b) { return f64_of(double_of(a) + double_of(b)); }
f64 subtract_f64(f64 a, f64 b) { return f64_of(double_of(a) - double_of(b)); }
f64 multiply_f64(f64 a, f64 b) { return f64_of(double_of(a) * double_of(b)); }
f64 divide_f64(f64 a, f64 b) { return f64_of(double_of(a) / double_of(b)); }
f64 fma_f64(f64 a, f64 b, f64 c) { return f64_of(fma(double_of(a), double_of(b), double_of(c))); }
f64 negate_f64(f64 x) { return uint2(x.x, x.y ^ 0x80000000u); }
f64 abs_f64(f64 x) { return uint2(x.x, x.y & 0x7fffffffu); }

int exponent_f64(f64 x) { return int(x.y >> 20 & 0x7ffu); }
u64 fraction_f64(f64 x) { return uint2(x.x, (x.y & 0xfffffu) | 0x100000u); }
f64 power_of_two_f64(int power) { return uint2(0u, uint(power + 1023) << 20); }

bool is_nan_f64(f64 x) { return (x.y << 1 | min(x.x, 1u)) > 0xffe00000u; }
bool are_zeros_f64(f64 a, f64 b) { return (a.x | b.x | (a.y | b.y) << 1) == 0u; }
bool are_ordered_f64(f64 a, f64 b) { return !is_nan_f64(a) && !is_nan_f64(b); }
// Here -0 comes before 0.
bool precedes_f64(f64 a, f64 b) {
  const uint flip = uint(int(a.y & b.y) >> 31);
  return less_i64(a ^ flip, b ^ flip);
}
bool equal_f64(f64 a, f64 b) { return (all(a == b) && !is_nan_f64(a)) || are_zeros_f64(a, b); }
bool less_f64(f64 a, f64 b) {
  return are_ordered_f64(a, b) && precedes_f64(a, b) && !are_zeros_f64(a, b);
}
bool less_equal_f64(f64 a, f64 b) {
  return (are_ordered_f64(a, b) && !precedes_f64(b, a)) || are_zeros_f64(a, b);
}
f64 min_f64(f64 a, f64 b) { return !is_nan_f64(a) && (is_nan_f64(b) || precedes_f64(a, b)) ? a : b; }
f64 max_f64(f64 a, f64 b) { return !is_nan_f64(a) && (is_nan_f64(b) || precedes_f64(b, a)) ? a : b; }

f64 f64_of_u64(u64 a) { return f64_of(double(a.y) * asdouble(0u, 0x41f00000u) + double(a.x)); }
f64 f64_of_i64(i64 a) { return f64_of(double(int(a.y)) * asdouble(0u, 0x41f00000u) + double(a.x)); }
i64 i64_of_f64(f64 x) {
  return whole_part(fraction_f64(x), exponent_f64(x) - 1075, is_negative_i64(x));
}
u64 u64_of_f64(f64 x) { return i64_of_f64(x); }

// What would be subnormal is zero, as in all of Direct3D's arithmetic on floats.
float f32_of_f64(f64 x) {
  const int exponent = exponent_f64(x) - 896;
  const uint kept = uint(exponent) << 23 | (x.y & 0xfffffu) << 3 | x.x >> 29;
  const uint nearest = kept + ((x.x & 0x1fffffffu) + (kept & 1u) > 0x10000000u ? 1u : 0u);
  const uint tiny = exponent == 0 && kept == 0x7fffffu ? 0x800000u : 0u;
  const uint size = exponent > 254 ? 0x7f800000u : exponent < 1 ? tiny : nearest;
  return asfloat((x.y & 0x80000000u) | (is_nan_f64(x) ? 0x7fc00000u : size));
}

f64 trunc_f64(f64 x) {
  const int places = 1075 - exponent_f64(x);
  return x & shift_left_u64(uint2(~0u, ~0u), places > 52 ? 63u : uint(max(places, 0)));
}
f64 floor_f64(f64 x) {
  const f64 whole = trunc_f64(x);
  return is_negative_i64(x) && any(whole != x) ? subtract_f64(whole, power_of_two_f64(0)) : whole;
}
f64 ceil_f64(f64 x) { return negate_f64(floor_f64(negate_f64(x))); }
f64 round_f64(f64 x) {
  const f64 shift = power_of_two_f64(52);
  const f64 whole = f64_of_u64(subtract_u64(add_f64(abs_f64(x), shift), shift));
  return exponent_f64(x) < 1075 ? whole | uint2(0u, x.y & 0x80000000u) : x;
}

// Newton's method comes within 1 ULP, and the residual says which neighbour is nearest.
f64 sqrt_f64(f64 given) {
  const bool is_tiny = exponent_f64(given) == 0;
  const f64 x = is_tiny ? multiply_f64(given, power_of_two_f64(108)) : given;
  const uint doubling = uint(~exponent_f64(x) & 1);
  const f64 scaled = uint2(x.x, (x.y & 0xfffffu) | (1023u + doubling) << 20);
  f64 root = f64_of(double(sqrt(f32_of_f64(scaled))));
  root = add_f64(root, divide_f64(scaled, root)) - uint2(0u, 0x100000u);
  root = add_f64(root, divide_f64(scaled, root)) - uint2(0u, 0x100000u);
  u64 whole = i64_of_f64(root + uint2(0u, 52u << 20));
  const i64 rest =
      subtract_u64(shift_left_u64(fraction_f64(x), 52u + doubling), multiply_u64(whole, whole));
  const int step = less_i64(whole, rest) ? 1 : less_i64(negate_u64(whole), rest) ? 0 : -1;
  whole = add_u64(whole, i64_of_i32(step));
  whole.y += uint(((exponent_f64(x) + 1023) >> 1) - (is_tiny ? 55 : 1)) << 20;
  const bool is_own_root = are_zeros_f64(given, given) || (given.y >> 20) == 0x7ffu;
  return is_own_root ? given : is_negative_i64(given) ? uint2(0u, 0x7ff80000u) : whole;
}
f64 inverseSqrt_f64(f64 x) { return divide_f64(power_of_two_f64(0), sqrt_f64(x)); }
