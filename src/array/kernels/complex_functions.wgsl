// NumPy's functions of complex numbers. One copy is made for each type, with its vector for T, the
// type of one part for T_PART, an unsigned type as wide as that for T_UNSIGNED, and the greatest
// finite part for T_LARGEST. The sign of a zero picks the side of a branch cut.

const largest_T: T_PART = T_LARGEST;

fn with_sign_T(size: T_PART, sign_of: T_PART) -> T_PART {
  let top = ~(~T_UNSIGNED(0) >> 1);
  return bitcast<T_PART>((bitcast<T_UNSIGNED>(size) & ~top) | (bitcast<T_UNSIGNED>(sign_of) & top));
}

fn is_infinite_T(z: T) -> bool {
  return any(abs(z) > T(largest_T));
}

fn is_finite_T(z: T) -> bool {
  return all(abs(z) <= T(largest_T));
}

// Whether `exp(z)` has no angle, and a size of zero or infinity.
fn is_lost_T(z: T) -> bool {
  return abs(z.x) > largest_T && !(abs(z.y) <= largest_T);
}

fn times_i_T(z: T) -> T {
  return T(-z.y, z.x);
}

fn over_i_T(z: T) -> T {
  return T(z.y, -z.x);
}

// `a * b`, where a `b` of zero wins over an infinity.
fn scaled_T(a: T_PART, b: T_PART) -> T_PART {
  return select(a * b, b * select(T_PART(1), -1, a < 0), b == 0);
}

