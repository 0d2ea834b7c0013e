// The remainder of floats.

// a * b % modulus, for a significand `modulus`, with a <= modulus and b <= 2 * modulus. The
// quotient that floats give is off by far less than `slack`, so what is left fits in a word.
fn product_modulo(a: Word, b: Word, modulus: Word) -> Word {
  const slack = 64;
  let quotient = Word(Real(a) * Real(b) / Real(modulus));
  return (a * b - (quotient - slack) * modulus) % modulus;
}

// Given 2^(n / 2) % modulus, gives 2^n % modulus.
fn square_modulo(power: Word, n: u32, modulus: Word) -> Word {
  return product_modulo(power, power << (n & 1), modulus);
}

// 2^n % modulus, for any difference `n` of two exponents. A loop here would count against the
// iterations that some drivers allow a kernel.
fn power_modulo(n: u32, modulus: Word) -> Word {
  if n <= fraction_bits { return Word(1) << n; }
  var power = Word(1) << (n >> select(4u, 6u, word_bits == 64));
  if word_bits == 64 {
    power = square_modulo(power, n >> 5, modulus);
    power = square_modulo(power, n >> 4, modulus);
  }
  power = square_modulo(power, n >> 3, modulus);
  power = square_modulo(power, n >> 2, modulus);
  power = square_modulo(power, n >> 1, modulus);
  return square_modulo(power, n, modulus);
}

// C's fmod, which is exact. It is worked out in units of the last place of `y`.
fn remainder(x: Real, y: Real) -> Real {
  if !is_finite(x) || is_nan(y) || is_zero(y) { return not_a_number(); }
  if magnitude(x) < magnitude(y) { return x; }
  let modulus = significand(y);
  let power = power_modulo(u32(exponent(x) - exponent(y)), modulus);
  let rest = product_modulo(power, significand(x), modulus);
  return times_sign(ldexp(Real(rest), exponent(y) - i32(fraction_bits)), x);
}
