// Circular and hyperbolic functions, for huge arguments too.
// groups: 32
// types: floats
// tolerance: 5
// a: T[2048] left
// b: T[2048] right
// dst: T[2048,13]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage, read_write> dst: array<array<T, 13>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  dst[id.x] = array(
    sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, b[id.x]),
    sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x));
}
