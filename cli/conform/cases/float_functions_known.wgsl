// Each function is the one that its name says.
// groups: 1
// types: floats
// tolerance: 5
// src: T 0.5 2
// dst: T 1.6487212707001282 1.4142135623730951 0.6487212707001282 -0.6931471805599453 -1
//   -0.3010299956639812 0.4054651081081644 0.25 0.7937005259840998 2.0615528128088303
//   0.5204998778130465 1.4142135623730951 0.479425538604203 0.8775825618903728
//   0.5463024898437905 0.5235987755982989 1.0471975511965979 0.4636476090008061
//   0.24497866312686414 0.5210953054937474 1.1276259652063807 0.46211715726000974
//   0.48121182505960347 1.3169578969248166 0.5493061443340548 28.64788975654116
//   0.03490658503988659
var<storage> src: array<T>;
var<storage, read_write> dst: array<T, 27>;

@compute @workgroup_size(1)
fn main() {
  let x = src[0];
  let y = src[1];
  dst = array(
    exp(x), exp2(x), expm1(x), log(x), log2(x), log10(x), log1p(x), pow(x, y), cbrt(x),
    hypot(x, y), erf(x), inverseSqrt(x), sin(x), cos(x), tan(x), asin(x), acos(x), atan(x),
    atan2(x, y), sinh(x), cosh(x), tanh(x), asinh(x), acosh(y), atanh(x), degrees(x), radians(y));
}
