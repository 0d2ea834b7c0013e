// 16-bit floats are held as bits. Most operations on them widen, compute and round.
struct f16 {
  u16 bits;
};
struct bf16 {
  u16 bits;
};

__device__ inline f32 widen(f16 value) { return as<_Float16>(value); }
__device__ inline f32 widen(bf16 value) { return as<f32>(u32(value.bits) << 16); }

// An inexact first step sets the last bit, so that the second cannot mistake it for a tie.
__device__ inline f32 rounded_to_odd(f64 value) {
  const f32 truncated = __double2float_rz(value);
  return as<f32>(as<u32>(truncated) | u32(f64(truncated) != value));
}
__device__ inline f16 to_f16(f32 value) { return as<f16>(_Float16(value)); }
__device__ inline f16 to_f16(f64 value) { return to_f16(rounded_to_odd(value)); }
__device__ inline bf16 to_bf16(f32 value) {
  const u32 bits = as<u32>(value);
  return {u16(value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
}
__device__ inline bf16 to_bf16(f64 value) { return to_bf16(rounded_to_odd(value)); }

__device__ inline f16 operator+(f16 a, f16 b) { return as<f16>(as<_Float16>(a) + as<_Float16>(b)); }
__device__ inline f16 operator-(f16 a, f16 b) { return as<f16>(as<_Float16>(a) - as<_Float16>(b)); }
__device__ inline f16 operator*(f16 a, f16 b) { return as<f16>(as<_Float16>(a) * as<_Float16>(b)); }
__device__ inline f16 fused(f16 a, f16 b, f16 c) {
  return as<f16>(__builtin_fmaf16(as<_Float16>(a), as<_Float16>(b), as<_Float16>(c)));
}
