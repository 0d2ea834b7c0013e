// Powers and roots.

// pow(x, y), where `x` has no sign and neither is a NaN.
fn unsigned_pow(x: Real, y: Real) -> Real {
  if !is_finite_nonzero(x) || !is_finite(y) {
    return select(0, infinity(), is_below(x, 1) == has_sign(y));
  }
  return exp_of_pair(pair_product(long_log(x), Pair(y, 0)));
}

fn pow(x: Real, y: Real) -> Real {
  if is_zero(y) || x == 1 || (x == -1 && is_infinite(y)) { return 1; }
  if is_nan(x) || is_nan(y) { return not_a_number(); }
  let size = unsigned_pow(without_sign(x), y);
  if !has_sign(x) { return size; }
  let is_whole = !is_below(y, 1) && floor(y) == y;
  if !is_whole { return select(size, not_a_number(), is_finite_nonzero(x)); }
  return select(size, times_sign(size, x), floor(0.5 * y) != 0.5 * y);
}

// One step of Halley's method, which triples the correct bits.
fn improve_cube_root(root: Real, a: Real) -> Real {
  let cube = root * root * root;
  return root * fma(2, a, cube) / fma(2, cube, a);
}

fn cbrt(x: Real) -> Real {
  // The offset keeps the division from seeing a negative exponent.
  let raised = u32(exponent(x) + 3 * bias);
  let a = scale_normal(mantissa(x), i32(raised % 3));
  var root = improve_cube_root(fma(a, 0.15, 0.9), a);
  if word_bits == 64 { root = improve_cube_root(root, a); }
  // With a = root^3 (1 + d), the binomial series of (1 + d)^(1/3) gives the other half of the bits.
  root = upper_half(root);
  let cube = exact_product(root * root, root);
  let d = ((a - cube.x) - cube.y) / cube.x;
  root = fma(root * d, fma(d, -1.0 / 9, 1.0 / 3), root);
  let size = scale_normal(root, i32(raised / 3) - bias);
  return select(x, times_sign(size, x), is_finite_nonzero(x));
}

fn moderate_hypot(a: Real, b: Real) -> Real { return pair_root(Pair(fma(a, a, b * b), 0)).x; }

fn hypot(x: Real, y: Real) -> Real {
  let larger = from_bits(max(magnitude(x), magnitude(y)));
  if is_below(larger, 0x1p60) && !is_below(larger, 0x1p-40) { return moderate_hypot(x, y); }
  if is_infinite(x) || is_infinite(y) { return infinity(); }
  if !is_finite_nonzero(larger) { return larger; }
  let n = exponent(larger);
  return ldexp(moderate_hypot(ldexp(x, -n), ldexp(y, -n)), n);
}
