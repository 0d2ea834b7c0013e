// Sums are not reordered, subnormal numbers are kept, and constants keep all their bits.
// groups: 1
// src: f32 1 1e10 1e-40 50 3
// dst: f32 0 1 1.999989220222952e-40 1 0.3333333432674408 0.3333333432674408 1 65504 0.0999755859375
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32, 9>;

@compute @workgroup_size(1)
fn main() {
  let m = src[0];
  dst = array(
    (m + src[1]) - src[1], 1 * m + -1e10 * (1 - m), src[2] + src[2], tanh(src[3]), m * (1.0 / 3.0),
    m / src[4], f32(abs(sin(src[1]) + 0.487506) < 1e-5), quantizeToF16(65500 * m),
    quantizeToF16(0.1 * m));
}
