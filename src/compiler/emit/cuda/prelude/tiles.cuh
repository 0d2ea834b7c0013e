// Tensor cores and asynchronous copies. An instruction that the GPU lacks is never instantiated.
struct f16;

namespace units {

template <class T>
constexpr bool is_f16 = false;
template <>
constexpr bool is_f16<f16> = true;

__device__ inline u32 shared_address(const void* shared) {
  return __cvta_generic_to_shared(shared);
}

template <int N, class T, class To, class From>
__device__ inline void copy(T* shared, To to, const T* global, From from) {
  constexpr int bytes = N * sizeof(T);
  const u32 destination = shared_address(shared) + u32(to) * bytes;
  const u8* source = reinterpret_cast<const u8*>(global) + u64(from) * bytes;
  if constexpr (bytes < 16) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(destination), "l"(source),
                 "n"(bytes)
                 : "memory");
  } else {
#pragma unroll
    for (int done = 0; done < bytes; done += 16) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(destination + done),
                   "l"(source + done)
                   : "memory");
    }
  }
}
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int Unfinished>
__device__ inline void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Unfinished) : "memory");
}

// A 16 by 16 matrix is four blocks of 8 by 8, and each lane names one line of one block.
template <class Component, bool ByColumns, bool Transposed, class T>
__device__ inline array<Component, 8> load(const T* first, u32 stride) {
  u32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const u32 line = ByColumns ? lane % 8 + lane / 16 * 8 : lane % 16;
  const u32 half = ByColumns ? lane / 8 % 2 : lane / 16;
  const u32 address = shared_address(first) + line * stride * u32(sizeof(T)) + half * 16;
  array<u32, 4> w;
  if constexpr (Transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w.at[0]), "=r"(w.at[1]), "=r"(w.at[2]), "=r"(w.at[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w.at[0]), "=r"(w.at[1]), "=r"(w.at[2]), "=r"(w.at[3])
                 : "r"(address)
                 : "memory");
  }
  return as<array<Component, 8>>(w);
}

// One instruction gives 16 by 8 sums, from a depth of 16 halves or of 8 wider floats.
#define WEFT_MMA(kind, sum, operand, d, a0, a1, a2, a3, b0, b1)  \
  asm volatile("mma.sync.aligned." kind                          \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, " \
               "{%0, %1, %2, %3};"                               \
               : sum(d[0]), sum(d[1]), sum(d[2]), sum(d[3])      \
               : operand(a0), operand(a1), operand(a2), operand(a3), operand(b0), operand(b1))

__device__ inline u32 tf32(f32 value) {
  u32 rounded;
#if __CUDA_ARCH__ >= 900
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(value));
#else
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(value));
#endif
  return rounded;
}

template <class T, class Sum>
__device__ inline array<Sum, 8> accumulate(array<T, 8> left, array<T, 8> right,
                                           array<Sum, 8> sums) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    Sum* d = sums.at + 4 * half;
    if constexpr (sizeof(T) == 2) {
      const auto a = as<array<u32, 4>>(left), b = as<array<u32, 4>>(right);
      if constexpr (is_f16<T>) {
        WEFT_MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", "r", d, a.at[0], a.at[1], a.at[2],
                 a.at[3], b.at[2 * half], b.at[2 * half + 1]);
      } else {
        WEFT_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", "r", d, a.at[0], a.at[1], a.at[2],
                 a.at[3], b.at[2 * half], b.at[2 * half + 1]);
      }
    } else {
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const T *a = left.at + 4 * k, *b = right.at + 4 * half + 2 * k;
        if constexpr (sizeof(T) == 4) {
          WEFT_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", "r", d, tf32(a[0]), tf32(a[1]),
                   tf32(a[2]), tf32(a[3]), tf32(b[0]), tf32(b[1]));
        } else {
          WEFT_MMA("m16n8k8.row.col.f64.f64.f64.f64", "+d", "d", d, a[0], a[1], a[2], a[3], b[0],
                   b[1]);
        }
      }
    }
  }
  return sums;
}

// Lines of 128 bytes, swizzled: eight of them are 1,024 bytes apart, and 64 of them 8,192.
__device__ inline u64 descriptor(const void* tile) {
  return (shared_address(tile) & 0x3ffff) >> 4 | 512ull << 16 | 64ull << 32 | 1ull << 62;
}

// Keeps the compiler from moving a use of the sums across an instruction that waits for them.
template <u64 N>
__device__ __forceinline__ void pin(array<f32, N>& sums) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("" : "+f"(sums.at[i])::"memory");
}

template <int Unfinished, u64 N>
__device__ __forceinline__ array<f32, N> wait(array<f32, N> sums) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Unfinished) : "memory");
  pin(sums);
  return sums;
}

// The tensor cores see ordinary stores only after this fence.
__device__ inline void barrier() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

}  // namespace units
