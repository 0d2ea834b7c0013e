// Matrices of unequal sides are loaded, multiplied and stored, with their columns padded.
// groups: 1
// types: f16 f32 f64
// tolerance: 8
// scale: 1
// a: T[64,16] random -1 1
// b: T[64,8] random -1 1
// dst: T[64,8]
// dst_turned: T[64,12]
var<storage> a: array<mat4x3<T>>;
var<storage> b: array<mat2x4<T>>;
var<storage, read_write> dst: array<mat2x3<T>>;
var<storage, read_write> dst_turned: array<mat3x4<T>>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = a[i] * b[i];
  var turned = transpose(a[i]);
  turned[i % 3u][i % 4u] = 7;
  dst_turned[i] = turned;
}
