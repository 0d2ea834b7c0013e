// Members of one, two and eight bytes each lie at a multiple of their size.
// groups: 1
// src: u8 255 0 0 60 2 3 0 0 5 0 0 0 1 0 0 0 7 1 0 0 0 0 0 0
// dst: i64 -1 1 3 4294967301 263
enable f16;
struct Mixed { small: i8, half: f16, pair: vec2<u8>, wide: i64, last: u16 }
var<storage> src: array<Mixed>;
var<storage, read_write> dst: array<i64, 5>;

@compute @workgroup_size(1)
fn main() {
  let m = src[arrayLength(&src) - 1u];
  dst = array(i64(m.small), i64(m.half), i64(m.pair.y), m.wide, i64(m.last));
}
