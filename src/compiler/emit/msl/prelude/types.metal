#include <metal_stdlib>

using i8 = char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long;
using u64 = unsigned long;
using f16 = half;
using bf16 = unsigned short;  // Its bits; arithmetic is done in f32.
using f32 = float;

// Data has WGSL's layout. A vec3 takes three scalars, and is padded where it has the room of four.
// Nothing is aligned to more than 16 bytes.
template <class T, int N>
struct alignas(N == 3 ? sizeof(T) : N * sizeof(T) < 16 ? N * sizeof(T) : 16) vec {
  T at[N];
};
template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) padded {
  vec<T, 3> value;
};
template <class T, u64 N>
struct array {
  T at[N];
};
