// A run moves as aligned words, which the compiler joins into accesses of up to 16 bytes.
template <class Word, int Bytes>
struct alignas(aligned(Bytes)) __attribute__((may_alias)) words {
  Word at[Bytes / sizeof(Word)];
};

template <class Word, int N, class T, class Index>
__device__ inline array<T, N> load_run(const T* elements, Index run) {
  const auto loaded = reinterpret_cast<const words<Word, N * sizeof(T)>*>(elements)[run];
  array<T, N> values;
  memcpy(&values, &loaded, sizeof values);
  return values;
}

template <class Word, int N, class T, class Index>
__device__ inline void store_run(T* elements, Index run, array<T, N> values) {
  words<Word, N * sizeof(T)> stored;
  memcpy(&stored, &values, sizeof values);
  reinterpret_cast<words<Word, N * sizeof(T)>*>(elements)[run] = stored;
}

// Where a run of workgroup memory starts. With the bytes counted in 32 bits, a constant part of the
// index becomes part of the instruction.
template <int N, class T>
__device__ inline T* near_run(T* elements, u32 run) {
  return (T*)((u8*)elements + run * u32(N * sizeof(T)));
}
