template <class Result, class Word, class T>
__device__ inline Result compare_exchange(Word* place, T expected, T value) {
  const T old = T(atomicCAS(place, Word(expected), Word(value)));
  return {old, old == expected};
}
