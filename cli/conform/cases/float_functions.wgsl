// Exponentials, logarithms and roots, inside and outside their domains.
// groups: 32
// types: floats
// tolerance: 5
// a: T[2048] left
// b: T[2048] right
// dst: T[2048,12]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage, read_write> dst: array<array<T, 12>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let y = b[id.x];
  dst[id.x] = array(
    exp(x), exp2(x), expm1(x), log(x), log2(x), log10(x), log1p(x), pow(x, y),
    cbrt(x), hypot(x, y), erf(x), inverseSqrt(x));
}
