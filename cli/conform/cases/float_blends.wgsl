// The functions that the specification defines by a formula, at values that are exact.
// groups: 1
// types: floats
// src: T 0.5 2 4 -1.25 3
// dst: T 2 0.5 0 1 0.5 0 1 3 5 -0.25 -1 0.75 2 16 1 0
var<storage> src: array<T>;
var<storage, read_write> dst: array<T, 16>;

@compute @workgroup_size(1)
fn main() {
  dst = array(
    clamp(src[2], src[0], src[1]), clamp(src[3], src[0], src[1]), saturate(src[3]),
    saturate(src[1]), smoothstep(src[1], src[2], src[4]), smoothstep(src[1], src[2], src[0]),
    smoothstep(src[0], src[1], src[2]), mix(src[1], src[2], src[0]), fma(src[0], src[2], src[4]),
    modf(src[3]).fract, modf(src[3]).whole, frexp(src[4]).fract, T(frexp(src[4]).exp),
    ldexp(src[1], i32(src[4])), step(src[1], src[1]), step(src[1], src[0]));
}
