// NaN, infinities and signed zeros follow IEEE 754, and halves round to even.
// groups: 1
// types: floats
// src: T nan inf 0 -0 1 2.5 -3.5 -0.25
// dst: T nan nan inf -inf 0 1 1 1 2 -4 -0 -0 0 -0 nan -0.5 0.75 -1
var<storage> src: array<T>;
var<storage, read_write> dst: array<T, 18>;

@compute @workgroup_size(1)
fn main() {
  let nan = src[0];
  let inf = src[1];
  dst = array(
    inf - inf, inf * src[2], src[4] / src[2], src[4] / src[3], T(nan == nan), T(nan != nan),
    min(nan, src[4]), max(src[4], nan), round(src[5]), round(src[6]), round(src[7]), -src[2],
    src[3] + 0, ceil(src[7]), sqrt(src[6]), src[6] % src[4], fract(src[7]), sign(src[6]));
}
