#define WEFT_ATOMIC(name, step)                                                             \
  template <class T, class Value>                                                           \
  __device__ inline T atomic##name(T* place, Value value) {                                 \
    return __hip_atomic_##step(place, T(value), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
  }
WEFT_ATOMIC(Add, fetch_add) WEFT_ATOMIC(Min, fetch_min) WEFT_ATOMIC(Max, fetch_max)
WEFT_ATOMIC(And, fetch_and) WEFT_ATOMIC(Or, fetch_or) WEFT_ATOMIC(Xor, fetch_xor)
WEFT_ATOMIC(Exch, exchange)
#undef WEFT_ATOMIC

template <class T>
__device__ inline T atomicCAS(T* place, T expected, T value) {
  __hip_atomic_compare_exchange_strong(place, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}
