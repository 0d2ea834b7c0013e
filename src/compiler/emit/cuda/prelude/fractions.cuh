template <class T>
__device__ inline T fraction_of(T value) {
  int exponent;
  return frexp(value, &exponent);
}
template <class T>
__device__ inline i32 exponent_of(T value) {
  int exponent;
  frexp(value, &exponent);
  return isfinite(value) ? exponent : 0;
}
