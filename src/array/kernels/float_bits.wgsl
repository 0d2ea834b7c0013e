// Functions of the bits of floats.
//
// From the prelude: Real, and Bits, which is unsigned and as wide.

const SIGN = ~(~Bits(0) >> 1);

fn signbit(x: Real) -> bool {
  return (bitcast<Bits>(x) & SIGN) != 0;
}

fn copysign(a: Real, b: Real) -> Real {
  return bitcast<Real>((bitcast<Bits>(a) & ~SIGN) | (bitcast<Bits>(b) & SIGN));
}

// Floats of one sign are in the order of their bits.
fn nextafter(a: Real, b: Real) -> Real {
  if a != a || b != b || a == b {
    return select(b, a, a != a);
  }
  if a == 0 {
    return copysign(bitcast<Real>(Bits(1)), b);
  }
  let bits = bitcast<Bits>(a);
  return bitcast<Real>(select(bits - 1, bits + 1, (a < b) == (a > 0)));
}
