using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

// The alignment of a value of this many bytes; no access needs more than 16.
__host__ __device__ constexpr int aligned(u64 bytes) { return bytes < 16 ? bytes : 16; }

// A vec3 takes three scalars. Where WGSL gives it the room of four, it is padded.
template <class T, int N>
struct alignas(aligned(N == 3 ? sizeof(T) : N * sizeof(T))) vec {
  T at[N];
};
template <class T>
struct alignas(aligned(4 * sizeof(T))) padded {
  vec<T, 3> value;
};
template <class T, u64 N>
struct array {
  T at[N];
};

template <class To, class From>
__device__ constexpr To as(From value) {
  return __builtin_bit_cast(To, value);
}
