// Sine, cosine and tangent. An angle is first reduced to a whole number of quadrants and a rest
// of at most pi/4. A reduced angle is a vector: the rest as a pair, then the quadrants.

alias Angle = vec3<Real>;

// The upper word of the two in a * b.
fn upper_product(a: Word, b: Word) -> Word {
  const half = word_bits / 2;
  const mask = (Word(1) << half) - 1;
  let first = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
  let second = (a & mask) * (b >> half) + (first & mask);
  return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}

// The word that starts `shift` bits into `upper`.
fn shifted_word(upper: Word, lower: Word, shift: u32) -> Word {
  return (upper << shift) | ((lower >> 1) >> (word_bits - 1 - shift));
}

// |x| * 2/pi modulo 4, in two words, the upper first, with two bits before the point. As Payne and
// Hanek saw, the earlier bits of 2/pi only add whole turns, so three words of it are enough.
fn count_quadrants(x: Real) -> vec2<Word> {
  let start = u32(exponent(x)) + word_bits - fraction_bits - 2;
  let words = two_over_pi_words(start / word_bits);
  let first = shifted_word(words.x, words.y, start % word_bits);
  let second = shifted_word(words.y, words.z, start % word_bits);
  let third = shifted_word(words.z, words.w, start % word_bits);
  let factor = significand(x);
  let carried = upper_product(factor, third);
  let lower = factor * second + carried;
  return vec2(factor * first + upper_product(factor, second) + Word(lower < carried), lower);
}

// Reduces an angle of at least `angle_limit`. An infinity or a NaN leaves a NaN.
fn reduce_large_angle(size: Real) -> Angle {
  if !is_finite(size) { return Angle(not_a_number(), 0, 0); }
  let count = count_quadrants(size);
  var fraction = vec2(shifted_word(count.x, count.y, 2), count.y << 2);
  let rounds_up = fraction.x >= sign_bit;
  fraction = select(fraction, ~fraction, rounds_up);
  // No float is so near a multiple of pi/2 that the upper word is zero.
  let zeros = u32(countLeadingZeros(fraction.x));
  let digits = shifted_word(fraction.x, fraction.y, zeros);
  let spare_digits = digits & ((sign_bit >> fraction_bits) - 1);
  let unit = scale_normal(select(Real(1), -1, rounds_up), -i32(word_bits + zeros));
  let rest = pair_product(Pair(Real(digits - spare_digits), Real(spare_digits)) * unit, half_pi);
  return Angle(ordered_sum(rest.x, rest.y), Real(u32(count.x >> (word_bits - 2)) + u32(rounds_up)));
}

fn quadrants_in(size: Real) -> Real { return nearest_whole(size, 1 / half_pi.x); }

// sin(|x| + extra_quadrants * pi/2).
fn shifted_sine(x: Real, extra_quadrants: i32) -> Real {
  let size = abs(x);
  var n = quadrants_in(size);
  var rest = fma(n, -half_pi_pieces.y, fma(n, -half_pi_pieces.x, size));
  rest = fma(n, -half_pi_pieces.w, fma(n, -half_pi_pieces.z, rest));
  if !is_below(x, angle_limit) {
    let angle = reduce_large_angle(size);
    rest = angle.x;
    n = angle.z;
  }
  let quadrant = small_integer(n) + extra_quadrants;
  let square = rest * rest;
  let sine = fma(rest * square, sin_series(square), rest);
  let cosine = fma(square, cos_series(square), 1);
  let flip = from_bits(Word(quadrant) << (word_bits - 2));
  return times_sign(select(sine, cosine, (quadrant & 1) != 0), flip);
}

fn sin(x: Real) -> Real { return odd_result(shifted_sine(x, 0), x); }
fn cos(x: Real) -> Real { return shifted_sine(x, 1); }

// The tangent magnifies an error in the rest, so this keeps what `shifted_sine` rounds away.
fn reduce_angle(size: Real) -> Angle {
  if !is_below(size, angle_limit) { return reduce_large_angle(size); }
  let n = quadrants_in(size);
  let rough = exact_sum(fma(n, -half_pi_pieces.x, size), n * -half_pi_pieces.y);
  let rest = exact_sum(rough.x, n * -half_pi_pieces.z);
  return Angle(ordered_sum(rest.x, fma(n, -half_pi_pieces.w, rough.y + rest.y)), n);
}

fn tan(x: Real) -> Real {
  let angle = reduce_angle(abs(x));
  let square = angle.x * angle.x;
  let tail = fma(angle.x * square, tan_series(square), fma(angle.y, square, angle.y));
  let tangent = ordered_sum(angle.x, tail);
  let is_odd = (small_integer(angle.z) & 1) != 0;
  return odd_result(select(tangent.x, pair_quotient(-1, tangent).x, is_odd), x);
}
