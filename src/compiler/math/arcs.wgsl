// The inverse trigonometric functions. Each finds a small angle by a series, and adds it to a
// multiple of pi/2.

fn add_quadrants(angle: Pair, quadrants: Real) -> Real {
  let head = ordered_sum(quadrants * half_pi.x, angle.x);
  return head.x + (fma(quadrants, half_pi.y, head.y) + angle.y);
}

// asin(|x|) if |x| is below 1/2, and otherwise acos(|x|) = 2 asin(sqrt((1 - |x|) / 2)).
fn smaller_arc(x: Real) -> Pair {
  var sine = Pair(abs(x), 0);
  var square = x * x;
  if !is_below(x, 0.5) {
    square = fma(abs(x), -0.5, 0.5);
    sine = select(Pair(not_a_number()), 2 * pair_root(Pair(square, 0)), square >= 0);
  }
  return Pair(sine.x, fma(sine.x * square, asin_series(square), sine.y));
}

fn asin(x: Real) -> Real {
  let arc = smaller_arc(x);
  return odd_result(select(add_quadrants(-arc, 1), arc.x + arc.y, is_below(x, 0.5)), x);
}

fn acos(x: Real) -> Real {
  let arc = smaller_arc(x);
  let is_small = is_below(x, 0.5);
  let quadrants = select(select(Real(0), 2, has_sign(x)), 1, is_small);
  return add_quadrants(select(arc, -arc, is_small != has_sign(x)), quadrants);
}

// atan(t), for `t` from 0 to 1.
fn small_atan(t: Real) -> Pair {
  let square = t * t;
  return Pair(t, t * square * atan_series(square));
}

fn atan(x: Real) -> Real {
  let is_steep = abs(x) > 1;
  let inverse = pair_quotient(1, Pair(min(abs(x), 0x1p60), 0)).x;
  let arc = small_atan(select(abs(x), inverse, is_steep));
  return odd_result(select(arc.x + arc.y, add_quadrants(-arc, 1), is_steep), x);
}

// a / b for 0 <= a <= b. As atan2 has it, two zeros give 0 and two infinities give 1.
fn slope(a: Real, b: Real) -> Real {
  if !is_below(a, 0x1p-40) && is_below(b, 0x1p40) { return pair_quotient(a, Pair(b, 0)).x; }
  if is_infinite(a) { return 1; }
  if is_zero(a) || is_infinite(b) { return 0; }
  return ldexp(pair_quotient(mantissa(a), Pair(mantissa(b), 0)).x, exponent(a) - exponent(b));
}

fn atan2(y: Real, x: Real) -> Real {
  if is_nan(x) || is_nan(y) { return not_a_number(); }
  let is_steep = magnitude(y) > magnitude(x);
  let smaller = from_bits(min(magnitude(x), magnitude(y)));
  let t = slope(smaller, from_bits(max(magnitude(x), magnitude(y))));
  let arc = small_atan(t);
  let quadrants = select(select(Real(0), 2, has_sign(x)), 1, is_steep);
  let angle = add_quadrants(select(arc, -arc, is_steep != has_sign(x)), quadrants);
  return times_sign(select(angle, t, quadrants == 0 && is_below(t, negligible)), y);
}
