// CUDA's sinf and cosf bring a long path for huge arguments to each place that calls them, which
// doubles the time to compile a small kernel. These have a short one.

// An angle, as whole quarter turns and the radians that are left.
struct Angle {
  u32 quadrant;
  f32 rest;
};

// The first 224 binary places of 2/pi, after a word of zeros.
__constant__ u32 turns_per_radian[] = {0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                       0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

// Multiplies by just the 96 places of 2/pi that matter at x's exponent: earlier ones make whole
// turns. The product has 2 bits of quadrant above 62 of fraction.
__device__ __noinline__ Angle far_angle(f32 x) {
  const u32 place = (as<u32>(x) >> 23 & 0xff) - 120;
  const u64 digits = (as<u32>(x) & 0x7fffff) | 0x800000;
  const u32* words = turns_per_radian + place / 32;
  const u64 product = (digits * __funnelshift_l(words[1], words[0], place) << 32) +
                      digits * __funnelshift_l(words[2], words[1], place) +
                      (digits * __funnelshift_l(words[3], words[2], place) >> 32);
  const u64 turns = x < 0 ? 0 - product : product;
  const f32 rest = f32(f64(i64(turns << 2)) * (1.5707963267948966 * 0x1p-64));
  // x - x is NaN if x is infinite.
  return {u32((turns + (1ull << 61)) >> 62), rest + (x - x)};
}

// The sine of x plus that many quarter turns, within 2 ULP.
template <int Quarters>
__device__ inline f32 sine(f32 x) {
#ifdef WEFT_FAST_MATH
  return Quarters == 0 ? __sinf(x) : __cosf(x);
#endif
  // Adding 1.5 * 2^23 rounds to a whole number of quarter turns, and leaves it in the low bits.
  const f32 shifted = fmaf(x, 6.3661975e-1f, 12582912.0f);
  const f32 turns = __fadd_rn(shifted, -12582912.0f);
  // Pi/2 in three parts, all positive so that a zero keeps its sign.
  f32 rest = fmaf(turns, -1.5707963f, x);
  rest = fmaf(turns, -7.5497894e-8f, rest);
  rest = fmaf(turns, -5.390303e-15f, rest);
  u32 quadrant = as<u32>(shifted);
  if (fabsf(x) > 32768.0f) {
    const Angle angle = far_angle(x);
    quadrant = angle.quadrant;
    rest = angle.rest;
  }
  quadrant += Quarters;
  // Least-squares fits at Chebyshev points, of cos(rest) and of sin(rest) / rest.
  const bool odd = (quadrant & 1) != 0;
  const f32 square = rest * rest;
  f32 sum = odd ? fmaf(square, 2.4379138e-5f, -1.3886642e-3f) : -1.9508012e-4f;
  sum = fmaf(sum, square, odd ? 4.166662e-2f : 8.332108e-3f);
  sum = fmaf(sum, square, odd ? -5.e-1f : -1.6666654e-1f);
  const f32 value = fmaf(sum, square, 1.0f) * (odd ? 1.0f : rest);
  return as<f32>(as<u32>(value) ^ (quadrant & 2) << 30);
}
