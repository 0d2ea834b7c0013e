// 16-bit floats are held as bits. Most operations on them widen, compute and round.
struct f16 {
  u16 bits;
};
struct bf16 {
  u16 bits;
};

__device__ inline f32 widen(f16 value) {
  f32 result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
  return result;
}
__device__ inline f32 widen(bf16 value) { return as<f32>(u32(value.bits) << 16); }

__device__ inline f16 to_f16(f32 value) {
  f16 result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
  return result;
}
__device__ inline f16 to_f16(f64 value) {
  f16 result;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result.bits) : "d"(value));
  return result;
}
__device__ inline bf16 to_bf16(f32 value) {
  bf16 result;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
#else
  const u32 bits = as<u32>(value);
  result.bits = value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
  return result;
}
// An inexact first step sets the last bit, so that the second cannot mistake it for a tie.
__device__ inline bf16 to_bf16(f64 value) {
  const f32 truncated = __double2float_rz(value);
  return to_bf16(as<f32>(as<u32>(truncated) | u32(f64(truncated) != value)));
}

__device__ inline f16 operator+(f16 a, f16 b) {
  asm("add.f16 %0, %0, %1;" : "+h"(a.bits) : "h"(b.bits));
  return a;
}
__device__ inline f16 operator-(f16 a, f16 b) {
  asm("sub.f16 %0, %0, %1;" : "+h"(a.bits) : "h"(b.bits));
  return a;
}
__device__ inline f16 operator*(f16 a, f16 b) {
  asm("mul.f16 %0, %0, %1;" : "+h"(a.bits) : "h"(b.bits));
  return a;
}
__device__ inline f16 fused(f16 a, f16 b, f16 c) {
  asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(a.bits) : "h"(b.bits), "h"(c.bits));
  return a;
}
