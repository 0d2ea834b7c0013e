// Elements that move in wide accesses.
template <class T, int N>
struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) run_of {
  array<T, N> values;
};
