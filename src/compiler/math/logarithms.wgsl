// Logarithms, and the functions that are made of them. With x = 2^n (1 + f) and 1 + f between
// sqrt(1/2) and sqrt(2), log(x) = n ln 2 + 2 atanh(f / (2 + f)).

// The `n` of a positive normal number.
fn nearest_exponent(x: Real) -> i32 {
  const offset = bitcast<Word>(Real(1)) - bitcast<Word>(Real(sqrt(0.5)));
  return i32((bitcast<Word>(x) + offset) >> fraction_bits) - bias;
}

// The `n` and the `f` of any `x`. Where log(x) is not finite, `n` is that value and `f` is zero.
fn split_for_log(x: Real) -> vec2<Real> {
  var normal = x;
  var shift = 0;
  if bitcast<Word>(x) - unit_bit >= infinity_bits - unit_bit {
    if is_zero(x) { return vec2(-infinity(), 0); }
    if has_sign(x) { return vec2(not_a_number(), 0); }
    if !is_finite(x) { return vec2(x, 0); }
    normal = mantissa(x);
    shift = exponent(x);
  }
  let n = nearest_exponent(normal);
  return vec2(Real(n + shift), scale_normal(normal, -n) - 1);
}

// log(1 + f) - f. The quotient enters only the terms from f^3 on, which hides its error.
fn log_tail(f: Real) -> Real {
  let t = f / (2 + f);
  let square = t * t;
  let second_term = 0.5 * f * f;
  return fma(t, fma(square, log_series(square), second_term), -second_term);
}

fn join_log(n: Real, f: Real) -> Real { return fma(n, ln_2.x + ln_2.y, f + log_tail(f)); }

fn log(x: Real) -> Real {
  let parts = split_for_log(x);
  return join_log(parts.x, parts.y);
}

// The logarithm in the base in which 2 and e have the given ones. Its leading terms are exact, so
// that a power of the base gives a whole number.
fn log_in_base(x: Real, of_2: Pair, of_e: Pair) -> Real {
  let parts = split_for_log(x);
  let n = parts.x;
  let f = parts.y;
  let f_high = upper_half(f);
  let head = ordered_sum(n * of_2.x, f_high * of_e.x);
  let small = fma(n, of_2.y, fma(f_high, of_e.y, head.y));
  let tail = fma((f - f_high) + log_tail(f), of_e.x + of_e.y, small);
  return select(n, head.x + tail, is_finite(n));
}

fn log2(x: Real) -> Real { return log_in_base(x, Pair(1, 0), log2_e); }
fn log10(x: Real) -> Real { return log_in_base(x, log10_2, log10_e); }

// log(a), where a.x is not subnormal, and a.y is at most 1 if a.x is over 2^100.
fn log_of_pair(a: Pair) -> Real {
  let parts = split_for_log(a.x);
  let f = fma(a.y, scale_normal(1, -small_integer(min(parts.x, 100))), parts.y);
  return select(parts.x, join_log(parts.x, f), is_finite(parts.x));
}

fn log1p(x: Real) -> Real {
  return select(log_of_pair(exact_sum(1, x)), x, is_below(x, negligible * negligible));
}

// log(x) for a positive, finite `x`, to about 1.3 times a float's bits.
fn long_log(x: Real) -> Pair {
  let parts = split_for_log(x);
  let t = pair_quotient(parts.y, ordered_sum(2, parts.y));
  let square = pair_product(t, t);
  let factor = ordered_sum(two_thirds.x, fma(square.x, long_log_series(square.x), two_thirds.y));
  let tail = pair_product(pair_product(square, t), factor);
  let head = ordered_sum(parts.x * ln_2.x, 2 * t.x);
  let sum = ordered_sum(head.x, tail.x);
  return ordered_sum(sum.x, fma(parts.x, ln_2.y, sum.y + head.y + fma(2, t.y, tail.y)));
}

// log(x + sqrt(x^2 + offset)), for x >= 0 and an offset of 1 or -1.
fn log_with_root(x: Real, offset: Real) -> Real {
  if !is_below(x, 1 / negligible) {
    let parts = split_for_log(x);
    return join_log(parts.x + 1, parts.y);
  }
  return log_of_pair(pair_plus(pair_root(pair_plus(exact_product(x, x), offset)), x));
}

fn asinh(x: Real) -> Real { return odd_result(log_with_root(abs(x), 1), x); }

fn acosh(x: Real) -> Real { return select(not_a_number(), log_with_root(x, -1), x >= 1); }

fn atanh(x: Real) -> Real {
  let size = abs(x);
  if !is_below(x, 1) { return select(not_a_number(), times_sign(infinity(), x), size == 1); }
  let ratio = pair_plus(pair_quotient(2 * size, ordered_sum(1, -size)), 1);
  return odd_result(0.5 * log_of_pair(ratio), x);
}
