// A value just past a tie of the narrow type rounds up: it does not pass through a float first.
// groups: 1
// real: f64 1.0004882812500002 1.0039062500000002
// whole: i64 16842753 1157425104234217473
// dst: f64 1.0009765625 1.0078125 16908288 16908288 1161928703861587968 -1161928703861587968
enable f16;
var<storage> real: array<f64>;
var<storage> whole: array<i64>;
var<storage, read_write> dst: array<f64, 6>;

@compute @workgroup_size(1)
fn main() {
  dst = array(f64(f16(real[0])), f64(bf16(real[1])), f64(bf16(i32(whole[0]))), f64(bf16(whole[0])),
              f64(bf16(u64(whole[1]))), f64(bf16(-whole[1])));
}
