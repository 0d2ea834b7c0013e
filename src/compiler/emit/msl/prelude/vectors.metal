// Between those vectors and Metal's own.
template <class T, int N>
inline metal::vec<T, N> to_native(vec<T, N> value) {
  metal::vec<T, N> result;
  for (int i = 0; i < N; ++i) result[i] = value.at[i];
  return result;
}
template <class T, int N>
inline vec<T, N> from_native(metal::vec<T, N> value) {
  vec<T, N> result;
  for (int i = 0; i < N; ++i) result.at[i] = value[i];
  return result;
}
