// Orders this thread's accesses for the whole grid, or only for its block.
template <bool for_grid>
__device__ inline void fence() {
  if constexpr (for_grid)
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
  else
    asm volatile("fence.acq_rel.cta;" ::: "memory");
}
// Around an atomic's result this acquires, and around its operand it releases.
template <bool for_grid, class T>
__device__ inline T ordered(T value) {
  fence<for_grid>();
  return value;
}
// A load that acquires by itself need not wait for the thread's earlier stores, as a fence does.
template <class T>
__device__ inline T load_ordered(const T& place) {
  if constexpr (sizeof(T) == 4) {
    u32 word;
    asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(word) : "l"(&place) : "memory");
    return as<T>(word);
  } else {
    u64 word;
    asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(word) : "l"(&place) : "memory");
    return as<T>(word);
  }
}
template <class T>
__device__ inline void store_ordered(T& place, T value) {
  if constexpr (sizeof(T) == 4) {
    asm volatile("st.release.gpu.b32 [%0], %1;" : : "l"(&place), "r"(as<u32>(value)) : "memory");
  } else {
    asm volatile("st.release.gpu.b64 [%0], %1;" : : "l"(&place), "l"(as<u64>(value)) : "memory");
  }
}
