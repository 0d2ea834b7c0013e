// A float out of range stops at the last integer that both types hold; integers wrap.
// groups: 1
// src: f64 1e30 -1e30 nan 300
// dst: i64 127 -128 0 2147483647 9223372036854774784 9223371487098961920 min 0 32752 44 255
enable f16;
var<storage> src: array<f64>;
var<storage, read_write> dst: array<i64, 11>;

@compute @workgroup_size(1)
fn main() {
  dst = array(
    i64(i8(src[0])), i64(i8(src[1])), i64(u16(src[1])), i64(i32(src[0])), i64(src[0]),
    i64(f32(src[0])), i64(src[1]), i64(src[2]), i64(i16(f16(src[3] * 200))), i64(i8(i32(src[3]))),
    i64(u8(src[3])));
}
