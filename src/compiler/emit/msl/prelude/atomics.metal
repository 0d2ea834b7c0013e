// Metal's compare-exchange may fail with no cause, and Weft's does not.
template <class Result, class Pointer, class T>
inline Result compare_exchange(Pointer place, T expected, T value) {
  T old = expected;
  bool exchanged = false;
  while (!exchanged && old == expected) {
    exchanged = metal::atomic_compare_exchange_weak_explicit(
        place, &old, value, metal::memory_order_relaxed, metal::memory_order_relaxed);
  }
  return Result{old, exchanged};
}
