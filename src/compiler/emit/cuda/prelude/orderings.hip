// Around an atomic's result this acquires, and around its operand it releases: for the whole grid,
// or only for the workgroup.
template <bool for_grid, class T>
__device__ inline T ordered(T value) {
  if constexpr (for_grid) {
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
  } else {
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
  }
  return value;
}
template <class T>
__device__ inline T load_ordered(const T& place) {
  return __hip_atomic_load(&place, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T>
__device__ inline void store_ordered(T& place, T value) {
  __hip_atomic_store(&place, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}
