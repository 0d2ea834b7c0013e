// The columns of a mat3x3 are 16 bytes apart, and a store leaves the gaps alone.
// groups: 1
// src: f32 1 2 3 0 4 5 6 0 7 8 9 0
// dst before: f32 -1*12
// dst: f32 1 4 7 -1 2 5 8 -1 3 6 9 -1
var<storage> src: mat3x3f;
var<storage, read_write> dst: mat3x3f;

@compute @workgroup_size(1)
fn main() {
  dst = transpose(src);
}
