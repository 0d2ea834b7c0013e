// An f64 just past a tie of the narrow type rounds up: it does not pass through an f32 first.
// groups: 1
// real: f64 1.0004882812500002 1.0039062500000002
// dst: f64 1.0009765625 1.0078125
enable f16;
var<storage> real: array<f64>;
var<storage, read_write> dst: array<f64, 2>;

@compute @workgroup_size(1)
fn main() {
  dst = array(f64(f16(real[0])), f64(bf16(real[1])));
}