fn multiply_T(a: T, b: T) -> T {
  return T(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn square_T(z: T) -> T {
  return multiply_T(z, z);
}

// Dividing through by the greater part of `b` keeps its square from overflowing.
fn divide_T(a: T, b: T) -> T {
  let turn = abs(b.x) < abs(b.y);
  let top = select(a, over_i_T(a), turn);
  let bottom = select(b, over_i_T(b), turn);
  if all(b == T()) {
    return a / abs(b.x);
  }
  let ratio = bottom.y / bottom.x;
  return T(top.x + top.y * ratio, top.y - top.x * ratio) / (bottom.x + bottom.y * ratio);
}

fn sign_T(z: T) -> T {
  let infinite = abs(z) > T(largest_T);
  if infinite.x != infinite.y {
    return select(T(), T(with_sign_T(1, z.x), with_sign_T(1, z.y)), infinite);
  }
  return select(z / hypot(z.x, z.y), T(), all(z == T()));
}

fn sqrt_T(z: T) -> T {
  if abs(z.y) > largest_T || all(z == T()) {
    return T(abs(z.y), z.y);
  }
  // A scale by a power of 4 keeps the sum finite, and its digits out of the subnormals.
  let size = max(abs(z.x), abs(z.y));
  let root = select(select(T_PART(1), 0x1p24, size < 0x1p-100), 0.5, size > largest_T / 4);
  let w = z * (root * root);
  let greater = sqrt((abs(w.x) + hypot(w.x, w.y)) / 2) / root;
  let lesser = abs(z.y) / (2 * greater);
  let parts = select(T(greater, lesser), T(lesser, greater), z.x < 0);
  return T(parts.x, with_sign_T(parts.y, z.y));
}

fn rsqrt_T(z: T) -> T {
  return divide_T(T(1, 0), sqrt_T(z));
}

fn exp_T(z: T) -> T {
  if is_lost_T(z) {
    return select(T(z.x, z.y - z.y), T(), z.x < 0);
  }
  // The product can be finite where exp(z.x) is not.
  let halved = z.x > 80;
  let size = exp(select(z.x, z.x / 2, halved));
  let again = select(1, size, halved);
  return T(size * cos(z.y) * again, scaled_T(again, scaled_T(size, sin(z.y))));
}

fn exp2_T(z: T) -> T {
  let turn = z.y * 0.6931471805599453094;
  return T(exp2(z.x) * cos(turn), scaled_T(exp2(z.x), sin(turn)));
}

fn expm1_T(z: T) -> T {
  if is_lost_T(z) {
    return select(T(z.x, z.y - z.y), T(-1, 0), z.x < 0);
  }
  let half_sine = sin(z.y / 2);
  let along = expm1(z.x) * cos(z.y) - 2 * half_sine * half_sine;
  return T(select(along, abs(along), z.x == 0 && z.y == 0), scaled_T(exp(z.x), sin(z.y)));
}

fn log_T(z: T) -> T {
  let greater = max(abs(z.x), abs(z.y));
  let lesser = min(abs(z.x), abs(z.y));
  let huge = greater > largest_T / 2;
  let w = select(z, z / 2, huge);
  let size = hypot(w.x, w.y);
  if size > 0.75 && size < 1.5 {
    return T(log1p((greater - 1) * (greater + 1) + lesser * lesser) / 2, atan2(z.y, z.x));
  }
  return T(log(size) + select(T_PART(0), 0.6931471805599453094, huge), atan2(z.y, z.x));
}

fn log1p_T(z: T) -> T {
  if all(abs(z) < T(0.5)) {
    return T(log1p(z.x * (2 + z.x) + z.y * z.y) / 2, atan2(z.y, 1 + z.x));
  }
  return log_T(T(1 + z.x, z.y));
}

// Small whole powers are products, and so are exact where they can be.
fn pow_T(base: T, exponent: T) -> T {
  if exponent.y == 0 && abs(exponent.x) < 100 && exponent.x == trunc(exponent.x) {
    var result = T(1, 0);
    var factor = base;
    for (var left = u32(abs(exponent.x)); left != 0; left /= 2) {
      if (left & 1) != 0 {
        result = multiply_T(result, factor);
      }
      factor = square_T(factor);
    }
    return select(result, divide_T(T(1, 0), result), exponent.x < 0);
  }
  if all(base == T()) {
    return select(base / base, T(), exponent.x > 0);
  }
  return exp_T(multiply_T(exponent, log_T(base)));
}

fn sinh_T(z: T) -> T {
  let along = select(scaled_T(cos(z.y), sinh(z.x)), z.x, is_lost_T(z));
  return T(along, scaled_T(cosh(z.x), sin(z.y)));
}

fn cosh_T(z: T) -> T {
  let sine = sin(z.y);
  let across = select(scaled_T(sinh(z.x), sine), scaled_T(sine, z.x), z.x == 0);
  return T(select(cosh(z.x) * cos(z.y), abs(z.x), is_lost_T(z)), across);
}

fn tanh_T(z: T) -> T {
  if abs(z.x) <= largest_T && !(abs(z.y) <= largest_T) {
    return T(select(z.y - z.y, z.x, z.x == 0), z.y - z.y);
  }
  if abs(z.x) > 20 {
    let across = 4 * sin(z.y) * cos(z.y) * exp(-2 * abs(z.x));
    return T(with_sign_T(1, z.x), select(across, 0, abs(z.x) > largest_T));
  }
  let tangent = tan(z.y);
  let secant2 = 1 + tangent * tangent;
  let s = sinh(z.x);
  let bottom = 1 + secant2 * s * s;
  return T(secant2 * sqrt(1 + s * s) * s / bottom, select(tangent / bottom, z.y, z.y == 0));
}

// log(2 * abs(z)), which the inverse functions approach far from 0.
fn log_double_T(z: T) -> T_PART {
  return log_T(z).x + 0.6931471805599453094;
}

fn is_far_T(z: T) -> bool {
  return any(abs(z) > T(0x1p30));
}

// These two take the roots of 1 - z and 1 + z apart, so that nothing cancels.

fn asin_T(z: T) -> T {
  if is_far_T(z) {
    return T(atan2(z.x, abs(z.y)), with_sign_T(log_double_T(z), z.y));
  }
  let a = sqrt_T(T(1 - z.x, -z.y));
  let b = sqrt_T(T(1 + z.x, z.y));
  let angle = select(atan2(z.x, a.x * b.x - a.y * b.y), z.x, z.x == 0);
  return T(angle, asinh(a.x * b.y - a.y * b.x));
}

fn acos_T(z: T) -> T {
  if is_far_T(z) {
    return T(atan2(abs(z.y), z.x), -with_sign_T(log_double_T(z), z.y));
  }
  let a = sqrt_T(T(1 - z.x, -z.y));
  let b = sqrt_T(T(1 + z.x, z.y));
  let angle = select(2 * atan2(a.x, b.x), 1.5707963267948966192, z.x == 0);
  return T(angle, asinh(b.x * a.y - b.y * a.x));
}

fn acosh_T(z: T) -> T {
  let turned = acos_T(z);
  return T(abs(turned.y), with_sign_T(turned.x, z.y));
}

fn atanh_T(z: T) -> T {
  if is_far_T(z) {
    let inverse = select(divide_T(T(1, 0), z), T(), is_infinite_T(z));
    let quarter = with_sign_T(1.5707963267948966192, z.y) + inverse.y;
    return T(with_sign_T(inverse.x, z.x), select(quarter, z.y, z.y != z.y));
  }
  let x = abs(z.x);
  let gap = hypot(1 - x, z.y);
  var along = select(log1p(4 * x / (gap * gap)) / 4, 0, x == 0);
  if gap < 0x1p-30 {
    along = (0.6931471805599453094 - log(gap)) / 2;
  }
  return T(with_sign_T(along, z.x), atan2(2 * z.y, (1 - x) * (1 + x) - z.y * z.y) / 2);
}

// The circular and the hyperbolic functions are each other's, turned by a right angle.

fn sin_T(z: T) -> T {
  return over_i_T(sinh_T(times_i_T(z)));
}

fn cos_T(z: T) -> T {
  return cosh_T(times_i_T(z));
}

fn tan_T(z: T) -> T {
  return over_i_T(tanh_T(times_i_T(z)));
}

fn asinh_T(z: T) -> T {
  return over_i_T(asin_T(times_i_T(z)));
}

fn atan_T(z: T) -> T {
  return over_i_T(atanh_T(times_i_T(z)));
}
