// Around an atomic's result these acquire, and around its operand they release. They need Metal 3.2.
template <class T>
inline T ordered_in_device(T value) {
  metal::atomic_thread_fence(metal::mem_flags::mem_device, metal::memory_order_seq_cst,
                             metal::thread_scope_device);
  return value;
}
template <class T>
inline T ordered_in_threadgroup(T value) {
  metal::atomic_thread_fence(metal::mem_flags::mem_threadgroup, metal::memory_order_seq_cst,
                             metal::thread_scope_threadgroup);
  return value;
}
