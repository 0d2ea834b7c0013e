// The functions of AMD's device library, under their names in C.
#define WEFT_TYPED(name, symbol, T, parameters, ...) \
  extern "C" __device__ T symbol parameters;         \
  __device__ inline T name parameters { return symbol(__VA_ARGS__); }
#define WEFT_MATH(name, parameters, ...)                                      \
  WEFT_TYPED(name##f, __ocml_##name##_f32, f32, parameters(f32), __VA_ARGS__) \
  WEFT_TYPED(name, __ocml_##name##_f64, f64, parameters(f64), __VA_ARGS__)
#define WEFT_X(T) (T x)
#define WEFT_XY(T) (T x, T y)
#define WEFT_XN(T) (T x, i32 n)
#define WEFT_XYZ(T) (T x, T y, T z)
#define WEFT_1(name) WEFT_MATH(name, WEFT_X, x)
#define WEFT_2(name) WEFT_MATH(name, WEFT_XY, x, y)
WEFT_1(fabs) WEFT_1(floor) WEFT_1(ceil) WEFT_1(rint) WEFT_1(trunc) WEFT_1(sqrt) WEFT_1(rsqrt)
WEFT_1(exp) WEFT_1(exp2) WEFT_1(expm1) WEFT_1(log) WEFT_1(log2) WEFT_1(log10) WEFT_1(log1p)
WEFT_1(sin) WEFT_1(cos) WEFT_1(tan) WEFT_1(asin) WEFT_1(acos) WEFT_1(atan) WEFT_1(cbrt) WEFT_1(erf)
WEFT_1(sinh) WEFT_1(cosh) WEFT_1(tanh) WEFT_1(asinh) WEFT_1(acosh) WEFT_1(atanh)
WEFT_2(fmod) WEFT_2(fmin) WEFT_2(fmax) WEFT_2(pow) WEFT_2(hypot) WEFT_2(atan2)
WEFT_MATH(ldexp, WEFT_XN, x, n) WEFT_MATH(fma, WEFT_XYZ, x, y, z)
WEFT_TYPED(__sinf, __ocml_native_sin_f32, f32, (f32 x), x)
WEFT_TYPED(__cosf, __ocml_native_cos_f32, f32, (f32 x), x)
WEFT_TYPED(__double2float_rz, __ocml_cvtrtz_f32_f64, f32, (f64 x), x)

__device__ inline f32 __fadd_rn(f32 x, f32 y) { return x + y; }
__device__ inline f32 frexp(f32 x, i32* exponent) { return __builtin_frexpf(x, exponent); }
__device__ inline f64 frexp(f64 x, i32* exponent) { return __builtin_frexp(x, exponent); }
template <class T>
__device__ inline bool isfinite(T x) { return __builtin_isfinite(x); }
