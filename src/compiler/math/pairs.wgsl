// Numbers with extra precision, each the sum of a float `x` and a far smaller float `y`.
//
// Products are made exact by splitting their factors, not by `fma`, which a device need not fuse.
// The device's division and square root only give first guesses and small corrections, so their
// own errors do not show.

alias Pair = vec2<Real>;

// `x` cut to half its bits, so that the product of two such numbers is exact.
fn upper_half(x: Real) -> Real {
  const dropped = fraction_bits / 2 + 1;
  return from_bits(bitcast<Word>(x) & ~((Word(1) << dropped) - 1));
}

// a + b exactly, if |a| >= |b| or a = 0.
fn ordered_sum(a: Real, b: Real) -> Pair {
  let sum = a + b;
  return Pair(sum, (a - sum) + b);
}

fn exact_sum(a: Real, b: Real) -> Pair {
  let sum = a + b;
  let from_b = sum - a;
  return Pair(sum, (a - (sum - from_b)) + (b - from_b));
}

fn exact_product(a: Real, b: Real) -> Pair {
  let product = a * b;
  let a_high = upper_half(a);
  let b_high = upper_half(b);
  let a_low = a - a_high;
  let b_low = b - b_high;
  let error = fma(a_low, b_high, fma(a_high, b_low, fma(a_high, b_high, -product)));
  return Pair(product, fma(a_low, b_low, error));
}

fn pair_plus(a: Pair, b: Real) -> Pair {
  let sum = exact_sum(a.x, b);
  return ordered_sum(sum.x, sum.y + a.y);
}

fn pair_product(a: Pair, b: Pair) -> Pair {
  let product = exact_product(a.x, b.x);
  return Pair(product.x, fma(a.x, b.y, fma(a.y, b.x, product.y)));
}

// a / b to about 1.4 times a float's bits, for `b` of moderate size.
fn pair_quotient(a: Real, b: Pair) -> Pair {
  let inverse = 1 / b.x;
  let guess = upper_half(a * inverse);
  let b_high = upper_half(b.x);
  let rest = fma(-guess, (b.x - b_high) + b.y, fma(-guess, b_high, a));
  return ordered_sum(guess, rest * inverse);
}

// sqrt(a) to about 1.4 times a float's bits, for `a` of moderate size or zero.
fn pair_root(a: Pair) -> Pair {
  let root = sqrt(a.x);
  // The nudge makes the guess 1 for a root just over 1, where asinh needs all of the rest.
  let guess = upper_half(fma(root, negligible / 8, root));
  let rest = fma(-guess, guess, a.x) + a.y;
  return ordered_sum(guess, rest / max(root + guess, 0x1p-100));
}
