// Exponentials, and the functions that are made of them. With n = round(x / ln 2) and
// r = x - n ln 2, exp(x) = 2^n exp(r), and a short series gives exp(r).

fn doublings_in(x: Real) -> Real { return nearest_whole(x, log2_e.x + log2_e.y); }

fn expm1_near_zero(r: Real) -> Real { return fma(r * r, exp_series(r), r); }

// exp(x) / 2^n - 1.
fn expm1_of_rest(x: Real, n: Real) -> Real {
  return expm1_near_zero(fma(n, -ln_2.y, fma(n, -ln_2.x, x)));
}

// y * 2^n, as the value of exp(x). If `x` is far out of range, `y` and `n` may be anything.
fn scale_exponential(y: Real, n: Real, x: Real) -> Real {
  if is_below(x, exp_limit) { return scale_normal(y, small_integer(n)); }
  if is_below(x, 2 * exp_limit) { return ldexp(y, small_integer(n)); }
  return select(select(infinity(), 0, has_sign(x)), x, is_nan(x));
}

// exp(x), for |x| below `exp_limit`.
fn moderate_exp(x: Real) -> Real {
  let n = doublings_in(x);
  return scale_normal(1 + expm1_of_rest(x, n), small_integer(n));
}

fn exp(x: Real) -> Real {
  let n = doublings_in(x);
  return scale_exponential(1 + expm1_of_rest(x, n), n, x);
}

// Rounds only once to speak of, so that a power which a float can hold comes out exact.
fn exp_of_pair(a: Pair) -> Real {
  let n = doublings_in(a.x);
  let r = exact_sum(fma(n, -ln_2.x, a.x), fma(n, -ln_2.y, a.y));
  let head = ordered_sum(1, r.x);
  let tail = fma(r.x * r.x, exp_series(r.x), fma(r.y, head.x, head.y));
  return scale_exponential(head.x + tail, n, a.x);
}

fn exp2(x: Real) -> Real {
  const factor = ln_2.x + ln_2.y;
  let n = nearest_whole(x, 1);
  return scale_exponential(1 + expm1_near_zero((x - n) * factor), n, x * factor);
}

fn expm1(x: Real) -> Real {
  let n = doublings_in(x);
  let rest = expm1_of_rest(x, n);
  if !is_below(x, exp_limit) { return scale_exponential(1 + rest, n, x) - 1; }
  let power = scale_normal(1, small_integer(n));
  return select(fma(power, rest, power - 1), x, is_below(x, negligible * negligible));
}

// exp(|x|) / 2 + weight * exp(-|x|) / 2, which is finite a little further than exp is.
fn mean_of_exponentials(x: Real, weight: Real) -> Real {
  let size = abs(x);
  let n = doublings_in(size);
  let rising = scale_exponential(1 + expm1_of_rest(size, n), n - 1, size);
  return rising + 0.25 * weight / min(rising, 0x1p60);
}

fn cosh(x: Real) -> Real { return mean_of_exponentials(x, 1); }

fn sinh(x: Real) -> Real {
  let square = x * x;
  var y = fma(abs(x) * square, sinh_series(square), abs(x));
  if !is_below(x, 1) { y = mean_of_exponentials(x, -1); }
  return odd_result(y, x);
}

fn tanh(x: Real) -> Real {
  let size = abs(x);
  let square = x * x;
  let near = fma(size * square, tanh_series(square), size);
  let far = 1 - 2 / (moderate_exp(2 * min(size, 20)) + 1);
  return odd_result(select(near, far, size >= 0.75), x);
}

fn erf(x: Real) -> Real {
  if is_below(x, 0x1p-100) {
    return ldexp(frexp_fraction(x) * (1 + erf_series(0)), frexp_exponent(x));
  }
  if is_below(x, 1) { return fma(x, erf_series(x * x), x); }
  if is_below(x, erf_limit) { return times_sign(1 - moderate_exp(log_erfc_series(abs(x) - 1)), x); }
  return select(times_sign(1, x), x, is_nan(x));
}
