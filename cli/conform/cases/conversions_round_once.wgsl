// An integer just past a tie of the narrow type rounds up: it does not pass through an f32 first.
// groups: 1
// whole: i64 16842753 1157425104234217473
// dst: f32 16908288 16908288 1161928703861587968 -1161928703861587968
var<storage> whole: array<i64>;
var<storage, read_write> dst: array<f32, 4>;

@compute @workgroup_size(1)
fn main() {
  dst = array(f32(bf16(i32(whole[0]))), f32(bf16(whole[0])), f32(bf16(u64(whole[1]))),
              f32(bf16(-whole[1])));
}
