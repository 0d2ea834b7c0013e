// `frexp` and `modf` of abstract numbers stay abstract, an abstract integer shifts by any count,
// and `textureBarrier` needs no texture.
// groups: 1
// dst: i32 997 -996 1 3 -3 -1 0 2 5
var<storage, read_write> dst: array<i32>;
const huge = frexp(1e300);
const parts = modf(vec2(1e10 + 0.25, -3.5));
const_assert parts.whole.x == 1e10;

@compute @workgroup_size(1)
fn main() {
  dst[0] = huge.exp;
  dst[1] = frexp(1e-300).exp;
  dst[2] = i32(parts.fract.x * 4);
  var split = frexp(0.1);
  dst[4] = split.exp;
  split = frexp(6.0);
  dst[3] = split.exp;
  dst[5] = -5 >> 100;
  dst[6] = 0 << 100;
  textureBarrier();
  let both = array(modf(2.5), modf(5.25));
  dst[7] = i32(both[dst[6]].whole);
  dst[8] = i32(both[dst[2]].whole);
}
