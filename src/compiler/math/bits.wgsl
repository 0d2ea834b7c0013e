// The parts of a float. They are read and set as integers, which is right for subnormals even on
// a device whose arithmetic flushes them.

const sign_bit = Word(1) << (word_bits - 1);
const unit_bit = Word(1) << fraction_bits;
const infinity_bits = sign_bit - unit_bit;

fn from_bits(bits: Word) -> Real { return bitcast<Real>(bits); }
fn magnitude(x: Real) -> Word { return bitcast<Word>(x) & ~sign_bit; }
fn infinity() -> Real { return from_bits(infinity_bits); }
fn not_a_number() -> Real { return from_bits(infinity_bits | (unit_bit >> 1)); }

fn is_zero(x: Real) -> bool { return magnitude(x) == 0; }
fn is_finite(x: Real) -> bool { return magnitude(x) < infinity_bits; }
fn is_infinite(x: Real) -> bool { return magnitude(x) == infinity_bits; }
fn is_nan(x: Real) -> bool { return magnitude(x) > infinity_bits; }
fn is_finite_nonzero(x: Real) -> bool { return magnitude(x) - 1 < infinity_bits - 1; }
fn has_sign(x: Real) -> bool { return bitcast<Word>(x) >= sign_bit; }

// Whether |x| < limit, which is a normal number; false for a NaN.
fn is_below(x: Real, limit: Real) -> bool { return abs(x) < limit; }

// Unlike `abs`, this is not arithmetic, and so keeps a subnormal.
fn without_sign(x: Real) -> Real { return from_bits(magnitude(x)); }

// `y`, negated if `x` has its sign bit set.
fn times_sign(y: Real, x: Real) -> Real {
  return from_bits(bitcast<Word>(y) ^ (bitcast<Word>(x) & sign_bit));
}

// The value at `x` of an odd function with slope 1 at zero, given its value `y` at |x|.
fn odd_result(y: Real, x: Real) -> Real {
  return select(times_sign(y, x), x, is_below(x, negligible));
}

// A whole number within about a half of x * factor. Unlike `round` of an f64, `floor` is cheap on
// every target.
fn nearest_whole(x: Real, factor: Real) -> Real { return floor(fma(x, factor, 0.5)); }

// i32(whole) for a whole number below 2^22 in size, without a conversion's range checks.
fn small_integer(whole: Real) -> i32 {
  const shifter = 1.5 * Real(unit_bit);
  return i32(bitcast<Word>(whole + shifter) - bitcast<Word>(shifter));
}

// x * 2^n, where both that and `x` are normal numbers.
fn scale_normal(x: Real, n: i32) -> Real {
  return from_bits(bitcast<Word>(x) + (Word(n) << fraction_bits));
}

// The places by which a subnormal's first bit lies below `unit_bit`; 0 for a normal number.
fn subnormal_shift(x: Real) -> u32 {
  const spare = word_bits - 1 - fraction_bits;
  return max(u32(countLeadingZeros(magnitude(x))), spare) - spare;
}

// For a finite `x` other than zero, |x| = significand(x) / unit_bit * 2^exponent(x).
fn significand(x: Real) -> Word {
  return ((magnitude(x) << subnormal_shift(x)) & (unit_bit - 1)) | unit_bit;
}

fn exponent(x: Real) -> i32 {
  return max(i32(magnitude(x) >> fraction_bits), 1) - i32(subnormal_shift(x)) - bias;
}

// |x| / 2^exponent(x), which lies in [1, 2).
fn mantissa(x: Real) -> Real {
  return from_bits(significand(x) + bitcast<Word>(Real(0.5)));
}

fn frexp_fraction(x: Real) -> Real {
  return select(x, times_sign(0.5 * mantissa(x), x), is_finite_nonzero(x));
}

fn frexp_exponent(x: Real) -> i32 { return select(0, exponent(x) + 1, is_finite_nonzero(x)); }

fn ldexp(x: Real, n: i32) -> Real {
  if !is_finite_nonzero(x) { return x; }
  let biased = exponent(x) + bias + clamp(n, -4 * bias, 4 * bias);
  var bits = significand(x);
  if biased > 0 {
    bits = min(bits + (Word(min(biased - 1, 2 * bias)) << fraction_bits), infinity_bits);
  } else {
    // Rounds to the nearest subnormal, and a tie to the even one.
    let dropped = min(u32(1 - biased), fraction_bits + 2);
    bits = (bits + (Word(1) << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
  }
  return times_sign(from_bits(bits), x);
}
