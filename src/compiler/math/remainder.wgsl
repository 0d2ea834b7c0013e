// The remainder of floats.

// a * b % modulus, for a significand `modulus`, with a < modulus and b < 2 * modulus. The quotient
// that floats give is off by far less than `slack`, so what is left of the product fits in a word.
fn product_modulo(a: Word, b: Word, modulus: Word) -> Word {
  const slack = 64;
  let quotient = Word(Real(a) * Real(b) / Real(modulus));
  return (a * b - (quotient - slack) * modulus) % modulus;
}

// C's fmod, which is exact. It is significand(x) * 2^gap % significand(y), in units of the last
// place of `y`; repeated squaring gives the power in at most 8 steps.
fn remainder(x: Real, y: Real) -> Real {
  if !is_finite(x) || is_nan(y) || is_zero(y) { return not_a_number(); }
  if magnitude(x) < magnitude(y) { return x; }
  let gap = u32(exponent(x) - exponent(y));
  let modulus = significand(y);
  var steps = 32 - countLeadingZeros(gap >> 4);
  var power = Word(1) << (gap >> steps);
  while steps > 0 {
    steps--;
    power = product_modulo(power, power << ((gap >> steps) & 1), modulus);
  }
  let rest = product_modulo(power, significand(x), modulus);
  return times_sign(ldexp(Real(rest), exponent(y) - i32(fraction_bits)), x);
}
