// The invocations in a subgroup.
#if defined(__GFX8__) || defined(__GFX9__)
constexpr u32 wavefront = 64;
#else
constexpr u32 wavefront = 32;
#endif

#define WEFT_AXIS(axis)                                                                            \
  [[gnu::const]] __device__ inline u32 threadIdx_##axis() {                                        \
    return __builtin_amdgcn_workitem_id_##axis();                                                  \
  }                                                                                                \
  __device__ inline u32 blockIdx_##axis() { return __builtin_amdgcn_workgroup_id_##axis(); }       \
  __device__ inline u32 gridDim_##axis() {                                                         \
    return __builtin_amdgcn_grid_size_##axis() / __builtin_amdgcn_workgroup_size_##axis();         \
  }
WEFT_AXIS(x) WEFT_AXIS(y) WEFT_AXIS(z)
#undef WEFT_AXIS

__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__device__ inline void memcpy(void* to, const void* from, u64 size) {
  __builtin_memcpy(to, from, size);
}

template <class T>
__device__ inline T min(T a, T b) { return b < a ? b : a; }
template <class T>
__device__ inline T max(T a, T b) { return a < b ? b : a; }
__device__ inline i32 __popc(u32 x) { return __builtin_popcount(x); }
__device__ inline i32 __popcll(u64 x) { return __builtin_popcountll(x); }
__device__ inline u32 __brev(u32 x) { return __builtin_bitreverse32(x); }
__device__ inline u64 __brevll(u64 x) { return __builtin_bitreverse64(x); }
__device__ inline i32 __clz(u32 x) { return x == 0 ? 32 : __builtin_clz(x); }
__device__ inline i32 __clzll(u64 x) { return x == 0 ? 64 : __builtin_clzll(x); }
__device__ inline u32 __funnelshift_l(u32 low, u32 high, u32 count) {
  return u32((u64(high) << 32 | low) << count % 32 >> 32);
}
