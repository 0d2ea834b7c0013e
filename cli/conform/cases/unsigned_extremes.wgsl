// Unsigned arithmetic wraps at the type's own width, before the next operation sees it.
// groups: 1
// types: u8 u16 u32 u64
// src: T max 0 1
// dst: T 0 max 1 max 0 0 0 1 1 1
var<storage> src: array<T>;
var<storage, read_write> dst: array<T, 10>;

@compute @workgroup_size(1)
fn main() {
  let most = src[0];
  dst = array(
    most + src[2], src[1] - src[2], most * most, most / src[1], most % src[1],
    (most + src[2]) / 2, T(most + src[2] > most), T(~most == 0), src[2] << (64u * u32(src[2])),
    most >> (62u + u32(src[2])));
}
