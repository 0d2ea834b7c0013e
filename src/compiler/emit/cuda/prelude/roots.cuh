// `rsqrtf`, without the three instructions that it spends on a subnormal argument.
__device__ inline f32 normal_inverse_root(f32 value) {
  f32 root;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
}
