// Negation, magnitude and division wrap at the least value of each signed type.
// groups: 1
// types: i8 i16 i32 i64
// src: T min max -1 0 -7
// dst: T min min min 0 min max -1 1 7 -1 0 1 -7 0
var<storage> src: array<T>;
var<storage, read_write> dst: array<T, 14>;

@compute @workgroup_size(1)
fn main() {
  let least = src[0];
  let most = src[1];
  dst = array(
    -least, abs(least), least / src[2], least % src[2], most + 1, least - 1,
    sign(least), sign(most), -src[4], src[4] % 3, T(most + 1 > most), T(abs(least) < 0),
    src[4] / src[3], src[4] % src[3]);
}
