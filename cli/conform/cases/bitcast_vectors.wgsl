// A bitcast between widths puts the first component in the low bits.
// groups: 1
// src: u32 0xc0003c00 0x3ff00000 0x04030281
// dst: f32 1 -2 1.875 -127 4 1.984375
// dst_bits: u32 0x3c00c000 0x3ff00000 0x81020304
enable f16;
var<storage> src: array<u32>;
var<storage, read_write> dst: array<f32, 6>;
var<storage, read_write> dst_bits: array<u32, 3>;

@compute @workgroup_size(1)
fn main() {
  let halves = bitcast<vec2h>(src[0]);
  let bytes = bitcast<vec4<i8>>(src[2]);
  let wide = bitcast<u64>(vec2(src[0], src[1]));
  dst = array(f32(halves.x), f32(halves.y), bitcast<vec2f>(vec2(src[0], src[1])).y, f32(bytes.x),
              f32(bytes.w), f32(bitcast<vec4h>(wide).w));
  dst_bits = array(bitcast<u32>(halves.yx), u32(wide >> 32u), bitcast<u32>(bytes.wzyx));
}
