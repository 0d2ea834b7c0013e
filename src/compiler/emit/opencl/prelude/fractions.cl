#define DEFINE_FREXP(T)                    \
  static T fraction_of_##T(T value) {      \
    int exponent;                          \
    return frexp(value, &exponent);        \
  }                                        \
  static i32 exponent_of_##T(T value) {    \
    int exponent;                          \
    frexp(value, &exponent);               \
    return isfinite(value) ? exponent : 0; \
  }
DEFINE_FREXP(float)
#ifdef cl_khr_fp64
DEFINE_FREXP(double)
#endif
