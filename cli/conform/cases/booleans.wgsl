// The truth tables, on scalars and vectors.
// groups: 1
// src: u32 0 0  0 1  1 0  1 1
// dst: u32 1 0 0 0 0 1 0 0 0  1 0 1 0 1 0 1 0 1  0 0 1 0 1 0 1 0 1  0 1 1 1 1 1 0 1 1
var<storage> src: array<vec2u>;
var<storage, read_write> dst: array<array<u32, 9>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
  let both = vec2<bool>(src[i]);
  let p = both.x;
  let q = both.y;
  dst[i] = array(
    u32(!p), u32(p & q), u32(p | q), u32(p && q), u32(p || q), u32(p == q), u32(p != q),
    u32(all(both)), u32(select(false, true, any(both & !vec2(false)))));
}
