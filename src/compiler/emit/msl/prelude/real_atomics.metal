// Threadgroup memory has no atomics on floats.
inline f32 atomic_add_real(threadgroup metal::atomic_uint* place, f32 value) {
  u32 old = metal::atomic_load_explicit(place, metal::memory_order_relaxed);
  while (!metal::atomic_compare_exchange_weak_explicit(
      place, &old, as_type<u32>(as_type<f32>(old) + value), metal::memory_order_relaxed,
      metal::memory_order_relaxed)) {
  }
  return as_type<f32>(old);
}
