// The unpacking functions scale, extend signs and stop at -1.
// groups: 1
// tolerance: 1
// src: u32 0x7f80ff00 0x8000ffff 0xc0003c00
// dst: f32 0 -0.007874016 -1 1  0 1 0.5019608 0.49803922  0 -1 -128 127  0 255 128 127
//   -0.00003051851 -1 1 0.50000763  1 -2 1 -2
var<storage> src: array<u32>;
var<storage, read_write> dst: array<vec4f, 6>;

@compute @workgroup_size(1)
fn main() {
  dst = array(
    unpack4x8snorm(src[0]), unpack4x8unorm(src[0]), vec4f(unpack4xI8(src[0])),
    vec4f(unpack4xU8(src[0])), vec4(unpack2x16snorm(src[1]), unpack2x16unorm(src[1])),
    unpack2x16float(src[2]).xyxy);
}
