// fma, on every pair of edge values.
// groups: 32
// types: floats
// tolerance: 1
// a: T[2048] left
// b: T[2048] right
// c: T[2048] random -2 2
// dst: T[2048]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage> c: array<T>;
var<storage, read_write> dst: array<T>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  dst[id.x] = fma(a[id.x], b[id.x], c[id.x]);
}
