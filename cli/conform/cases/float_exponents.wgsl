// frexp, ldexp and modf, subnormal numbers included.
// groups: 2
// types: floats
// a: T[128] finite
// dst: T[128,6]
// dst_exponent: i32[128]
var<storage> a: array<T>;
var<storage, read_write> dst: array<array<T, 6>>;
var<storage, read_write> dst_exponent: array<i32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let split = frexp(x);
  let parts = modf(x);
  dst[id.x] = array(
    split.fract, ldexp(split.fract, split.exp), ldexp(x, i32(id.x % 41u) - 20),
    ldexp(x, (i32(id.x) - 64) * 40), parts.fract, parts.whole);
  dst_exponent[id.x] = split.exp;
}
