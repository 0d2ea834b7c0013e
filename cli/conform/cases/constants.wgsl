// Constants reach the device with all their bits, the extremes included.
// groups: 1
// src: i32 1
// dst: i64 min max -2147483648 4294967295 30 -128
// dst_real: f32 3.4028234663852886e38 1.401298464324817e-45 65504 -0 6
enable f16;
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i64, 6>;
var<storage, read_write> dst_real: array<f32, 5>;
const TABLE = array(10, 30, 50);
const TURNS = array(mat2x2f(1, 2, 3, 4), mat2x2f(5, 6, 7, 8));

@compute @workgroup_size(1)
fn main() {
  let one = src[0];
  dst = array(
    i64(one) * (-9223372036854775807 - 1), i64(one) * 9223372036854775807li,
    i64(one * -2147483648), i64(u32(one) * 0xffffffffu), i64(TABLE[one]), i64(i8(one) * -128));
  dst_real = array(
    f32(one) * 0x1.fffffep127f, f32(one) * 0x1p-149f, f32(f16(one) * 65504h), f32(one) * -0.0f,
    TURNS[one][0][one]);
}
