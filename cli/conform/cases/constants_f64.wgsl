// An f64 keeps all its bits, as a constant and when it is cast from two words.
// groups: 1
// src: u32 1 0x3ff00000
// dst: f64 0.1 5e-324 1.7976931348623157e308 1
var<storage> src: array<u32>;
var<storage, read_write> dst: array<f64, 4>;

@compute @workgroup_size(1)
fn main() {
  let one = f64(src[0]);
  dst = array(one * 0.1lf, one * 0x1p-1074, one * 1.7976931348623157e308,
              bitcast<f64>(vec2(0u, src[1])));
}
