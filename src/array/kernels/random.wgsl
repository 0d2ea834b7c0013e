// Counter-based random numbers. All that could differ between devices is done in integers.
//
// From the prelude: Real; Word, which is unsigned and as wide; BITS, their width; and `times`,
// which multiplies two Words as fractions, and so gives the upper half of their product.

// Philox4x32-10, by Salmon, Moraes, Dror and Shaw: 128 bits for each counter and key.
fn philox(position: u64, draw: u64, seed: u64) -> vec2<u64> {
  var c = vec4(u32(position), u32(position >> 32), u32(draw), u32(draw >> 32));
  var key = vec2(u32(seed), u32(seed >> 32));
  @unroll for (var turn = 0; turn < 10; turn++) {
    let a = u64(c.x) * 0xD2511F53;
    let b = u64(c.z) * 0xCD9E8D57;
    c = vec4(u32(b >> 32) ^ c.y ^ key.x, u32(b), u32(a >> 32) ^ c.w ^ key.y, u32(a));
    key += vec2(0x9E3779B9u, 0xBB67AE85u);
  }
  return vec2((u64(c.x) << 32) | u64(c.y), (u64(c.z) << 32) | u64(c.w));
}

fn times32(a: u32, b: u32) -> u32 {
  return u32((u64(a) * u64(b)) >> 32);
}

fn times64(a: u64, b: u64) -> u64 {
  let low = u64(0xFFFFFFFF);
  let first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  let second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// The leading bits of a fraction of 64.
fn word(fraction: u64) -> Word {
  return Word(fraction >> (64 - BITS));
}

// A multiple of 2^-digits.
fn uniform_float(position: u64, draw: u64, seed: u64, digits: u32) -> Real {
  return ldexp(Real(word(philox(position, draw, seed).x) >> (BITS - digits)), -i32(digits));
}

// The whole part of `span` times a fraction of 128 bits, whose bias is under 2^-64.
fn uniform_integer(position: u64, draw: u64, seed: u64, low: u64, span: u64) -> u64 {
  let bits = philox(position, draw, seed);
  let rest = bits.x * span;
  return low + times64(bits.x, span) + u64(rest + times64(bits.y, span) < rest);
}

const WHOLE = ~Word(0);

// -log(u) * 2^57, for the fraction u.
fn minus_log(u: u64) -> u64 {
  let halvings = u32(countLeadingZeros(u));
  let t = ~word(u << halvings);
  var sum = Word(0);
  @unroll for (var k = Word(BITS - 6); k > 1; k--) {
    sum = times(t, WHOLE / k + sum);
  }
  let logarithm = u64(t + times(t, sum)) << (64 - BITS);
  return u64(halvings) * 0x162E42FEFA39EF3 + (logarithm >> 7);
}

// sqrt(a) / 4, for a from 1/4 up to 1, by Newton's steps toward 1 / (4 * sqrt(a)).
fn quarter_root(a: Word) -> Word {
  var h = (Word(17) << (BITS - 5)) - (a >> 4) * 5;
  @unroll for (var turn = 0; turn < 3 + BITS / 32; turn++) {
    h = times(2 * h, (Word(3) << (BITS - 2)) - times(2 * times(a, h), 2 * h));
  }
  return times(a, h);
}

// cos(v * pi / 2) / 2.
fn half_cosine(v: Word) -> Word {
  let q = times(times(v, v), word(0x9DE9E64DF22EF2D2lu));  // The angle squared, over 4.
  var series = WHOLE;
  @unroll for (var k = Word(3 + BITS / 8); k > 1; k--) {
    series = WHOLE - times(times(q, series), WHOLE / ((2 * k - 1) * k) * 2);
  }
  let half = Word(1) << (BITS - 1);
  return half - min(times(q, series), half);
}

// The method of Box and Muller, on a quarter of the circle and with a random sign.
fn normal(position: u64, draw: u64, seed: u64) -> Real {
  let bits = philox(position, draw, seed);
  let square = minus_log(bits.x | 1) | 1;  // Of the radius, times 2^56.
  let shift = u32(countLeadingZeros(square)) & ~1u;
  let product = Real(quarter_root(word(square << shift))) * Real(half_cosine(word(bits.y)));
  let size = ldexp(product, 7 - 2 * BITS - i32(shift / 2));
  return select(size, -size, (bits.y & 1) != 0);
}
