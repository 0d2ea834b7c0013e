// A bitcast between widths puts the first component in the low bits.
// groups: 1
// src: u32 0xc0003c00 0x3ff00000 0x04030281
// dst: f64 1 -2 1.875 -127 4 1006682112 1072693248 1 2164392708 1.984375
enable f16;
var<storage> src: array<u32>;
var<storage, read_write> dst: array<f64, 10>;

@compute @workgroup_size(1)
fn main() {
  let halves = bitcast<vec2h>(src[0]);
  let bytes = bitcast<vec4<i8>>(src[2]);
  let wide = bitcast<u64>(vec2(src[0], src[1]));
  dst = array(
    f64(halves.x), f64(halves.y), f64(bitcast<vec2f>(vec2(src[0], src[1])).y), f64(bytes.x),
    f64(bytes.w), f64(bitcast<u32>(halves.yx)), f64(wide >> 32u), bitcast<f64>(vec2(0u, src[1])),
    f64(bitcast<u32>(bytes.wzyx)), f64(bitcast<vec4h>(wide).w));
}
