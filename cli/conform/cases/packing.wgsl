// The packing functions round, clamp and put the first component in the low bits.
// groups: 1
// real: f32 1 -1 0.5 2
// whole: i32 1 -1 300 -300
// dst: u32 0x7f40817f 0xff8000ff 0x80017fff 0xffff8000 0xbc003c00 0xd42cff01 0xd42cff01
//   0x807fff01 0xffffff01 3874 111906
var<storage> real: vec4f;
var<storage> whole: vec4i;
var<storage, read_write> dst: array<u32, 11>;

@compute @workgroup_size(1)
fn main() {
  let bytes = pack4xI8(whole);
  dst = array(
    pack4x8snorm(real), pack4x8unorm(real), pack2x16snorm(real.xy), pack2x16unorm(real.zw),
    pack2x16float(real.xy), bytes, pack4xU8(vec4u(whole)), pack4xI8Clamp(whole),
    pack4xU8Clamp(vec4u(whole)), u32(dot4I8Packed(bytes, bytes)), dot4U8Packed(bytes, bytes));
}
