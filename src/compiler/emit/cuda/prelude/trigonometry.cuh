// CUDA's sinf and cosf bring their long path for huge arguments to each place that calls them,
// which doubles the time to compile a small kernel. Here that path is compiled once.
template <int Quarters>
__device__ __noinline__ f32 far_sine(f32 x) {
  if constexpr (Quarters == 0) {
    return sinf(x);
  } else {
    return cosf(x);
  }
}

// The sine of x plus that many quarter turns, within 2 ULP.
template <int Quarters>
__device__ inline f32 sine(f32 x) {
#ifdef WEFT_FAST_MATH
  return Quarters == 0 ? __sinf(x) : __cosf(x);
#endif
  if (fabsf(x) > 32768.0f) return far_sine<Quarters>(x);
  // Adding 1.5 * 2^23 rounds to a whole number of quarter turns, and leaves it in the low bits.
  const f32 shifted = fmaf(x, 6.3661975e-1f, 12582912.0f);
  const f32 turns = __fadd_rn(shifted, -12582912.0f);
  const u32 quadrant = as<u32>(shifted) + Quarters;
  // Pi/2 in three parts, all positive so that a zero keeps its sign.
  f32 rest = fmaf(turns, -1.5707963f, x);
  rest = fmaf(turns, -7.5497894e-8f, rest);
  rest = fmaf(turns, -5.390303e-15f, rest);
  // Least-squares fits at Chebyshev points, of cos(rest) and of sin(rest) / rest.
  const bool odd = (quadrant & 1) != 0;
  const f32 square = rest * rest;
  f32 sum = odd ? fmaf(square, 2.4379138e-5f, -1.3886642e-3f) : -1.9508012e-4f;
  sum = fmaf(sum, square, odd ? 4.166662e-2f : 8.332108e-3f);
  sum = fmaf(sum, square, odd ? -5.e-1f : -1.6666654e-1f);
  const f32 value = fmaf(sum, square, 1.0f) * (odd ? 1.0f : rest);
  return as<f32>(as<u32>(value) ^ (quadrant & 2) << 30);
}
